//! Constants. A specialisation constant has its default value.

use spirv::Op as Opcode;

use super::arithmetic::integer_op;
use super::types::Declarations;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::number::bits_of;
use crate::program::action::{Growing, IntegerOp, Sign};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Constant, Type, Word};

/// The most scalars of a constant that is not null.
const MOST_SCALARS: u32 = 1 << 16;

impl Declarations<'_> {
    /// The constant with this id, which has to be of this type.
    pub fn constant(&self, id: Id, ty: &Type) -> Lowered<Constant> {
        let definition = self.source.definition(id).ok_or(Unsupported::ILL_TYPED)?;
        if definition.result_type().map(|own| self.value_type(own)).transpose()?.as_ref()
            != Some(ty)
        {
            return Err(Unsupported::ILL_TYPED);
        }
        match definition.opcode() {
            _ if let Some(&number) = self.numbers.get(&id) => Ok(Word::plain(number).into()),
            // Any value will do for a part that is undefined.
            Some(Opcode::ConstantNull | Opcode::Undef) => Ok(Constant::ZERO),
            _ if ty.words() > MOST_SCALARS => Err(Unsupported("a constant of this size".into())),
            Some(Opcode::ConstantComposite | Opcode::SpecConstantComposite) => {
                let part = |(index, &id): (usize, &Id)| {
                    self.constant(id, ty.part(index).ok_or(Unsupported::ILL_TYPED)?.1)
                };
                definition
                    .in_words()
                    .iter()
                    .enumerate()
                    .map(part)
                    .collect::<Lowered<_>>()
                    .map(Constant::Parts)
            }
            _ => Err(Unsupported(format!("this `{}`", definition.name()).into())),
        }
    }

    /// The bits of the scalar that an instruction defines, if that is a constant.
    pub(super) fn fold(&self, definition: &Instruction) -> Option<u64> {
        let Type::Scalar(scalar) = self.value_type(definition.result_type()?).ok()? else {
            return None;
        };
        let number = match (definition.opcode()?, definition.in_words()) {
            (Opcode::Constant | Opcode::SpecConstant, words) => bits_of(words).into(),
            (Opcode::ConstantTrue | Opcode::SpecConstantTrue, _) => 1,
            (Opcode::ConstantFalse | Opcode::SpecConstantFalse | Opcode::ConstantNull, _) => 0,
            (Opcode::SpecConstantOp, &[opcode, ref words @ ..]) => {
                self.apply(Opcode::from_u32(opcode)?, words)?
            }
            _ => return None,
        };
        Some(number as u64 & u64::MAX >> (64 - scalar.bits()))
    }

    fn number(&self, id: Id, sign: Sign) -> Option<i128> {
        let ty = self.value_type(self.source.definition(id)?.result_type()?).ok()?;
        let (number, unused) = (*self.numbers.get(&id)?, 64 - ty.lane()?.bits());
        Some(if sign == Sign::Signed {
            ((number << unused) as i64 >> unused).into()
        } else {
            number.into()
        })
    }

    /// What an `OpSpecConstantOp` makes of integers.
    fn apply(&self, opcode: Opcode, words: &[u32]) -> Option<i128> {
        let unsigned = |id| self.number(id, Sign::Unsigned);
        match (opcode, words) {
            (Opcode::CompositeExtract, &[composite, ref indices @ ..]) => {
                let part = |whole, &index: &u32| {
                    let is_listed = |it: &&Instruction| {
                        it.is(Opcode::ConstantComposite) || it.is(Opcode::SpecConstantComposite)
                    };
                    self.source.definition(whole).filter(is_listed)?.input(index as usize)
                };
                unsigned(indices.iter().try_fold(composite, part)?)
            }
            (Opcode::Select, &[condition, yes, no]) => {
                unsigned(if unsigned(condition)? != 0 { yes } else { no })
            }
            (Opcode::UConvert, &[value]) => unsigned(value),
            (Opcode::SConvert, &[value]) => self.number(value, Sign::Signed),
            (Opcode::SNegate, &[value]) => Some(-unsigned(value)?),
            (Opcode::Not | Opcode::LogicalNot, &[value]) => Some(!unsigned(value)?),
            (Opcode::SMod, &[left, right]) => {
                let (left, right) =
                    (self.number(left, Sign::Signed)?, self.number(right, Sign::Signed)?);
                Some((left.checked_rem(right)? + right) % right)
            }
            (_, &[left, right]) => self.apply_to_two(integer_op(opcode)?, [left, right]),
            _ => None,
        }
    }

    fn apply_to_two(&self, op: IntegerOp, operands: [Id; 2]) -> Option<i128> {
        use IntegerOp::*;
        let sign = match op {
            Compare(_, sign) | Divide(sign) | Remainder(sign) | ShiftRight(sign) => sign,
            _ => Sign::Unsigned,
        };
        let (left, right) = (self.number(operands[0], sign)?, self.number(operands[1], sign)?);
        match op {
            Wrapping(Growing::Add) => Some(left + right),
            Wrapping(Growing::Subtract) => Some(left - right),
            Wrapping(Growing::Multiply) => Some(left.wrapping_mul(right)),
            Wrapping(Growing::ShiftLeft) => left.checked_shl(right.try_into().ok()?),
            ShiftRight(_) => left.checked_shr(right.try_into().ok()?),
            Compare(relation, _) => Some(relation.holds(left.partial_cmp(&right)).into()),
            Divide(_) => left.checked_div(right),
            Remainder(_) => left.checked_rem(right),
            And => Some(left & right),
            Or => Some(left | right),
            Xor => Some(left ^ right),
            _ => None,
        }
    }
}
