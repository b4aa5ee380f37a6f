//! Custom syntax, in any dialect.
//!
//! Whatever an operation's grammar is, its brackets balance, `%` marks a value, `^` a block, and
//! braces around operations a region. That leaves two things to judge: where the operation ends,
//! which is for [`extent`](super::extent), and which of the values before a region are its
//! arguments rather than operands.

use smallvec::SmallVec;

use super::Parser;
use super::lookahead;
use super::successors::Successor;
use crate::formats::mlir::dialects::{self, Body};
use crate::formats::mlir::lexer::{Brackets, Cursor, MlirToken, Token};
use crate::ir::Op;
use crate::ir::meaning::Traits;
use crate::text::{Span, quoted};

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
pub(super) struct Progress {
    pub op: Op,
    pub body: Option<Body>,
    pub is_known: bool,
    /// Where it starts.
    pub start: u32,
    /// Its types have begun.
    pub has_types: bool,
    pub brackets: Brackets,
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
            is_known: !self.out.traits[op].contains(Traits::FOREIGN),
            start: start.token.span.start,
            has_types: false,
            brackets: Brackets::default(),
            mentions: SmallVec::new(),
            group: (0, false),
            arguments: Vec::new(),
            successors: Vec::new(),
            has_ports: false,
            number: Span::default(),
        };
        while !self.ends_here(&seen) && !self.is_faulty_line(&seen) {
            self.step(&mut seen);
        }
        self.report_loose_ends(&seen);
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

    fn report_loose_ends(&mut self, seen: &Progress) {
        // In an unknown dialect, `<` may be a comparison.
        let open =
            if seen.is_known { seen.brackets.innermost() } else { seen.brackets.innermost_sure() };
        if let Some(open) = open {
            self.never_closed(open.span);
        } else if seen.is_known && lookahead::wants_more(self.cursor.previous) {
            let message = format!("expected more after `{}`", self.cursor.written_before());
            self.error(self.cursor.previous.span, message);
        }
    }

    fn step(&mut self, seen: &mut Progress) {
        let Cursor { token, previous, .. } = self.cursor;
        match token.kind {
            MlirToken::Mark(b')' | b']')
                if seen.is_known
                    && let Some(open) = seen.brackets.forgotten_by(token) =>
            {
                self.never_closed(open.span);
            }
            MlirToken::Value => return self.mention(seen),
            MlirToken::Label => {
                let is_case = previous.is(b':') && seen.brackets.depth() > 0;
                let between = Span { start: seen.number.end, end: previous.span.start };
                let case = (is_case && between.range().len() <= 1).then_some(seen.number);
                return seen.successors.push(self.successor(case));
            }
            MlirToken::Mark(b'{') if self.opens_region(seen) => return self.custom_region(seen),
            MlirToken::Mark(b'(') => {
                seen.has_ports |= previous.kind == MlirToken::Symbol
                    && seen.mentions.is_empty()
                    && self.cursor.ahead().kind() == MlirToken::Word;
                seen.group = (seen.mentions.len(), previous.kind == MlirToken::Word);
            }
            MlirToken::Mark(b')')
                if seen.brackets.depth() > 0 && seen.mentions.len() > seen.group.0 =>
            {
                self.close_group(seen)
            }
            MlirToken::Number if previous.is(b'-') => seen.number = previous.span.to(token.span),
            MlirToken::Number => seen.number = token.span,
            MlirToken::Arrow | MlirToken::Mark(b':') => {
                seen.has_types |= seen.brackets.depth() == 0
            }
            MlirToken::String if !is_closed_string(self.cursor.written()) => {
                self.error(token.span, "this string is never closed");
            }
            MlirToken::Mark(_) if is_out_of_place(token, seen) => {
                self.error(
                    token.span,
                    format!("{} is out of place here", quoted(self.cursor.written())),
                );
            }
            _ => {}
        }
        seen.brackets.take(self.cursor.bump());
    }

    fn mention(&mut self, seen: &mut Progress) {
        let renamed = self.cursor.written_before() == "as";
        let span = self.cursor.bump().span;
        if self.cursor.eat_word("loc") {
            self.skip();
        }
        let typed = self.cursor.at(b':') && seen.brackets.depth() > 0;
        let mention = if renamed || self.cursor.at(b'=') {
            Mention::Bound
        } else if typed && seen.group.1 {
            Mention::Listed
        } else if typed {
            Mention::Typed
        } else {
            Mention::Plain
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

    fn custom_region(&mut self, seen: &mut Progress) {
        let mut arguments = Vec::new();
        if self.cursor.ahead().kind() != MlirToken::Label {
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
}

fn is_closed_string(written: &str) -> bool {
    written.len() > 1 && written.ends_with('"')
}

/// Whether it is a bracket that closes nothing, or a character that cannot stand there.
fn is_out_of_place(token: Token, seen: &Progress) -> bool {
    match seen.brackets.innermost() {
        None => seen.is_known && matches!(token.kind, MlirToken::Mark(b')' | b']' | b'>')),
        Some(open) => seen.brackets.depth() == 1 && !open.is(b'<') && lookahead::is_foreign(token),
    }
}
