//! Loads and stores through memrefs: which bytes their indices pick.

use super::affine::{Linear, Term};
use super::types::{Extent, Layout};
use super::{Describer, Operation};
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::formats::mlir::syntax::Shaped;
use crate::ir::meaning::{Access, Effect, Location, ModRef, Ordering, Origin, Shape, Size};
use crate::ir::{Definition, Name, Value};

impl<'a> Describer<'a> {
    /// An access to the element, or the vector, that the indices after operand `at` pick.
    pub(super) fn access(
        &mut self,
        operation: Operation<'a>,
        at: usize,
        how: ModRef,
    ) -> Option<Effect> {
        let op = operation.op;
        let Some(layout) = self.first_layout(operation) else { return self.on_tensors(operation) };
        let base = self.pointer(op, at)?;
        let indices = self.indices(operation, at + 1, layout.sizes.len());
        let pointer = match indices.and_then(|indices| self.element(base, &layout, indices)) {
            Some(Origin::Copy(base)) => base,
            origin => self.implied_address(operation, origin.unwrap_or(Origin::Within(base))),
        };
        if let Some(result) = self.ir.result(op) {
            self.meaning.origins[result] = Origin::Foreign;
        }
        let size = if operation.name.contains("vector") {
            self.size_of_vector(operation, &layout).unwrap_or(Size::Anywhere)
        } else {
            Size::Exact(layout.stored)
        };
        let stored = self.operand(op, 0).filter(|_| at > 0);
        let access = Access { stored, ..Access::new(Location::new(pointer, size)) };
        Some(match how {
            ModRef::READ => Effect::Load(access),
            ModRef::WRITE => Effect::Store(access),
            _ => Effect::Update(Access { ordering: Ordering::AcquireRelease, ..access }),
        })
    }

    /// An access's indices, which are made of its operands from `first` on.
    fn indices(
        &mut self,
        operation: Operation<'a>,
        first: usize,
        rank: usize,
    ) -> Option<Vec<Linear>> {
        let Operation { op, name, syntax } = operation;
        if !name.starts_with("affine.") {
            let index = |position| self.operand(op, position).map(|index| self.linear(index));
            (first..first + rank).map(index).collect()
        } else if syntax.is_generic() {
            self.apply(syntax.attribute("map")?, op, first)
        } else {
            self.written_indices(operation)
        }
    }

    /// Where the element with these indices is.
    pub(super) fn element(
        &mut self,
        base: Value,
        layout: &Layout,
        indices: Vec<Linear>,
    ) -> Option<Origin> {
        if indices.len() != layout.strides.len() {
            return None;
        }
        let mut bytes = Linear::default();
        for (dimension, (index, stride)) in indices.into_iter().zip(&layout.strides).enumerate() {
            bytes = match *stride {
                _ if index.as_constant() == Some(0) => bytes,
                Some(stride) => bytes.plus(&index, stride)?,
                None => {
                    let elements = self.term(Term::Strided(index, base, dimension))?;
                    bytes.plus(&elements, layout.element.cast_signed())?
                }
            };
        }
        Some(bytes.bytes_from(base))
    }

    /// An address that is called as its access spells it: `%a[%i, %j]`.
    fn implied_address(&mut self, operation: Operation<'a>, origin: Origin) -> Value {
        let address = self.implied(Definition::Result(operation.op), Shape::Pointer(0), origin);
        let is_indexed = |at: &Cursor<'_>| at.kind() == MlirToken::Value && at.ahead().at(b'[');
        let name = match operation.syntax.find(is_indexed) {
            Some(mut at) => {
                let base = at.bump().span;
                at.skip();
                Name::Written(base.to(at.previous.span))
            }
            None => Name::Implied("its element".into()),
        };
        self.ir.set_value_name(address, name);
        address
    }

    fn size_of_vector(&self, operation: Operation<'a>, layout: &Layout) -> Option<Size> {
        let map = operation.syntax.attribute("permutation_map");
        if !layout.holds_scalars || map.is_some_and(|map| !self.is_minor_identity(map)) {
            return None;
        }
        let written = self.types(operation).find(|at| at.written() == "vector")?;
        let vector = Shaped::read(written, "vector")?;
        let bytes = layout.reach(&vector.sizes)?;
        // Lanes that are not whole bytes are packed in a vector, and not in a memref.
        let packed = Extent::of(written, self.aliases).map(|extent| extent.stored);
        let is_dense = vector.count()?.checked_mul(layout.element) == Some(bytes)
            && packed.is_none_or(|packed| packed >= bytes);
        let is_masked = self.ir.op_name(self.parent(operation.op)?) == "vector.mask";
        let is_whole = match operation.name.rsplit(['.', '_']).next() {
            Some("load" | "store") => true,
            Some("read" | "write") => self.transfers_every_lane(operation, layout),
            _ => false,
        };
        Some(if is_dense && is_whole && !is_masked {
            Size::Exact(bytes)
        } else {
            Size::AtMost(bytes)
        })
    }

    /// Whether a transfer has no mask, and is promised to stay in bounds.
    fn transfers_every_lane(&self, operation: Operation<'a>, layout: &Layout) -> bool {
        self.ir.operands(operation.op).len() == layout.sizes.len() + 2
            && operation.syntax.attribute("in_bounds").is_some_and(|mut at| {
                while at.eat(b'[') || at.eat_word("true") || at.eat(b',') {}
                at.at(b']')
            })
    }

    /// Whether the map's results are its last dimensions, in order.
    fn is_minor_identity(&self, map: Cursor<'a>) -> bool {
        let mut at = self.aliases.follow(map).ahead().ahead();
        let dimensions = names_in(&mut at);
        at.eat_kind(MlirToken::Arrow)
            && dimensions.zip(names_in(&mut at)).is_some_and(|(all, last)| all.ends_with(&last))
    }
}

/// Reads a list in parentheses, if it holds only names.
fn names_in<'a>(at: &mut Cursor<'a>) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    if !at.eat(b'(') {
        return None;
    }
    while at.kind() == MlirToken::Word {
        names.push(at.written());
        at.bump();
        if !at.eat(b',') {
            break;
        }
    }
    at.eat(b')').then_some(names)
}
