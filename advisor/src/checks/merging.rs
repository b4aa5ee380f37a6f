//! Edits that make one check do for several accesses whose indices are numbers.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;

use super::access::{Access, is_rust};
use super::stretch::{Stretch, is_unconditional, runs_through};
use crate::edit::Edit;
use crate::program::Program;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

/// The most statements that one check is moved over.
const MAX_STATEMENTS: usize = 64;

/// The statement of a block that holds an expression.
pub fn statement_of(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|it| it.parent().is_some_and(|parent| parent.kind() == NodeKind::Block))
}

/// One check of the greatest index, before the first of some accesses. They are of one container
/// and in one block, in source order. Gives those that it covers too.
pub fn candidate<'a>(
    accesses: &[Access<'a>],
    output: &Program,
) -> Option<(Candidate, Vec<Access<'a>>)> {
    let first = statement_of(accesses.first()?.node)?;
    let onward = first.parent()?.children().skip_while(|&it| it != first).take(MAX_STATEMENTS);
    let (mut statements, mut covered) = (Vec::new(), Vec::new());
    for statement in
        onward.take_while(|it| accesses.last().is_some_and(|last| it.start() <= last.node.start()))
    {
        // The value of `return a[0] + a[1]` is computed before the jump.
        let code = statement.child(0).filter(|_| statement.kind() == NodeKind::Jump);
        let part = code.unwrap_or(statement);
        if !runs_through(part, output) || (code.is_none() && part.kind() == NodeKind::Jump) {
            break;
        }
        statements.push(statement);
        covered.extend(accesses.iter().filter(|it| is_unconditional(it.node, part)));
        if code.is_some() {
            break;
        }
    }
    let greatest: Access = covered.iter().copied().max_by_key(|it: &Access| it.literal())?;
    if covered.len() < 2 || !Stretch::new(&statements).keeps_length(greatest.base) {
        return None;
    }
    let index = greatest.literal()?;
    let (check, promise) = match is_rust(first) {
        true => (
            format!("assert!({} > {index});", greatest.length()),
            "If an index is out of bounds, the panic now comes before the first access, with \
             another message. Nothing panics that did not before.",
        ),
        false => (
            format!("(void){};", greatest.with_index(&index.to_string())?),
            "If an index is out of bounds, the check now fails before the first access.",
        ),
    };
    let mut edit = Edit::at(first);
    edit.insert_before(first, &[check])?;
    let container = Sentence::code(greatest.base.one_line());
    let title = sentence!["Check the length of ", container, " once, before the first access"];
    Some((Candidate { title, promise: promise.into(), patch: edit.finish()? }, covered))
}
