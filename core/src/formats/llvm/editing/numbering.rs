//! Keeps each number of an LLVM value or block on the same value or block.
//!
//! Numbers have to rise through a function, and may have gaps. A result or a block that is written
//! without a name takes the number after the last one.

use std::iter::successors;

use crate::formats::editing::{Editor, Replacement, point};
use crate::ir::{Name, Op};
use crate::text::Span;

fn is_number(name: &str) -> bool {
    name.trim_start_matches('%').parse::<u32>().is_ok()
}

/// Gives a numbered result a name, with which it can stand anywhere. That cannot be done if a
/// type has the same number, since their mentions look alike.
pub fn name_moved_result(editor: &Editor, op: Op) -> Option<Vec<Replacement>> {
    let Some((name, number)) = numbered_result(editor, op) else { return Some(Vec::new()) };
    if editor.text.contains(&format!("\n{number} = type ")) {
        return None;
    }
    let fresh = editor.fresh("%moved");
    let mentions = editor.mentions(editor.scope(), number).iter();
    let mut replacements: Vec<_> = mentions.map(|&at| (at, fresh.clone())).collect();
    if let Name::Implied(_) = name {
        replacements.push(assign(editor, op, &fresh));
    }
    replacements.extend(spell_next_number(editor, op));
    Some(replacements)
}

/// Writes out the number after `op`, if that is implied and would change without `op`.
pub fn spell_next_number(editor: &Editor, op: Op) -> Option<Replacement> {
    let ir = editor.ir;
    if numbered_result(editor, op).is_none() && !editor.code.is_terminator(op) {
        return None;
    }
    let (mut block, mut first) = (ir.block_of(op)?, ir.next_op(op));
    loop {
        let mut rest = successors(first, |&op| ir.next_op(op));
        match rest.find_map(|op| Some((op, numbered_result(editor, op)?))) {
            Some((op, (Name::Implied(_), number))) => return Some(assign(editor, op, number)),
            Some(_) => return None,
            None => block = ir.next_block(block)?,
        }
        let start = ir.block_span(block).start;
        match ir.block_name(block) {
            Name::Implied(number) => {
                return Some((point(start), format!("{number}:\n{}", editor.indent(start))));
            }
            written if is_number(written.of(editor.text)) => return None,
            _ => first = ir.ops(block).next(),
        }
    }
}

fn numbered_result<'a>(editor: &Editor<'a>, op: Op) -> Option<(&'a Name, &'a str)> {
    let name = editor.ir.value_name(editor.ir.result(op)?);
    Some((name, name.of(editor.text))).filter(|(_, number)| is_number(number))
}

/// Puts `name =` before the first word of an instruction.
fn assign(editor: &Editor, op: Op, name: &str) -> Replacement {
    let word = editor.code.op_text(op).split_whitespace().next().unwrap_or_default();
    let start = editor.ir.op_span(op).start as usize;
    (Span::new(start, start + word.len()), format!("{name} = {word}"))
}
