//! What a format has to say for its functions to be edited as text.
//!
//! The edits themselves are written once, in `edit`. A format supplies how it spells a label or a
//! branch, which of its own rules an edit must respect, and what has to be renamed so that each use
//! stays on its value.

mod editor;
mod mentions;

use std::ops::Range;

pub use self::editor::{Editor, Replacement, point};
pub(super) use self::mentions::group_name;
use crate::ir::{Block, Edge, Op, Value};
use crate::text::Span;

/// How one format is edited. A method that gives `None` or `false` keeps its edit from being
/// offered.
pub trait EditSyntax {
    /// The text in which a name means one thing.
    fn scope(&self, editor: &Editor) -> Span {
        editor.ir.op_span(editor.function.op)
    }

    /// How a branch names the block with this label.
    fn reference(&self, label: &str) -> String {
        format!("%{label}")
    }

    /// The line that starts a block, indented by `indent` if the format indents labels.
    fn label(&self, name: &str, indent: &str) -> String;

    /// A branch to `target`, which may have arguments, for a block beside that of `op`.
    fn branch(&self, editor: &Editor, op: Op, target: &str) -> String;

    /// What marks a line that only says something about a value, and is removed with that value.
    fn annotations(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a rule of the format keeps the operation from being erased or moved.
    fn is_pinned(&self, editor: &Editor, op: Op) -> bool;

    /// Whether anything may stand just before the operation.
    fn has_room_before(&self, editor: &Editor, op: Op) -> bool;

    /// Whether the block may be split just before an operation that has room before it.
    fn may_split_before(&self, _editor: &Editor, _first: Op) -> bool {
        true
    }

    /// Whether a block may be put on the edge.
    fn may_split_edge(&self, editor: &Editor, edge: Edge) -> bool;

    /// What else has to change for `op` to stand just before `anchor`.
    fn prepare_move(&self, editor: &Editor, op: Op, anchor: Op) -> Option<Vec<Replacement>>;

    /// What else has to change for the text of `op` to be taken out.
    fn prepare_removal(&self, _editor: &Editor, _op: Op) -> Vec<Replacement> {
        Vec::new()
    }

    /// What has to change elsewhere when the definitions of these values go.
    fn forget(&self, editor: &Editor, values: &[Value]) -> Vec<Replacement> {
        let names = values.iter().map(|&value| editor.code.value_name(value));
        names.flat_map(|name| editor.remove_annotations(name)).collect()
    }

    /// Gives a block an integer argument or phi, to which each predecessor passes a constant.
    fn add_argument(&self, editor: &Editor, block: Block, name: &str) -> Option<Vec<Replacement>>;

    /// Takes an argument from a block, and from each branch to it.
    fn erase_argument(
        &self,
        _editor: &Editor,
        _block: Block,
        _index: usize,
    ) -> Option<Vec<Replacement>> {
        None
    }

    /// The arguments of a block `name` that takes what `target` does, and how it passes them on.
    fn forwarding(&self, _editor: &Editor, _target: Block, _name: &str) -> (String, String) {
        Default::default()
    }

    /// The whole entry of a phi whose block is named at `block`, with its separator.
    fn phi_entry(&self, _phi: &str, _block: Range<usize>) -> Option<Range<usize>> {
        None
    }

    /// Marks an argument of the function, whose name is written at `name`, as not aliasing.
    fn mark_distinct(&self, editor: &Editor, argument: Value, name: Span) -> Option<Replacement>;
}
