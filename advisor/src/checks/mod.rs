//! Why is this bounds check still here?
//!
//! The checks are those of the compiler's output. What is known of their sides is taken from the
//! same checks in the vectoriser's input, where loops are whole and scalar evolution has been asked.

mod access;
mod counter;
mod fixes;
mod guard;
mod hoisting;
mod merging;
mod sides;
mod stretch;

use std::collections::BTreeMap;

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Op;
use cutaway_core::sentence;
use cutaway_core::workspace::Question;
use rustc_hash::FxHashMap;

use self::access::{Place, condition};
pub use self::counter::Counter;
pub use self::fixes::hoisting_candidates;
use self::guard::Guard;
pub use self::guard::{is_failure, is_panic, panics};
use self::sides::{Formulas, Sides};
use crate::evidence::Evidence;
use crate::globals::Globals;
use crate::names::callee_name;
use crate::operations;
use crate::program::{IrFunction, Program};
use crate::sources::Point;
use crate::syntax::{Node, Syntax};
use crate::trial::{Case, Tiers};

/// The copies of the checks at one place of the source.
struct Check<'a> {
    place: Place<'a>,
    guards: Vec<Guard<'a>>,
}

/// How often a check runs, the rarest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Frequency {
    Once,
    Remainder,
    SomeIterations,
    EachIteration,
}

pub fn cases<'a>(evidence: &'a Evidence<'a>) -> Vec<Case<'a>> {
    let checks = find(&evidence.output, &evidence.syntax);
    if checks.is_empty() {
        return Vec::new();
    }
    let globals = Globals::read(&evidence.output_text);
    let earlier = evidence.vectoriser_input.as_ref().map(|it| find(it, &evidence.syntax));
    let formulas = FxHashMap::from_iter(
        evidence.analyses.iter().map(|(symbol, it)| (symbol, Formulas::new(&it.evolution))),
    );
    let accesses = checks.iter().filter_map(|(&point, it)| Some((point, it.place.access()?)));
    let mut plans = fixes::plans(&Vec::from_iter(accesses), &evidence.output);

    let case = |(point, check): (&Point, &Check)| {
        let (guard, frequency) = check.most_frequent();
        let ops = check.guards.iter().flat_map(|guard| {
            let ops = [guard.branch].into_iter().chain(guard.comparisons()).chain([guard.call]);
            ops.map(|op| (guard.function, op))
        });
        let mut answer = operations::answer(evidence, Question::BoundsCheck, *point, ops);
        (answer.headline, answer.summary) = check.verdict(guard, frequency, &globals);
        if evidence.optimisation_level() == "0" {
            answer.reasons.push("Optimisation is off, so the compiler has not tried to.".into());
            return Case { answer, search: None };
        }
        let analysed = earlier.as_ref().and_then(|it| it.get(point)).map(|it| it.most_frequent().0);
        let sides = check.place.access().and_then(|access| {
            let formulas = analysed.and_then(|it| formulas.get(&it.function.symbol));
            let guard = analysed.unwrap_or(guard);
            Sides { guard, access, names: evidence.names(guard.function), formulas }.describe()
        });
        let mut reasons =
            Vec::from_iter(sides.into_iter().chain(check.whereabouts(guard, frequency)));
        let search = match plans.remove(point) {
            Some(Ok(plan)) if plan.is_loop && frequency == Frequency::Once => None,
            Some(Ok(plan)) => {
                Tiers::search(vec![plan.candidates.clone()], move |it| plan.judge(it))
            }
            Some(Err(why)) if frequency > Frequency::Once => {
                reasons.push(format!("No check before the loop is tried, because {why}.").into());
                None
            }
            _ => None,
        };
        answer.reasons = reasons;
        Case { answer, search }
    };
    checks.iter().map(case).collect()
}

/// The expression whose bounds a branch checks.
pub fn checked_by<'a>(function: &IrFunction, branch: Op, syntax: &'a Syntax) -> Option<Node<'a>> {
    Guard::of(function, branch).find_map(|guard| Place::of(guard, syntax)?.nodes.pop())
}

fn find<'a>(program: &'a Program, syntax: &'a Syntax) -> BTreeMap<Point, Check<'a>> {
    let mut checks = BTreeMap::new();
    for guard in program.functions.iter().flat_map(Guard::all) {
        let Some(place) = Place::of(guard, syntax) else { continue };
        let nodes = place.nodes.clone();
        let check = checks.entry(place.point).or_insert(Check { place, guards: Vec::new() });
        check.guards.push(guard);
        if nodes.len() > check.place.nodes.len() {
            check.place.nodes = nodes;
        }
    }
    checks
}

impl Frequency {
    fn of(Guard { function, branch, .. }: Guard) -> Self {
        let Some(ir_loop) = function.loop_of(branch) else { return Self::Once };
        let node = |op| function.cfg.node(function.ir().block_of(op)?);
        let is_passed = |latch| {
            let nodes = node(branch).zip(node(latch));
            nodes.is_some_and(|(check, latch)| function.cfg.dominators().dominates(check, latch))
        };
        if ir_loop.is_vectorized() {
            Self::Remainder
        } else if ir_loop.latches().all(is_passed) {
            Self::EachIteration
        } else {
            Self::SomeIterations
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Once => "outside any loop",
            Self::Remainder => "in the scalar remainder",
            Self::SomeIterations => "in some iterations",
            Self::EachIteration => "in each iteration",
        }
    }
}

impl<'a> Check<'a> {
    fn most_frequent(&self) -> (Guard<'a>, Frequency) {
        let rated = self.guards.iter().rev().map(|&guard| (guard, Frequency::of(guard)));
        rated.max_by_key(|it| it.1).unwrap_or((self.guards[0], Frequency::Once))
    }

    /// The headline and the summary.
    fn verdict(&self, guard: Guard, often: Frequency, globals: &Globals) -> (Sentence, Sentence) {
        let nodes = &self.place.nodes;
        let each = nodes.iter().map(|&node| condition(guard, Some(node), globals));
        let condition = each
            .reduce(|before, next| sentence![before, " or ", next])
            .unwrap_or_else(|| condition(guard, None, globals));
        let checked = nodes.last().map_or("An access here".into(), |node| node.quoted());
        let when = match often {
            Frequency::Once => String::new(),
            _ => format!(" {}", often.words()),
        };
        let because = ", because the compiler did not prove ";
        let headline = sentence![&checked, " is checked", when, because, condition, "."];
        (headline, sentence![checked, ", ", often.words()])
    }

    /// Where the output has the check, if that is not where the source has it.
    fn whereabouts(&self, guard: Guard, frequency: Frequency) -> Option<Sentence> {
        let written = self.place.nodes.first().map_or(0, |node| node.loops().count());
        let depth = |guard: &Guard| {
            std::iter::successors(guard.function.loop_of(guard.branch), |it| it.parent()).count()
        };
        let words = match frequency {
            Frequency::Remainder => {
                "The loop is vectorised, and the vector loop has no check. This one is in the \
                 scalar loop, which does the iterations that are left."
            }
            Frequency::Once if written == 0 => "It runs at most once each time this code does.",
            Frequency::Once => {
                "It is in no loop of the output: LLVM has moved it out of the loop, or has unrolled \
                 the loop."
            }
            _ if written == 0 && guard.function.frames(guard.branch).len() > 1 => {
                let host = Sentence::code(callee_name(&guard.function.symbol));
                return Some(sentence!["The loop is in ", host, ", where this code was inlined."]);
            }
            _ if self.guards.iter().all(|guard| depth(guard) < written) => {
                "It is in an outer loop of the output: LLVM has moved it out of the inner loop, or \
                 has unrolled a loop."
            }
            _ => return None,
        };
        Some(words.into())
    }
}
