//! Finding names and lines in a function's text, and spelling what each format has in common.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::brackets::outermost;
use super::mentions::Mentions;
use super::{Change, Edit, Patch};
use crate::formats::{Format, Module};
use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Function, Ir, Op};
use crate::text::Span;

/// How the lines start, or what they hold, that only say something about a value.
const ANNOTATIONS: [&str; 6] =
    ["OpName ", "OpDecorate", "#dbg_", "@llvm.dbg.", " DebugValue ", " DebugDeclare "];

/// A span, and the text that takes its place.
pub type Replacement = (Span, String);

/// A list in brackets: where it is written with them, and its text without.
pub type List<'a> = (Span, &'a str);

pub struct Editor<'a> {
    pub format: Format,
    pub function: &'a Function,
    pub code: &'a Code,
    pub ir: &'a Ir,
    pub text: &'a str,
    module: &'a dyn Module,
    mentions: OnceCell<Mentions<'a>>,
}

/// The empty span at an offset.
pub fn point(at: u32) -> Span {
    Span { start: at, end: at }
}

impl<'a> Editor<'a> {
    pub fn new(module: &'a dyn Module, function: &'a Function) -> Self {
        let code = &*function.code;
        let (format, mentions) = (module.format(), OnceCell::new());
        Self { format, function, code, ir: &code.ir, text: &code.text, module, mentions }
    }

    /// Makes an edit. Of two replacements that overlap, the one that starts first is kept.
    pub fn edit(&self, title: String, change: Change, mut all: Vec<Replacement>) -> Edit {
        all.sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
        all.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let patch = |(span, new): Replacement| Patch {
            at: span.start,
            old: span.of(self.text).to_owned(),
            new,
        };
        let function = self.ir.op_span(self.function.op).start;
        Edit { title, function, change, patches: all.into_iter().map(patch).collect() }
    }

    /// The text in which a name means one thing: the function or, in SPIR-V, the module.
    pub fn scope(&self) -> Span {
        match self.format {
            Format::Spirv => Span::new(0, self.text.len()),
            _ => self.ir.op_span(self.function.op),
        }
    }

    /// A name that starts with `stem`, and that no other name does.
    pub fn fresh(&self, stem: &str) -> String {
        let scope = self.scope().of(self.text);
        let mut names = (1..).map(|number| format!("{stem}{number}"));
        names.find(|name| !scope.contains(name.as_str())).unwrap_or_default()
    }

    /// Each place in `span` at which the whole of `name`, with its sigil, is written.
    pub fn mentions(&self, span: Span, name: &str) -> &[Span] {
        self.mentions.get_or_init(|| Mentions::new(self.module, self.scope())).of(name, span)
    }

    /// Where the first `words` in `span` end.
    pub fn end_of(&self, span: Span, words: &str) -> Option<u32> {
        span.of(self.text).find(words).map(|at| span.start + (at + words.len()) as u32)
    }

    /// The list that this bracket opens at an offset. One that is not there is empty.
    pub fn list_at(&self, at: u32, bracket: char) -> List<'a> {
        let inside = self.text[at as usize..].strip_prefix(bracket).and_then(|rest| {
            let mut marks = outermost(rest);
            let closes =
                |&(at, mark): &(usize, char)| ")]>".contains(mark) && !rest[..at].ends_with('-');
            marks.find(closes).map(|(length, _)| &rest[..length])
        });
        inside.map_or((point(at), ""), |list| {
            (Span { start: at, end: at + list.len() as u32 + 2 }, list)
        })
    }

    /// Whether an operation of MLIR is written in the generic form.
    pub fn is_generic(&self, op: Op) -> bool {
        let (text, name) = (self.code.op_text(op), self.ir.op_name(op));
        text.find(name).is_some_and(|at| text[..at].ends_with('"'))
    }

    /// A block as a branch names it.
    pub fn reference(&self, block: Block) -> String {
        self.with_sigil(self.code.block_name(block))
    }

    pub fn with_sigil(&self, label: &str) -> String {
        format!("{}{label}", if self.format == Format::Mlir { '^' } else { '%' })
    }

    fn line_start(&self, at: u32) -> usize {
        self.text[..at as usize].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: u32) -> usize {
        self.text[at as usize..].find('\n').map_or(self.text.len(), |end| at as usize + end + 1)
    }

    /// The space with which the line at an offset starts.
    pub fn indent(&self, at: u32) -> &'a str {
        let line = &self.text[self.line_start(at)..at as usize];
        &line[..line.len() - line.trim_start().len()]
    }

    /// Removes a span, with its lines if it has them to itself.
    pub fn remove(&self, span: Span) -> Replacement {
        let (start, end) = (self.line_start(span.start), self.line_end(span.end));
        let after = self.text[span.end as usize..end].trim();
        let is_alone = self.text[start..span.start as usize].trim().is_empty()
            && (after.is_empty() || after.starts_with(';') || after.starts_with("//"));
        (if is_alone { Span::new(start, end) } else { span }, String::new())
    }

    /// Removes the names, decorations and debug records of what is erased.
    pub fn remove_annotations(&self, name: &str) -> Vec<Replacement> {
        let lines = self.mentions(self.scope(), name).iter();
        let lines = lines.map(|at| Span::new(self.line_start(at.start), self.line_end(at.end)));
        let is_annotation =
            |line: &Span| ANNOTATIONS.iter().any(|it| line.of(self.text).contains(it));
        lines.filter(is_annotation).map(|line| (line, String::new())).collect()
    }

    /// Puts `lines` just before an operation. An implicit one stands at its region's closing brace.
    pub fn insert_before(&self, op: Op, lines: &str) -> Replacement {
        let is_implicit = self.code.meaning.traits[op].contains(Traits::IMPLICIT);
        let at = self.ir.op_span(op).start.saturating_sub(is_implicit.into());
        let deeper = if is_implicit { "  " } else { "" };
        (point(at), format!("{deeper}{lines}\n{}", self.indent(at)))
    }

    /// Puts a line just after a block's label, ahead of any debug record or scope.
    pub fn insert_first(&self, block: Block, line: &str) -> Option<Replacement> {
        let first = self.ir.ops(block).next()?;
        let start = self.ir.op_span(first).start;
        let below = self.line_end(self.ir.block_span(block).end) as u32;
        Some(match below <= start {
            true => (point(below), format!("{}{line}\n", self.indent(start))),
            false => self.insert_before(first, line),
        })
    }

    /// Whether the format lets anything stand just before this operation.
    pub fn has_room_before(&self, op: Op) -> bool {
        let first = ["OpVariable", "landingpad", "catchpad", "cleanuppad", "catchswitch"];
        let follows_merge = self.ir.previous_op(op).is_some_and(|previous| self.is_merge(previous));
        !first.contains(&self.ir.op_name(op)) && !follows_merge && !self.is_in_closed_region(op)
    }

    pub fn is_merge(&self, op: Op) -> bool {
        matches!(self.ir.op_name(op), "OpSelectionMerge" | "OpLoopMerge")
    }

    /// Whether the operation around it dictates what its region holds.
    pub fn is_in_closed_region(&self, op: Op) -> bool {
        let closed =
            ["vector.mask", "scf.forall.in_parallel", "spirv.mlir.loop", "spirv.mlir.selection"];
        let region = self.ir.block_of(op).and_then(|block| self.ir.region_of(block));
        region.is_some_and(|region| {
            self.ir.is_implied(region) || closed.contains(&self.ir.op_name(self.ir.owner(region)))
        })
    }

    /// The dialect of MLIR that the code around `op` is written in, as far as branches go.
    pub fn dialect(&self, op: Op) -> &'static str {
        let owner = self.ir.ancestors(op).nth(1).map_or("", |owner| self.ir.op_name(owner));
        ["llvm", "spirv"].into_iter().find(|dialect| owner.starts_with(dialect)).unwrap_or("cf")
    }

    /// A branch to `target`, which may have arguments, for a block beside that of `op`.
    pub fn branch(&self, op: Op, target: &str) -> String {
        match (self.format, self.dialect(op)) {
            (Format::Llvm, _) => format!("br label {target}"),
            (Format::Spirv, _) => format!("OpBranch {target}"),
            (_, "spirv") => format!("spirv.Branch {target}"),
            (_, dialect) => format!("{dialect}.br {target}"),
        }
    }

    /// The line that starts a block, for one whose operations are indented so.
    pub fn label(&self, name: &str, indent: &str) -> String {
        let outer = indent.get(2..).unwrap_or_default();
        match self.format {
            Format::Llvm => format!("\n{name}:"),
            Format::Spirv => format!("{outer}%{name} = OpLabel"),
            Format::Mlir => format!("{outer}^{name}:"),
        }
    }

    /// A block's phis.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Op> {
        self.ir.ops(block).take_while(|&op| self.code.phi(op).is_some())
    }
}
