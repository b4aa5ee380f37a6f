//! Access chains, loads, stores and atomics.
//!
//! A scalar or a vector is one access. Anything larger is an access for each of its parts, as on a GPU.

use spirv::{AddressingModel, Op as Opcode};

use super::{Lowering, Operation};
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::layout::{ChainStep, Place};
use crate::formats::spirv::program::AccessChain;
use crate::program::action::{Action, Flags, FloatOp, IntegerOp, Manner, Relation, Sign};
use crate::program::builder::{Builder, Combiner, Lowered, Unsupported};
use crate::program::{Cause, Operand, Scalar, Type};

const ATOMIC: Manner = Manner { align: 0, is_atomic: true };
/// The most bytes that a GPU reads or writes at once.
const WIDEST_ACCESS: u64 = 32;

/// Reads or writes some registers at an address.
type Transfer = fn(&mut Builder, &Operand, &Operand) -> Lowered<()>;

impl<'a> Lowering<'a> {
    fn place(&self, pointer: Id) -> Place {
        let copied = self
            .source
            .definition(pointer)
            .filter(|it| it.is(Opcode::CopyObject))
            .and_then(|it| it.input(0));
        let known = self.places.get(&copied.unwrap_or(pointer));
        known.copied().unwrap_or_else(|| Place::declared(self.source, pointer))
    }

    /// With logical addressing, an index outside its array gives a pointer that cannot be used.
    pub(super) fn access_chain(
        &mut self,
        operation: &Operation<'a>,
        chain: AccessChain<'a>,
    ) -> Lowered {
        if chain.base_type.is_some() {
            return Err(operation.unknown());
        }
        let (mut address, mut place) = (self.value(chain.base)?, self.place(chain.base));
        let is_logical = !matches!(
            self.source.addressing,
            AddressingModel::Physical32 | AddressingModel::Physical64
        );
        let flags = if chain.in_bounds && !is_logical { Flags::IN_BOUNDS } else { Flags::empty() };
        if let Some(element) = chain.element {
            let (layouts, base) = (&self.declarations.layouts, self.source.definition(chain.base));
            let stride = base.and_then(|base| layouts.pointer_stride(base.result_type()?));
            let stride = stride.or(layouts.padded(place.type_id)).ok_or(Unsupported::ILL_TYPED)?;
            let element = self.value(element)?;
            address = self.builder.offset(&address, Some((&element, stride)), 0, flags)?;
        }
        for &id in chain.indices {
            let (whole, index) = (self.declarations.value_type(place.type_id)?, self.value(id)?);
            let constant = self.declarations.numbers.get(&id).map(|number| number.cast_signed());
            let (part, step) = self.declarations.layouts.step(self.source, place, constant);
            address = match step {
                ChainStep::Member(offset) => {
                    self.builder.offset(&address, None, offset.cast_signed(), flags)?
                }
                ChainStep::Elements(stride) => {
                    self.builder.offset(&address, Some((&index, stride)), 0, flags)?
                }
                ChainStep::Unknown => return Err(Unsupported::ILL_TYPED),
            };
            if let Type::Sequence { count: count @ 1.., .. } = whole
                && is_logical
                && constant.is_none_or(|index| index.cast_unsigned() >= count)
            {
                address = only_below(&mut self.builder, &address, &index, count)?;
            }
            place = part;
        }
        self.places.extend(operation.instruction.result().map(|id| (id, place)));
        Ok(address)
    }

    fn transfer(
        &mut self,
        address: &Operand,
        place: Place,
        value: &Operand,
        transfer: Transfer,
    ) -> Lowered<()> {
        let is_whole = match &value.ty {
            Type::Scalar(_) => true,
            Type::Sequence { element, stride, .. } => {
                matches!(**element, Type::Scalar(_))
                    && value.ty.bytes() <= WIDEST_ACCESS
                    && self.declarations.part(place, 1)?.1 == *stride
            }
            Type::Record { .. } => false,
        };
        if is_whole {
            return transfer(&mut self.builder, address, value);
        }
        for (index, value) in value.parts().iter().enumerate() {
            let (part, offset) = self.declarations.part(place, index)?;
            let address =
                self.builder.offset(address, None, offset.cast_signed(), Flags::empty())?;
            self.transfer(&address, part, value, transfer)?;
        }
        Ok(())
    }

    pub(super) fn load(&mut self, pointer: Id) -> Lowered {
        let (address, place) = (self.value(pointer)?, self.place(pointer));
        let value = self.builder.fresh(self.declarations.value_type(place.type_id)?)?;
        self.transfer(&address, place, &value, |builder, address, value| {
            builder.emit(Action::Load {
                pointer: address.single()?,
                value: value.clone(),
                manner: Manner::default(),
            });
            Ok(())
        })?;
        Ok(value)
    }

    pub(super) fn store(&mut self, pointer: Id, value: &Operand) -> Lowered<()> {
        let address = self.value(pointer)?;
        self.store_at(&address, self.place(pointer), value)
    }

    pub(super) fn store_at(
        &mut self,
        address: &Operand,
        place: Place,
        value: &Operand,
    ) -> Lowered<()> {
        if self.declarations.value_type(place.type_id)? != value.ty {
            return Err(Unsupported::ILL_TYPED);
        }
        self.transfer(address, place, value, |builder, address, value| {
            builder.store(address, value, Manner::default())
        })
    }

    /// The instructions that change memory and have no result.
    pub(super) fn write(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        match (operation.opcode, operation.words) {
            (Opcode::Store, &[pointer, value, ..]) => {
                self.value(value).and_then(|value| self.store(pointer, &value))
            }
            (Opcode::CopyMemory, &[target, source, ..]) => {
                self.load(source).and_then(|value| self.store(target, &value))
            }
            (Opcode::CopyMemorySized, &[target, source, bytes, ..]) => {
                let arguments = self.operands(&[target, source, bytes])?;
                self.builder.call_named("memmove", &arguments, Type::void()).map(drop)
            }
            (Opcode::AtomicStore, &[pointer, _, _, value]) => {
                let (address, value) = (self.value(pointer)?, self.value(value)?);
                self.builder.store(&address, &value, ATOMIC)
            }
            (Opcode::LifetimeStart | Opcode::LifetimeStop, &[pointer, _]) => {
                let (pointer, starts) =
                    (self.value(pointer)?.single()?, operation.opcode == Opcode::LifetimeStart);
                self.builder.emit(Action::Lifetime { pointer, starts });
                Ok(())
            }
            _ => Err(Unsupported::ILL_TYPED),
        }
    }

    /// A buffer's last array reaches to the end of what the user gave.
    pub(super) fn array_length(&mut self, operation: &Operation<'a>) -> Lowered {
        let buffer = operation.word(0)?;
        let (array, offset) =
            self.declarations.part(self.place(buffer), operation.word(1)? as usize)?;
        let (buffer, (_, stride)) = (self.value(buffer)?, self.declarations.part(array, 1)?);
        let first = self.builder.offset(&buffer, None, offset.cast_signed(), Flags::empty())?;
        let stride = self.builder.number(Scalar::Integer(64), stride.cast_signed())?;
        let length = self.builder.elements_from(&first, &stride)?;
        self.builder.resize(
            Sign::Unsigned,
            &length,
            operation.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits(),
        )
    }

    pub(super) fn atomic(&mut self, operation: &Operation<'a>) -> Lowered {
        let (operands, ty) = (self.operands(operation.words)?, operation.ty.clone());
        let builder = &mut self.builder;
        match (operation.opcode, &operands[..]) {
            (Opcode::AtomicLoad, [address, _, _]) => builder.load(address, ty, ATOMIC),
            (opcode @ (Opcode::AtomicIIncrement | Opcode::AtomicIDecrement), [address, _, _]) => {
                let change = if opcode == Opcode::AtomicIIncrement { 1 } else { -1 };
                builder.update(address, ty, |builder, old| {
                    builder.with_number(IntegerOp::ADD, old, change)
                })
            }
            (
                Opcode::AtomicCompareExchange | Opcode::AtomicCompareExchangeWeak,
                [address, _, _, _, new, expected],
            ) => {
                let old = builder.load(address, ty, ATOMIC)?;
                let is_expected = builder.plain(IntegerOp::EQUAL, &old, expected)?;
                builder.when(&is_expected, |builder| builder.store(address, new, ATOMIC))?;
                Ok(old)
            }
            (opcode, [address, _, _, value]) if let Some(op) = atomic_update(opcode) => {
                builder.update(address, ty, |builder, old| builder.combine(op, old, value))
            }
            _ => Err(operation.unknown()),
        }
    }
}

/// An address, or poison unless an index is from 0 up to a count.
fn only_below(builder: &mut Builder, address: &Operand, index: &Operand, count: u64) -> Lowered {
    let (none, index) = (
        builder.tainted(address.ty.clone(), Cause::NoSuchElement)?,
        builder.resize(Sign::Signed, index, 64)?,
    );
    let is_inside = builder.with_number(
        IntegerOp::Compare(Relation::LESS, Sign::Unsigned),
        &index,
        count.cast_signed(),
    )?;
    builder.select(&is_inside, address, &none)
}

fn atomic_update(opcode: Opcode) -> Option<Combiner> {
    Some(Combiner::Integer(match opcode {
        Opcode::AtomicExchange => return Some(Combiner::Replace),
        Opcode::AtomicFAddEXT => return Some(Combiner::Float(FloatOp::Add)),
        Opcode::AtomicFMinEXT => return Some(Combiner::Float(FloatOp::MinimumNumber)),
        Opcode::AtomicFMaxEXT => return Some(Combiner::Float(FloatOp::MaximumNumber)),
        Opcode::AtomicIAdd => IntegerOp::ADD,
        Opcode::AtomicISub => IntegerOp::SUBTRACT,
        Opcode::AtomicSMin => IntegerOp::Minimum(Sign::Signed),
        Opcode::AtomicUMin => IntegerOp::Minimum(Sign::Unsigned),
        Opcode::AtomicSMax => IntegerOp::Maximum(Sign::Signed),
        Opcode::AtomicUMax => IntegerOp::Maximum(Sign::Unsigned),
        Opcode::AtomicAnd => IntegerOp::And,
        Opcode::AtomicOr => IntegerOp::Or,
        Opcode::AtomicXor => IntegerOp::Xor,
        _ => return None,
    }))
}
