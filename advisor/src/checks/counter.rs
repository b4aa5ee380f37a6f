//! The headers of loops that count up by one.

use super::access::{is_rust, member_of, method, number, operand};
use super::stretch::{is_pure, path};
use crate::syntax::{Node, NodeKind};

/// A variable that takes each value from `start` up to `end`, which it does not take.
pub struct Counter<'a> {
    pub name: &'a str,
    /// Nothing stands for 0.
    pub start: Option<Node<'a>>,
    /// An expression that has no effect, and can stand beside a comparison.
    pub end: String,
    /// What that is written from.
    pub bound: Node<'a>,
}

impl<'a> Counter<'a> {
    pub fn of(statement: Node<'a>) -> Option<Self> {
        if !is_rust(statement) {
            return Self::of_for(statement);
        }
        let range = statement.loop_parts()?.range?.bare();
        match range.name() {
            ".." => Self::between(statement.name(), range.child(0)?, range.child(1)?),
            _ => Self::of_enumerate(statement.name(), range),
        }
    }

    fn between(name: &'a str, start: Node<'a>, bound: Node<'a>) -> Option<Self> {
        let (start, bound) = (start.bare(), bound.bare());
        if ![start, bound].into_iter().all(|it| is_pure(it) && it.is_written()) {
            return None;
        }
        let start = Some(start).filter(|&it| number(it) != Some(0));
        Some(Self { name, start, end: operand(bound), bound })
    }

    /// `for (i, x) in a.iter().enumerate()`.
    fn of_enumerate(pattern: &'a str, range: Node<'a>) -> Option<Self> {
        let name = pattern.strip_prefix('(')?.split_once(',')?.0.trim();
        let (iterator, _) = method(range).filter(|it| it.1 == "enumerate")?;
        let (bound, _) = method(iterator).filter(|it| ["iter", "iter_mut"].contains(&it.1))?;
        path(bound)?;
        Some(Self { name, start: None, end: member_of(bound, "len()"), bound })
    }

    /// `for (T i = a; i < b; i++)`.
    fn of_for(statement: Node<'a>) -> Option<Self> {
        let [declared, _, condition, step, _] = Vec::from_iter(statement.children())[..] else {
            return None;
        };
        let (variable, condition, step) = (declared.child(0)?, condition.bare(), step.bare());
        let is_of_counter =
            |it: Node| it.child(0).is_some_and(|it| it.bare().identity() == variable.identity());
        let bound = condition.child(1)?;
        let counts = statement.kind() == NodeKind::For
            && variable.kind() == NodeKind::Variable
            && declared.children().count() == 1
            && (condition.name(), step.name()) == ("<", "++")
            && is_of_counter(condition)
            && is_of_counter(step);
        // An unsigned counter that is narrower than its bound could wrap around.
        let is_wide = ["int", bound.plain_ty()].contains(&variable.plain_ty());
        Self::between(variable.name(), variable.child(0)?, bound).filter(|_| counts && is_wide)
    }
}
