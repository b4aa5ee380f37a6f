//! Finds attributes and types in an operation's text, in custom syntax and in the generic form.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Cursor, MlirToken, Token, bare};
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
    /// The token of its name.
    name: Token,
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
        let head = Span { end, ..whole };
        let mut at = Cursor::new(text, head);
        while !matches!(at.kind(), MlirToken::Word | MlirToken::String | MlirToken::End) {
            at.bump();
        }
        Self { text, head, tail: Span { start, ..whole }, name: at.token }
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    /// The operation's name.
    pub fn name(self) -> Cursor<'a> {
        Cursor::new(self.text, self.name.span.to(self.head))
    }

    pub fn is_generic(self) -> bool {
        self.name.kind == MlirToken::String
    }

    fn after_name(self) -> Span {
        Span { start: self.name.span.end, ..self.head }
    }

    /// The first place after the name, however deep in brackets, at which `wanted` holds.
    pub fn find(self, wanted: impl Fn(&Cursor<'a>) -> bool) -> Option<Cursor<'a>> {
        [self.after_name(), self.tail].into_iter().find_map(|span| {
            let mut at = Cursor::new(self.text, span);
            while at.kind() != MlirToken::End && !wanted(&at) {
                at.bump();
            }
            (at.kind() != MlirToken::End).then_some(at)
        })
    }

    /// What follows a keyword, or an attribute without a value.
    pub fn after(self, word: &str) -> Option<Cursor<'a>> {
        // Most words that are looked for are not there, and that is quick to see.
        if ![self.head, self.tail].iter().any(|span| span.of(self.text).contains(word)) {
            return None;
        }
        let is_name = |kind| matches!(kind, MlirToken::Word | MlirToken::String);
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

    /// The types in `keyword(%a, %b : types)`.
    pub fn types_in(self, keyword: &str) -> Vec<Cursor<'a>> {
        let mut types = Vec::new();
        let Some(mut at) = self.after(keyword) else { return types };
        while at.eat(b'(') || at.eat_kind(MlirToken::Value) || at.eat(b',') || at.eat(b':') {
            if matches!(at.kind(), MlirToken::Word | MlirToken::Bang) {
                types.push(at);
                at.skip_named();
            }
        }
        types
    }

    /// The first symbol that it mentions, before any region.
    pub fn first_symbol(self) -> Option<&'a str> {
        self.find(|at| at.kind() == MlirToken::Symbol).map(|at| bare(at.written()))
    }

    /// The symbol that it defines.
    pub fn defined_symbol(self) -> Option<Cursor<'a>> {
        if self.is_generic() {
            return self.attribute("sym_name");
        }
        let mut at = self.name().ahead();
        while matches!(at.kind(), MlirToken::Word | MlirToken::String) {
            at.bump();
        }
        (at.kind() == MlirToken::Symbol).then_some(at)
    }

    /// The last place outside all brackets at which `wanted` holds.
    fn last_outermost(self, wanted: impl Fn(&Cursor<'a>) -> bool) -> Option<Cursor<'a>> {
        [self.tail, self.after_name()].into_iter().find_map(|span| {
            let (mut at, mut found) = (Cursor::new(self.text, span), None);
            while at.kind() != MlirToken::End {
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
                (MlirToken::End, _) | (_, "loc") => return signature,
                (MlirToken::Arrow, _) | (_, "to" | "into") => {
                    signature.inputs = Some(signature.types.len());
                    at.bump();
                }
                (MlirToken::Word | MlirToken::Bang, _) => {
                    signature.types.push(at);
                    at.skip_named();
                }
                (MlirToken::Mark(b'{'), _) => at.skip(),
                _ => _ = at.bump(),
            }
        }
    }
}

/// `memref<…>`, `tensor<…>` or `vector<…>`.
pub struct Shaped<'a> {
    /// The size of each dimension, where it is known.
    pub sizes: Vec<Option<i64>>,
    /// Where the type of its elements is written.
    pub element: Cursor<'a>,
}

impl<'a> Shaped<'a> {
    /// Reads the type at the cursor, if it is of this kind and has a rank.
    pub fn read(at: Cursor<'a>, kind: &str) -> Option<Self> {
        let mut inside = at.ahead();
        if at.written() != kind || !inside.eat(b'<') || inside.at(b'*') {
            return None;
        }
        // Sizes and their `x` are no tokens of their own.
        let mut rest = inside.rest();
        let mut sizes = Vec::new();
        while rest.starts_with(|first: char| first.is_ascii_digit() || "?[".contains(first)) {
            let length =
                rest.find(|each: char| !each.is_ascii_digit() && !"?[] ".contains(each))?;
            sizes.push(rest[..length].trim().parse().ok());
            rest = rest[length..].strip_prefix('x')?.trim_start();
        }
        Some(Self { sizes, element: inside.at_rest(rest) })
    }

    /// How many elements it has.
    pub fn count(&self) -> Option<u64> {
        self.sizes.iter().try_fold(1_u64, |all, &size| all.checked_mul(size?.unsigned_abs()))
    }
}

/// Where the numbers of a list are written: `array<i32: 1, 2>`, `dense<[1, 2]>` or `[1, 2]`.
pub fn numbers(list: Cursor<'_>) -> Vec<Span> {
    let mut end = list;
    end.skip_named();
    let (mut numbers, mut sign) = (Vec::new(), None);
    let inside = |token: &Token| token.span.end <= end.previous.span.end;
    for token in list.tokens().take_while(inside) {
        if token.kind == MlirToken::Number {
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
