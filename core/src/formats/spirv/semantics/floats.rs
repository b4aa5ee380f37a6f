//! The formulas that GLSL and OpenCL define their functions of floats by. Each step is rounded.

use super::composites::sequence;
use crate::program::action::{Flags, FloatOp, IntegerOp, Relation, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{FloatFormat, Operand, Scalar};

/// Computes with scalars and vectors. A scalar stands for each lane of the vector that it meets.
pub struct Floats<'b>(pub &'b mut Builder);

impl Floats<'_> {
    pub fn apply(&mut self, op: FloatOp, operands: &[&Operand]) -> Lowered {
        let widest =
            operands.iter().max_by_key(|it| it.ty.words()).ok_or(Unsupported::ILL_TYPED)?;
        let spread: Vec<_> = operands
            .iter()
            .map(|it| self.0.splat(widest.ty.clone(), it))
            .collect::<Lowered<_>>()?;
        self.0.float(op, Flags::empty(), &Vec::from_iter(&spread))
    }

    /// The function that C has this name for.
    pub fn call(&mut self, name: &str, operands: &[&Operand]) -> Lowered {
        self.apply(FloatOp::named(name).ok_or_else(|| Unsupported::named(name))?, operands)
    }

    pub fn with_number(&mut self, op: FloatOp, left: &Operand, right: f64) -> Lowered {
        let right = self.0.real(left, right)?;
        self.apply(op, &[left, &right])
    }

    fn number_minus(&mut self, left: f64, right: &Operand) -> Lowered {
        let left = self.0.real(right, left)?;
        self.subtract(&left, right)
    }

    fn add(&mut self, left: &Operand, right: &Operand) -> Lowered {
        self.apply(FloatOp::Add, &[left, right])
    }

    pub fn subtract(&mut self, left: &Operand, right: &Operand) -> Lowered {
        self.apply(FloatOp::Subtract, &[left, right])
    }

    pub fn multiply(&mut self, left: &Operand, right: &Operand) -> Lowered {
        self.apply(FloatOp::Multiply, &[left, right])
    }

    fn is_negative(&mut self, value: &Operand) -> Lowered {
        self.with_number(FloatOp::Compare(Relation::LESS), value, 0.0)
    }

    /// 1 for true, and 0 for false.
    fn count(&mut self, condition: &Operand, like: &Operand) -> Lowered {
        self.convert(Sign::Unsigned, condition, like)
    }

    /// Numbers in lanes of the type that another value has.
    pub fn convert(&mut self, sign: Sign, value: &Operand, like: &Operand) -> Lowered {
        self.0.convert(sign, Flags::empty(), value, like.ty.lane().ok_or(Unsupported::ILL_TYPED)?)
    }

    /// The remainder that has the divisor's sign.
    pub fn modulo(&mut self, left: &Operand, right: &Operand) -> Lowered {
        let rest = self.apply(FloatOp::Remainder, &[left, right])?;
        let signed = self.apply(FloatOp::CopySign, &[&rest, right])?;
        let has_right_sign = self.apply(FloatOp::Compare(Relation::EQUAL), &[&rest, &signed])?;
        let wrapped = self.add(&rest, right)?;
        self.0.select(&has_right_sign, &signed, &wrapped)
    }

    pub fn sign(&mut self, value: &Operand) -> Lowered {
        let (above, below) = (
            self.with_number(FloatOp::Compare(Relation::GREATER), value, 0.0)?,
            self.is_negative(value)?,
        );
        let (above, below) = (self.count(&above, value)?, self.count(&below, value)?);
        self.subtract(&above, &below)
    }

    /// What is left of a number without the whole one that `rounding` makes of it, and then that.
    pub fn split(&mut self, rounding: &str, value: &Operand) -> Lowered<[Operand; 2]> {
        let whole = self.call(rounding, &[value])?;
        Ok([self.subtract(value, &whole)?, whole])
    }

    /// A significand from a half up to 1, and the power of two that it is multiplied by.
    pub fn significand(&mut self, value: &Operand) -> Lowered<[Operand; 2]> {
        let double = self.0.convert(
            Sign::Signed,
            Flags::empty(),
            value,
            Scalar::Float(FloatFormat::Double),
        )?;
        let size = self.apply(FloatOp::Absolute, &[&double])?;
        let bits = self.0.bitcast(&size, size.ty.with_lane(Scalar::Integer(64)))?;
        let biased = self.0.with_number(IntegerOp::ShiftRight(Sign::Unsigned), &bits, 52)?;
        let exponent = self.0.with_number(IntegerOp::SUBTRACT, &biased, 1022)?;
        let is_zero = self.0.with_number(IntegerOp::EQUAL, &bits, 0)?;
        let exponent = self.0.select(&is_zero, &bits, &exponent)?;
        let inverse = self.0.with_number(IntegerOp::MULTIPLY, &exponent, -1)?;
        let inverse = self.convert(Sign::Signed, &inverse, value)?;
        Ok([self.call("ldexp", &[value, &inverse])?, self.0.resize(Sign::Signed, &exponent, 32)?])
    }

    pub fn clamp(&mut self, value: &Operand, low: &Operand, high: &Operand) -> Lowered {
        let raised = self.apply(FloatOp::MaximumNumber, &[value, low])?;
        self.apply(FloatOp::MinimumNumber, &[&raised, high])
    }

    /// The same, from `low` up to 1.
    pub fn saturate(&mut self, value: &Operand, low: f64) -> Lowered {
        let (low, high) = (self.0.real(value, low)?, self.0.real(value, 1.0)?);
        self.clamp(value, &low, &high)
    }

    pub fn mix(&mut self, from: &Operand, to: &Operand, share: &Operand) -> Lowered {
        let rest = self.number_minus(1.0, share)?;
        let (from, to) = (self.multiply(from, &rest)?, self.multiply(to, share)?);
        self.add(&from, &to)
    }

    pub fn step(&mut self, edge: &Operand, value: &Operand) -> Lowered {
        let is_past = self.apply(FloatOp::Compare(!Relation::LESS), &[value, edge])?;
        self.count(&is_past, value)
    }

    pub fn smooth_step(&mut self, low: &Operand, high: &Operand, value: &Operand) -> Lowered {
        let (come, whole) = (self.subtract(value, low)?, self.subtract(high, low)?);
        let share = self.apply(FloatOp::Divide, &[&come, &whole])?;
        let share = self.saturate(&share, 0.0)?;
        let (square, twice) = (self.multiply(&share, &share)?, self.add(&share, &share)?);
        let factor = self.number_minus(3.0, &twice)?;
        self.multiply(&square, &factor)
    }

    pub fn dot(&mut self, left: &Operand, right: &Operand) -> Lowered {
        let products = self.multiply(left, right)?;
        self.0.reduce(None, &products, |builder, a, b| Floats(builder).add(a, b))
    }

    pub fn length(&mut self, vector: &Operand) -> Lowered {
        let square = self.dot(vector, vector)?;
        self.call("sqrt", &[&square])
    }

    pub fn normalise(&mut self, vector: &Operand) -> Lowered {
        let length = self.length(vector)?;
        self.apply(FloatOp::Divide, &[vector, &length])
    }

    /// OpenCL's vectors may have a fourth component, which is 0 in the result.
    pub fn cross(&mut self, left: &Operand, right: &Operand) -> Lowered {
        let (left, right, mut components) = (left.parts(), right.parts(), Vec::new());
        if left.len() < 3 || right.len() < 3 {
            return Err(Unsupported::ILL_TYPED);
        }
        for (next, last) in [(1, 2), (2, 0), (0, 1)] {
            let (forward, back) = (
                self.multiply(&left[next], &right[last])?,
                self.multiply(&left[last], &right[next])?,
            );
            components.push(self.subtract(&forward, &back)?);
        }
        components.resize(left.len(), self.0.real(&left[0], 0.0)?);
        sequence(self.0, &components)
    }

    pub fn face_forward(
        &mut self,
        normal: &Operand,
        incident: &Operand,
        reference: &Operand,
    ) -> Lowered {
        let (along, flipped) =
            (self.dot(reference, incident)?, self.apply(FloatOp::Negate, &[normal])?);
        let faces = self.is_negative(&along)?;
        self.0.select(&faces, normal, &flipped)
    }

    pub fn reflect(&mut self, incident: &Operand, normal: &Operand) -> Lowered {
        let along = self.dot(normal, incident)?;
        let twice = self.add(&along, &along)?;
        let bounce = self.multiply(&twice, normal)?;
        self.subtract(incident, &bounce)
    }

    pub fn refract(&mut self, incident: &Operand, normal: &Operand, ratio: &Operand) -> Lowered {
        let (ratio, cosine) =
            (self.convert(Sign::Signed, ratio, incident)?, self.dot(normal, incident)?);
        let (ratio_squared, cosine_squared) =
            (self.multiply(&ratio, &ratio)?, self.multiply(&cosine, &cosine)?);
        let sine_squared = self.number_minus(1.0, &cosine_squared)?;
        let bent = self.multiply(&ratio_squared, &sine_squared)?;
        let left = self.number_minus(1.0, &bent)?;
        let (root, scaled) = (self.call("sqrt", &[&left])?, self.multiply(&ratio, &cosine)?);
        let inward = self.add(&scaled, &root)?;
        let (onward, inward) = (self.multiply(&ratio, incident)?, self.multiply(&inward, normal)?);
        let (ray, none) = (self.subtract(&onward, &inward)?, self.0.real(incident, 0.0)?);
        let is_reflected = self.is_negative(&left)?;
        self.0.select(&is_reflected, &none, &ray)
    }
}
