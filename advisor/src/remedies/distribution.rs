//! Edits that split a loop in two, so that the statements with a dependence get a loop of their own.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;

use super::header::Header;
use super::statements::{self, Assignment, Promises};
use crate::edit::Edit;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

const STAYS_SCALAR: &str = "The part with the dependence stays a scalar loop of its own.";

pub fn by_pragma(statement: Node) -> Option<Candidate> {
    let body = statement.loop_parts()?.body;
    if body.descendants().filter(|node| node.target().is_some()).count() < 2 {
        return None;
    }
    let mut edit = Edit::at(statement);
    edit.pragma_before(statement, "clang loop distribute(enable)")?;
    Some(Candidate {
        title: "Let LLVM split the loop".into(),
        promise: sentence!["The split needs no promise. ", STAYS_SCALAR],
        patch: edit.finish()?,
    })
}

/// Moves the statements that need their own earlier results into a second loop, with all that has
/// to follow them. LLVM cannot do that once it keeps such a result in a register.
pub fn in_source(statement: Node) -> Option<Candidate> {
    let header = Header::of(statement, statement)?;
    let body = statements::of_body(statement).into_iter().map(Assignment::of);
    let (mut moved, mut kept): (Vec<_>, Vec<_>) =
        Option::<Vec<_>>::from_iter(body)?.into_iter().partition(|it| is_serial(it, &header));
    let mut promises = Promises::default();
    while let Some(place) = kept.iter().position(|first| {
        !moved.iter().all(|second| may_precede(first, second, &header, &mut promises))
    }) {
        moved.push(kept.remove(place));
        promises = Promises::default();
    }
    if moved.is_empty() || kept.is_empty() {
        return None;
    }
    moved.sort_by_key(|it| it.node.start());

    let mut edit = Edit::at(statement);
    let is_in_block = statement.parent()?.kind() == NodeKind::Block;
    if !is_in_block || !statement.is_written() || statement.text().contains('#') {
        return None;
    }
    let spans = Option::<Vec<_>>::from_iter(moved.iter().map(|it| edit.statement_span(it.node)))?;
    edit.move_to_block_after(statement, &format!("for{}", header.text), &spans);
    let names = Sentence::list(moved.iter().map(|it| it.node.quoted()));
    Some(Candidate {
        title: sentence!["Move ", names, " into a second loop"],
        promise: sentence![
            promises.sentence("The split", "the first loop needs nothing that the second computes"),
            " ",
            STAYS_SCALAR
        ],
        patch: edit.finish()?,
    })
}

/// Whether a statement may touch what it wrote in another iteration.
fn is_serial(statement: &Assignment, header: &Header) -> bool {
    let Some((array, index)) = statement.target.subscript() else { return true };
    let is_other_element = |it: &Node| {
        it.subscript().is_some_and(|(other, at)| other.is_same_as(array) && !at.is_same_as(index))
    };
    header.offset_of(index).is_none() || statement.objects.iter().any(is_other_element)
}

/// Whether all iterations of one statement may run before the first of another.
fn may_precede(
    first: &Assignment,
    second: &Assignment,
    header: &Header,
    promises: &mut Promises,
) -> bool {
    first.pairs_with(second).all(|(a, b)| match a.subscript().zip(b.subscript()) {
        Some(((array, i), (other, j))) if array.is_same_as(other) => {
            let Some((i, j)) = header.offset_of(i).zip(header.offset_of(j)) else { return false };
            // How many iterations later the second statement gets to an element.
            let lag = i.saturating_sub(j).saturating_mul(header.direction);
            !header.is_used_by(array)
                && (lag > 0 || (lag == 0 && first.node.start() < second.node.start()))
        }
        _ => {
            !header.picks_pointer_of(a) && !header.picks_pointer_of(b) && promises.keep_apart(a, b)
        }
    })
}
