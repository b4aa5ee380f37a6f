//! Finds what was selected again, in the next version of its function.
//!
//! Nothing identifies an operation from one compile to the next, so this is a heuristic: of the
//! operations with the same name, the one whose text and source position agree best. Where several
//! agree equally, their order decides. If none agrees at all, the selection ends. An edit of the
//! selected operation alone needs no guess.

use std::cmp::Reverse;

use crate::formats::{Module, TokenKind};
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::selection::Target;

/// A function, and the module that it is written in.
#[derive(Clone, Copy)]
pub(super) struct Version<'a>(pub &'a dyn Module, pub &'a FunctionState);

/// What of a block or an operation tends to survive a change elsewhere.
#[derive(Default)]
struct Traits<'a> {
    /// Its tokens, without the numbers that the compiler hands out in sequence.
    shape: Vec<&'a str>,
    /// The names of its operands.
    operands: Vec<&'a str>,
    block: &'a str,
    /// Its line and column in the source.
    position: Option<(u32, u32)>,
}

/// The lowest similarity that counts: the same shape, or the same line and column.
const ALIKE: u32 = 4;

impl Traits<'_> {
    fn likeness(&self, other: &Self) -> u32 {
        let (line, column) = match (self.position, other.position) {
            (Some(ours), Some(theirs)) => (ours.0 == theirs.0, ours.1 == theirs.1),
            _ => (false, false),
        };
        let points = [
            (self.shape == other.shape, 4),
            (line && column, 2),
            (column, 2),
            (self.operands == other.operands, 1),
        ];
        let sum: u32 = points.iter().filter(|(agrees, _)| *agrees).map(|(_, points)| points).sum();
        if sum < ALIKE { 0 } else { 2 * sum + u32::from(self.block == other.block) }
    }
}

impl<'a> Version<'a> {
    fn kind(self, target: Target) -> Option<&'a str> {
        target.op().map(|op| self.1.function.code.ir.op_name(op))
    }

    fn traits(self, target: Target) -> Traits<'a> {
        let Self(module, function) = self;
        let code = &function.function.code;
        let op = match target {
            Target::Op(op) => op,
            Target::Block(block) => {
                let block = code.block_name(block);
                return Traits { shape: vec![unnumbered(block)], block, ..Traits::default() };
            }
        };
        let start = function.span(target).start as usize;
        let head = Span::new(start, start + code.op_text(op).lines().next().map_or(0, str::len));
        let tokens = module.brief_tokens(head);
        let shape = tokens.iter().map(|token| match token.kind {
            TokenKind::Value | TokenKind::Label => unnumbered(token.span.of(&code.text)),
            _ => token.span.of(&code.text),
        });
        Traits {
            shape: shape.collect(),
            operands: code.ir.operands(op).map(|value| code.value_name(value)).collect(),
            block: code.ir.block_of(op).map_or("", |block| code.block_name(block)),
            position: function.source_position(op).map(|at| (at.line, at.column)),
        }
    }

    fn of_kind(self, kind: Option<&str>) -> impl Iterator<Item = Target> {
        self.1.targets().iter().copied().filter(move |&target| self.kind(target) == kind)
    }
}

fn unnumbered(name: &str) -> &str {
    name.trim_end_matches(|each: char| each.is_ascii_digit())
}

/// Where what was written at `span` in the old version is written in the new one.
pub(super) fn carry(span: Span, old: Version<'_>, new: Version<'_>) -> Option<Span> {
    let selected = old.1.target(span)?;
    if let Some(edited) = edited_in_place(span, old, new) {
        return Some(edited);
    }
    let (kind, traits) = (old.kind(selected), old.traits(selected));
    let rank = old.of_kind(kind).position(|target| target == selected)?;
    let (_, _, best) = new
        .of_kind(kind)
        .enumerate()
        .map(|(place, target)| (traits.likeness(&new.traits(target)), place.abs_diff(rank), target))
        .filter(|&(likeness, ..)| likeness > 0)
        .min_by_key(|&(likeness, distance, _)| (Reverse(likeness), distance))?;
    Some(new.1.span(best))
}

/// What stands in place of `span`, if all the text around it is as it was.
fn edited_in_place(span: Span, old: Version<'_>, new: Version<'_>) -> Option<Span> {
    let (before, after) = (old.0.text(), new.0.text());
    let (head, tail) = (before.get(..span.start as usize)?, before.get(span.end as usize..)?);
    let middle = after.strip_prefix(head)?.strip_suffix(tail)?;
    let edited = Span::new(head.len(), head.len() + middle.len());
    new.1.target(edited).map(|_| edited)
}
