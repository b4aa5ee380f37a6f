//! The dialects that work on memrefs: `memref`, `affine`, `vector`, `linalg` and `gpu`.

use super::types::{Extent, Layout};
use super::{Describer, Operation, touches};
use crate::formats::mlir::lexer::Cursor;
use crate::formats::mlir::syntax::{Shaped, integers};
use crate::ir::Value;
use crate::ir::meaning::{Effect, ModRef, Object, ObjectKind, Ordering, Origin, Role, Size};

const READ: ModRef = ModRef::READ;
const WRITE: ModRef = ModRef::WRITE;

/// How the generic form marks an offset that is an operand.
const DYNAMIC: i64 = i64::MIN;

impl<'a> Describer<'a> {
    pub(super) fn memref(&mut self, operation: Operation<'a>, verb: &str) -> Option<Effect> {
        let op = operation.op;
        match verb {
            "load" | "vector_load" | "transfer_read" | "maskedload" | "expandload" => {
                self.access(operation, 0, READ)
            }
            "store" | "vector_store" | "transfer_write" => self.access(operation, 1, WRITE),
            "maskedstore" | "compressstore" => self.access(operation, 0, WRITE),
            "atomic_rmw" => self.access(operation, 1, READ | WRITE),
            "generic_atomic_rmw" => self.access(operation, 0, READ | WRITE),
            "gather" => self.whole(operation, &[(0, READ)]),
            "scatter" => self.whole(operation, &[(0, WRITE)]),
            "copy" => self.whole(operation, &[(0, READ), (1, WRITE)]),
            "alloca" => self.allocate(operation, ObjectKind::Stack),
            "alloc" => self.allocate(operation, ObjectKind::Heap),
            "dealloc" => {
                touches(op, &[(self.pointer(op, 0)?, READ | WRITE, Size::Anywhere)], Role::Free(0))
            }
            "get_global" => self.gives_global(operation),
            "subview" | "view" => {
                let base = self.pointer(op, 0)?;
                let start = self.start_of_view(operation, base);
                self.gives_pointer(op, start.unwrap_or(Origin::Within(base)))
            }
            "transpose" if operation.name.starts_with("vector.") => Some(Effect::None),
            "cast" | "memory_space_cast" | "transpose" | "assume_alignment" | "expand_shape"
            | "collapse_shape" | "type_cast" => self.derives_pointer(op, Origin::Copy),
            "reinterpret_cast" | "extract_strided_metadata" => {
                self.derives_pointer(op, Origin::Within)
            }
            // These look at a memref, which does not let it escape.
            "dim" | "rank" | "prefetch" => touches(op, &[], Role::Ordinary),
            "apply" => {
                self.describe_apply(operation);
                Some(Effect::None)
            }
            "extract_aligned_pointer_as_index" | "global" => Some(Effect::None),
            _ if !self.ir.regions(op).is_empty() => Some(Effect::None),
            _ => self.unlisted(operation),
        }
    }

    pub(super) fn gpu(&mut self, operation: Operation<'a>, verb: &str) -> Option<Effect> {
        let is_synchronous = self.ir.operands(operation.op).len() == 2;
        let queries = ["_id", "_dim", "group_size", "_blocks", "_subgroups", "_reduce"];
        match verb {
            "alloc" => self.allocate(operation, ObjectKind::Heap),
            "barrier" => Some(Effect::Fence(Ordering::AcquireRelease)),
            "subgroup_mma_load_matrix" => self.whole(operation, &[(0, READ)]),
            "subgroup_mma_store_matrix" => self.whole(operation, &[(1, WRITE)]),
            "memcpy" if is_synchronous => self.whole(operation, &[(0, WRITE), (1, READ)]),
            "memset" if is_synchronous => self.whole(operation, &[(0, WRITE)]),
            "shuffle" | "rotate" | "launch" | "warp_execute_on_lane_0" => Some(Effect::None),
            _ if verb.starts_with("subgroup_mma_") => Some(Effect::None),
            _ => queries.iter().any(|ending| verb.ends_with(ending)).then_some(Effect::None),
        }
    }

    /// A structured operation reads the memrefs among its `ins`, and writes those among its `outs`.
    pub(super) fn linalg(&mut self, operation: Operation<'a>) -> Option<Effect> {
        let Operation { op, name, syntax } = operation;
        let (types, inputs): (Vec<Cursor<'a>>, _) = if syntax.is_generic() {
            let segments = syntax.attribute("operandSegmentSizes").map(integers);
            let operands = self.ir.operand_uses(op).len();
            let inputs = match name {
                "linalg.map" | "linalg.transpose" | "linalg.broadcast" => operands.checked_sub(1),
                "linalg.reduce" => Some(operands / 2),
                _ => segments.and_then(|sizes| usize::try_from(*sizes.first()?).ok()),
            };
            (self.types(operation).collect(), inputs)
        } else {
            let inputs = syntax.types_in("ins");
            ([inputs.as_slice(), &syntax.types_in("outs")].concat(), Some(inputs.len()))
        };
        if types.is_empty() && self.ir.results(op).is_empty() {
            return None;
        }
        let overwrites = matches!(name, "linalg.fill" | "linalg.copy") && inputs.is_some();
        let output = if overwrites { WRITE } else { READ | WRITE };
        let mut parts = Vec::new();
        for (index, written) in types.into_iter().enumerate().take(self.ir.operand_uses(op).len()) {
            let written = self.aliases.follow(written);
            if written.written() == "memref" {
                let how = if Some(index) < inputs { READ } else { output };
                parts.push((self.pointer(op, index)?, how, self.size_of_all(written)));
            }
        }
        if parts.is_empty() { Some(Effect::None) } else { touches(op, &parts, Role::Ordinary) }
    }

    /// The types in the operation's signature, with their aliases followed.
    pub(super) fn types(
        &self,
        operation: Operation<'a>,
    ) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        let aliases = self.aliases;
        operation.syntax.signature().types.into_iter().map(move |at| aliases.follow(at))
    }

    pub(super) fn first_layout(&self, operation: Operation<'a>) -> Option<Layout> {
        Layout::of(self.types(operation).find(|at| at.written() == "memref")?, self.aliases)
    }

    /// No effect, if an operation that takes either is given a tensor and not a memref.
    pub(super) fn on_tensors(&self, operation: Operation<'a>) -> Option<Effect> {
        self.types(operation).any(|at| at.written() == "tensor").then_some(Effect::None)
    }

    fn allocate(&mut self, operation: Operation<'a>, kind: ObjectKind) -> Option<Effect> {
        // Its size is left out, since a vector access may reach past the end and still touch it.
        self.gives_pointer(operation.op, Origin::Object(Object::new(kind, None)))
    }

    fn start_of_view(&mut self, operation: Operation<'a>, base: Value) -> Option<Origin> {
        if operation.name == "memref.view" {
            // Views are compared by bytes, so the size of their elements has to be known.
            Extent::of(
                Shaped::read(self.types(operation).last()?, "memref")?.element,
                self.aliases,
            )?;
            return Some(self.linear(self.operand(operation.op, 1)?).bytes_from(base));
        }
        let offsets = if operation.syntax.is_generic() {
            let written = integers(operation.syntax.attribute("static_offsets")?);
            self.mixed_indices(operation.op, written, DYNAMIC)?
        } else {
            self.written_indices(operation)?
        };
        self.element(base, &self.first_layout(operation)?, offsets)
    }

    /// An effect on any part of the memrefs that are the operands at these positions.
    fn whole(&mut self, operation: Operation<'a>, accesses: &[(usize, ModRef)]) -> Option<Effect> {
        let mut memrefs = self.types(operation).filter(|at| at.written() == "memref");
        let mut parts = Vec::new();
        for &(index, how) in accesses {
            let Some(written) = memrefs.next() else { return self.on_tensors(operation) };
            parts.push((self.pointer(operation.op, index)?, how, self.size_of_all(written)));
        }
        touches(operation.op, &parts, Role::Ordinary)
    }

    fn size_of_all(&self, memref: Cursor<'a>) -> Size {
        let Some(layout) = Layout::of(memref, self.aliases) else { return Size::Anywhere };
        let unbounded = if layout.is_row_major { Size::Onward } else { Size::Anywhere };
        layout.reach(&layout.sizes).map_or(unbounded, Size::AtMost)
    }
}
