//! "What if": edits of a function, in any format that has an
//! [`EditSyntax`](formats::editing::EditSyntax).
//!
//! An edit is made on the text, which is then read again, so the text and the graph always agree.
//! It is kept as the pieces of text that it replaces. A link that holds edits therefore shows the
//! same text in every later release, however readers and editors change.
//!
//! Every use stays on its value. Where a name would come to mean another, the edit renames.
//!
//! An edit may break the rules that [`verify`](crate::analysis::verify) knows, so that a student
//! can see why they are rules. One that would break a rule of a single format, such as where a
//! landing pad or a merge instruction stands, is not offered.

mod arguments;
mod blocks;
mod operations;
mod ruling;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

pub use self::ruling::{Objection, Ruling};
use crate::formats::editing::{Editor, Replacement};
use crate::formats::{self, Module};
use crate::ir::{Block, Function, Op};
use crate::text::Span;

/// A piece of text, and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Patch {
    at: u32,
    old: String,
    new: String,
}

/// What an edit does to the function's operations, by their spans before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Erases this operation.
    Erase(Span),
    /// Moves the first operation to just before the second.
    Move(Span, Span),
    /// Changes blocks, edges or what a value means.
    Other,
}

/// One step. Links hold it, so its fields stay as they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// What it does, as a command.
    pub title: String,
    /// Where its function starts in the text before it.
    pub function: u32,
    /// What the analyses need to be told.
    pub change: Change,
    /// In order, and apart from each other.
    patches: Vec<Patch>,
}

impl Edit {
    /// Of two replacements that overlap, the one that starts first is kept.
    fn new(editor: &Editor, title: String, change: Change, mut all: Vec<Replacement>) -> Self {
        all.sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
        all.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let patch = |(span, new): Replacement| Patch {
            at: span.start,
            old: span.of(editor.text).to_owned(),
            new,
        };
        let function = editor.ir.op_span(editor.function.op).start;
        Self { title, function, change, patches: all.into_iter().map(patch).collect() }
    }

    /// The text after the edit, if it was made for this text.
    pub fn apply(&self, text: &str) -> Option<String> {
        let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
        for Patch { at, old, new } in &self.patches {
            let at = *at as usize;
            edited.push_str(text.get(done..at)?);
            if !text[at..].starts_with(old) {
                return None;
            }
            edited.push_str(new);
            done = at + old.len();
        }
        Some(edited + &text[done..])
    }
}

/// The module after these edits, one after another, if they were made for its text.
pub fn apply<'a>(
    module: &dyn Module,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> Option<Box<dyn Module>> {
    let mut text = module.text().to_string();
    let mut revised: Option<Box<dyn Module>> = None;
    for edit in edits {
        text = edit.apply(&text)?;
        revised = revised.as_deref().unwrap_or(module).revised(&text);
    }
    revised.or_else(|| formats::open(text.into_bytes()).ok())
}

/// The edits that can be made to an operation. With `anchor`, also its move to just before that.
pub fn of_op(module: &dyn Module, function: &Function, op: Op, anchor: Option<Op>) -> Vec<Edit> {
    let Some(editor) = &Editor::new(module, function) else { return Vec::new() };
    let ir = editor.ir;
    let below = ir.next_op(op).and_then(|next| ir.next_op(next));
    let moves =
        [(ir.previous_op(op), "Move up"), (below, "Move down"), (anchor, "Move before the other")];

    let mut edits = Vec::from_iter(operations::erase(editor, op));
    for (anchor, title) in moves {
        edits.extend(anchor.and_then(|anchor| operations::move_before(editor, op, anchor, title)));
    }
    edits.extend(ir.edges(op).iter().filter_map(|&edge| blocks::split_critical_edge(editor, edge)));
    edits.extend(blocks::split(editor, op));
    edits.extend(arguments::mark_root_as_distinct(editor, op));
    edits
}

/// The edits that can be made to a block.
pub fn of_block(module: &dyn Module, function: &Function, block: Block) -> Vec<Edit> {
    let Some(editor) = &Editor::new(module, function) else { return Vec::new() };
    if editor.ir.is_entry(block) {
        let parameters = editor.ir.arguments(block).iter();
        return parameters.filter_map(|&each| arguments::mark_as_distinct(editor, each)).collect();
    }
    let own = [blocks::erase_unreachable(editor, block), arguments::add(editor, block)];
    own.into_iter().flatten().chain(arguments::erase_each(editor, block)).collect()
}
