//! Whether a line goes on with the operation above it, or is a faulty operation of its own.
//!
//! MLIR gives line breaks no meaning, and only an operation's own grammar says where it ends. So a
//! line that starts no operation would pass for more of the last one, and be lost in it. Two things
//! speak against that: the last one looks whole, and the line is not indented under it.

use super::lookahead::{self, Braces};
use crate::formats::mlir::dialects::Prefix;
use crate::formats::mlir::lexer::{Cursor, MlirToken};

/// How a line relates to the operation above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Continues,
    /// It is read as a continuation, but does not look like one.
    Doubtful,
    Separate,
}

/// What is known of the operation above.
pub struct Above<'a> {
    /// It belongs to a known dialect, so its keywords are known.
    pub is_known: bool,
    /// It is known to take a region, and has had none yet.
    pub awaits_region: bool,
    pub has_region: bool,
    pub has_types: bool,
    /// The token after its name.
    pub first_word: &'a str,
    pub indentation: usize,
}

impl Above<'_> {
    /// Most operations end with their types or a region.
    fn looks_whole(&self) -> bool {
        self.has_types || self.has_region
    }
}

/// Judges the line that starts at the cursor, outside all brackets.
pub fn judge(at: Cursor<'_>, above: &Above<'_>) -> Line {
    // One space is what a deleted word leaves behind.
    let is_indented = at.indentation() > above.indentation + 1;
    let is_closed = above.is_known && above.looks_whole();
    match at.kind() {
        _ if is_keyword(at.written_before()) => Line::Continues,
        // As with a second `ins(…)`, whose operation has lost its name.
        MlirToken::Word
            if at.written() == above.first_word
                && above.is_known
                && !is_indented
                && at.ahead().at(b'(') =>
        {
            Line::Doubtful
        }
        _ if is_usual(at, above) => Line::Continues,
        MlirToken::Value | MlirToken::Symbol | MlirToken::Mark(b'(') if is_closed => Line::Separate,
        MlirToken::Word if is_closed && !is_indented && !is_keyword(at.written()) => Line::Separate,
        MlirToken::Word
            if is_closed && matches!(at.ahead().kind(), MlirToken::Value | MlirToken::Symbol) =>
        {
            Line::Doubtful
        }
        _ if is_indented => Line::Continues,
        _ => Line::Doubtful,
    }
}

/// Whether an operation is often broken before what stands here, however that is indented.
fn is_usual(at: Cursor<'_>, above: &Above<'_>) -> bool {
    let next = at.ahead();
    match at.kind() {
        MlirToken::Word if above.is_known && above.has_region && at.previous.is(b'}') => {
            matches!(at.written(), "else" | "do" | "case" | "default" | "loc")
        }
        MlirToken::Word if is_keyword(at.written()) => true,
        MlirToken::Word if next.at(b'=') => !lookahead::is_full_name(next.ahead()),
        MlirToken::Word if above.is_known => false,
        MlirToken::Word if next.kind() == MlirToken::Word => next.ahead().at(b'('),
        MlirToken::Word => matches!(next.kind(), MlirToken::Mark(b'(' | b'[' | b'{' | b'<' | b':')),
        // Attributes come before the types, and a further region after a keyword or a case's number.
        MlirToken::Mark(b'{') if above.is_known && !above.awaits_region => {
            match lookahead::braces(at, Prefix::Usual) {
                Braces::Region => at.previous.kind == MlirToken::Number,
                _ => above.has_region || !above.has_types,
            }
        }
        MlirToken::Mark(b'(') if above.is_known => {
            !above.looks_whole() && (above.awaits_region || !at.previous.is(b')'))
        }
        MlirToken::Symbol => next.kind() == MlirToken::Arrow,
        MlirToken::Mark(b':' | b',') => !above.has_types,
        MlirToken::Arrow | MlirToken::Mark(b'{' | b'(' | b'[' | b'<') => true,
        _ => false,
    }
}

/// Whether an operation of a known dialect has this word between its parts.
fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "args", "attributes", "bind", "blocks", "built_in", "by", "case", "cluster", "clusters",
    "comdat", "default", "dim", "dimension", "do", "dynamic_shared_memory_size", "else", "fastmath",
    "from", "function", "gather_dims", "high", "in", "init", "ins", "into", "iter_args", "kernel",
    "loc", "low", "max", "min", "module", "nofold", "offset", "output_shape", "outs", "overflow",
    "padding_value", "private", "punctuation", "reduce", "requires", "scatter_dims", "shared_outs",
    "sizes", "spec_id", "step", "strides", "threads", "to", "unwind", "vararg", "vscale_range",
    "weights", "workgroup", "wraps",
];
