//! Telling two places in one object apart, by the distance between them.
//!
//! Each address is written as a [`Sum`], and one is subtracted from the other. The places overlap
//! only if the difference can fall between minus the first's size and the second's size.

use super::integers::Interval;
use super::linear::{Linear, Sum, Term, Variable};
use super::{Alias, Aliasing, Place, Reason, Verdict};
use crate::ir::Value;
use crate::ir::meaning::{NoWrap, ObjectKind, Origin, Size, Storage, unsigned};

impl Aliasing<'_> {
    /// Compares `a`, whose pointer is an offset from another, with `b`.
    pub(super) fn by_offsets(&mut self, a: Place, b: Place, roots: [Value; 2]) -> Verdict {
        let body = self.body;
        let undecided = Verdict::may(if roots[0] != roots[1] {
            Reason::Unrelated(roots[0], roots[1])
        } else if body.storage(roots[0]).contains(&Storage::Descriptors) {
            Reason::Descriptors(roots[0])
        } else {
            Reason::UnknownDistance(roots[0])
        });
        let is_within = |place: Place| matches!(body.origin(place.pointer), Origin::Within(_));
        if !body.meaning.mirrors_llvm && roots[0] != roots[1] && (is_within(a) || is_within(b)) {
            return self.apart_by_roots([a, b], roots).unwrap_or(undecided);
        }
        if a.size == Size::Onward && b.size == Size::Onward {
            if !matches!(body.origin(b.pointer), Origin::Offset(_) | Origin::Within(_)) {
                return undecided;
            }
            return self.apart_by_roots([a, b], roots).unwrap_or(undecided);
        }
        let (first, second) = (&mut Sum::of(body, a.pointer), &mut Sum::of(body, b.pointer));
        if first.base == a.pointer && second.base == b.pointer || first.bits != second.bits {
            return undecided;
        }
        let (difference, size, other, other_size) = if first.terms.len() < second.terms.len() {
            (second, b.size, first, a.size)
        } else {
            (first, a.size, second, b.size)
        };
        self.subtract(difference, other);
        difference.field &= other.field || other.constant == 0;

        if let Some(reason) = self.starts_before_object(difference, size, other, other_size) {
            return Verdict::no(reason);
        }
        if difference.constant == 0 && difference.terms.is_empty() {
            return self
                .compare(Place::new(difference.base, size), Place::new(other.base, other_size));
        }
        let by_bases = self.compare(Place::around(difference.base), Place::around(other.base));
        if by_bases.alias != Alias::Must {
            by_bases
        } else if difference.terms.is_empty() {
            at_fixed_distance(difference, size, other_size)
        } else {
            let apart = self.apart_for_all_indices(difference, size, other_size);
            apart.map_or(Verdict::may(Reason::UnknownDistance(other.base)), Verdict::no)
        }
    }

    /// Tells two places apart by their roots alone.
    fn apart_by_roots(&mut self, places: [Place; 2], roots: [Value; 2]) -> Option<Verdict> {
        // An address that a walk has made up may be based on its root as that was at another time.
        let is_made_up = places.iter().any(|place| !self.body.has(place.pointer));
        let before = self.across_iterations;
        self.across_iterations |= is_made_up && !self.body.meaning.mirrors_llvm;
        let verdict = self.compare(Place::around(roots[0]), Place::around(roots[1]));
        self.across_iterations = before;
        verdict.is_no().then_some(verdict)
    }

    /// Whether an in-bounds offset is so large that, to land on the other place, its base would
    /// have to lie before the start of the other's object.
    fn starts_before_object(
        &self,
        difference: &Sum,
        size: Size,
        other: &Sum,
        other_size: Size,
    ) -> Option<Reason> {
        let overshoots = |offset: &Sum, distance: i128, object: Value, size: Size| {
            let kind = self.body.object(object)?.kind;
            let is_start = !matches!(kind, ObjectKind::Argument | ObjectKind::Heap);
            let is_past = distance >= size.upper_bound()?.into()
                && offset.no_wrap.contains(NoWrap::IN_BOUNDS);
            (is_start && is_past).then_some(Reason::BeforeObject(object))
        };
        // With one base, the plain distance is the better reason.
        if !difference.terms.is_empty() || difference.base == other.base {
            return None;
        }
        overshoots(difference, difference.constant, other.base, other_size)
            .or_else(|| overshoots(other, -difference.constant, difference.base, size))
    }

    fn apart_for_all_indices(
        &mut self,
        difference: &Sum,
        size: Size,
        other_size: Size,
    ) -> Option<Reason> {
        let Sum { base, bits, constant, .. } = *difference;
        let other_size = i128::from(other_size.upper_bound()?);
        if difference.no_wrap.contains(NoWrap::UNSIGNED) && unsigned(constant, bits) >= other_size {
            return Some(Reason::OutOfRange(base));
        }
        let size = i128::from(size.upper_bound()?);

        // A product that may wrap keeps only its factors of two.
        let step = |term: &Term| {
            if term.exact { term.scale.abs() } else { 1 << term.scale.trailing_zeros() }
        };
        let stride = difference.terms.iter().map(step).reduce(common_divisor)?;
        let phase = constant.rem_euclid(stride);
        if phase >= other_size && stride - phase >= size {
            return Some(Reason::Interleaved { base, stride: stride as u64 });
        }

        let integers = self.integers();
        let add = |sum: Interval, term: &Term| sum.plus(integers.product(term, bits));
        let reach = difference.terms.iter().fold(Interval::point(constant), add);
        if !reach.meets(Interval { low: 1 - size, high: other_size - 1 }, bits) {
            return Some(Reason::OutOfRange(base));
        }

        let gap = self.least_gap(difference)?;
        (gap - constant >= size && gap + constant >= other_size)
            .then_some(Reason::DifferentIndices(base))
    }

    /// How far from zero the varying part of a difference is sure to be.
    fn least_gap(&mut self, difference: &Sum) -> Option<i128> {
        let across_iterations = self.across_iterations;
        match *difference.terms {
            [term] => {
                let is_nonzero = self.integers().at(term.context).is_nonzero(term.variable.value);
                (term.variable.truncated == 0 && keeps_magnitude(&term) && is_nonzero)
                    .then(|| term.scale.abs())
            }
            [a, b]
                if a.scale == -b.scale
                    && a.variable.truncated == 0
                    && a.variable.is_cast_like(b.variable) =>
            {
                let by_constants =
                    self.steps_between(a.variable, b.variable).filter(|&steps| steps > 0);
                let differ = |this: &mut Self| {
                    let integers = this.integers().at(a.context.or(b.context));
                    !across_iterations && integers.differ(a.variable.value, b.variable.value)
                };
                let steps = by_constants.or_else(|| differ(self).then_some(1))?;
                steps.checked_mul(a.scale.abs()).filter(|&gap| gap >> (difference.bits - 1) == 0)
            }
            _ => None,
        }
    }

    /// The least distance between two indices that differ by a constant, though either may wrap.
    fn steps_between(&mut self, a: Variable, b: Variable) -> Option<i128> {
        let body = self.body;
        let [x, y] = [a, b].map(|index| Linear::of(body, Variable::new(body, index.value, a.bits)));
        let is_same = x.scale == y.scale
            && x.variable.is_cast_like(y.variable)
            && self.same_value(x.variable.value, y.variable.value);
        is_same.then(|| {
            unsigned(x.constant - y.constant, a.bits).min(unsigned(y.constant - x.constant, a.bits))
        })
    }
}

fn at_fixed_distance(difference: &Sum, size: Size, other_size: Size) -> Verdict {
    let (lower, upper) =
        if difference.constant < 0 { (size, other_size) } else { (other_size, size) };
    let distance = difference.constant.unsigned_abs() as u64;
    let reason = Reason::Distance { base: difference.base, distance, fields: difference.field };
    match lower.upper_bound() {
        None => Verdict::may(Reason::UnknownDistance(difference.base)),
        Some(length) if distance >= length => Verdict::no(reason),
        Some(length) => {
            let nested = upper.upper_bound().is_some_and(|upper| upper <= length - distance);
            Verdict { nested, ..Verdict::new(Alias::Partial, reason) }
        }
    }
}

/// Whether a non-zero variable times the scale is sure to be at least the scale, in magnitude.
fn keeps_magnitude(term: &Term) -> bool {
    let spare_bits = term.variable.width().saturating_sub(term.variable.bits);
    term.exact || term.scale.abs() >> spare_bits == 0
}

fn common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
