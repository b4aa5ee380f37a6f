//! Custom syntax, in any dialect.
//!
//! Whatever an operation's grammar is, its brackets balance, `%` marks a value, `^` a block, and
//! braces around operations a region. That leaves two things to judge: where the operation ends,
//! and which of the values before a region are its arguments rather than operands.

use smallvec::SmallVec;

use super::Parser;
use super::lookahead::{self, Braces};
use super::successors::Successor;
use crate::formats::mlir::dialects::{self, Body, Prefix};
use crate::formats::mlir::lexer::{Brackets, Cursor, Kind};
use crate::ir::Op;
use crate::text::Span;

/// How a value is written, which hints at whether it is defined there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mention {
    Plain,
    /// `%i = …`, `(%i, %j) in …` or `… as %x`.
    Bound,
    /// `(%x: type)`.
    Typed,
    /// `ins(%x : type)`: typed, in a list that a keyword opens.
    Listed,
}

/// What has been seen of the operation so far.
struct Progress {
    op: Op,
    body: Option<Body>,
    /// How far its first line is indented, where that can matter.
    indentation: usize,
    brackets: Brackets,
    /// The values since the last region.
    mentions: SmallVec<[(Span, Mention); 6]>,
    /// How many of them came before the last `(`, and whether a keyword did.
    group: (usize, bool),
    /// The arguments of its last region.
    arguments: Vec<Span>,
    successors: Vec<Successor>,
    /// Its symbol is followed by a list of ports: `@name(in %a: type, …)`.
    has_ports: bool,
    /// The last number, with its sign.
    number: Span,
}

impl<'a> Parser<'a> {
    /// Reads what follows the name. The number of results is not written, so it gives none.
    pub(super) fn custom(&mut self, op: Op, body: Option<Body>, start: &Cursor<'a>) -> usize {
        let mut seen = Progress {
            op,
            body,
            indentation: if self.goes_by_indentation() { start.indentation() } else { 0 },
            brackets: Brackets::default(),
            mentions: SmallVec::new(),
            group: (0, false),
            arguments: Vec::new(),
            successors: Vec::new(),
            has_ports: false,
            number: Span::default(),
        };
        while !self.ends_here(&seen) {
            self.step(&mut seen);
        }
        if let Some(open) = seen.brackets.innermost().filter(|open| !open.is(b'<')) {
            self.error(open.span, format!("this `{}` is never closed", open.span.of(self.text)));
        }
        if body != Some(Body::Function) {
            self.take_operands(&mut seen);
        }
        // These write their default last, but list it first.
        if !seen.successors.is_empty() && self.out.ir.op_name(op).starts_with("pdl_interp.switch") {
            seen.successors.rotate_right(1);
        }
        self.add_edges(op, seen.successors);
        0
    }

    fn step(&mut self, seen: &mut Progress) {
        let Cursor { token, previous, .. } = self.cursor;
        match token.kind {
            Kind::Value => return self.mention(seen),
            Kind::Label => {
                let is_case = previous.is(b':') && seen.brackets.depth() > 0;
                let between = Span { start: seen.number.end, end: previous.span.start };
                let case = (is_case && between.range().len() <= 1).then_some(seen.number);
                return seen.successors.push(self.successor(case));
            }
            Kind::Mark(b'{') if self.opens_region(seen) => return self.custom_region(seen),
            Kind::Mark(b'(') => {
                seen.has_ports |= previous.kind == Kind::Symbol
                    && seen.mentions.is_empty()
                    && self.cursor.ahead().kind() == Kind::Word;
                seen.group = (seen.mentions.len(), previous.kind == Kind::Word);
            }
            Kind::Mark(b')') if seen.mentions.len() > seen.group.0 => self.close_group(seen),
            Kind::Number if previous.is(b'-') => seen.number = previous.span.to(token.span),
            Kind::Number => seen.number = token.span,
            _ => {}
        }
        seen.brackets.take(self.cursor.bump());
    }

    fn mention(&mut self, seen: &mut Progress) {
        let renamed = self.cursor.written_before() == "as";
        let span = self.cursor.bump().span;
        if self.cursor.eat_word("loc") {
            self.cursor.skip();
        }
        let typed = self.cursor.at(b':') && seen.brackets.depth() > 0;
        let mention = match () {
            () if renamed || self.cursor.at(b'=') => Mention::Bound,
            () if typed && seen.group.1 => Mention::Listed,
            () if typed => Mention::Typed,
            () => Mention::Plain,
        };
        seen.mentions.push((span, mention));
    }

    /// In `(%i, %j) = (…)` and `(%i, %j) in (…)`, the values in the first list are bound.
    fn close_group(&self, seen: &mut Progress) {
        let after = self.cursor.ahead();
        if after.at(b'=') || (after.written() == "in" && after.ahead().at(b'(')) {
            seen.mentions[seen.group.0..].iter_mut().for_each(|each| each.1 = Mention::Bound);
            seen.group.0 = seen.mentions.len();
        }
    }

    fn take_operands(&mut self, seen: &mut Progress) {
        for (span, _) in seen.mentions.drain(..) {
            let value = self.operand(span);
            self.out.ir.add_operand(seen.op, value);
        }
    }

    fn opens_region(&self, seen: &Progress) -> bool {
        let name = self.out.ir.op_name(seen.op);
        let before = self.cursor.written_before();
        let in_attribute = seen.brackets.innermost().is_some_and(|open| open.is(b'<'));
        // In `linalg.map { arith.addf } ins(…)`, the braces only name what the region would hold.
        let is_shorthand = matches!(before, "linalg.map" | "linalg.reduce");
        if in_attribute || is_shorthand || before == "attributes" {
            return false;
        }
        let first = self.cursor.ahead();
        match lookahead::braces(self.cursor, Prefix::inside(name)) {
            Braces::Region => true,
            Braces::Other => false,
            Braces::Name if dialects::names_a_terminator(first.written()) => true,
            Braces::Empty if seen.body == Some(Body::Module) => true,
            _ if seen.brackets.depth() > 0 || self.cursor.previous.is(b'}') => false,
            _ if seen.body.is_some() => !matches!(dialects::dialect(name), "linalg" | "llvm"),
            _ if dialects::is_known(name) => false,
            // Dictionaries are printed without a space after the brace.
            _ => first.token.span.start > self.cursor.token.span.end,
        }
    }

    fn custom_region(&mut self, seen: &mut Progress) {
        let mut arguments = Vec::new();
        if self.cursor.ahead().kind() != Kind::Label {
            for (span, mention) in std::mem::take(&mut seen.mentions) {
                if self.is_argument(seen, span, mention) {
                    arguments.push(span);
                } else {
                    seen.mentions.push((span, mention));
                }
            }
            // As in `stablehlo.while(%i = %a) cond {…} do {…}`, one header may serve each region.
            if arguments.is_empty() && seen.body.is_none() {
                arguments = std::mem::take(&mut seen.arguments);
            }
        }
        // What else a list of ports mentions, such as `domains [%clock]`, is among its arguments.
        seen.mentions.retain(|each| !seen.has_ports || each.1 != Mention::Plain);
        self.take_operands(seen);
        let region = self.region(seen.op, &arguments);
        self.complete(region, seen.body);
        let is_first = self.out.ir.regions(seen.op).len() == 1;
        (seen.arguments, seen.group) = (if is_first { arguments } else { Vec::new() }, (0, false));
    }

    fn is_argument(&mut self, seen: &Progress, span: Span, mention: Mention) -> bool {
        match (seen.body, mention) {
            (Some(Body::Function), _) | (_, Mention::Bound) => true,
            (Some(_), Mention::Plain) => false,
            (Some(_), Mention::Typed) => {
                dialects::dialect(self.out.ir.op_name(seen.op)) == "linalg"
            }
            (Some(_), Mention::Listed) => self.out.ir.op_name(seen.op) == "gpu.launch",
            (None, _) if self.is_in_sight(span) => false,
            (None, Mention::Plain) if seen.has_ports => false,
            (None, Mention::Plain) => !self.is_ever_a_result(span),
            (None, Mention::Typed | Mention::Listed) => true,
        }
    }

    /// Whether any word could start what comes next, so that only its place on the line tells.
    fn goes_by_indentation(&self) -> bool {
        self.in_file || self.frame.prefix != Prefix::Usual
    }

    fn ends_here(&self, seen: &Progress) -> bool {
        let at = self.cursor;
        let open = seen.brackets.innermost();
        match at.kind() {
            Kind::End => true,
            Kind::Mark(b'}') => !open.is_some_and(|open| open.is(b'{')),
            // A bracket that is left open must not swallow the rest of the region.
            _ if open.is_some() => {
                let is_fresh = at.token.starts_line && !at.previous.is(b',');
                is_fresh && lookahead::is_assignment(at, self.frame.prefix)
            }
            Kind::Value if at.previous.is(b',') => false,
            Kind::Value => lookahead::is_assignment(at, self.frame.prefix),
            _ if lookahead::wants_more(at.previous) => false,
            Kind::Label => lookahead::is_block_start(at),
            _ if at.token.starts_line => self.starts_something_else(seen),
            Kind::Word => at.written() == "return" || dialects::is_known(at.written()),
            _ => false,
        }
    }

    /// Whether the line that starts here is no part of the operation.
    fn starts_something_else(&self, seen: &Progress) -> bool {
        let at = self.cursor;
        let after = at.ahead();
        let is_short = dialects::short_name(at.written()).is_some() && !after.at(b'(');
        if is_short || lookahead::is_full_name(at) {
            return true;
        }
        if self.in_file && (lookahead::is_alias(at) || lookahead::is_resources(at)) {
            return true;
        }
        let goes_on = match at.kind() {
            Kind::Word if matches!(at.written(), "attributes" | "case" | "to" | "step") => true,
            Kind::Word => after.at(b'(') || after.at(b'{'),
            Kind::Arrow | Kind::Mark(b'{' | b'(' | b':' | b',') => true,
            _ => !self.in_file,
        };
        self.goes_by_indentation() && !goes_on && at.indentation() <= seen.indentation
    }
}
