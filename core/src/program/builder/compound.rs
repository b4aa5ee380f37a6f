//! What takes several instructions, and more than one format needs.

use cranelift_entity::EntityRef;

use super::{Builder, Lowered, Unsupported};
use crate::program::action::{Action, Flags, FloatOp, IntegerOp, Relation, Sign, Stop};
use crate::program::{Cause, Constant, Operand, Scalar, Site, Word};

impl Builder {
    /// Has a global start without a value.
    pub fn leave_unwritten(&mut self, global: Word) {
        let place = Site::new(global.mark.object().map_or(0, EntityRef::index));
        self.initialise(global, Constant::Filled(Word::tainted(place, Cause::UninitialisedGlobal)));
    }

    /// The number of elements of a size that fit between an address and the end of its object.
    pub fn elements_from(&mut self, pointer: &Operand, stride: &Operand) -> Lowered {
        let bytes = self.fresh(Scalar::Integer(64))?;
        self.emit(Action::Extent { to: bytes.at, pointer: pointer.single()? });
        let stride = self.with_number(IntegerOp::Maximum(Sign::Unsigned), stride, 1)?;
        self.plain(IntegerOp::Divide(Sign::Unsigned), &bytes, &stride)
    }

    /// Stops the run unless an index is from 0 up to a size. One that is poison passes, so that the
    /// access is reported for what is wrong with it.
    pub fn check_index(
        &mut self,
        index: &Operand,
        size: &Operand,
        why: &'static str,
    ) -> Lowered<()> {
        let is_inside =
            self.plain(IntegerOp::Compare(Relation::LESS, Sign::Unsigned), index, size)?;
        let is_inside = self.freeze(&is_inside)?;
        self.ensure(&is_inside, Stop::Undefined(why))
    }

    /// Does something for each index below a count, within the operation at hand.
    pub fn repeat(
        &mut self,
        count: &Operand,
        each: &mut dyn FnMut(&mut Self, &Operand) -> Lowered<()>,
    ) -> Lowered<()> {
        let [test, body, after] = [(); 3].map(|()| self.label(None));
        let zero = self.number(count.ty.clone(), 0)?;
        let index = self.copy(&zero)?;
        self.jump(test);
        self.start_block(test);
        let goes_on =
            self.plain(IntegerOp::Compare(Relation::LESS, Sign::Signed), &index, count)?;
        self.branch(&goes_on, [body, after])?;
        self.start_block(body);
        each(self, &index)?;
        let next = self.with_number(IntegerOp::ADD, &index, 1)?;
        self.assign(&index, &next)?;
        self.jump(test);
        self.start_block(after);
        Ok(())
    }

    /// A number of a floating-point type, in each lane.
    pub fn real(&mut self, like: &Operand, number: f64) -> Lowered {
        let Some(lane @ Scalar::Float(format)) = like.ty.lane() else {
            return Err(Unsupported::ILL_TYPED);
        };
        let scalar = self.constant(lane, &Constant::float(number, format))?;
        self.splat(like.ty.clone(), &scalar)
    }

    /// The low and the high half of a product.
    pub fn wide_product(
        &mut self,
        sign: Sign,
        left: &Operand,
        right: &Operand,
    ) -> Lowered<[Operand; 2]> {
        let bits = left.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits();
        let (left, right) =
            (self.resize(sign, left, 2 * bits)?, self.resize(sign, right, 2 * bits)?);
        let product = self.plain(IntegerOp::MULTIPLY, &left, &right)?;
        let high = self.with_number(IntegerOp::ShiftRight(sign), &product, bits.into())?;
        Ok([self.resize(sign, &product, bits)?, self.resize(sign, &high, bits)?])
    }

    /// A quotient that is rounded up, or else down.
    pub fn rounded_quotient(
        &mut self,
        sign: Sign,
        rounds_up: bool,
        left: &Operand,
        right: &Operand,
    ) -> Lowered {
        let quotient = self.plain(IntegerOp::Divide(sign), left, right)?;
        let rest = self.plain(IntegerOp::Remainder(sign), left, right)?;
        let is_inexact = self.with_number(
            IntegerOp::Compare(Relation::LESS | Relation::GREATER, sign),
            &rest,
            0,
        )?;
        // Division rounds towards 0, which is up for a negative quotient and down for any other.
        let signs = self.plain(IntegerOp::Xor, left, right)?;
        let wrong_way = if rounds_up { !Relation::LESS } else { Relation::LESS };
        let is_wrong_way = self.with_number(IntegerOp::Compare(wrong_way, sign), &signs, 0)?;
        let is_off = self.plain(IntegerOp::And, &is_inexact, &is_wrong_way)?;
        let neighbour =
            self.with_number(IntegerOp::ADD, &quotient, if rounds_up { 1 } else { -1 })?;
        self.select(&is_off, &neighbour, &quotient)
    }

    /// The remainder of a signed division that is rounded down. It has the divisor's sign.
    pub fn modulo(&mut self, left: &Operand, right: &Operand) -> Lowered {
        let quotient = self.rounded_quotient(Sign::Signed, false, left, right)?;
        let multiple = self.plain(IntegerOp::MULTIPLY, &quotient, right)?;
        self.plain(IntegerOp::SUBTRACT, left, &multiple)
    }

    /// The value that leaves any other as it is, for an operation that reduces.
    pub fn identity(&mut self, op: Combiner, like: &Operand) -> Lowered {
        let ty = like.ty.clone();
        match op {
            Combiner::Float(FloatOp::Multiply) => self.real(like, 1.0),
            Combiner::Float(FloatOp::Minimum | FloatOp::MinimumNumber) => {
                self.real(like, f64::INFINITY)
            }
            Combiner::Float(FloatOp::Maximum | FloatOp::MaximumNumber) => {
                self.real(like, f64::NEG_INFINITY)
            }
            Combiner::Integer(IntegerOp::MULTIPLY) => self.number(ty, 1),
            Combiner::Integer(IntegerOp::And | IntegerOp::Minimum(Sign::Unsigned)) => {
                self.number(ty, -1)
            }
            Combiner::Integer(
                op @ (IntegerOp::Minimum(Sign::Signed) | IntegerOp::Maximum(Sign::Signed)),
            ) => {
                let ones = self.number(ty, -1)?;
                let greatest = self.with_number(IntegerOp::ShiftRight(Sign::Unsigned), &ones, 1)?;
                self.with_number(
                    IntegerOp::Xor,
                    &greatest,
                    if op == IntegerOp::Minimum(Sign::Signed) { 0 } else { -1 },
                )
            }
            _ => self.number(ty, 0),
        }
    }

    pub fn combine(&mut self, op: Combiner, left: &Operand, right: &Operand) -> Lowered {
        match op {
            Combiner::Integer(op) => self.plain(op, left, right),
            Combiner::Float(op) => self.float(op, Flags::empty(), &[left, right]),
            Combiner::Replace => Ok(right.clone()),
        }
    }
}

/// What makes one value of two, in a reduction or an atomic update.
#[derive(Clone, Copy)]
pub(crate) enum Combiner {
    Integer(IntegerOp),
    Float(FloatOp),
    /// Gives the second.
    Replace,
}
