//! How far an operation in custom syntax reaches: which braces are its regions, and where it ends.

use super::Parser;
use super::continuation::{self, Above, Line};
use super::custom::Progress;
use super::lookahead::{self, Braces};
use crate::formats::mlir::dialects::{self, Body, Prefix};
use crate::formats::mlir::lexer::{MlirToken, indentation};
use crate::text::{Span, quoted};

impl Parser<'_> {
    pub(super) fn opens_region(&self, seen: &Progress) -> bool {
        let name = self.out.ir.op_name(seen.op);
        let before = self.cursor.written_before();
        let in_attribute = seen.brackets.innermost().is_some_and(|open| open.is(b'<'));
        // In `linalg.map { arith.addf } ins(…)`, the braces only name what the region would hold.
        let is_shorthand = matches!(before, "linalg.map" | "linalg.reduce");
        if in_attribute || is_shorthand || before == "attributes" {
            return false;
        }
        let (first, prefix) = (self.cursor.ahead(), Prefix::inside(name));
        // These write their attributes before their regions, with no keyword.
        let has_bare_attributes = matches!(dialects::dialect(name), "linalg" | "llvm");
        let is_due = seen.body.is_some() && !has_bare_attributes && !self.cursor.previous.is(b'}');
        match lookahead::braces(self.cursor, prefix) {
            Braces::Region => true,
            _ if seen.brackets.depth() > 0 => false,
            Braces::Empty if seen.body == Some(Body::Module) => true,
            // A region stays one if its first operation is faulty.
            _ if seen.body.is_some() && dialects::verb(name) == "func" => true,
            Braces::Attributes => {
                is_due && first.token.starts_line && dialects::is_known(first.written())
            }
            Braces::Other if seen.body.is_none() => {
                first.token.starts_line
                    && (prefix != Prefix::Usual || lookahead::holds_operation(self.cursor))
            }
            Braces::Other => !first.ahead().at(b'}') || is_due && first.token.starts_line,
            Braces::Name
                if first.token.starts_line
                    && seen.body.is_none()
                    && dialects::is_known(first.written())
                    && !has_bare_attributes =>
            {
                true
            }
            _ if seen.is_known => is_due,
            // Dictionaries are printed without a space after the brace.
            _ => {
                !self.cursor.previous.is(b'}')
                    && first.token.span.start > self.cursor.token.span.end
            }
        }
    }

    /// Whether any word could start what comes next, so that only its place on the line tells.
    fn goes_by_indentation(&self) -> bool {
        self.in_file || self.frame.prefix != Prefix::Usual
    }

    pub(super) fn ends_here(&self, seen: &Progress) -> bool {
        let at = self.cursor;
        let open = seen.brackets.innermost();
        match at.kind() {
            MlirToken::End => true,
            MlirToken::Mark(b'}') => !open.is_some_and(|open| open.is(b'{')),
            // A bracket that is left open must not consume the rest of the region.
            _ if open.is_some() => lookahead::interrupts(at, self.frame.prefix),
            MlirToken::Mark(_) if lookahead::is_foreign(at.token) => true,
            MlirToken::Value if at.previous.is(b',') && !at.token.starts_line => false,
            MlirToken::Value if at.previous.is(b',') => {
                seen.is_known && lookahead::is_assignment(at, self.frame.prefix)
            }
            MlirToken::Value => lookahead::is_assignment(at, self.frame.prefix),
            // No operation of a known dialect has such a word inside it.
            MlirToken::Word if seen.is_known && dialects::is_qualified(at.written()) => true,
            _ if lookahead::wants_more(at.previous) => lookahead::interrupts(at, self.frame.prefix),
            MlirToken::Label => lookahead::is_block_start(at),
            _ if at.token.starts_line => self.starts_something_else(seen),
            MlirToken::Word => {
                at.written() == "return"
                    || lookahead::is_call(at)
                    || dialects::is_known(at.written())
            }
            MlirToken::String => seen.is_known && seen.has_types && lookahead::is_full_name(at),
            _ => false,
        }
    }

    /// Whether a line starts here that is neither an operation nor more of this one. Where that is
    /// in doubt, it is read as more of this one, with a warning.
    pub(super) fn is_faulty_line(&mut self, seen: &Progress) -> bool {
        let at = self.cursor;
        if !at.token.starts_line || seen.brackets.depth() > 0 || lookahead::wants_more(at.previous)
        {
            return false;
        }
        let has_region = !self.out.ir.regions(seen.op).is_empty();
        let after_name = Span { start: self.out.ir.op_span(seen.op).end, end: at.token.span.start };
        let above = Above {
            is_known: seen.is_known,
            awaits_region: seen.body.is_some() && !has_region,
            has_region,
            has_types: seen.has_types,
            first_word: at.elsewhere(after_name).written(),
            indentation: indentation(self.text, seen.start),
        };
        let line = continuation::judge(at, &above);
        if line == Line::Doubtful {
            let (found, name) = (quoted(at.written()), self.out.ir.op_name(seen.op));
            let message = format!(
                "{found} starts no operation, so this line is read as more of the `{name}` above"
            );
            self.warn(at.token.span, message);
        }
        line == Line::Separate
    }

    /// Whether the line that starts here is no part of the operation.
    fn starts_something_else(&self, seen: &Progress) -> bool {
        let at = self.cursor;
        let after = at.ahead();
        // `func.constant` has a result, so this `constant` is a global's keyword.
        let is_short = dialects::short_name(at.written()).is_some()
            && !after.at(b'(')
            && at.written() != "constant";
        if is_short || lookahead::is_full_name(at) {
            return true;
        }
        if self.in_file && (lookahead::is_alias(at) || lookahead::is_resources(at)) {
            return true;
        }
        let goes_on = match at.kind() {
            MlirToken::Word if matches!(at.written(), "attributes" | "case" | "to" | "step") => {
                true
            }
            MlirToken::Word => after.at(b'(') || after.at(b'{'),
            MlirToken::Arrow | MlirToken::Mark(b'{' | b'(' | b':' | b',') => true,
            _ => !self.in_file,
        };
        self.goes_by_indentation()
            && !goes_on
            && at.indentation() <= indentation(self.text, seen.start)
    }
}
