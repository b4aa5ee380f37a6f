//! Instructions that compute. Each takes scalars, or sequences of one shape, lane by lane.

use super::{Builder, Lowered, Unsupported};
use crate::program::action::{Action, Exchange, Flags, FloatOp, IntegerOp, Position, Sign};
use crate::program::{Cause, Operand, Register, Scalar, Type};

/// The first register of each lane of `N` operands, which must have one shape.
fn lanes<const N: usize>(operands: [&Operand; N]) -> Lowered<Vec<[Register; N]>> {
    let scalars = operands.map(Operand::scalars);
    if scalars.iter().any(|each| each.len() != scalars[0].len()) {
        return Err(Unsupported::ILL_TYPED);
    }
    Ok((0..scalars[0].len()).map(|lane| scalars.each_ref().map(|each| each[lane].0)).collect())
}

/// The type of the lanes of operands that must have lanes of one width.
fn common_lane(operands: &[&Operand]) -> Lowered<Scalar> {
    let lane = operands.first().and_then(|first| first.ty.lane()).ok_or(Unsupported::ILL_TYPED)?;
    let agree = operands.iter().all(|each| each.ty.lane().map(Scalar::bits) == Some(lane.bits()));
    if agree { Ok(lane) } else { Err(Unsupported::ILL_TYPED) }
}

/// Arithmetic.
impl Builder {
    /// An operation on integers or addresses. One with a single operand takes it twice.
    pub fn integer(
        &mut self,
        op: IntegerOp,
        flags: Flags,
        left: &Operand,
        right: &Operand,
    ) -> Lowered {
        let lane = common_lane(&[left, right])?;
        let result =
            self.fresh(left.ty.with_lane(if op.gives_boolean() { Scalar::BOOL } else { lane }))?;
        for [to, operands @ ..] in lanes([&result, left, right])? {
            self.emit(Action::Integer { op, flags, bits: lane.bits(), to, operands });
        }
        Ok(result)
    }

    /// The same, with no promise.
    pub fn plain(&mut self, op: IntegerOp, left: &Operand, right: &Operand) -> Lowered {
        self.integer(op, Flags::empty(), left, right)
    }

    /// The same, with a constant on the right.
    pub fn with_number(&mut self, op: IntegerOp, left: &Operand, right: i64) -> Lowered {
        let right = self.number(left.ty.clone(), right)?;
        self.plain(op, left, &right)
    }

    /// An operation on up to three floats.
    pub fn float(&mut self, op: FloatOp, flags: Flags, operands: &[&Operand]) -> Lowered {
        let lane @ Scalar::Float(format) = common_lane(operands)? else {
            return Err(Unsupported::ILL_TYPED);
        };
        let [a, b, c] = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        let result =
            self.fresh(a.ty.with_lane(if op.gives_boolean() { Scalar::BOOL } else { lane }))?;
        for [to, operands @ ..] in lanes([&result, a, b, c])? {
            self.emit(Action::Float { op, flags, format, to, operands });
        }
        Ok(result)
    }

    /// The same numbers, as near as lanes of another type can hold them.
    pub fn convert(&mut self, sign: Sign, flags: Flags, value: &Operand, lane: Scalar) -> Lowered {
        let types = [common_lane(&[value])?, lane];
        let result = self.fresh(value.ty.with_lane(lane))?;
        for [to, from] in lanes([&result, value])? {
            self.emit(Action::Convert { sign, flags, types, to, from });
        }
        Ok(result)
    }

    /// Integers of another width.
    pub fn resize(&mut self, sign: Sign, value: &Operand, bits: u32) -> Lowered {
        self.convert(sign, Flags::empty(), value, Scalar::Integer(bits))
    }

    /// The same bits, as another type.
    pub fn bitcast(&mut self, value: &Operand, ty: impl Into<Type>) -> Lowered {
        let result = self.fresh(ty)?;
        let [from, to] = [value, &result].map(Operand::scalars);
        let widths =
            |scalars: &[(Register, Scalar)]| Vec::from_iter(scalars.iter().map(|it| it.1.bits()));
        let [before, after] = [widths(&from), widths(&to)];
        if before == after {
            self.assign(&result, value)?;
        } else if before.iter().sum::<u32>() == after.iter().sum::<u32>() {
            self.emit(Action::Repack(Box::new([from, to])));
        } else {
            return Err(Unsupported::ILL_TYPED);
        }
        Ok(result)
    }

    /// Combines the parts of a sequence from the left, after `start` if there is one.
    pub fn reduce(
        &mut self,
        start: Option<&Operand>,
        sequence: &Operand,
        mut combine: impl FnMut(&mut Self, &Operand, &Operand) -> Lowered,
    ) -> Lowered {
        let mut parts = start.cloned().into_iter().chain(sequence.parts());
        let first = parts.next().ok_or(Unsupported::ILL_TYPED)?;
        parts.try_fold(first, |so_far, part| combine(self, &so_far, &part))
    }
}

/// Moving values.
impl Builder {
    pub fn assign(&mut self, to: &Operand, from: &Operand) -> Lowered<()> {
        let words = to.ty.words();
        if words != from.ty.words() {
            return Err(Unsupported::ILL_TYPED);
        }
        self.emit(Action::Copy { to: to.at, from: from.at, words });
        Ok(())
    }

    pub fn copy(&mut self, value: &Operand) -> Lowered {
        let result = self.fresh(value.ty.clone())?;
        self.assign(&result, value)?;
        Ok(result)
    }

    pub fn freeze(&mut self, value: &Operand) -> Lowered {
        let result = self.fresh(value.ty.clone())?;
        self.emit(Action::Freeze { to: result.at, from: value.at, words: value.ty.words() });
        Ok(result)
    }

    /// A value that is made of these, end to end.
    pub fn compose(&mut self, ty: Type, parts: &[Operand]) -> Lowered {
        let result = self.fresh(ty)?;
        if parts.iter().map(|part| u64::from(part.ty.words())).sum::<u64>()
            != u64::from(result.ty.words())
        {
            return Err(Unsupported::ILL_TYPED);
        }
        let mut at = result.at;
        for part in parts {
            self.assign(&Operand { at, ty: part.ty.clone() }, part)?;
            at += part.ty.words();
        }
        Ok(result)
    }

    /// A scalar in each lane.
    pub fn splat(&mut self, ty: Type, scalar: &Operand) -> Lowered {
        if ty == scalar.ty {
            return Ok(scalar.clone());
        }
        let count = ty.words().min(super::VALUE_WORDS) / scalar.ty.words().max(1);
        self.compose(ty, &vec![scalar.clone(); count as usize])
    }

    /// One condition chooses a whole value, and a sequence of them chooses lane by lane.
    pub fn select(&mut self, condition: &Operand, yes: &Operand, no: &Operand) -> Lowered {
        let result = self.fresh(yes.ty.clone())?;
        if yes.ty.words() != no.ty.words() {
            return Err(Unsupported::ILL_TYPED);
        }
        let choices = match condition.ty {
            Type::Scalar(_) => vec![[result.at, condition.at, yes.at, no.at]],
            _ => lanes([&result, condition, yes, no])?,
        };
        let words = result.ty.words() / choices.len().max(1) as u32;
        for [to, condition, options @ ..] in choices {
            self.emit(Action::Select { to, condition, options, words });
        }
        Ok(result)
    }

    /// The element of a sequence at an index that is computed.
    pub fn extract(&mut self, sequence: &Operand, index: &Operand) -> Lowered {
        if let Some(part) = self.known_part(sequence, index) {
            return Ok(part);
        }
        let (parts, index) = (sequence.parts(), self.resize(Sign::Unsigned, index, 64)?);
        let element = parts.first().ok_or(Unsupported::ILL_TYPED)?.ty.clone();
        let none = self.tainted(element, Cause::NoSuchElement)?;
        parts.iter().zip(0..).try_fold(none, |other, (part, place)| {
            let is_here = self.with_number(IntegerOp::EQUAL, &index, place)?;
            self.select(&is_here, part, &other)
        })
    }

    /// A sequence with another element at an index that is computed.
    pub fn insert(&mut self, sequence: &Operand, element: &Operand, index: &Operand) -> Lowered {
        let result = self.copy(sequence)?;
        if let Some(part) = self.known_part(&result, index) {
            self.assign(&part, element)?;
            return Ok(result);
        }
        let index = self.resize(Sign::Unsigned, index, 64)?;
        let none = self.tainted(sequence.ty.clone(), Cause::NoSuchElement)?;
        let mut exists = self.number(Scalar::BOOL, 0)?;
        for (part, place) in result.parts().iter().zip(0..) {
            let is_here = self.with_number(IntegerOp::EQUAL, &index, place)?;
            exists = self.plain(IntegerOp::Or, &exists, &is_here)?;
            let chosen = self.select(&is_here, element, part)?;
            self.assign(part, &chosen)?;
        }
        self.select(&exists, &result, &none)
    }

    fn known_part(&self, sequence: &Operand, index: &Operand) -> Option<Operand> {
        let index = self.known(index).filter(|word| !word.mark.is_tainted())?;
        sequence.part(index.bits.try_into().ok()?)
    }

    pub fn require_defined(&mut self, value: &Operand) {
        self.emit(Action::RequireDefined { from: value.at, words: value.ty.words() });
    }
}

/// The threads of a GPU.
impl Builder {
    pub fn position(&mut self, position: Position) -> Lowered {
        let result = self.fresh(Scalar::Integer(32))?;
        self.emit(Action::Position { to: result.at, position });
        Ok(result)
    }

    /// The value that the thread in another lane of the warp has.
    pub fn shuffle(&mut self, value: &Operand, lane: &Operand) -> Lowered {
        let (result, lane) =
            (self.fresh(value.ty.clone())?, self.resize(Sign::Unsigned, lane, 32)?);
        for word in 0..value.ty.words() {
            let (to, value) = (result.at + word, value.at + word);
            self.emit(Action::Exchange { exchange: Exchange::Shuffle(lane.at), to, value });
        }
        Ok(result)
    }

    /// 64 bits, of which those are set whose threads take part and have a true value.
    pub fn ballot(&mut self, value: &Operand) -> Lowered {
        self.exchange(Exchange::Ballot, value)
    }

    pub fn synchronise_warp(&mut self) -> Lowered<()> {
        let nothing = self.number(Scalar::BOOL, 0)?;
        self.exchange(Exchange::Synchronise, &nothing).map(drop)
    }

    fn exchange(&mut self, exchange: Exchange, value: &Operand) -> Lowered {
        let (result, value) = (self.fresh(Scalar::Integer(64))?, value.single()?);
        self.emit(Action::Exchange { exchange, to: result.at, value });
        Ok(result)
    }
}

impl Operand {
    /// The register of a value that has to take exactly one.
    pub(crate) fn single(&self) -> Lowered<Register> {
        if self.ty.words() == 1 { Ok(self.at) } else { Err(Unsupported::ILL_TYPED) }
    }
}
