//! What is known of an index: its range, whether it is zero, and whether it differs from another.

use std::cell::Cell;

use super::Aliasing;
use super::assumes::Assumes;
use super::bits::Bits;
use super::choices::partners;
use super::linear::Term;
use crate::analysis::Body;
use crate::ir::meaning::{Arithmetic, Cast, NoWrap, Origin, Predicate, signed, unsigned};
use crate::ir::{Block, Condition, Op, Value};

/// How many operations back a value is followed.
pub(super) const MAX_DEPTH: u32 = 6;

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn point(number: i128) -> Self {
        Self { low: number, high: number }
    }

    /// All signed numbers of this width, up to 64 bits.
    pub fn full(bits: u32) -> Self {
        let half = 1 << (bits.clamp(1, 64) - 1);
        Self { low: -half, high: half - 1 }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }

    fn intersect(self, other: Self) -> Self {
        let both = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// Whether the two share a number, once both wrap at this width.
    pub fn meets(self, other: Self, bits: u32) -> bool {
        unsigned(other.high - self.low, bits) <= (self.high - self.low) + (other.high - other.low)
    }
}

/// Questions about integers, as they are at one operation.
#[derive(Clone, Copy)]
pub(super) struct Integers<'a> {
    pub body: Body<'a>,
    assumes: &'a Assumes,
    steps: &'a Cell<usize>,
    context: Option<Op>,
}

impl Aliasing<'_> {
    pub(super) fn integers(&mut self) -> Integers<'_> {
        let body = self.body;
        let assumes = self.memo.assumes.get_or_insert_with(|| Assumes::new(body));
        Integers { body, assumes, steps: Cell::from_mut(&mut self.memo.steps), context: None }
    }
}

impl Integers<'_> {
    /// Counts the steps of going through a list that may be as long as the function.
    pub fn count_steps(self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    pub fn at(self, context: Option<Op>) -> Self {
        Self { context, ..self }
    }

    /// The values that a term of an address can have.
    pub fn product(self, term: &Term, bits: u32) -> Interval {
        let variable = term.variable;
        let narrow = variable.bits - variable.truncated;
        let mut range = Interval::full(narrow);
        if variable.bits <= 64 {
            let whole = self.at(term.context).range(variable.value);
            range = if whole.is_within(range) { whole } else { range };
        }
        if variable.non_negative {
            range.low = range.low.max(0).min(range.high);
        }
        if variable.zero_extended > 0 && range.low < 0 {
            range = Interval { low: 0, high: unsigned(-1, narrow + variable.sign_extended) };
        }
        let ends = [range.low, range.high].map(|end| end.saturating_mul(term.scale));
        let product = Interval { low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) };
        let full = Interval::full(bits);
        if term.exact || product.is_within(full) { full.intersect(product) } else { full }
    }

    fn range(self, value: Value) -> Interval {
        let bits = self.body.bits(value);
        let by_bits = Bits::of(self, value).interval();
        let by_operation = self.limits(value, by_bits, 0).unwrap_or(by_bits);
        let assumed = self.assumed(value).filter_map(|(predicate, other)| {
            allowed(predicate, Bits::of(self, other).interval(), bits)
        });
        assumed.fold(by_bits.intersect(by_operation), Interval::intersect)
    }

    /// The bounds that a promise, or the last operation and its constant, put on a value that is
    /// `known` to be in an interval.
    fn limits(self, value: Value, known: Interval, depth: u32) -> Option<Interval> {
        use Arithmetic::*;
        let bits = self.body.bits(value);
        let full = Interval::full(bits);
        let (low, high) = match (self.body.promises(value).range, self.body.origin(value)) {
            (Some((low, end)), _) => (signed(low.into(), bits), signed(i128::from(end) - 1, bits)),
            _ if depth == MAX_DEPTH => return None,
            (_, &Origin::Integer(number)) => (number, number),
            (_, &Origin::Select(_, a, b)) => {
                let limits = |arm| self.limits(arm, known, depth + 1);
                return Some(limits(a)?.hull(limits(b)?));
            }
            (_, &Origin::Arithmetic(arithmetic, _, right, no_wrap)) => {
                match (arithmetic, self.body.integer(right)?) {
                    (And | MinUnsigned, most @ 0..) => (0, most),
                    (RemainderUnsigned, divisor @ 1..) => (0, divisor - 1),
                    (RemainderSigned, divisor) => (1 - divisor.abs(), divisor.abs() - 1),
                    (DivideUnsigned, divisor @ 2..) => (0, unsigned(-1, bits) / divisor),
                    (DivideSigned, divisor @ 2..) => (full.low / divisor, full.high / divisor),
                    (ShiftRightSigned, shift @ 0..64) => (full.low >> shift, full.high >> shift),
                    (MinSigned, most) => (full.low, most),
                    (MaxSigned, least) => (least, full.high),
                    (Or | OrDisjoint | MaxUnsigned, least @ 0..) if known.low >= 0 => {
                        (least, full.high)
                    }
                    (Add, least @ 0..) if known.low >= 0 && no_wrap.contains(NoWrap::UNSIGNED) => {
                        (least, full.high)
                    }
                    (Add, number) if no_wrap == NoWrap::SIGNED => {
                        (full.low + number.max(0), full.high + number.min(0))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        (low <= high).then_some(Interval { low, high })
    }

    /// The comparisons of `value` that the program has stated to be true by now.
    fn assumed(self, value: Value) -> impl Iterator<Item = (Predicate, Value)> {
        let body = self.body;
        let holds_here = move |assume: Op| {
            let Some(context) = self.context else { return false };
            let mut between =
                std::iter::successors(Some(context), |&op| body.ir.next_op(op)).take(16);
            let may_leave = |op| body.effect(op).call().is_some_and(|call| !call.completes);
            body.dominates(assume, context)
                || between.find(|&op| op == assume || may_leave(op)) == Some(assume)
        };
        let stated = self.assumes.comparisons(value);
        self.count_steps(stated.len());
        stated.iter().filter(move |it| holds_here(it.assume)).map(|it| (it.predicate, it.other))
    }

    /// The comparisons of `value` that are true here because a branch on them led here.
    fn branched(self, value: Value) -> impl Iterator<Item = (Predicate, Value)> {
        let Self { body, context, .. } = self;
        let ir = body.ir;
        // LLVM has the newest use first, which decides what its limit leaves out.
        let users = move |value| ir.uses(value).rev().map(|place| ir.user(place));
        let leads_here = move |edge| {
            let target = ir.target(edge);
            let mut other_ways_in = ir
                .edges_into(target)
                .inspect(|_| self.count_steps(1))
                .filter(|&other| other != edge)
                .filter_map(|other| ir.source(other));
            context
                .and_then(|op| ir.block_of(op))
                .is_some_and(|here| body.block_dominates(target, here))
                && other_ways_in.all(|source| body.block_dominates(target, source))
        };
        let conditions = users(value).take(20).filter_map(|op| ir.result(op));
        let comparisons = conditions
            .filter_map(move |condition| Some((condition, comparison_of(body, condition, value)?)));
        comparisons.flat_map(move |(condition, (predicate, other))| {
            let edges = users(condition)
                .inspect(move |_| self.count_steps(1))
                .flat_map(|branch| ir.edges(branch))
                .filter(move |&&edge| leads_here(edge));
            edges.filter_map(move |&edge| match ir.condition(edge) {
                Condition::True => Some((predicate, other)),
                Condition::False => Some((predicate.negated(), other)),
                _ => None,
            })
        })
    }

    pub fn is_nonzero(self, value: Value) -> bool {
        self.is_nonzero_at(value, 0)
    }

    fn is_nonzero_at(self, value: Value, depth: u32) -> bool {
        let body = self.body;
        if let Some(number) = body.integer(value) {
            return number != 0;
        }
        let bits = body.bits(value);
        let promised =
            body.promises(value).range.map(|(low, end)| (i128::from(low), i128::from(end)));
        depth < MAX_DEPTH
            && (promised.is_some_and(|(low, end)| {
                unsigned(low.wrapping_neg(), bits) >= unsigned(end.wrapping_sub(low), bits)
            }) || self.computes_nonzero(value, depth + 1)
                || self
                    .assumed(value)
                    .chain(self.branched(value))
                    .any(|it| excludes_zero(body, it)))
    }

    /// Whether `value` is not zero when `condition` has this truth.
    fn is_nonzero_if(self, value: Value, condition: Value, truth: bool) -> bool {
        comparison_of(self.body, condition, value).is_some_and(|(predicate, other)| {
            excludes_zero(self.body, (if truth { predicate } else { predicate.negated() }, other))
        })
    }

    /// Whether the branch that ends `from` goes to `to` only if `value` is not zero.
    fn is_nonzero_on_edge(self, value: Value, from: Block, to: Block) -> bool {
        let ir = self.body.ir;
        let Some(branch) = ir.terminator(from) else { return false };
        let (&[first, second], Some(condition)) = (ir.edges(branch), ir.operands(branch).next())
        else {
            return false;
        };
        let taken = match [first, second].map(|edge| ir.target(edge) == to) {
            [true, false] => first,
            [false, true] => second,
            _ => return false,
        };
        match ir.condition(taken) {
            Condition::True => self.is_nonzero_if(value, condition, true),
            Condition::False => self.is_nonzero_if(value, condition, false),
            _ => false,
        }
    }

    fn computes_nonzero(self, value: Value, depth: u32) -> bool {
        use Arithmetic::*;
        let body = self.body;
        let nonzero = |operand| self.is_nonzero_at(operand, depth);
        let non_negative = |operand| Bits::of(self, operand).interval().low >= 0;
        let by_operands = match *body.origin(value) {
            Origin::Copy(source)
            | Origin::Cast(Cast::ZeroExtend { .. } | Cast::SignExtend, source) => nonzero(source),
            Origin::Select(condition, a, b) => [(a, true), (b, false)]
                .into_iter()
                .all(|(arm, truth)| nonzero(arm) || self.is_nonzero_if(arm, condition, truth)),
            Origin::Arithmetic(MinUnsigned | MinSigned, a, b, _) => nonzero(a) && nonzero(b),
            Origin::Arithmetic(MaxSigned, a, b, _) => match [a, b].map(nonzero) {
                [true, true] => true,
                [first, second] => first && non_negative(a) || second && non_negative(b),
            },
            Origin::Arithmetic(_, a, _, no_wrap) if no_wrap == NoWrap::EXACT => nonzero(a),
            Origin::Arithmetic(Or | OrDisjoint | MaxUnsigned, a, b, _) => nonzero(a) || nonzero(b),
            Origin::Arithmetic(Add, a, b, no_wrap) => {
                (no_wrap.contains(NoWrap::UNSIGNED) || non_negative(a) && non_negative(b))
                    && (nonzero(a) || nonzero(b))
            }
            Origin::Arithmetic(Multiply, a, b, no_wrap) => {
                !no_wrap.is_empty() && nonzero(a) && nonzero(b)
            }
            Origin::Arithmetic(ShiftLeft, a, _, no_wrap) => !no_wrap.is_empty() && nonzero(a),
            Origin::Arithmetic(Subtract | Xor, a, b, _) => {
                if body.integer(a) == Some(0) {
                    nonzero(b)
                } else {
                    self.differ_at(a, b, depth)
                }
            }
            Origin::Phi(ref incoming) => {
                self.count_steps(incoming.len());
                let each_is_nonzero = |&(block, each)| {
                    each == value
                        || body
                            .home(value)
                            .is_some_and(|to| self.is_nonzero_on_edge(each, block, to))
                        || self
                            .at(body.ir.terminator(block))
                            .is_nonzero_at(each, depth.max(MAX_DEPTH - 1))
                };
                return self.moves_away_from_zero(value) || incoming.iter().all(each_is_nonzero);
            }
            _ => false,
        };
        by_operands || Bits::at_depth(self, value, depth).ones != 0
    }

    /// Whether a loop counter starts non-zero and can never become zero.
    fn moves_away_from_zero(self, phi: Value) -> bool {
        let Some((start, arithmetic, step, no_wrap)) = super::bits::recurrence(self.body, phi)
        else {
            return false;
        };
        let (start, step) = (self.body.integer(start).unwrap_or(0), self.body.integer(step));
        start != 0
            && !no_wrap.is_empty()
            && match arithmetic {
                Arithmetic::Add => {
                    no_wrap.contains(NoWrap::UNSIGNED)
                        || step.is_some_and(|step| (step < 0) == (start < 0))
                }
                Arithmetic::Multiply => step.is_some_and(|step| step != 0),
                other => other == Arithmetic::ShiftLeft,
            }
    }

    /// Whether two values of one width are sure to be unequal.
    pub fn differ(self, a: Value, b: Value) -> bool {
        self.differ_at(a, b, 0)
    }

    fn differ_at(self, a: Value, b: Value, depth: u32) -> bool {
        use Arithmetic::*;
        let body = self.body;
        if a == b || depth >= MAX_DEPTH {
            return false;
        }
        let differ = |a, b| self.differ_at(a, b, depth + 1);
        let nonzero = |value| self.is_nonzero_at(value, depth + 1);
        let is_change_of = |changed, other| match *body.origin(changed) {
            Origin::Arithmetic(Add | Xor | OrDisjoint, x, y, _) => {
                x == other && nonzero(y) || y == other && nonzero(x)
            }
            Origin::Arithmetic(how @ (Multiply | ShiftLeft), x, y, no_wrap) => {
                let least = if how == Multiply { 2 } else { 1 };
                x == other && !no_wrap.is_empty() && body.integer(y) >= Some(least) && nonzero(x)
            }
            Origin::Select(_, x, y) => differ(x, other) && differ(y, other),
            _ => false,
        };
        let is_stated = |(predicate, other): (Predicate, Value)| other == b && !predicate.equal;
        self.operands_differ(a, b, depth + 1)
            || is_change_of(a, b)
            || is_change_of(b, a)
            || Bits::of(self, a).contradicts(Bits::of(self, b))
            || self.assumed(a).any(is_stated)
    }

    /// Whether `a` and `b` are the same one-to-one function of values that differ.
    fn operands_differ(self, a: Value, b: Value, depth: u32) -> bool {
        use Arithmetic::*;
        let body = self.body;
        let differ = |a, b| self.differ_at(a, b, depth);
        match (body.origin(a), body.origin(b)) {
            (&Origin::Cast(Cast::SignExtend, x), &Origin::Cast(Cast::SignExtend, y))
            | (
                &Origin::Cast(Cast::ZeroExtend { .. }, x),
                &Origin::Cast(Cast::ZeroExtend { .. }, y),
            ) => body.bits(x) == body.bits(y) && differ(x, y),
            (&Origin::Arithmetic(how, x, y, first), &Origin::Arithmetic(same, z, w, second))
                if how == same =>
            {
                match how {
                    Subtract => x == z && differ(y, w) || y == w && differ(x, z),
                    Add | Xor | OrDisjoint => {
                        [(x, y, z, w), (y, x, w, z), (x, y, w, z), (y, x, z, w)]
                            .iter()
                            .any(|&(x, y, z, w)| x == z && differ(y, w))
                    }
                    Multiply => {
                        y == w
                            && first.intersects(second)
                            && body.integer(y).is_some_and(|by| by != 0)
                            && differ(x, z)
                    }
                    ShiftLeft => y == w && first.intersects(second) && differ(x, z),
                    _ => false,
                }
            }
            (&Origin::Select(condition, x, y), &Origin::Select(same, z, w))
                if condition == same =>
            {
                differ(x, z) && differ(y, w)
            }
            (Origin::Phi(first), Origin::Phi(second)) if body.home(a) == body.home(b) => {
                let counters =
                    super::bits::recurrence(body, a).zip(super::bits::recurrence(body, b));
                if let Some(((x, how @ (Add | Subtract), step, _), (y, same, same_step, _))) =
                    counters
                    && (how, step) == (same, same_step)
                {
                    return differ(x, y);
                }
                // Beside pairs of constants, one pair is worth following.
                let mut followed = 0;
                self.count_steps(first.len());
                first.iter().zip(partners(first, second)).all(|(&(block, x), partner)| {
                    partner.is_some_and(|y| {
                        followed += usize::from(body.integer(x).zip(body.integer(y)).is_none());
                        followed <= 1 && self.at(body.ir.terminator(block)).differ_at(x, y, depth)
                    })
                })
            }
            _ => false,
        }
    }
}

/// If `condition` compares `value` with something, how and with what.
fn comparison_of(body: Body<'_>, condition: Value, value: Value) -> Option<(Predicate, Value)> {
    match *body.origin(condition) {
        Origin::Compare(predicate, left, right) if left == value => Some((predicate, right)),
        Origin::Compare(predicate, left, right) if right == value => {
            Some((predicate.swapped(), left))
        }
        _ => None,
    }
}

/// Whether a value that compares so with `other` cannot be zero.
fn excludes_zero(body: Body<'_>, (predicate, other): (Predicate, Value)) -> bool {
    match body.integer(other) {
        Some(number) => !holds(predicate, 0, number, body.bits(other)),
        None => !predicate.signed && !predicate.less && !predicate.equal,
    }
}

fn holds(predicate: Predicate, a: i128, b: i128, bits: u32) -> bool {
    let read = if predicate.signed { signed } else { unsigned };
    let (a, b) = (read(a, bits), read(b, bits));
    predicate.less && a < b || predicate.equal && a == b || predicate.greater && a > b
}

/// The numbers that can stand in `predicate` to one of `other`, if they are one signed interval.
fn allowed(predicate: Predicate, other: Interval, bits: u32) -> Option<Interval> {
    let (full, strict) = (Interval::full(bits), i128::from(!predicate.equal));
    match (predicate.less, predicate.greater) {
        (false, false) => Some(other),
        (true, false) if predicate.signed => Some(Interval { high: other.high - strict, ..full }),
        (true, false) if other.low >= 0 => Some(Interval { low: 0, high: other.high - strict }),
        (false, true) if predicate.signed => Some(Interval { low: other.low + strict, ..full }),
        _ => None,
    }
}
