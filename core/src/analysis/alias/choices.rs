//! Pointers that are a choice between others: phis and selects.
//!
//! A phi in a loop leads back to itself, so the proof is by induction. Two places are assumed to be
//! apart while they are being compared; if they turn out not to be, each result that used the
//! assumption is discarded.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Alias, Aliasing, Place, Reason, Verdict};
use crate::analysis::Body;
use crate::ir::meaning::{Origin, Size};
use crate::ir::{Block, Value};

/// How deep comparisons may nest, and how many one question may cause.
const MAX_DEPTH: usize = 128;
const MAX_COMPARISONS: u32 = 20_000;

type Pair = (Place, Place, bool);

#[derive(Clone, Copy, Debug)]
enum State {
    /// It is being compared, and has been relied on this many times.
    Assumed(u32),
    /// It was found with the help of an assumption that is still open.
    Provisional(Option<Verdict>),
    Known(Option<Verdict>),
}

/// The comparisons that one question has led to.
#[derive(Clone, Debug, Default)]
pub(super) struct Assumptions {
    states: FxHashMap<Pair, State>,
    provisional: Vec<Pair>,
    /// How often open assumptions have been relied on.
    reliance: u32,
    depth: usize,
    comparisons: u32,
}

impl Assumptions {
    pub fn clear(&mut self) {
        if self.comparisons > 0 {
            self.states.clear();
            self.provisional.clear();
            (self.reliance, self.comparisons) = (0, 0);
        }
    }
}

/// The pointers that a phi starts from.
#[derive(Clone, Debug)]
pub(super) struct PhiSources {
    pointers: Rc<[Value]>,
    /// It also advances from itself.
    advances: bool,
}

impl PhiSources {
    /// A phi that mixes another phi with anything else is not followed, as cycles of phis take too
    /// long.
    fn of(body: Body<'_>, phi: Value, incoming: &[(Block, Value)]) -> Option<Self> {
        let (mut pointers, mut advances, mut inner_phi) = (Vec::new(), false, None);
        let mut seen = FxHashSet::default();
        for &(_, value) in incoming.iter().filter(|entry| entry.1 != phi) {
            if matches!(body.origin(value), Origin::Phi(_))
                && *inner_phi.get_or_insert(value) != value
            {
                return None;
            }
            if body.root(value) == phi {
                advances = true;
            } else if seen.insert(value) {
                pointers.push(value);
            }
        }
        let is_followed = pointers.len() == 1 || pointers.len() > 1 && inner_phi.is_none();
        is_followed.then(|| Self { pointers: pointers.into(), advances })
    }
}

/// For each entry of one phi, the value that another phi of its block takes from the same edge.
pub(super) fn partners(
    entries: &[(Block, Value)],
    others: &[(Block, Value)],
) -> SmallVec<[Option<Value>; 4]> {
    if entries.iter().map(|entry| entry.0).eq(others.iter().map(|entry| entry.0)) {
        return others.iter().map(|entry| Some(entry.1)).collect();
    }
    let by_block: FxHashMap<Block, Value> = others.iter().copied().collect();
    entries.iter().map(|entry| by_block.get(&entry.0).copied()).collect()
}

impl Aliasing<'_> {
    /// Runs a comparison of `a` and `b` that may come back to the same two.
    pub(super) fn assuming_apart(
        &mut self,
        a: Place,
        b: Place,
        compare: impl FnOnce(&mut Self) -> Option<Verdict>,
    ) -> Option<Verdict> {
        let is_choice = |place: Place| {
            matches!(self.body.origin(place.pointer), Origin::Phi(_) | Origin::Select(..))
        };
        let has_choice = is_choice(a) || is_choice(b);
        let open = &mut self.memo.assumptions;
        if open.depth == MAX_DEPTH || open.comparisons == MAX_COMPARISONS {
            return Some(Verdict::may(Reason::TooDeep));
        }
        open.comparisons += 1;
        open.depth += 1;
        let (first, second) = if a.pointer <= b.pointer { (a, b) } else { (b, a) };
        let verdict = if has_choice {
            self.by_induction((first, second, self.across_iterations), compare)
        } else {
            compare(self)
        };
        self.memo.assumptions.depth -= 1;
        verdict
    }

    fn by_induction(
        &mut self,
        pair: Pair,
        compare: impl FnOnce(&mut Self) -> Option<Verdict>,
    ) -> Option<Verdict> {
        let open = &mut self.memo.assumptions;
        match open.states.get_mut(&pair) {
            Some(State::Assumed(uses)) => {
                *uses += 1;
                open.reliance += 1;
                return Some(Verdict::no(Reason::EveryChoice(pair.0.pointer)));
            }
            Some(State::Provisional(verdict)) => {
                open.reliance += 1;
                return *verdict;
            }
            Some(State::Known(verdict)) => return *verdict,
            None => open.states.insert(pair, State::Assumed(0)),
        };
        let (reliance_before, provisional_before) = (open.reliance, open.provisional.len());
        let mut verdict = compare(self);

        let open = &mut self.memo.assumptions;
        if let Some(&State::Assumed(uses @ 1..)) = open.states.get(&pair) {
            open.reliance -= uses;
            if !verdict.is_some_and(Verdict::is_no) {
                let undecided = verdict.filter(|verdict| !verdict.decides());
                verdict = undecided.or(Some(Verdict::may(Reason::SomeChoice(pair.0.pointer))));
                for pair in open.provisional.drain(provisional_before..) {
                    open.states.remove(&pair);
                }
            }
        }
        if open.reliance != reliance_before && verdict.is_some_and(Verdict::decides) {
            open.provisional.push(pair);
            open.states.insert(pair, State::Provisional(verdict));
        } else {
            open.states.insert(pair, State::Known(verdict));
        }
        verdict
    }

    pub(super) fn through_select(&mut self, select: Place, other: Place) -> Verdict {
        let &Origin::Select(condition, if_true, if_false) = self.body.origin(select.pointer) else {
            return Verdict::may(Reason::SomeChoice(select.pointer));
        };
        let others = match *self.body.origin(other.pointer) {
            Origin::Select(same, if_true, if_false) if self.same_value(condition, same) => {
                [if_true, if_false]
            }
            _ => [other.pointer; 2],
        };
        self.every_choice(select, other.size, [if_true, if_false].into_iter().zip(others))
    }

    pub(super) fn through_phi(&mut self, phi: Place, other: Place) -> Verdict {
        let body = self.body;
        let undecided = Verdict::may(Reason::SomeChoice(phi.pointer));
        let Origin::Phi(incoming) = body.origin(phi.pointer) else { return undecided };
        if incoming.is_empty() {
            return Verdict::no(Reason::Invalid(phi.pointer));
        }
        // Two phis of one block choose together.
        if let Origin::Phi(others) = body.origin(other.pointer)
            && body.home(phi.pointer) == body.home(other.pointer)
            && !self.across_iterations
        {
            self.memo.steps += incoming.len();
            let pairs = incoming.iter().zip(partners(incoming, others));
            let pairs = pairs.map(|(entry, partner)| (entry.1, partner.unwrap_or(other.pointer)));
            return self.every_choice(phi, other.size, pairs);
        }
        let known = self.memo.phi_sources.entry(phi.pointer);
        let known = known.or_insert_with(|| PhiSources::of(body, phi.pointer, incoming));
        let Some(PhiSources { pointers, advances }) = known.clone() else { return undecided };
        // A pointer that advances around a loop may end up anywhere in its object.
        let phi = if advances { Place::around(phi.pointer) } else { phi };
        let before = std::mem::replace(&mut self.across_iterations, true);
        let verdict = self.every_choice(
            phi,
            other.size,
            pointers.iter().map(|&source| (source, other.pointer)),
        );
        self.across_iterations = before;
        if advances && !verdict.is_no() { undecided } else { verdict }
    }

    /// What holds of every pair of pointers that `choice` and the other may be.
    fn every_choice(
        &mut self,
        choice: Place,
        other: Size,
        pairs: impl Iterator<Item = (Value, Value)>,
    ) -> Verdict {
        let undecided = Verdict::may(Reason::SomeChoice(choice.pointer));
        let mut common: Option<Verdict> = None;
        for (a, b) in pairs {
            let this = self.compare(Place::new(a, choice.size), Place::new(b, other));
            let so_far = common.unwrap_or(this);
            common = Some(match (this.alias, so_far.alias) {
                (Alias::May, _) => return undecided,
                (a, b) if a == b => this,
                (Alias::No, _) | (_, Alias::No) => return undecided,
                _ => Verdict::new(Alias::Partial, this.reason),
            });
        }
        common.map_or(undecided, |verdict| Verdict {
            reason: Reason::EveryChoice(choice.pointer),
            ..verdict
        })
    }
}
