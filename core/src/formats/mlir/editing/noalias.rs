//! Marking a function's pointer argument as not aliasing.

use super::brackets::{list_at, outermost, split};
use crate::formats::editing::{Editor, Replacement, point};
use crate::ir::Value;
use crate::text::Span;

const NOALIAS: &str = "llvm.noalias";

/// Custom syntax has an argument's attributes beside its name.
pub fn beside_name(editor: &Editor, name: Span) -> Option<Replacement> {
    if name.end >= editor.ir.region_span(editor.function.body).start {
        return None;
    }
    let rest = &editor.text[name.end as usize..];
    let ends =
        |&(at, mark): &(usize, char)| ",){".contains(mark) || rest[at..].starts_with(" loc(");
    let (at, mark) = outermost(rest).find(ends)?;
    let at = name.end + at as u32;
    Some(match mark {
        '{' if editor.text[at as usize..].starts_with("{}") => (point(at + 1), NOALIAS.into()),
        '{' => (point(at + 1), format!("{NOALIAS}, ")),
        _ => (point(at), format!(" {{{NOALIAS}}}")),
    })
}

/// The generic form has a property that lists the attributes of every argument.
pub fn in_list(editor: &Editor, argument: Value) -> Option<Replacement> {
    let arguments = editor.ir.arguments(editor.ir.entry(editor.function.body)?);
    let index = arguments.iter().position(|&each| each == argument)?;
    let end = editor.ir.region_span(editor.function.body).start;
    let head = Span { end, ..editor.ir.op_span(editor.function.op) };
    let marked = |all: Vec<&str>| {
        let others = all.get(index)?.strip_prefix('{')?.trim_start();
        let own = format!("{{{NOALIAS}{}{others}", if others == "}" { "" } else { ", " });
        Some(format!(
            "[{}]",
            [&all[..index], &[own.as_str()], &all[index + 1..]].concat().join(", ")
        ))
    };
    if let Some(at) = editor.end_of(head, "arg_attrs = ") {
        let (span, list) = list_at(editor.text, at, '[');
        return Some((span, marked(split(list, ','))?));
    }
    let list = marked(vec!["{}"; arguments.len()])?;
    Some((point(editor.end_of(head, "<{")?), format!("arg_attrs = {list}, ")))
}
