//! Addresses as sums: `base + constant + Σ scale × variable`.
//!
//! Arithmetic wraps at the width of an address, so each part remembers which kinds of overflow it
//! is promised not to have.

use smallvec::SmallVec;

use super::Aliasing;
use crate::analysis::body::{Body, MAX_LOOKUP};
use crate::ir::meaning::{Arithmetic, Cast, Index, NoWrap, Origin, signed, unsigned};
use crate::ir::{Op, Value};

/// How many operations of an index are looked through.
const MAX_DEPTH: u32 = 6;

/// An integer as an address uses it: truncated, then sign-extended, then zero-extended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variable {
    pub value: Value,
    /// The width of `value` itself.
    pub bits: u32,
    pub truncated: u32,
    pub sign_extended: u32,
    pub zero_extended: u32,
    /// It is known not to be negative, so the two extensions are the same.
    pub non_negative: bool,
}

impl Variable {
    /// `value`, made `width` bits wide as a signed number.
    pub fn new(body: Body<'_>, value: Value, width: u32) -> Self {
        let bits = body.bits(value);
        let (truncated, sign_extended) = (bits.saturating_sub(width), width.saturating_sub(bits));
        Self { value, bits, truncated, sign_extended, zero_extended: 0, non_negative: false }
    }

    pub fn width(self) -> u32 {
        self.bits - self.truncated + self.sign_extended + self.zero_extended
    }

    /// What the casts make of a constant.
    fn cast(self, number: i128) -> i128 {
        let narrow = self.bits - self.truncated;
        signed(unsigned(signed(number, narrow), narrow + self.sign_extended), self.width())
    }

    pub fn is_cast_like(self, other: Self) -> bool {
        (self.bits, self.truncated, self.width()) == (other.bits, other.truncated, other.width())
            && (self.sign_extended == other.sign_extended
                || self.non_negative
                || other.non_negative)
    }

    /// The same number, given that `value` is an extension of `source`.
    fn through(self, cast: Cast, source: Value, bits: u32) -> Self {
        let added = self.bits.saturating_sub(bits);
        let (truncated, added) =
            (self.truncated.saturating_sub(added), added.saturating_sub(self.truncated));
        let inner = Self { value: source, bits, truncated, ..self };
        match cast {
            Cast::ZeroExtend { non_negative } if added > 0 => {
                let zero_extended = self.zero_extended + self.sign_extended + added;
                Self { zero_extended, sign_extended: 0, non_negative, ..inner }
            }
            _ => Self { sign_extended: self.sign_extended + added, ..inner },
        }
    }
}

/// `scale × variable + constant`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Linear {
    pub variable: Variable,
    pub scale: i128,
    pub constant: i128,
    no_wrap: NoWrap,
}

impl Linear {
    /// Looks through the additions and multiplications by constants that compute `variable`.
    pub fn of(body: Body<'_>, variable: Variable) -> Self {
        Self::at_depth(body, variable, 0)
    }

    fn at_depth(body: Body<'_>, variable: Variable, depth: u32) -> Self {
        let itself = Self { variable, scale: 1, constant: 0, no_wrap: NoWrap::all() };
        match *body.origin(variable.value) {
            _ if depth == MAX_DEPTH => itself,
            Origin::Integer(number) => Self { scale: 0, constant: variable.cast(number), ..itself },
            Origin::Copy(value) => Self::at_depth(body, Variable { value, ..variable }, depth + 1),
            Origin::Cast(cast @ (Cast::ZeroExtend { .. } | Cast::SignExtend), source)
                if body.bits(source) < variable.bits =>
            {
                Self::at_depth(body, variable.through(cast, source, body.bits(source)), depth + 1)
            }
            Origin::Arithmetic(arithmetic, left, right, no_wrap)
                if let Some(number) = body.integer(right) =>
            {
                let no_wrap =
                    if arithmetic == Arithmetic::OrDisjoint { NoWrap::all() } else { no_wrap };
                let keeps_sign =
                    arithmetic == Arithmetic::ShiftLeft && no_wrap.contains(NoWrap::SIGNED);
                let inner = Variable {
                    value: left,
                    non_negative: variable.non_negative && keeps_sign,
                    ..variable
                };
                let inner = || Self::at_depth(body, inner, depth + 1);
                Self::apply(arithmetic, variable, inner, variable.cast(number), no_wrap)
                    .unwrap_or(itself)
            }
            _ => itself,
        }
    }

    /// `inner ∘ number`, if that is linear and the variable's casts can be moved inside it.
    fn apply(
        arithmetic: Arithmetic,
        variable: Variable,
        inner: impl FnOnce() -> Self,
        number: i128,
        no_wrap: NoWrap,
    ) -> Option<Self> {
        if variable.zero_extended > 0 && !no_wrap.contains(NoWrap::UNSIGNED)
            || variable.sign_extended > 0 && !no_wrap.contains(NoWrap::SIGNED)
        {
            return None;
        }
        let no_wrap = if variable.truncated > 0 { NoWrap::empty() } else { no_wrap };
        Some(match arithmetic {
            Arithmetic::Add | Arithmetic::OrDisjoint => inner().plus(number, no_wrap),
            Arithmetic::Subtract => inner().plus(-number, no_wrap - NoWrap::UNSIGNED),
            Arithmetic::Multiply => inner().times(number, no_wrap),
            Arithmetic::ShiftLeft if (0..variable.width().into()).contains(&number) => {
                let inner = inner();
                Self { no_wrap: inner.no_wrap & no_wrap, ..inner.times(1 << number, no_wrap) }
            }
            _ => return None,
        })
    }

    fn plus(self, number: i128, no_wrap: NoWrap) -> Self {
        let constant = signed(self.constant + number, self.variable.width());
        Self { constant, no_wrap: self.no_wrap & no_wrap, ..self }
    }

    fn times(self, factor: i128, mut no_wrap: NoWrap) -> Self {
        if factor == 1 {
            return self;
        }
        // That a sum times a factor fits does not mean that each of its parts times the factor does.
        if self.constant != 0 {
            no_wrap -= NoWrap::SIGNED;
        }
        let times = |number: i128| signed(number.wrapping_mul(factor), self.variable.width());
        Self {
            scale: times(self.scale),
            constant: times(self.constant),
            no_wrap: self.no_wrap & no_wrap,
            ..self
        }
    }
}

/// A part of an address that varies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub variable: Variable,
    pub scale: i128,
    /// The product is the true one, with no overflow.
    pub exact: bool,
    /// Where the address is computed, and so which branches are known to have been taken.
    pub context: Option<Op>,
}

/// An address, or the difference between two.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub base: Value,
    pub bits: u32,
    pub constant: i128,
    pub terms: SmallVec<[Term; 2]>,
    pub no_wrap: NoWrap,
    /// A struct's field was picked on the way.
    pub field: bool,
}

impl Sum {
    /// Follows `pointer` back through its offsets.
    #[inline(always)]
    pub fn of(body: Body<'_>, pointer: Value) -> Self {
        let bits = body.bits(pointer).min(64);
        let mut sum = Self {
            base: pointer,
            bits,
            constant: 0,
            terms: SmallVec::new(),
            no_wrap: NoWrap::all(),
            field: false,
        };
        for _ in 0..MAX_LOOKUP {
            if let Origin::Offset(offset) = body.origin(sum.base) {
                sum.base = offset.base;
                sum.no_wrap &= offset.no_wrap;
                sum.field |= offset.field;
                sum.constant = signed(sum.constant + i128::from(offset.bytes), bits);
                for &index in &offset.indices {
                    sum.add_index(body, index, offset.no_wrap, body.defining_op(pointer));
                }
            } else if let Some(same) =
                body.same_address(sum.base).filter(|&same| body.bits(same) == bits)
            {
                sum.base = same;
            } else {
                break;
            }
        }
        sum
    }

    fn add_index(&mut self, body: Body<'_>, index: Index, no_wrap: NoWrap, context: Option<Op>) {
        let non_negative = no_wrap.contains(NoWrap::SIGNED | NoWrap::UNSIGNED);
        let variable = Variable { non_negative, ..Variable::new(body, index.value, self.bits) };
        let Linear { variable, scale, constant, no_wrap } =
            Linear::of(body, variable).times(index.stride.into(), no_wrap);
        self.constant = signed(self.constant + constant, self.bits);
        self.no_wrap &= no_wrap | !NoWrap::UNSIGNED;
        let mut term = Term { variable, scale, exact: no_wrap.contains(NoWrap::SIGNED), context };
        let is_same = |known: &Term| {
            known.variable.value == variable.value && known.variable.is_cast_like(variable)
        };
        if let Some(position) = self.terms.iter().position(is_same) {
            term.scale = signed(scale + self.terms.remove(position).scale, self.bits);
            term.exact = false;
        }
        if term.scale != 0 {
            self.terms.push(term);
        }
    }
}

impl Aliasing<'_> {
    /// Takes `other`'s constant and terms from `sum`.
    pub(super) fn subtract(&mut self, sum: &mut Sum, other: &Sum) {
        let bits = sum.bits;
        let goes_negative = |from, taken| unsigned(from, bits) < unsigned(taken, bits);
        let mut may_go_negative = goes_negative(sum.constant, other.constant);
        sum.constant = signed(sum.constant - other.constant, bits);
        for taken in &other.terms {
            let is_same = |term: &Term| {
                term.variable.is_cast_like(taken.variable)
                    && self.same_value(term.variable.value, taken.variable.value)
            };
            let Some(position) = sum.terms.iter().position(is_same) else {
                sum.terms.push(Term { scale: -taken.scale, ..*taken });
                may_go_negative = true;
                continue;
            };
            let term = &mut sum.terms[position];
            may_go_negative |= goes_negative(term.scale, taken.scale);
            (term.scale, term.exact) = (signed(term.scale - taken.scale, bits), false);
            if term.scale == 0 {
                sum.terms.remove(position);
            }
        }
        if may_go_negative {
            sum.no_wrap -= NoWrap::UNSIGNED;
        }
    }
}
