//! Tells the labels inside functions from the functions' own, in assembly that a person wrote.

use rustc_hash::FxHashSet;

use super::branches::{Branch, Transfer};
use super::instruction::Instruction;
use super::statement::{StatementKind, Statements};
use super::target::{LabelRole, Target};
use crate::text::Span;

/// The labels that are jumped to or fallen into, and never called.
/// Compilers give their blocks local labels, so in their output there are none.
pub fn inner_labels(text: &str, target: Target) -> FxHashSet<&str> {
    let (mut inner, mut called) = (FxHashSet::default(), FxHashSet::default());
    let (mut falls_through, mut is_conditional) = (false, false);
    for statement in Statements::new(text, Span::new(0, text.len()), target) {
        let head = statement.head.of(text);
        if statement.kind == StatementKind::Label {
            if LabelRole::of(head).starts_block() {
                return FxHashSet::default();
            }
            if falls_through {
                inner.insert(head);
            }
        } else if statement.kind == StatementKind::Instruction {
            let branch = Branch::of(text, Instruction::split(text, statement.span, target), target);
            let set = if branch.transfer == Transfer::Call { &mut called } else { &mut inner };
            set.extend(branch.destination.map(|name| name.of(text)));
            is_conditional |= branch.is_conditional;
            falls_through = branch.falls_through() && branch.transfer != Transfer::Call;
        }
    }
    // With no condition anywhere, a jump to a symbol is a tail call.
    inner.retain(|label| is_conditional && !called.contains(label));
    inner
}
