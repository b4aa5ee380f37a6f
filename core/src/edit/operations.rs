//! Erasing and moving operations.

use super::{Change, Edit};
use crate::formats::editing::{Editor, Replacement};
use crate::ir::Op;
use crate::ir::meaning::Traits;

fn is_pinned(editor: &Editor, op: Op) -> bool {
    editor.code.meaning.traits[op].contains(Traits::IMPLICIT) || editor.syntax.is_pinned(editor, op)
}

pub fn erase(editor: &Editor, op: Op) -> Option<Edit> {
    if is_pinned(editor, op) {
        return None;
    }
    let mut replacements = removal(editor, op);
    replacements.extend(editor.syntax.forget(editor, editor.ir.results(op)));
    Some(Edit::new(editor, "Erase".into(), Change::Erase(editor.ir.op_span(op)), replacements))
}

/// Removes the text of an operation, and leaves what follows it named as it is.
pub fn removal(editor: &Editor, op: Op) -> Vec<Replacement> {
    let mut replacements = vec![editor.remove(editor.ir.op_span(op))];
    replacements.extend(editor.syntax.prepare_removal(editor, op));
    replacements
}

pub fn move_before(editor: &Editor, op: Op, anchor: Op, title: &str) -> Option<Edit> {
    let (ir, syntax) = (editor.ir, editor.syntax);
    let stays = is_pinned(editor, op) || editor.code.is_terminator(op);
    let is_pointless = ir.next_op(op) == Some(anchor) || ir.ancestors(anchor).any(|it| it == op);
    if stays || is_pointless || !syntax.has_room_before(editor, anchor) {
        return None;
    }
    let mut replacements = syntax.prepare_move(editor, op, anchor)?;
    replacements.sort_by_key(|(span, _)| *span);
    let span = ir.op_span(op);
    let mut moved = span.of(editor.text).to_owned();
    for (inner, name) in replacements.iter().rev().filter(|each| span.contains(each.0.start)) {
        let start = (inner.start - span.start) as usize;
        moved.replace_range(start..start + inner.range().len(), name);
    }
    replacements.extend([editor.remove(span), editor.insert_before(anchor, &moved)]);
    Some(Edit::new(editor, title.into(), Change::Move(span, ir.op_span(anchor)), replacements))
}
