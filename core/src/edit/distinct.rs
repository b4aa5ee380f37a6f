//! Marking a function's pointer argument as not aliasing.

use super::brackets::{outermost, split};
use super::editor::{Editor, Replacement, point};
use super::{Change, Edit};
use crate::analysis::{Body, Cfg};
use crate::formats::Format;
use crate::ir::meaning::{ObjectKind, Origin};
use crate::ir::{Name, Op, Value};
use crate::text::Span;

const NOALIAS: &str = "llvm.noalias";

impl Editor<'_> {
    /// Marks the argument that an access's address is based on.
    pub fn mark_root_as_distinct(&self, op: Op) -> Option<Edit> {
        let pointer = self.code.meaning.effects[op].access()?.location.pointer;
        let cfg = Cfg::new(self.ir, self.function.body);
        self.mark_as_distinct(Body::new(self.ir, &self.code.meaning, &cfg).root(pointer))
    }

    pub fn mark_as_distinct(&self, argument: Value) -> Option<Edit> {
        let Origin::Object(object) = self.code.meaning.origins[argument] else { return None };
        let Name::Written(span) = *self.ir.value_name(argument) else { return None };
        if object.kind != ObjectKind::Argument || object.distinct {
            return None;
        }
        let name = span.of(self.text);
        let replacement = match self.format {
            Format::Llvm => (point(span.start), "noalias ".to_owned()),
            Format::Mlir if self.is_generic(self.function.op) => self.listed_noalias(argument)?,
            Format::Mlir => self.noalias_beside(span)?,
            Format::Spirv if self.text.contains(&format!("{name} Aliased")) => return None,
            // Decorations come last before the types.
            Format::Spirv => {
                let first_type = self.text[..self.text.find("= OpType")?].rfind('%')? as u32;
                (
                    point(first_type),
                    format!("OpDecorate {name} Restrict\n{}", self.indent(first_type)),
                )
            }
        };
        Some(self.edit(format!("Mark {name} as not aliasing"), Change::Other, vec![replacement]))
    }

    /// Custom syntax has an argument's attributes beside its name.
    fn noalias_beside(&self, name: Span) -> Option<Replacement> {
        if name.end >= self.ir.region_span(self.function.body).start {
            return None;
        }
        let rest = &self.text[name.end as usize..];
        let ends =
            |&(at, mark): &(usize, char)| ",){".contains(mark) || rest[at..].starts_with(" loc(");
        let (at, mark) = outermost(rest).find(ends)?;
        let at = name.end + at as u32;
        Some(match mark {
            '{' if self.text[at as usize..].starts_with("{}") => (point(at + 1), NOALIAS.into()),
            '{' => (point(at + 1), format!("{NOALIAS}, ")),
            _ => (point(at), format!(" {{{NOALIAS}}}")),
        })
    }

    /// The generic form has a property that lists the attributes of every argument.
    fn listed_noalias(&self, argument: Value) -> Option<Replacement> {
        let arguments = self.ir.arguments(self.ir.entry(self.function.body)?);
        let index = arguments.iter().position(|&each| each == argument)?;
        let end = self.ir.region_span(self.function.body).start;
        let head = Span { end, ..self.ir.op_span(self.function.op) };
        let marked = |all: Vec<&str>| {
            let others = all.get(index)?.strip_prefix('{')?.trim_start();
            let own = format!("{{{NOALIAS}{}{others}", if others == "}" { "" } else { ", " });
            Some(format!(
                "[{}]",
                [&all[..index], &[own.as_str()], &all[index + 1..]].concat().join(", ")
            ))
        };
        if let Some(at) = self.end_of(head, "arg_attrs = ") {
            let (span, list) = self.list_at(at, '[');
            return Some((span, marked(split(list, ','))?));
        }
        let list = marked(vec!["{}"; arguments.len()])?;
        Some((point(self.end_of(head, "<{")?), format!("arg_attrs = {list}, ")))
    }
}
