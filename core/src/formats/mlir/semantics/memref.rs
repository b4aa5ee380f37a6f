//! Making memrefs, and reading and writing their elements.

use std::rc::Rc;

use super::arithmetic::combiner;
use super::types::{self, Datum, INDEX, MemRefType, POINTER, dimensions};
use super::{Lowering, Operation, UNREADABLE, literals};
use crate::formats::mlir::lexer::MlirToken;
use crate::ir::Op;
use crate::program::action::{Allocation, Flags, IntegerOp, Manner, Sign, Stop};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Operand, Space, Type, Word};

/// The parts of a memref.
#[derive(Clone)]
pub struct View {
    pub ty: Rc<MemRefType>,
    /// The address of its first element, which is `offset` elements after its base.
    pub first: Operand,
    pub offset: Operand,
    pub sizes: Vec<Operand>,
    pub strides: Vec<Operand>,
}

impl Datum {
    pub fn view(&self) -> Lowered<View> {
        let (Some(ty), [first, offset, numbers @ ..]) = (&self.memref, &self.operand.parts()[..])
        else {
            return Err(Unsupported::ILL_TYPED);
        };
        let (sizes, strides) = numbers.split_at(numbers.len() / 2);
        Ok(View {
            ty: ty.clone(),
            first: first.clone(),
            offset: offset.clone(),
            sizes: sizes.to_vec(),
            strides: strides.to_vec(),
        })
    }
}

impl View {
    /// A memref of these sizes at a base. Where its type leaves a stride open, rows follow each other.
    pub fn over(
        builder: &mut Builder,
        ty: Rc<MemRefType>,
        base: &Operand,
        sizes: Vec<Operand>,
    ) -> Lowered<Self> {
        let (mut strides, mut row) = (Vec::new(), builder.number(INDEX, 1)?);
        for (size, stride) in sizes.iter().zip(&ty.strides).rev() {
            let stride = stride.map_or(Ok(row), |stride| builder.number(INDEX, stride))?;
            row = builder.plain(IntegerOp::MULTIPLY, &stride, size)?;
            strides.insert(0, stride);
        }
        let offset = builder.number(INDEX, ty.offset.unwrap_or(0))?;
        let first = builder.offset(base, Some((&offset, ty.element.bytes())), 0, Flags::empty())?;
        Ok(Self { ty, first, offset, sizes, strides })
    }

    pub fn into_datum(self, builder: &mut Builder) -> Lowered<Datum> {
        let parts = [vec![self.first, self.offset], self.sizes, self.strides].concat();
        Ok(Datum { operand: builder.compose(self.ty.descriptor(), &parts)?, memref: Some(self.ty) })
    }

    pub fn base(&self, builder: &mut Builder) -> Lowered {
        builder.offset(
            &self.first,
            Some((&self.offset, self.ty.element.bytes().wrapping_neg())),
            0,
            Flags::empty(),
        )
    }

    /// The address of an element. An index outside its dimension is undefined behaviour.
    pub fn address(&self, builder: &mut Builder, indices: &[Operand]) -> Lowered {
        if indices.len() != self.sizes.len() {
            return Err(Unsupported::ILL_TYPED);
        }
        let (mut address, element) = (self.first.clone(), self.ty.element.bytes());
        for (dimension, index) in indices.iter().enumerate() {
            builder.check_index(
                index,
                &self.sizes[dimension],
                "an index is outside its dimension",
            )?;
            let (index, bytes) = match self.ty.strides[dimension] {
                Some(stride) => (index.clone(), element.wrapping_mul(stride.cast_unsigned())),
                None => {
                    (builder.plain(IntegerOp::MULTIPLY, index, &self.strides[dimension])?, element)
                }
            };
            address = builder.offset(&address, Some((&index, bytes)), 0, Flags::empty())?;
        }
        Ok(address)
    }

    pub fn load(&self, builder: &mut Builder, indices: &[Operand]) -> Lowered {
        let address = self.address(builder, indices)?;
        builder.load(&address, self.ty.element.clone(), Manner::default())
    }

    pub fn store(
        &self,
        builder: &mut Builder,
        indices: &[Operand],
        value: &Operand,
    ) -> Lowered<()> {
        if value.ty != self.ty.element {
            return Err(Unsupported::ILL_TYPED);
        }
        let address = self.address(builder, indices)?;
        builder.store(&address, value, Manner::default())
    }

    /// Copies the elements whose first indices are `outer`.
    fn copy_to(&self, builder: &mut Builder, target: &Self, outer: &[Operand]) -> Lowered<()> {
        let Some(size) = self.sizes.get(outer.len()) else {
            return self
                .load(builder, outer)
                .and_then(|value| target.store(builder, outer, &value));
        };
        builder.repeat(size, &mut |builder, index| {
            self.copy_to(builder, target, &[outer, std::slice::from_ref(index)].concat())
        })
    }
}

/// Each size of a type, with the next operand for one that is dynamic.
pub fn sizes(
    builder: &mut Builder,
    ty: &MemRefType,
    dynamic: Vec<Operand>,
) -> Lowered<Vec<Operand>> {
    let mut dynamic = dynamic.into_iter();
    let size = |size: &Option<i64>| match *size {
        Some(size) => builder.number(INDEX, size),
        None => dynamic.next().ok_or(Unsupported::ILL_TYPED),
    };
    ty.sizes.iter().map(size).collect()
}

pub fn require_equal(
    builder: &mut Builder,
    left: &[Operand],
    right: &[Operand],
    why: &'static str,
) -> Lowered<()> {
    for (left, right) in left.iter().zip(right) {
        let is_same = builder.plain(IntegerOp::EQUAL, left, right)?;
        builder.ensure(&is_same, Stop::Undefined(why))?;
    }
    Ok(())
}

impl<'a> Lowering<'a> {
    pub(super) fn memref(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let (builder, view) = (&mut self.builder, |index| operation.input(index)?.view());
        Ok(match operation.verb() {
            "alloc" => vec![self.allocate(operation, Space::Heap)?],
            "alloca" => vec![self.allocate(operation, Space::Stack)?],
            "get_global" => vec![self.global(operation)?],
            "load" => vec![view(0)?.load(builder, &operation.rest(1))?.into()],
            "store" => view(1)?
                .store(builder, &operation.rest(2), &operation.input(0)?.operand)
                .map(|()| Vec::new())?,
            "atomic_rmw" => {
                let (value, syntax) = (&operation.input(0)?.operand, operation.syntax);
                let op =
                    combiner(syntax.attribute("kind").unwrap_or(syntax.name().ahead()), &value.ty)?;
                let address = view(1)?.address(builder, &operation.rest(2))?;
                vec![
                    builder
                        .update(&address, value.ty.clone(), |builder, old| {
                            builder.combine(op, old, value)
                        })?
                        .into(),
                ]
            }
            "copy" => {
                let (source, target) = (view(0)?, view(1)?);
                require_equal(
                    builder,
                    &source.sizes,
                    &target.sizes,
                    "its memrefs have different sizes",
                )?;
                source.copy_to(builder, &target, &[]).map(|()| Vec::new())?
            }
            "dealloc" => {
                let base = view(0)?.base(builder)?;
                builder.call_named("free", &[base], Type::void()).map(|_| Vec::new())?
            }
            "dim" => {
                let (sizes, index) = (view(0)?.sizes, &operation.input(1)?.operand);
                let rank = builder.number(INDEX, sizes.len() as i64)?;
                builder.check_index(index, &rank, "the memref has no such dimension")?;
                let sizes = builder.compose(Type::sequence(INDEX, sizes.len() as u64), &sizes)?;
                vec![builder.extract(&sizes, index)?.into()]
            }
            "rank" => vec![builder.number(INDEX, view(0)?.sizes.len() as i64)?.into()],
            "extract_aligned_pointer_as_index" => {
                let base = view(0)?.base(builder)?;
                vec![builder.resize(Sign::Unsigned, &base, INDEX.bits())?.into()]
            }
            "extract_strided_metadata" => {
                let source = view(0)?;
                let (element, base) = (source.ty.element.clone(), source.base(builder)?);
                let ty = MemRefType {
                    element,
                    offset: Some(0),
                    sizes: Vec::new(),
                    strides: Vec::new(),
                    is_contiguous: true,
                };
                let base =
                    View::over(builder, Rc::new(ty), &base, Vec::new())?.into_datum(builder)?;
                let numbers = [vec![source.offset], source.sizes, source.strides].concat();
                std::iter::once(base).chain(numbers.into_iter().map(Datum::from)).collect()
            }
            "assume_alignment" => vec![operation.input(0)?.clone()],
            "prefetch" => Vec::new(),
            _ => vec![self.derived_view(operation)?.into_datum(&mut self.builder)?],
        })
    }

    fn allocate(&mut self, operation: &Operation<'a>, space: Space) -> Lowered<Datum> {
        let (ty, builder) = (self.result_type(operation)?.memref()?, &mut self.builder);
        if !ty.is_contiguous {
            return Err(Unsupported("an allocation with a layout".into()));
        }
        let (sizes, mut count) =
            (sizes(builder, &ty, operation.rest(0))?, builder.number(INDEX, 1)?);
        for size in &sizes {
            count = builder.plain(IntegerOp::MULTIPLY, &count, size)?;
        }
        let align = operation
            .syntax
            .attribute("alignment")
            .and_then(|mut at| at.integer()?.try_into().ok());
        let (element, stride) = (ty.element.clone(), ty.element.bytes());
        let base = builder.allocate(
            Allocation { space, element, stride, align: align.unwrap_or(1) },
            Some(&count),
        )?;
        View::over(builder, ty, &base, sizes)?.into_datum(builder)
    }

    fn global(&mut self, operation: &Operation<'a>) -> Lowered<Datum> {
        let (ty, name) = (
            self.result_type(operation)?.memref()?,
            operation.syntax.first_symbol().ok_or(UNREADABLE)?,
        );
        let op = self.symbol(name).filter(|&op| self.code.ir.op_name(op) == "memref.global");
        let op = op.ok_or(Unsupported("a global that is not declared".into()))?;
        let address = match self.addresses.get(&op) {
            Some(&known) => known,
            None => self.define_global(op, name, &ty)?,
        };
        let builder = &mut self.builder;
        let (base, sizes) =
            (builder.constant(POINTER, &address.into())?, sizes(builder, &ty, Vec::new())?);
        View::over(builder, ty, &base, sizes)?.into_datum(builder)
    }

    fn define_global(&mut self, op: Op, name: &str, ty: &MemRefType) -> Lowered<Word> {
        let (syntax, lane) = (self.syntax(op), ty.element.lane().ok_or(Unsupported::ILL_TYPED)?);
        let sizes = ty.sizes.iter().map(|size| size.unwrap_or(0).unsigned_abs());
        let count = sizes.chain(dimensions(&ty.element)).fold(1, u64::saturating_mul);
        let initial = match syntax.is_generic() {
            true => syntax.after("initial_value"),
            false => syntax
                .defined_symbol()
                .map(|symbol| types::after(symbol.ahead().ahead()))
                .filter(|at| at.at(b'=')),
        };
        let written = initial.filter(|at| at.at(b'=')).map(|at| self.aliases.follow(at.ahead()));
        let written = written.filter(|at| {
            at.kind() != MlirToken::Word || !matches!(at.written(), "uninitialized" | "unit")
        });
        let contents = written.map(|at| literals::elements(at, lane, count)).transpose()?;
        let space = if syntax.has("constant") { Space::Constant } else { Space::Global };
        let address = self.builder.global(
            format!("@{name}"),
            self.code.ir.op_span(op),
            space,
            Type::sequence(lane, count),
            1,
        );
        match (contents, initial) {
            (Some(contents), _) => self.builder.initialise(address, contents),
            (None, Some(_)) => self.builder.leave_unwritten(address),
            (None, None) => self.builder.withhold(address),
        }
        self.addresses.insert(op, address);
        Ok(address)
    }
}
