//! Reporting a mistake, and going on after it.

use super::{Parser, lookahead};
use crate::formats::mlir::dialects;
use crate::formats::mlir::lexer::{Brackets, MlirToken};
use crate::ir::Region;
use crate::ir::meaning::Traits;
use crate::text::{Diagnostic, Span, quoted};

impl Parser<'_> {
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) {
        self.out.diagnostics.push(Diagnostic::error(span, message));
    }

    pub(super) fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.out.diagnostics.push(Diagnostic::warning(span, message));
    }

    pub(super) fn never_closed(&mut self, open: Span) {
        self.error(open, format!("this `{}` is never closed", open.of(self.text)));
    }

    /// Takes the mark that must come next, or reports that it does not.
    pub(super) fn expect(&mut self, mark: u8) -> Option<()> {
        if self.cursor.eat(mark) {
            return Some(());
        }
        self.expected(&format!("`{}`", char::from(mark)));
        None
    }

    /// Reports what is missing at this token or, if the line ended too soon, at the end of that line.
    pub(super) fn expected(&mut self, what: &str) {
        let at = self.cursor;
        if at.token.starts_line || at.kind() == MlirToken::End {
            self.error(
                at.previous.span,
                format!("expected {what} after {}", quoted(at.written_before())),
            );
        } else {
            self.error(at.token.span, format!("expected {what}, found {}", quoted(at.written())));
        }
    }

    /// Whether the next operation, block or alias surely starts here.
    pub(super) fn is_interrupted(&self) -> bool {
        lookahead::interrupts(self.cursor, self.frame.prefix)
    }

    /// Moves past one token or, if it opens a bracket, past all up to the closing one. A bracket that
    /// is left open is reported, and ends where the next operation starts.
    pub(super) fn skip(&mut self) {
        let mut brackets = Brackets::default();
        brackets.take(self.cursor.bump());
        while let Some(open) = brackets.innermost() {
            let is_unmatched = self.cursor.at(b'}') && brackets.depth() == 1 && !open.is(b'{');
            if is_unmatched || self.cursor.kind() == MlirToken::End || self.is_interrupted() {
                return self.never_closed(open.span);
            }
            if let Some(open) = brackets.forgotten_by(self.cursor.token) {
                self.never_closed(open.span);
            }
            brackets.take(self.cursor.bump());
        }
    }

    /// Moves past a name and what it has in angle brackets, or past a list of types.
    pub(super) fn skip_type(&mut self) -> Option<()> {
        if !matches!(self.cursor.kind(), MlirToken::Word | MlirToken::Bang | MlirToken::Mark(b'('))
            || self.is_interrupted()
        {
            self.expected("a type");
            return None;
        }
        self.skip();
        if self.cursor.at(b'<') {
            self.skip();
        }
        Some(())
    }

    /// Reports what is no operation, and goes on to the next line or the region's end.
    pub(super) fn skip_stray_text(&mut self) {
        let first = self.cursor;
        let mut message = format!("expected an operation, found {}", quoted(first.written()));
        if matches!(first.kind(), MlirToken::Mark(b';' | b'#' | b'/')) {
            message.push_str("; a comment starts with `//`");
        }
        let reported = self.out.diagnostics.len();
        self.skip();
        // An invisible character is skipped alone.
        if first.written().is_ascii() {
            while !self.cursor.token.starts_line
                && !matches!(self.cursor.kind(), MlirToken::End | MlirToken::Mark(b'}'))
            {
                if self.cursor.at(b'{') && lookahead::holds_operation(self.cursor) {
                    self.cursor.skip_braces();
                } else {
                    self.skip();
                }
            }
        }
        self.out.diagnostics.truncate(reported);
        let span = first.token.span.to(self.cursor.previous.span);
        if self.frame.is_foreign && first.kind() == MlirToken::Word {
            let name = quoted(first.written());
            return self.warn(span, format!("{name} has no dialect, so this is left out"));
        }
        self.error(span, message);
    }

    /// Warns of a region without a block, unless its operation is one of the few that allow that.
    pub(super) fn check_empty_region(&mut self, region: Region) {
        let name = self.out.ir.op_name(self.out.ir.owner(region));
        if !matches!(dialects::dialect(name), "linalg" | "spirv") && name != "gpu.all_reduce" {
            self.warn(
                self.out.ir.region_span(region),
                "this region is empty, but needs a terminator",
            );
        }
    }

    /// Warns of each block that has no terminator.
    pub(super) fn check_terminators(&mut self, region: Region) {
        let ir = &self.out.ir;
        // An unknown operation may well be one.
        let may_end = |op| self.out.traits[op].intersects(Traits::TERMINATOR | Traits::FOREIGN);
        for block in ir.blocks(region) {
            let last = ir.terminator(block);
            if !last.is_some_and(may_end) {
                let span = last.map_or(ir.block_span(block), |op| ir.op_span(op));
                let message =
                    "this block does not end in a terminator, such as `return` or `cf.br`";
                self.out.diagnostics.push(Diagnostic::warning(span, message));
            }
        }
    }
}
