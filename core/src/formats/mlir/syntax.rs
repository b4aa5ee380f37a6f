//! Finds attributes and types in an operation's text, in custom syntax and in the generic form.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Cursor, Kind, Token, bare};
use crate::ir::{Ir, Op};
use crate::text::Span;

/// What the aliases of one part of a file stand for.
#[derive(Clone, Copy)]
pub struct Aliases<'a> {
    pub text: &'a str,
    pub table: &'a FxHashMap<Box<str>, Span>,
}

impl<'a> Aliases<'a> {
    /// The definition of the alias at the cursor. Any other cursor stays as it is.
    pub fn follow(self, mut at: Cursor<'a>) -> Cursor<'a> {
        // A valid alias only names earlier ones, but two of them could name each other.
        for _ in 0..8 {
            match self.table.get(at.written()) {
                Some(&span) => at = Cursor::new(self.text, span),
                None => break,
            }
        }
        at
    }
}

/// An operation's own text: what stands before its first region and after its last.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    text: &'a str,
    head: Span,
    tail: Span,
}

/// The types after an operation's colon.
#[derive(Default)]
pub struct Signature<'a> {
    /// Each type, where it starts.
    pub types: SmallVec<[Cursor<'a>; 3]>,
    /// How many of them come before `->`, `to` or `into`, if one of these is written.
    pub inputs: Option<usize>,
}

impl<'a> Syntax<'a> {
    pub fn new(text: &'a str, ir: &Ir, op: Op) -> Self {
        let whole = ir.op_span(op);
        let regions = ir.regions(op);
        let end = regions.first().map_or(whole.end, |&first| ir.region_span(first).start);
        let start = regions.last().map_or(whole.end, |&last| ir.region_span(last).end);
        Self { text, head: Span { end, ..whole }, tail: Span { start, ..whole } }
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    /// The operation's name.
    pub fn name(self) -> Cursor<'a> {
        let mut at = Cursor::new(self.text, self.head);
        while !matches!(at.kind(), Kind::Word | Kind::String | Kind::End) {
            at.bump();
        }
        at
    }

    pub fn is_generic(self) -> bool {
        self.name().kind() == Kind::String
    }

    /// The first place after the name, however deep in brackets, at which `wanted` holds.
    pub fn find(self, wanted: impl Fn(&Cursor<'a>) -> bool) -> Option<Cursor<'a>> {
        let starts = [self.name().ahead(), Cursor::new(self.text, self.tail)];
        starts.into_iter().find_map(|mut at| {
            while at.kind() != Kind::End && !wanted(&at) {
                at.bump();
            }
            (at.kind() != Kind::End).then_some(at)
        })
    }

    /// What follows a keyword, or an attribute without a value.
    pub fn after(self, word: &str) -> Option<Cursor<'a>> {
        let is_name = |kind| matches!(kind, Kind::Word | Kind::String);
        self.find(|at| is_name(at.kind()) && bare(at.written()) == word).map(Cursor::ahead)
    }

    pub fn has(self, word: &str) -> bool {
        self.after(word).is_some()
    }

    /// The value of an attribute or a property.
    pub fn attribute(self, name: &str) -> Option<Cursor<'a>> {
        let mut at = self.after(name)?;
        at.eat(b'=').then_some(at)
    }

    /// The first symbol that it mentions, before any region.
    pub fn first_symbol(self) -> Option<&'a str> {
        self.find(|at| at.kind() == Kind::Symbol).map(|at| bare(at.written()))
    }

    /// The symbol that it defines.
    pub fn defined_symbol(self) -> Option<Cursor<'a>> {
        if self.is_generic() {
            return self.attribute("sym_name");
        }
        let mut at = self.name().ahead();
        while matches!(at.kind(), Kind::Word | Kind::String) {
            at.bump();
        }
        (at.kind() == Kind::Symbol).then_some(at)
    }

    /// The last place outside all brackets at which `wanted` holds.
    fn last_outermost(self, wanted: impl Fn(&Cursor<'a>) -> bool) -> Option<Cursor<'a>> {
        [self.tail, self.head].into_iter().find_map(|span| {
            let (mut at, mut found) = (Cursor::new(self.text, span), None);
            while at.kind() != Kind::End {
                found = if wanted(&at) { Some(at) } else { found };
                at.skip();
            }
            found
        })
    }

    /// Its `loc(…)`, with nothing after it.
    pub fn location(self) -> Option<Cursor<'a>> {
        let keyword = self.last_outermost(|at| at.written() == "loc")?;
        let mut end = keyword.ahead();
        end.skip();
        Some(keyword.elsewhere(keyword.token.span.to(end.previous.span)))
    }

    pub fn signature(self) -> Signature<'a> {
        let mut signature = Signature::default();
        let colon = self.last_outermost(|at| at.at(b':'));
        let Some(mut at) = colon.map(Cursor::ahead) else { return signature };
        loop {
            match (at.kind(), at.written()) {
                (Kind::End, _) | (_, "loc") => return signature,
                (Kind::Arrow, _) | (_, "to" | "into") => {
                    signature.inputs = Some(signature.types.len());
                    at.bump();
                }
                (Kind::Word | Kind::Bang, _) => {
                    signature.types.push(at);
                    at.skip_named();
                }
                (Kind::Mark(b'{'), _) => at.skip(),
                _ => _ = at.bump(),
            }
        }
    }
}

/// Where the numbers of a list are written: `array<i32: 1, 2>`, `dense<[1, 2]>` or `[1, 2]`.
pub fn numbers(list: Cursor<'_>) -> Vec<Span> {
    let mut end = list;
    end.skip_named();
    let (mut numbers, mut sign) = (Vec::new(), None);
    let inside = |token: &Token| token.span.end <= end.previous.span.end;
    for token in list.tokens().take_while(inside) {
        if token.kind == Kind::Number {
            numbers.push(sign.unwrap_or(token.span).to(token.span));
        }
        sign = token.is(b'-').then_some(token.span);
    }
    numbers
}

/// The integers of such a list.
pub fn integers(list: Cursor<'_>) -> Vec<i64> {
    numbers(list).into_iter().filter_map(|span| list.elsewhere(span).integer()).collect()
}
