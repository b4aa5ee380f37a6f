//! The edit that swaps a loop with the one around it.
//!
//! It keeps the order of all that happens for one value of the outer counter. So it is safe if each
//! such value has elements of its own to write, which no other value reads.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;

use super::header::Header;
use super::statements::{self, Assignment, Promises};
use crate::edit::Edit;
use crate::syntax::Node;
use crate::trial::Candidate;

pub fn candidate(statement: Node) -> Option<Candidate> {
    let nest = statement.loops().nth(1).filter(|&it| statements::of_body(it) == [statement])?;
    let (outer, inner) = Header::of(nest, nest).zip(Header::of(statement, nest))?;
    let body = statements::of_body(statement).into_iter().map(Assignment::of);
    let body = Option::<Vec<_>>::from_iter(body)?;
    let objects = Vec::from_iter(body.iter().flat_map(|it| it.objects.iter().copied()));

    let mut promises = Promises::default();
    let mut are_apart = |written: Node, other: Node| match (column(written), column(other)) {
        (Some((array, i)), Some((same, j))) if array.is_same_as(same) => {
            outer.offset_of(i).is_some() && outer.offset_of(i) == outer.offset_of(j)
        }
        _ => promises.keep_apart(written, other),
    };
    let is_safe = body.iter().all(|it| objects.iter().all(|&other| are_apart(it.target, other)));
    // Afterwards the inner loop is to run along rows.
    let crosses_rows = |it: &Node| it.subscript().is_some_and(|(row, _)| outer.is_used_by(row));
    let is_picked = |it: &Node| inner.picks_pointer_of(*it) || outer.picks_pointer_of(*it);
    if body.is_empty() || !is_safe || objects.iter().any(|it| crosses_rows(it) || is_picked(it)) {
        return None;
    }

    let mut edit = Edit::at(statement);
    edit.replace(outer.span, inner.text);
    edit.replace(inner.span, outer.text);
    let [outer, inner] = [outer, inner].map(|it| Sentence::code(it.name()));
    Some(Candidate {
        title: sentence!["Swap the loops over ", outer, " and ", inner],
        promise: promises
            .sentence("The swap", "each element gets the same operations in the same order"),
        patch: edit.finish()?,
    })
}

/// The whole array that an element is in, and its last index. Rows that are pointers may overlap, so
/// each of those is an array of its own.
fn column(element: Node) -> Option<(Node, Node)> {
    let (mut array, index) = element.subscript()?;
    while let Some((whole, _)) = array.bare().subscript().filter(|_| !array.bare().is_pointer()) {
        array = whole;
    }
    Some((array, index))
}
