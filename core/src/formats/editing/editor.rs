//! Finding names and lines in a function's text.

use std::cell::OnceCell;

use super::EditSyntax;
use super::mentions::Mentions;
use crate::formats::Module;
use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Edge, Function, Ir, Op};
use crate::text::Span;

/// A span, and the text that takes its place.
pub type Replacement = (Span, String);

/// A function that is to be edited.
pub struct Editor<'a> {
    /// How its format is edited.
    pub syntax: &'static dyn EditSyntax,
    /// The function.
    pub function: &'a Function,
    /// Its code.
    pub code: &'a Code,
    /// The structure of that code.
    pub ir: &'a Ir,
    /// The text of its whole module.
    pub text: &'a str,
    module: &'a dyn Module,
    mentions: OnceCell<Mentions<'a>>,
}

/// The empty span at an offset.
pub fn point(at: u32) -> Span {
    Span { start: at, end: at }
}

impl<'a> Editor<'a> {
    /// There is none for a format that has no edits.
    pub fn new(module: &'a dyn Module, function: &'a Function) -> Option<Self> {
        let (syntax, code, mentions) = (module.edit_syntax()?, &*function.code, OnceCell::new());
        Some(Self { syntax, function, code, ir: &code.ir, text: &code.text, module, mentions })
    }

    /// The text in which a name means one thing.
    pub fn scope(&self) -> Span {
        self.syntax.scope(self)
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

    /// A block as a branch names it.
    pub fn reference(&self, block: Block) -> String {
        self.syntax.reference(self.code.block_name(block))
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
        let marks = self.syntax.annotations();
        let is_annotation = |line: &Span| marks.iter().any(|it| line.of(self.text).contains(it));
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
        Some(if below <= start {
            (point(below), format!("{}{line}\n", self.indent(start)))
        } else {
            self.insert_before(first, line)
        })
    }

    /// The edges that have the same terminator and target as this one, itself among them.
    pub fn parallel_edges(&self, edge: Edge) -> impl Iterator<Item = Edge> {
        let ir = self.ir;
        let siblings = ir.edges(ir.edge_terminator(edge)).iter().copied();
        siblings.filter(move |&sibling| ir.target(sibling) == ir.target(edge))
    }

    /// A block's phis.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Op> {
        self.ir.ops(block).take_while(|&op| self.code.phi(op).is_some())
    }
}
