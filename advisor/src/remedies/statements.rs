//! What the statements of a loop's body read and write, as far as the source shows it.
//!
//! Whether statements may change places is decided on the source, since the optimiser may have removed
//! the very load that shows a dependence. Whatever is not understood here counts as one.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;

use super::aliasing::overlapping_call;
use crate::syntax::{Node, NodeKind};

/// The most statements that a body may have for another order to be tried.
const MAX_STATEMENTS: usize = 8;

/// A statement that changes one object and has no other effect.
pub struct Assignment<'a> {
    pub node: Node<'a>,
    pub target: Node<'a>,
    /// The variables and the elements that it touches, its target too.
    pub objects: Vec<Node<'a>>,
}

/// The pairs of pointers that the user would have to promise never to overlap.
#[derive(Clone, Default)]
pub struct Promises(Vec<Sentence>);

/// The statements of a loop's body, unless there are too many.
pub fn of_body(statement: Node) -> Vec<Node> {
    let all = match statement.loop_parts().map(|parts| parts.body) {
        Some(body) if body.kind() == NodeKind::Block => body.children().collect(),
        body => Vec::from_iter(body),
    };
    if all.len() <= MAX_STATEMENTS { all } else { Vec::new() }
}

impl<'a> Assignment<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let target = node.bare().target()?;
        if !node.bare().children().all(Node::is_pure) {
            return None;
        }
        let is_read = |it: &Node| it.is_only_read() && it.kind() != NodeKind::Wrapper;
        let objects = [target].into_iter().chain(node.descendants().filter(is_read)).collect();
        Some(Self { node, target, objects })
    }

    /// Each object of this statement with each of the other, where at least one of the two is written.
    pub fn pairs_with(&self, other: &Self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let written_here = other.objects.iter().map(|&it| (self.target, it));
        written_here.chain(self.objects.iter().map(|&it| (it, other.target)))
    }
}

impl Promises {
    /// Whether two objects are parts of different variables or arrays, at least by a promise.
    pub fn keep_apart(&mut self, a: Node, b: Node) -> bool {
        if a.is_private() || b.is_private() {
            return !a.is_same_as(b);
        }
        let Some((a, b)) = a.pointer().zip(b.pointer()) else { return false };
        if a.origin().is_same_as(b.origin()) {
            return false;
        }
        let is_restricted = |it: Node| {
            it.is_restrict() && it.declaration().is_some_and(|it| it.kind() == NodeKind::Parameter)
        };
        let is_variable = |it: Node| {
            let is_own = it.declaration().is_some_and(|it| !it.is_reference());
            it.kind() == NodeKind::Name
                && !it.is_pointer()
                && is_own
                && !it.plain_ty().contains('<')
        };
        if is_restricted(a) || is_restricted(b) || (is_variable(a) && is_variable(b)) {
            return true;
        }
        let mut names = [a, b].map(Node::one_line);
        names.sort();
        let [first, second] = names.map(Sentence::code);
        let promise = sentence![first, " and ", second, " never overlap"];
        if !self.0.contains(&promise) {
            self.0.push(promise);
        }
        overlapping_call(a).is_none() && overlapping_call(b).is_none()
    }

    /// `why_none` is a clause that says why the edit is safe where nothing has to be promised.
    /// That sentence names the `edit`, since a fix may join it to one that has a promise.
    pub fn sentence(&self, edit: &str, why_none: &str) -> Sentence {
        match self.0.is_empty() {
            true => format!("{edit} needs no promise: {why_none}.").into(),
            false => sentence!["You promise that ", Sentence::list(self.0.iter().cloned()), "."],
        }
    }
}

/// An index as an expression and a constant that is added to it.
pub fn offset(index: Node) -> (Node, i64) {
    let index = index.bare();
    let constant = |place| integer(index.child(place)?);
    let split = match (index.kind(), index.name()) {
        (NodeKind::Binary, "+") => {
            index.child(0).zip(constant(1)).or(index.child(1).zip(constant(0)))
        }
        (NodeKind::Binary, "-") => index.child(0).zip(constant(1).map(|it| -it)),
        _ => None,
    };
    split.map_or((index, 0), |(rest, constant)| (rest.bare(), constant))
}

pub fn integer(node: Node) -> Option<i64> {
    Some(node.bare()).filter(|it| it.class() == "IntegerLiteral")?.name().parse().ok()
}
