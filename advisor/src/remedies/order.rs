//! Edits that change the order of a loop's statements within one iteration.
//!
//! Two statements may change places if, in one iteration, neither writes what the other touches.

use cutaway_core::sentence;

use super::statements::{self, Assignment, Promises, offset};
use crate::edit::Edit;
use crate::syntax::Node;
use crate::trial::Candidate;

/// The most orders that are tried for one loop.
const MAX_ORDERS: usize = 6;

/// Each way to move one statement up, past others that it has nothing to do with.
pub fn swaps(statement: Node) -> Vec<Candidate> {
    let (statements, mut found) = (statements::of_body(statement), Vec::new());
    for (later, &moved) in statements.iter().enumerate() {
        let Some(moved) = Assignment::of(moved) else { continue };
        let mut promises = Promises::default();
        for first in (0..later).rev() {
            let Some(passed) = Assignment::of(statements[first]) else { break };
            if !passed.pairs_with(&moved).all(|(a, b)| are_apart(a, b, &mut promises)) {
                break;
            }
            if passed.pairs_with(&moved).any(|(a, b)| indices(a, b).is_some()) {
                found.extend(rotation(&statements[first..=later], &promises));
            }
        }
    }
    found.truncate(MAX_ORDERS);
    found
}

/// Puts the last of these statements first.
fn rotation(statements: &[Node], promises: &Promises) -> Option<Candidate> {
    let (&moved, &first) = statements.last().zip(statements.first())?;
    let (mut edit, sources) = (Edit::at(first), &first.syntax.sources);
    let text = &sources.files[first.extent().file].text;
    let spans = Option::<Vec<_>>::from_iter(statements.iter().map(|&it| edit.statement_span(it)))?;
    // A directive between them might end up on the other side of a statement.
    if spans[0].to(*spans.last()?).of(text).contains('#') {
        return None;
    }
    for (place, &span) in spans.iter().enumerate() {
        edit.replace(span, spans[(place + spans.len() - 1) % spans.len()].of(text));
    }
    let why_none = "within one iteration, these statements touch different memory";
    Some(Candidate {
        title: sentence!["Move ", moved.quoted(), " before ", first.quoted()],
        promise: promises.sentence("The new order", why_none),
        patch: edit.finish()?,
    })
}

/// The indices of two elements of one array.
fn indices<'a>(a: Node<'a>, b: Node<'a>) -> Option<[Node<'a>; 2]> {
    let ((array, i), (other, j)) = a.subscript().zip(b.subscript())?;
    array.is_same_as(other).then_some([i, j])
}

/// Whether two objects are apart in one iteration.
fn are_apart(a: Node, b: Node, promises: &mut Promises) -> bool {
    match indices(a, b).map(|it| it.map(offset)) {
        Some([(i, a), (j, b)]) => i.is_same_as(j) && a != b,
        None => promises.keep_apart(a, b),
    }
}
