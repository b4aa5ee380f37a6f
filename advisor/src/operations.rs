//! What the answers about calls and checks have in common.

use cutaway_core::advice::{Answer, Sentence};
use cutaway_core::ir::Op;
use cutaway_core::workspace::{Question, Subject};
use rustc_hash::FxHashSet;

use crate::evidence::Evidence;
use crate::names::callee_name;
use crate::program::IrFunction;
use crate::sources::Point;
use crate::syntax::Node;

/// The most items that a sentence lists.
const MAX_LISTED: usize = 6;

/// An answer that has no words yet, about the copies of one place in the source.
pub fn answer<'a>(
    evidence: &Evidence,
    question: Question,
    point: Point,
    ops: impl Iterator<Item = (&'a IrFunction, Op)>,
) -> Answer {
    let mut seen = FxHashSet::default();
    let sites = ops.filter_map(|(function, op)| function.site(op));
    let sites = Vec::from_iter(sites.filter(|site| seen.insert(site.clone())));
    let written = evidence.syntax.function_at(point).map(Node::qualified_name);
    let host = || sites.first().map(|site| callee_name(&site.function));
    Answer {
        subject: Subject::At { question, position: evidence.sources().position(point) },
        function: written.or_else(host).unwrap_or_default(),
        headline: Sentence::default(),
        summary: Sentence::default(),
        reasons: Vec::new(),
        sites,
        has_candidates: false,
    }
}

/// The first few of some things, and how many more there are.
pub fn some_of(all: impl ExactSizeIterator<Item = Sentence>) -> Sentence {
    let more = all.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
    Sentence::list(all.take(MAX_LISTED).chain(more.map(|more| format!("{more} more").into())))
}
