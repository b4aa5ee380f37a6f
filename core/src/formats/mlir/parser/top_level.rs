//! A file: modules, aliases and resources, in parts that separators divide, perhaps inside a log.

use rustc_hash::FxHashMap;

use super::{Bodies, Frame, Parsed, Parser, lookahead};
use crate::formats::decoration::is_fence;
use crate::formats::mlir::dialects::{self, Body};
use crate::formats::mlir::lexer::MlirToken;
use crate::ir::meaning::Traits;
use crate::ir::{Name, Op};
use crate::text::{Diagnostic, Span, quoted};

/// What stands between two `// -----` lines, or is one dump of a pass.
pub struct Part {
    /// Its module, which need not be written.
    pub root: Op,
    /// Where that module ends.
    pub end: u32,
    /// What a dump's header says of it, such as `After CSE (cse)`.
    pub title: Option<Span>,
    /// What each of its aliases stands for.
    pub aliases: FxHashMap<Box<str>, Span>,
}

/// Reads the operations at `span` into a module that is not written.
pub fn read_implicit_module(text: &str, span: Span) -> (Parsed, Option<Op>) {
    let (parsed, parts) = read_parts(text, span, Bodies::Read);
    (parsed, parts.first().map(|part| part.root))
}

/// Reads all that is written at `span`, and gives the parts that hold an operation.
pub fn read_parts(text: &str, span: Span, bodies: Bodies) -> (Parsed, Vec<Part>) {
    let mut parser = Parser::new(text, span);
    (parser.in_file, parser.bodies) = (true, bodies);
    let mut parts = Vec::new();
    let mut aliases = FxHashMap::default();
    while parser.cursor.kind() != MlirToken::End {
        let title = parser.separator().flatten();
        let ops = parser.part(&mut aliases);
        if let Some(root) = parser.module_around(&ops) {
            let end = parser.out.ir.op_span(root).end;
            parts.push(Part { root, end, title, aliases: std::mem::take(&mut aliases) });
        }
        parser.forget_names();
    }
    (parser.out, parts)
}

impl Parser<'_> {
    /// Whether a separator stands before the current token, and if so, what title it gives.
    fn separator(&self) -> Option<Option<Span>> {
        let gap = Span { start: self.cursor.previous.span.end, end: self.cursor.token.span.start };
        let comments = gap.of(self.text);
        if let Some(at) = comments.rfind("IR Dump ") {
            let start = at + "IR Dump ".len();
            let line = comments[start..].lines().next().unwrap_or_default();
            let title = line.trim_end_matches(['/', '-', '*', ' ']);
            let start = gap.start as usize + start;
            return Some(Some(Span::new(start, start + title.len())));
        }
        let is_rule = |line: &str| {
            let dashes = line.trim().strip_prefix("// -----");
            dashes.is_some_and(|rest| rest.bytes().all(|byte| byte == b'-'))
        };
        comments.lines().any(is_rule).then_some(None)
    }

    fn part(&mut self, aliases: &mut FxHashMap<Box<str>, Span>) -> Vec<Op> {
        let mut ops = Vec::new();
        loop {
            if lookahead::is_alias(self.cursor) {
                let name = self.cursor.written();
                aliases.insert(name.into(), self.alias());
            } else if lookahead::is_resources(self.cursor) {
                self.skip();
            } else if is_fence(self.cursor.rest().as_bytes()) {
                self.cursor.skip_line();
            } else if let Some(op) = self.operation() {
                ops.push(op);
            } else {
                self.skip_log_line();
            }
            if self.cursor.kind() == MlirToken::End || self.separator().is_some() {
                return ops;
            }
        }
    }

    /// Reads `#name = value`, and gives the value.
    fn alias(&mut self) -> Span {
        self.cursor = self.cursor.ahead().ahead();
        let first = self.cursor.token.span;
        if self.is_interrupted() {
            self.expected("an attribute or a type");
            return Span { end: first.start, ..first };
        }
        loop {
            self.skip();
            let at = self.cursor;
            let goes_on = lookahead::wants_more(at.previous) && !self.is_interrupted()
                || matches!(at.kind(), MlirToken::Arrow | MlirToken::Mark(b':' | b'<' | b'(' | b'[') if !at.token.starts_line || at.at(b':'));
            if at.kind() == MlirToken::End || !goes_on {
                return first.to(at.previous.span);
            }
        }
    }

    /// Passes over a line that is no MLIR. A run of them gets one warning. The header of a
    /// function is no line of a log, so to lose one is an error.
    fn skip_log_line(&mut self) {
        let (before, first) = (self.cursor.previous.span, self.cursor);
        self.cursor.skip_line();
        let line = first.token.span.to(self.cursor.previous.span);
        if self.cursor.previous.is(b'{') && lookahead::is_faulty_header(first) {
            let message = format!("expected an operation, found {}", quoted(first.written()));
            return self.error(first.token.span, message);
        }
        match self.out.diagnostics.last_mut() {
            Some(last) if !last.is_error() && last.span.end == before.end => {
                last.span.end = line.end
            }
            _ => self.out.diagnostics.push(Diagnostic::warning(line, "this is not MLIR")),
        }
    }

    /// The module that holds a part's operations: the only one of them, or else an implicit one.
    fn module_around(&mut self, ops: &[Op]) -> Option<Op> {
        const NAME: &str = "builtin.module";
        let ir = &mut self.out.ir;
        let (&first, &last) = ops.first().zip(ops.last())?;
        let is_module = first == last && ir.op_name(first) == NAME;
        if is_module && self.frame.labels.is_empty() {
            return Some(first);
        }
        let span = ir.op_span(first).to(ir.op_span(last));
        let root = ir.new_op(NAME, span);
        self.out.traits[root] = dialects::traits(NAME, Some(Body::Module)) | Traits::IMPLICIT;
        let region = ir.add_region(root);
        ir.set_region_span(region, span);
        let block = ir.new_block(Name::None, Span { end: span.start, ..span });
        ir.place_block(block, region, None);
        ops.iter().for_each(|&op| ir.place_op(op, block, None));
        self.place_missing_blocks(region);
        self.frame = Frame::default();
        Some(root)
    }
}
