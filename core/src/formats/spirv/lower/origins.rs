//! Where SPIR-V's pointers and integers come from.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use spirv::{AddressingModel, Decoration, Op as Opcode, StorageClass};

use super::Lowering;
use super::action::{MemoryTarget, image_variable};
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::{ChainStep, Place};
use crate::formats::spirv::program::{AccessChain, is_pointer_cast};
use crate::ir::meaning::{Arithmetic, Cast, Index, NoWrap, Offset, Origin, Predicate, Shape};
use crate::ir::{Name, Value};

impl Lowering<'_> {
    pub(super) fn shape(&self, id: Id) -> Shape {
        let declared = self.program.type_of(id);
        if declared.is_some_and(|it| it.is(Opcode::TypeBool)) {
            return Shape::Integer(1);
        }
        let integer = declared.filter(|it| it.is(Opcode::TypeInt));
        let bits = integer.and_then(|it| it.input(0)).filter(|bits| (1..=64).contains(bits));
        let pointer = self.program.storage_class(id).map(Shape::Pointer);
        pointer.or(bits.map(Shape::Integer)).unwrap_or(Shape::Other)
    }

    /// The origin of an id that does not depend on any other value.
    pub(super) fn leaf_origin(&mut self, id: Id, value: Value, definition: &Instruction) -> Origin {
        let is_pointer = self.program.storage_class(id).is_some();
        if let Some(integer) = self.program.integer(id) {
            return Origin::Integer(integer.into());
        }
        match definition.opcode() {
            Some(Opcode::Undef) => Origin::Undefined,
            Some(Opcode::ConstantTrue) => Origin::Integer(-1),
            Some(Opcode::ConstantFalse) => Origin::Integer(0),
            Some(Opcode::ConstantNull) if is_pointer => Origin::Null,
            Some(Opcode::FunctionParameter) if is_pointer => {
                Origin::Object(self.parameter(id, value))
            }
            _ if definition.is_variable() => Origin::Object(self.variable(id, value)),
            _ if definition.is_constant() && !is_pointer => Origin::Constant,
            _ => Origin::Opaque,
        }
    }

    /// What a pointer points to.
    pub(super) fn place(&mut self, pointer: Id) -> Place {
        *self.places.entry(pointer).or_insert_with(|| Place::declared(self.program, pointer))
    }

    /// Gives a pointer that is made from others, but not by an access chain, their qualifiers.
    fn inherit(&mut self, id: Id, instruction: &Instruction) {
        let mut place = self.place(id);
        for source in instruction.in_ids().filter(|&it| self.program.storage_class(it).is_some()) {
            let whole = self.place(self.program.base_address(source));
            place.qualifiers |= self.context.layouts.qualifiers(whole);
        }
        self.places.insert(id, place);
    }

    /// The origin of a result that is computed from other values.
    pub(super) fn computed_origin(&mut self, id: Id, instruction: &Instruction) -> Option<Origin> {
        if let Some(chain) = AccessChain::of(instruction) {
            return Some(self.access_chain(id, chain));
        }
        let (opcode, words) = (instruction.opcode()?, instruction.in_words());
        let (shape, first) = (self.shape(id), words.first().map(|&first| self.shape(first)));
        if let (&[left, right], Some(Shape::Integer(_))) = (words, first)
            && matches!(self.shape(right), Shape::Integer(_))
        {
            let (left, right) = (self.value(left), self.value(right));
            if let Some(predicate) = predicate(opcode) {
                return Some(Origin::Compare(predicate, left, right));
            } else if let Some(arithmetic) = arithmetic(opcode).filter(|_| Some(shape) == first) {
                return Some(Origin::Arithmetic(arithmetic, left, right, self.no_wrap(id)));
            }
        }
        let is_choice = matches!(opcode, Opcode::Phi | Opcode::Select);
        if matches!(shape, Shape::Pointer(_)) && (is_choice || is_pointer_cast(instruction)) {
            self.inherit(id, instruction);
        }
        let cast = match (opcode, words, first?, shape) {
            (Opcode::Phi, ..) => {
                let incoming = words.as_chunks().0.iter().filter_map(|&[value, label]| {
                    Some((self.blocks.get(&label).copied()?, self.value(value)))
                });
                return Some(Origin::Phi(incoming.collect()));
            }
            (_, _, _, Shape::Other) => return None,
            (Opcode::LogicalNot, &[operand], ..) => {
                let truth = self.code.ir.new_value(Name::Implied("true".into()));
                self.code.meaning.shapes[truth] = shape;
                self.code.meaning.origins[truth] = Origin::Integer(-1);
                let operand = self.value(operand);
                return Some(Origin::Arithmetic(Arithmetic::Xor, operand, truth, NoWrap::empty()));
            }
            (Opcode::Select, &[test, yes, no], ..) => {
                return Some(Origin::Select(self.value(test), self.value(yes), self.value(no)));
            }
            (Opcode::ImageTexelPointer, &[image, ..], ..) => {
                let place = self.place(image).with_type(self.place(id).type_id);
                self.places.insert(id, place);
                return Some(Origin::Within(
                    self.target(MemoryTarget::Texels(image_variable(self.program, image))),
                ));
            }
            (Opcode::RawAccessChainNV, &[base, ..], ..) => {
                self.inherit(id, instruction);
                return Some(Origin::Within(self.value(base)));
            }
            (Opcode::CopyObject, &[source], ..)
            | (Opcode::Bitcast, &[source], Shape::Integer(_), Shape::Integer(_)) => {
                let place = self.place(source);
                self.places.insert(id, place);
                return Some(Origin::Copy(self.value(source)));
            }
            (Opcode::Load | Opcode::FunctionCall, _, _, Shape::Pointer(_)) => {
                return Some(Origin::Foreign);
            }
            (_, _, Shape::Pointer(_), Shape::Pointer(_)) if is_pointer_cast(instruction) => {
                Cast::Pointer
            }
            (Opcode::ConvertPtrToU | Opcode::Bitcast, _, Shape::Pointer(_), Shape::Integer(_)) => {
                Cast::ToInteger
            }
            (Opcode::ConvertUToPtr | Opcode::Bitcast, _, Shape::Integer(_), Shape::Pointer(_)) => {
                Cast::ToPointer
            }
            (Opcode::UConvert | Opcode::SConvert, _, Shape::Integer(from), Shape::Integer(to)) => {
                if self.program.has(id, Decoration::SaturatedConversion) {
                    return None;
                }
                match opcode {
                    _ if to < from => Cast::Truncate,
                    _ if to == from => return None,
                    Opcode::SConvert => Cast::SignExtend,
                    _ => Cast::ZeroExtend { non_negative: false },
                }
            }
            _ => return None,
        };
        Some(Origin::Cast(cast, self.value(words[0])))
    }

    fn no_wrap(&self, id: Id) -> NoWrap {
        let mut no_wrap = NoWrap::empty();
        no_wrap.set(NoWrap::SIGNED, self.program.has(id, Decoration::NoSignedWrap));
        no_wrap.set(NoWrap::UNSIGNED, self.program.has(id, Decoration::NoUnsignedWrap));
        no_wrap
    }

    fn access_chain(&mut self, id: Id, chain: AccessChain<'_>) -> Origin {
        let (program, layouts) = (self.program, &self.context.layouts);
        let mut place = self.place(chain.base);
        place.type_id = chain.base_type.unwrap_or(place.type_id);
        let declared =
            program.definition(chain.base).and_then(|it| layouts.pointer_stride(it.result_type()?));
        // A step over a whole buffer leads to another descriptor.
        let stride = declared.or(layouts.padded(place.type_id));
        let stride = stride.filter(|_| !self.is_buffer(id, place.type_id));
        let whole = stride.map_or(ChainStep::Unknown, ChainStep::Elements);

        let mut offset = Offset::new(self.value(chain.base), 0);
        offset.form =
            FxBuildHasher.hash_one((place.type_id, chain.indices.len(), chain.element.is_some()));
        let mut is_known =
            chain.element.is_none_or(|element| self.advance(&mut offset, element, whole));
        for &index in chain.indices {
            let (inner, step) = layouts.step(program, place, program.integer(index));
            if self.is_descriptor_array(id, place) {
                offset.base = self.descriptor(offset.base, index);
            } else {
                is_known &= self.advance(&mut offset, index, step);
            }
            place = inner;
        }
        self.places.insert(id, place);

        // A logical pointer cannot leave its object, whatever the instruction is called.
        let is_physical = program.storage_class(id)
            == Some(StorageClass::PhysicalStorageBuffer as u32)
            || matches!(
                program.addressing,
                AddressingModel::Physical32 | AddressingModel::Physical64
            );
        if is_physical && !chain.in_bounds {
            offset.no_wrap = NoWrap::empty();
        }
        if is_known { Origin::Offset(Box::new(offset)) } else { Origin::Within(offset.base) }
    }

    /// Adds one step to an offset, if its length is known.
    fn advance(&mut self, offset: &mut Offset, index: Id, step: ChainStep) -> bool {
        match (step, self.program.integer(index)) {
            (ChainStep::Member(bytes), _) => {
                offset.bytes = offset.bytes.wrapping_add(bytes as i64);
                offset.field = true;
            }
            (ChainStep::Elements(stride), Some(count)) => {
                offset.bytes = offset.bytes.wrapping_add(count.wrapping_mul(stride as i64));
            }
            (ChainStep::Elements(stride), None)
                if matches!(self.shape(index), Shape::Integer(_)) =>
            {
                offset.indices.push(Index { value: self.value(index), stride: stride as i64 });
            }
            _ => return false,
        }
        true
    }
}

fn arithmetic(opcode: Opcode) -> Option<Arithmetic> {
    Some(match opcode {
        Opcode::IAdd => Arithmetic::Add,
        Opcode::ISub => Arithmetic::Subtract,
        Opcode::IMul => Arithmetic::Multiply,
        Opcode::UDiv => Arithmetic::DivideUnsigned,
        Opcode::SDiv => Arithmetic::DivideSigned,
        Opcode::UMod => Arithmetic::RemainderUnsigned,
        Opcode::SRem => Arithmetic::RemainderSigned,
        Opcode::ShiftLeftLogical => Arithmetic::ShiftLeft,
        Opcode::ShiftRightLogical => Arithmetic::ShiftRightUnsigned,
        Opcode::ShiftRightArithmetic => Arithmetic::ShiftRightSigned,
        Opcode::BitwiseAnd | Opcode::LogicalAnd => Arithmetic::And,
        Opcode::BitwiseOr | Opcode::LogicalOr => Arithmetic::Or,
        Opcode::BitwiseXor => Arithmetic::Xor,
        _ => return None,
    })
}

fn predicate(opcode: Opcode) -> Option<Predicate> {
    use Opcode::{SGreaterThan, SGreaterThanEqual, SLessThan, SLessThanEqual};
    let (less, equal, greater) = match opcode {
        Opcode::IEqual | Opcode::LogicalEqual => (false, true, false),
        Opcode::INotEqual | Opcode::LogicalNotEqual => (true, false, true),
        Opcode::ULessThan | SLessThan => (true, false, false),
        Opcode::ULessThanEqual | SLessThanEqual => (true, true, false),
        Opcode::UGreaterThan | SGreaterThan => (false, false, true),
        Opcode::UGreaterThanEqual | SGreaterThanEqual => (false, true, true),
        _ => return None,
    };
    let signed = matches!(opcode, SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual);
    Some(Predicate { less, equal, greater, signed })
}
