//! Edits that change the order in which a loop's statements run.
//!
//! To swap two statements changes only their order within one iteration. So it is safe if, in one
//! iteration, neither writes what the other touches. That is decided on the source, since the
//! optimiser may have removed the very load that shows such a dependence.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;

use crate::edit::Edit;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

/// The most statements that a body may have for their order to be tried.
const MAX_STATEMENTS: usize = 5;

pub fn distribute(statement: Node) -> Option<Candidate> {
    let body = statement.loop_parts()?.body;
    if body.descendants().filter(|node| node.target().is_some()).count() < 2 {
        return None;
    }
    let mut edit = Edit::at(statement);
    edit.pragma_before(statement, "clang loop distribute(enable)")?;
    Some(Candidate {
        title: "Let LLVM split the loop".into(),
        promise:
            "This promises nothing. The part with the dependence stays a scalar loop of its own."
                .into(),
        patch: edit.finish()?,
    })
}

/// Each way to move one statement up, past others that it has nothing to do with.
pub fn swaps(statement: Node) -> Vec<Candidate> {
    let body =
        statement.loop_parts().map(|parts| parts.body).filter(|it| it.kind() == NodeKind::Block);
    let statements = Vec::from_iter(body.into_iter().flat_map(Node::children));
    let mut found = Vec::new();
    for later in (1..statements.len()).filter(|_| statements.len() <= MAX_STATEMENTS) {
        let mut promised = Vec::new();
        for first in (0..later).rev() {
            if !are_independent(statements[first], statements[later], &mut promised) {
                break;
            }
            if share_an_array(statements[first], statements[later]) {
                found.extend(rotation(&statements[first..=later], &promised));
            }
        }
    }
    found
}

/// Puts the last of these statements first.
fn rotation(statements: &[Node], promised: &[Sentence]) -> Option<Candidate> {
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
    let promise = match promised {
        [] => {
            "This promises nothing: within one iteration, these statements touch different memory."
                .into()
        }
        _ => sentence!["You promise that ", Sentence::list(promised.iter().cloned()), "."],
    };
    Some(Candidate {
        title: sentence!["Move ", moved.quoted(), " before ", first.quoted()],
        promise,
        patch: edit.finish()?,
    })
}

/// The variables and the elements that an assignment touches, its target first. Other statements
/// are not understood.
fn objects(statement: Node) -> Option<Vec<Node>> {
    let assignment = Some(statement.bare()).filter(|it| it.kind() == NodeKind::Assignment)?;
    if !assignment.children().all(Node::is_pure) {
        return None;
    }
    let read = assignment
        .descendants()
        .filter(|node| node.is_only_read() && node.kind() != NodeKind::Wrapper);
    Some(assignment.target().into_iter().chain(read).collect())
}

fn share_an_array<'a>(a: Node<'a>, b: Node<'a>) -> bool {
    let arrays = |it| {
        Vec::from_iter(objects(it).into_iter().flatten().filter_map(|it| Some(it.subscript()?.0)))
    };
    let writes_one_of = |writer: Node, reader| {
        let written = writer.bare().target().and_then(Node::subscript);
        written.is_some_and(|(array, _)| arrays(reader).iter().any(|it| it.is_same_as(array)))
    };
    writes_one_of(a, b) || writes_one_of(b, a)
}

fn are_independent(a: Node, b: Node, promised: &mut Vec<Sentence>) -> bool {
    let (Some(of_a), Some(of_b)) = (objects(a), objects(b)) else { return false };
    let pairs = of_b.iter().map(|&it| (of_a[0], it)).chain(of_a.iter().map(|&it| (of_b[0], it)));
    Vec::from_iter(pairs).into_iter().all(|(written, other)| are_apart(written, other, promised))
}

/// Whether two objects are apart in one iteration. What the user would have to promise is noted.
fn are_apart(a: Node, b: Node, promised: &mut Vec<Sentence>) -> bool {
    match (a.subscript(), b.subscript()) {
        (Some((array, i)), Some((other, j))) if array.is_same_as(other) => {
            let ((i, a), (j, b)) = (offset(i), offset(j));
            i.is_same_as(j) && a != b
        }
        _ if [a, b].iter().any(|&it| is_private(it)) => !a.is_same_as(b),
        _ => {
            let Some((a, b)) = a.pointer().zip(b.pointer()) else { return false };
            let is_distinct = |it: Node| {
                (it.is_restrict()
                    && it.declaration().is_some_and(|it| it.kind() == NodeKind::Parameter))
                    || (it.kind() == NodeKind::Name
                        && !it.is_pointer()
                        && it.plain_ty().ends_with(']'))
            };
            let is_one = a.origin().is_same_as(b.origin());
            let are_known_apart = (is_distinct(a) && (a.is_restrict() || is_distinct(b)))
                || (is_distinct(b) && b.is_restrict());
            let mut names = [a, b].map(Node::one_line);
            names.sort();
            let [first, second] = names.map(Sentence::code);
            let promise = sentence![first, " and ", second, " never overlap"];
            if !are_known_apart && !promised.contains(&promise) {
                promised.push(promise);
            }
            !is_one
                && (are_known_apart
                    || [a, b].iter().all(|&it| super::aliasing::overlapping_call(it).is_none()))
        }
    }
}

/// Whether it is a local variable that is only ever read and assigned, so that no pointer leads to it.
fn is_private(object: Node) -> bool {
    let variable = object
        .declaration()
        .filter(|it| object.kind() == NodeKind::Name && it.is_local() && !it.is_reference());
    let is_plain =
        |name: Node| name.is_only_read() || name.user().and_then(Node::target) == Some(name);
    variable.and_then(Node::function).is_some_and(|function| {
        let names = function.descendants().filter(|it| it.kind() == NodeKind::Name);
        names.filter(|it| it.identity() == object.identity()).all(is_plain)
    })
}

/// An index as an expression and a constant that is added to it.
fn offset(index: Node) -> (Node, i64) {
    let index = index.bare();
    let constant = |place| {
        index
            .child(place)
            .map(Node::bare)
            .filter(|it| it.class() == "IntegerLiteral")?
            .name()
            .parse::<i64>()
            .ok()
    };
    let split = match (index.kind(), index.name()) {
        (NodeKind::Binary, "+") => {
            index.child(0).zip(constant(1)).or(index.child(1).zip(constant(0)))
        }
        (NodeKind::Binary, "-") => index.child(0).zip(constant(1).map(|it| -it)),
        _ => None,
    };
    split.unwrap_or((index, 0))
}
