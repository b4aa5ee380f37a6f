//! Edits that let one loop's floats be combined in another order.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;

use crate::edit::Edit;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

pub fn reassociate(statement: Node) -> Option<Candidate> {
    let mut edit = Edit::at(statement);
    edit.pragma_in_body(statement, "clang fp reassociate(on)")?;
    Some(Candidate {
        title: "Allow reassociation in this loop".into(),
        promise: "This loop's sums and products may round differently.".into(),
        patch: edit.finish()?,
    })
}

/// Replaces each of these assignments, which keep the greater or the lesser of two floats, with a
/// call of `fmax` or `fmin`.
pub fn use_fmax(updates: &[Node]) -> Option<Candidate> {
    let (mut edit, mut names) = (Edit::at(*updates.first()?), Vec::new());
    for &update in updates {
        let Choice { whole, variable, other, keeps_greater } = Choice::of(update)?;
        let suffix = match variable.plain_ty() {
            "float" => "f",
            "double" => "",
            _ => return None,
        };
        let name = format!("{}{suffix}", if keeps_greater { "fmax" } else { "fmin" });
        let text = &variable.syntax.sources.files[variable.extent().file].text;
        // A template may have instances of other types.
        let is_exact =
            variable.ty() == variable.plain_ty() && other.plain_ty().ends_with(variable.plain_ty());
        let is_template = update.ancestors().any(|it| it.class().contains("Template"));
        if !is_exact
            || is_template
            || !whole.descendants().all(Node::is_written)
            || !other.is_pure()
            || !variable.is_pure()
        {
            return None;
        }
        let is_declared = text.contains("<math.h>") || text.contains("<cmath>");
        let callee = if is_declared { name.clone() } else { format!("__builtin_{name}") };
        let assignment = format!("{0} = {callee}({0}, {1})", variable.text(), other.text());
        match whole.kind() {
            NodeKind::If => edit.replace(edit.statement_span(whole)?, &format!("{assignment};")),
            _ => edit.replace(whole.extent().span, &assignment),
        }
        names.push(Sentence::code(name));
    }
    Some(Candidate {
        title: sentence!["Use ", Sentence::list(names)],
        promise:
            "You promise that no value is a NaN, and that 0.0 and -0.0 are equally good results."
                .into(),
        patch: edit.finish()?,
    })
}

/// `v = x > v ? x : v` or `if (x > v) v = x;`, with the operands in any order.
struct Choice<'a> {
    whole: Node<'a>,
    variable: Node<'a>,
    other: Node<'a>,
    keeps_greater: bool,
}

impl<'a> Choice<'a> {
    fn of(assignment: Node<'a>) -> Option<Self> {
        let variable = assignment.target().filter(|_| assignment.name() == "=")?;
        let value = assignment.child(1)?.bare();
        let (whole, test, chosen, spurned) = match Vec::from_iter(value.children())[..] {
            [test, yes, no] if value.kind() == NodeKind::Conditional => (assignment, test, yes, no),
            _ => {
                let is_alone =
                    |it: &Node| it.kind() == NodeKind::Block && it.children().count() == 1;
                let branch = assignment.ancestors().skip(1).find(|it| !is_alone(it))?;
                let is_plain = branch.kind() == NodeKind::If && branch.children().count() == 2;
                (branch, branch.child(0).filter(|_| is_plain)?, value, variable)
            }
        };
        let test = test.bare();
        let (greater, lesser) = match test.name() {
            ">" | ">=" => test.child(0).zip(test.child(1))?,
            "<" | "<=" => test.child(1).zip(test.child(0))?,
            _ => return None,
        };
        let keeps_greater = chosen.is_same_as(greater) && spurned.is_same_as(lesser);
        let keeps_lesser = chosen.is_same_as(lesser) && spurned.is_same_as(greater);
        let other = match (chosen.is_same_as(variable), spurned.is_same_as(variable)) {
            (true, false) => spurned,
            (false, true) => chosen,
            _ => return None,
        };
        (keeps_greater || keeps_lesser).then(|| Self {
            whole,
            variable,
            other: other.bare(),
            keeps_greater,
        })
    }
}
