//! "What if": edits of a function, in any of the three formats.
//!
//! An edit is made on the text, which is then read again, so the text and the graph cannot part.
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
mod brackets;
mod distinct;
mod editor;
mod mentions;
mod numbering;
mod operations;
mod passing;
mod renaming;
mod ruling;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::editor::Editor;
pub use self::ruling::{Objection, Ruling};
use crate::formats::spirv::SpirvModule;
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
    /// The text after the edit, if it was made for this text.
    pub fn apply(&self, text: &str) -> Option<String> {
        let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
        for Patch { at, old, new } in &self.patches {
            let at = *at as usize;
            edited.push_str(text.get(done..at)?);
            edited.push_str(new);
            done = text[at..].starts_with(old).then_some(at + old.len())?;
        }
        Some(edited + &text[done..])
    }
}

/// The module after these edits, one after another, if they were made for its text. There has to
/// be at least one.
pub fn apply(module: &dyn Module, edits: &[Edit]) -> Option<Box<dyn Module>> {
    let Some(words) = module.downcast::<SpirvModule>() else {
        let text = edits.iter().try_fold(module.text().to_string(), |text, it| it.apply(&text))?;
        return formats::open(text.into_bytes()).ok();
    };
    // An id that one edit adds has to outlast the next, so each step is read.
    let step =
        |module: &SpirvModule, edit: &Edit| Some(module.revised(&edit.apply(module.text())?));
    let (first, rest) = edits.split_first()?;
    let last = rest.iter().try_fold(step(words, first)?, |module, edit| step(&module, edit))?;
    Some(Box::new(last))
}

/// The edits that can be made to an operation. With `anchor`, also its move to just before that.
pub fn of_op(module: &dyn Module, function: &Function, op: Op, anchor: Option<Op>) -> Vec<Edit> {
    let editor = Editor::new(module, function);
    let ir = &function.code.ir;
    let below = ir.next_op(op).and_then(|next| ir.next_op(next));
    let moves =
        [(ir.previous_op(op), "Move up"), (below, "Move down"), (anchor, "Move before the other")];
    let moves = moves.into_iter().filter_map(|(to, title)| editor.move_before(op, to?, title));
    let edges = ir.edges(op).iter().filter_map(|&edge| editor.split_critical_edge(edge));
    let others = [editor.split_block(op), editor.mark_root_as_distinct(op)];
    editor
        .erase(op)
        .into_iter()
        .chain(moves)
        .chain(edges)
        .chain(others.into_iter().flatten())
        .collect()
}

/// The edits that can be made to a block.
pub fn of_block(module: &dyn Module, function: &Function, block: Block) -> Vec<Edit> {
    let editor = Editor::new(module, function);
    let ir = &function.code.ir;
    if ir.is_entry(block) {
        return ir
            .arguments(block)
            .iter()
            .filter_map(|&each| editor.mark_as_distinct(each))
            .collect();
    }
    let own = [editor.erase_unreachable(block), editor.add_argument(block)];
    own.into_iter().flatten().chain(editor.erase_arguments(block)).collect()
}
