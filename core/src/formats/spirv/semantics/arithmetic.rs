//! The core instructions that compute a value of others. Most take scalars, or vectors lane by lane.

use spirv::{Decoration, FPRoundingMode, Op as Opcode};

use super::floats::Floats;
use super::{Lowering, Operation};
use crate::program::action::Sign::{self, Signed, Unsigned};
use crate::program::action::{Flags, FloatOp, Growing, IntegerOp, Relation};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{FloatFormat, Operand, Scalar};

/// The relation in a name such as `LessThanEqual`.
fn relation(name: &str) -> Option<Relation> {
    Some(match name {
        "Equal" => Relation::EQUAL,
        "NotEqual" => Relation::LESS | Relation::GREATER,
        "LessThan" => Relation::LESS,
        "LessThanEqual" => Relation::LESS | Relation::EQUAL,
        "GreaterThan" => Relation::GREATER,
        "GreaterThanEqual" => Relation::GREATER | Relation::EQUAL,
        _ => return None,
    })
}

pub fn integer_op(opcode: Opcode) -> Option<IntegerOp> {
    use Opcode::*;
    let compare = |relation, sign| IntegerOp::Compare(relation, sign);
    Some(match opcode {
        IAdd => IntegerOp::ADD,
        ISub => IntegerOp::SUBTRACT,
        IMul => IntegerOp::MULTIPLY,
        UDiv => IntegerOp::Divide(Unsigned),
        SDiv => IntegerOp::Divide(Signed),
        UMod => IntegerOp::Remainder(Unsigned),
        SRem => IntegerOp::Remainder(Signed),
        ShiftLeftLogical => IntegerOp::SHIFT_LEFT,
        ShiftRightLogical => IntegerOp::ShiftRight(Unsigned),
        ShiftRightArithmetic => IntegerOp::ShiftRight(Signed),
        BitwiseAnd | LogicalAnd => IntegerOp::And,
        BitwiseOr | LogicalOr => IntegerOp::Or,
        BitwiseXor | LogicalNotEqual => IntegerOp::Xor,
        IEqual | LogicalEqual | PtrEqual => IntegerOp::EQUAL,
        INotEqual | PtrNotEqual => compare(!Relation::EQUAL, Unsigned),
        ULessThan => compare(Relation::LESS, Unsigned),
        SLessThan => compare(Relation::LESS, Signed),
        ULessThanEqual => compare(!Relation::GREATER, Unsigned),
        SLessThanEqual => compare(!Relation::GREATER, Signed),
        UGreaterThan => compare(Relation::GREATER, Unsigned),
        SGreaterThan => compare(Relation::GREATER, Signed),
        UGreaterThanEqual => compare(!Relation::LESS, Unsigned),
        SGreaterThanEqual => compare(!Relation::LESS, Signed),
        _ => return None,
    })
}

fn float_op(operation: &Operation<'_>) -> Option<FloatOp> {
    use Opcode::*;
    let name = operation.instruction.name();
    // The classes are as for `llvm.is.fpclass`.
    Some(match operation.opcode {
        FAdd => FloatOp::Add,
        FSub => FloatOp::Subtract,
        FMul | VectorTimesScalar | MatrixTimesScalar => FloatOp::Multiply,
        FDiv => FloatOp::Divide,
        FRem => FloatOp::Remainder,
        FNegate => FloatOp::Negate,
        IsNan | Unordered => FloatOp::Compare(Relation::UNORDERED),
        Ordered => FloatOp::Compare(!Relation::UNORDERED),
        IsInf => FloatOp::Classify(0x204),
        IsFinite => FloatOp::Classify(0x1f8),
        IsNormal => FloatOp::Classify(0x108),
        _ if let Some(ordered) = name.strip_prefix("OpFOrd") => {
            FloatOp::Compare(relation(ordered)?)
        }
        _ => FloatOp::Compare(relation(name.strip_prefix("OpFUnord")?)? | Relation::UNORDERED),
    })
}

/// The sign with which a conversion reads or writes its integer.
fn conversion(opcode: Opcode) -> Option<Sign> {
    use Opcode::*;
    match opcode {
        ConvertFToS | ConvertSToF | SConvert | FConvert => Some(Signed),
        ConvertFToU | ConvertUToF | UConvert | ConvertPtrToU | ConvertUToPtr => Some(Unsigned),
        _ => None,
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn compute(&mut self, operation: &Operation<'a>) -> Lowered {
        use Opcode::*;
        let ids = Vec::from_iter(operation.instruction.in_ids());
        if ids.iter().filter_map(|&id| self.source.definition(id)).any(|it| it.is_type()) {
            return Err(operation.unknown());
        }
        let operands = self.operands(&ids)?;
        let (flags, ty) = (self.promises(operation), operation.ty.clone());
        let lane = ty.lane().ok_or(Unsupported::ILL_TYPED);
        if let (Some(sign), [value]) = (conversion(operation.opcode), &operands[..]) {
            return self.conversion(operation, sign, value, lane?);
        }
        let builder = &mut self.builder;
        match (operation.opcode, &operands[..]) {
            (opcode, [left, right]) if let Some(op) = integer_op(opcode) => {
                // The two operands of a shift may differ in width.
                let is_shift = matches!(op, IntegerOp::SHIFT_LEFT | IntegerOp::ShiftRight(_));
                let right =
                    if is_shift { &builder.resize(Unsigned, right, lane?.bits())? } else { right };
                builder.integer(op, flags, left, right)
            }
            (_, [_, ..]) if let Some(op) = float_op(operation) => {
                Floats(builder).apply(op, &Vec::from_iter(&operands))
            }
            (SNegate, [value]) => {
                let zero = builder.number(ty, 0)?;
                builder.integer(IntegerOp::SUBTRACT, flags, &zero, value)
            }
            (Not | LogicalNot, [value]) => builder.with_number(IntegerOp::Xor, value, -1),
            (SMod, [left, right]) => builder.modulo(left, right),
            (FMod, [left, right]) => Floats(builder).modulo(left, right),
            (Select, [condition, yes, no]) => builder.select(condition, yes, no),
            (Any, [vector]) => {
                builder.reduce(None, vector, |builder, a, b| builder.plain(IntegerOp::Or, a, b))
            }
            (All, [vector]) => {
                builder.reduce(None, vector, |builder, a, b| builder.plain(IntegerOp::And, a, b))
            }
            (Bitcast, [value]) if value.ty != ty => builder.bitcast(value, ty),
            (Bitcast | CopyObject | CopyLogical | PtrCastToGeneric | GenericCastToPtr, [value])
            | (ExpectKHR, [value, _]) => Ok(value.clone()),
            (QuantizeToF16, [value]) => quantise(builder, value),
            (BitReverse, [value]) => builder.plain(IntegerOp::Reverse(1), value, value),
            (BitCount, [value]) => {
                let count = builder.plain(IntegerOp::CountOnes, value, value)?;
                builder.resize(Unsigned, &count, lane?.bits())
            }
            (BitFieldInsert, [base, new, offset, count]) => {
                BitField::new(builder, base, offset, count)?.insert(builder, new)
            }
            (BitFieldSExtract, [base, offset, count]) => {
                BitField::new(builder, base, offset, count)?.extract(builder, Signed)
            }
            (BitFieldUExtract, [base, offset, count]) => {
                BitField::new(builder, base, offset, count)?.extract(builder, Unsigned)
            }
            (opcode @ (IAddCarry | ISubBorrow), [left, right]) => {
                let op = if opcode == IAddCarry { Growing::Add } else { Growing::Subtract };
                let result = builder.plain(IntegerOp::Wrapping(op), left, right)?;
                let carry = builder.plain(IntegerOp::Overflows(op, Unsigned), left, right)?;
                let carry = builder.resize(Unsigned, &carry, width(left)?)?;
                builder.compose(ty, &[result, carry])
            }
            (opcode @ (UMulExtended | SMulExtended), [left, right]) => {
                let halves = builder.wide_product(
                    if opcode == SMulExtended { Signed } else { Unsigned },
                    left,
                    right,
                )?;
                builder.compose(ty, &halves)
            }
            (_, operands) => self.composite(operation, operands),
        }
    }

    fn promises(&self, operation: &Operation<'a>) -> Flags {
        let decorations =
            operation.instruction.result().into_iter().flat_map(|id| self.source.decorations(id));
        let flag = |decoration| match decoration {
            Decoration::NoSignedWrap => Flags::NO_SIGNED_WRAP,
            Decoration::NoUnsignedWrap => Flags::NO_UNSIGNED_WRAP,
            Decoration::SaturatedConversion => Flags::SATURATES,
            _ => Flags::empty(),
        };
        decorations.filter_map(|it| it.decoration).map(flag).collect()
    }

    fn conversion(
        &mut self,
        operation: &Operation<'a>,
        sign: Sign,
        value: &Operand,
        lane: Scalar,
    ) -> Lowered {
        let flags = self.promises(operation) & Flags::SATURATES;
        let mode = operation
            .instruction
            .result()
            .and_then(|id| self.source.decoration(id, Decoration::FPRoundingMode)?.value);
        let gives_float = matches!(lane, Scalar::Float(_));
        let usual = if gives_float { FPRoundingMode::RTE } else { FPRoundingMode::RTZ };
        if mode.is_some_and(|mode| mode != usual as u32) {
            return Err(Unsupported("a rounding mode".into()));
        }
        if !flags.is_empty() && !matches!(value.ty.lane(), Some(Scalar::Float(_))) {
            return Err(Unsupported("a conversion between integers that saturates".into()));
        }
        self.builder.convert(sign, flags, value, lane)
    }
}

pub fn width(value: &Operand) -> Lowered<u32> {
    value.ty.lane().map(Scalar::bits).ok_or(Unsupported::ILL_TYPED)
}

/// The nearest half, or 0 if that is not normal.
fn quantise(builder: &mut Builder, value: &Operand) -> Lowered {
    let half = builder.convert(Signed, Flags::empty(), value, Scalar::Float(FloatFormat::Half))?;
    let is_subnormal = builder.float(FloatOp::Classify(0x90), Flags::empty(), &[&half])?;
    let rounded = builder.convert(
        Signed,
        Flags::empty(),
        &half,
        value.ty.lane().ok_or(Unsupported::ILL_TYPED)?,
    )?;
    let zero = builder.real(value, 0.0)?;
    builder.select(&is_subnormal, &zero, &rounded)
}

/// Some bits of an integer. Its operands have twice the width, so that a field can be all or none of it.
struct BitField {
    bits: u32,
    base: Operand,
    offset: Operand,
    /// As many ones as it has bits.
    mask: Operand,
}

impl BitField {
    fn new(
        builder: &mut Builder,
        base: &Operand,
        offset: &Operand,
        count: &Operand,
    ) -> Lowered<Self> {
        let bits = width(base)?;
        let base = builder.resize(Unsigned, base, 2 * bits)?;
        let [offset, count] = [offset, count].map(|scalar| {
            let wide = builder.resize(Unsigned, scalar, 2 * bits)?;
            builder.splat(base.ty.clone(), &wide)
        });
        let one = builder.number(base.ty.clone(), 1)?;
        let above = builder.plain(IntegerOp::SHIFT_LEFT, &one, &count?)?;
        Ok(Self {
            bits,
            base,
            offset: offset?,
            mask: builder.plain(IntegerOp::SUBTRACT, &above, &one)?,
        })
    }

    fn extract(self, builder: &mut Builder, sign: Sign) -> Lowered {
        let lowered = builder.plain(IntegerOp::ShiftRight(Unsigned), &self.base, &self.offset)?;
        let mut field = builder.plain(IntegerOp::And, &lowered, &self.mask)?;
        if sign == Signed {
            let below_top = builder.with_number(IntegerOp::ShiftRight(Unsigned), &self.mask, 1)?;
            let top = builder.plain(IntegerOp::Xor, &self.mask, &below_top)?;
            let flipped = builder.plain(IntegerOp::Xor, &field, &top)?;
            field = builder.plain(IntegerOp::SUBTRACT, &flipped, &top)?;
        }
        builder.resize(Unsigned, &field, self.bits)
    }

    fn insert(self, builder: &mut Builder, new: &Operand) -> Lowered {
        let new = builder.resize(Unsigned, new, 2 * self.bits)?;
        let new = builder.plain(IntegerOp::SHIFT_LEFT, &new, &self.offset)?;
        let mask = builder.plain(IntegerOp::SHIFT_LEFT, &self.mask, &self.offset)?;
        let merged = merge_bits(builder, &self.base, &new, &mask)?;
        builder.resize(Unsigned, &merged, self.bits)
    }
}

/// The bits of `new` where a mask is set, and elsewhere those of `old`.
pub fn merge_bits(builder: &mut Builder, old: &Operand, new: &Operand, mask: &Operand) -> Lowered {
    let differences = builder.plain(IntegerOp::Xor, old, new)?;
    let changes = builder.plain(IntegerOp::And, &differences, mask)?;
    builder.plain(IntegerOp::Xor, old, &changes)
}
