//! The lines of a machine function, and the words of an instruction.

use crate::formats::assembly::statement::string_end;
use crate::formats::assembly::words::trimmed;
use crate::formats::{Token, TokenKind};
use crate::text::Span;

/// What may stand before an opcode, or before a register.
const FLAGS: [&str; 30] = [
    "frame-setup",
    "frame-destroy",
    "nnan",
    "ninf",
    "nsz",
    "arcp",
    "contract",
    "afn",
    "reassoc",
    "nuw",
    "nsw",
    "nusw",
    "exact",
    "nneg",
    "disjoint",
    "samesign",
    "inbounds",
    "nofpexcept",
    "nomerge",
    "unpredictable",
    "noconvergent",
    "killed",
    "renamable",
    "dead",
    "undef",
    "internal",
    "early-clobber",
    "debug-use",
    "def",
    "lr-split",
];

/// A line, without its indentation, its slot index and its source position.
#[derive(Clone, Copy)]
pub struct Line(pub Span);

/// The lines of a function that are not blank and no comments.
pub fn lines(text: &str, function: Span) -> impl Iterator<Item = Line> {
    let mut end = function.start as usize;
    function.of(text).split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let line_start = line.trim_start();
        let digits = line_start.bytes().take_while(u8::is_ascii_digit).count();
        let code =
            line_start[digits..].strip_prefix('B').filter(|_| digits > 0).unwrap_or(line_start);
        let start = end - code.len();
        let after_strings = code.rfind('"').unwrap_or(0);
        let length = code[after_strings..].find("; ").map_or(code.len(), |at| after_strings + at);
        let span = trimmed(text, Span::new(start, start + length));
        (!span.is_empty() && !span.of(text).starts_with(['#', ';'])).then_some(Line(span))
    })
}

impl Line {
    /// The `bb.3` with which a block's heading starts.
    pub fn label(self, text: &str) -> Option<Span> {
        let rest = self.0.of(text).strip_prefix("bb.").filter(|rest| rest.ends_with(':'))?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count() as u32;
        (digits > 0).then_some(Span { start: self.0.start, end: self.0.start + 3 + digits })
    }

    /// The labels of the blocks that it names, in order.
    pub fn blocks(self, text: &str) -> impl Iterator<Item = &str> {
        let code = self.0.of(text);
        code.match_indices("%bb.").map(move |(at, _)| {
            let digits = code[at + 4..].bytes().take_while(u8::is_ascii_digit).count();
            &code[at + 1..at + 4 + digits]
        })
    }
}

/// The name of the instruction at `span`, after its results and its flags.
pub fn opcode(text: &str, span: Span) -> Span {
    let code = span.of(text);
    let first = code.split(' ').find(|word| !FLAGS.contains(word)).unwrap_or_default();
    let results = code.find(" = ").filter(|_| first.starts_with(['%', '$'])).map_or(0, |at| at + 3);
    let mut start = span.start as usize + results;
    for word in code[results..].split(' ') {
        if !FLAGS.contains(&word) {
            return Span::new(start, start + word.len());
        }
        start += word.len() + 1;
    }
    Span { start: span.end, end: span.end }
}

/// The tokens of an instruction. Its flags, and all from its first implicit operand on, are details.
pub fn tokens(text: &str, span: Span) -> Vec<Token> {
    const DETAILS: [&str; 8] = [
        " implicit",
        " debug-location",
        " debug-instr-number",
        " <regmask",
        " CustomRegMask",
        " csr_",
        " :: ",
        " pcsections",
    ];
    let (code, opcode) = (span.of(text), opcode(text, span));
    let details = DETAILS.iter().filter_map(|start| code.find(start)).min();
    let details = details.map_or(code.len(), |at| code[..at].trim_end_matches(',').len());
    let is_in_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte) || *byte >= 0x80;
    let (bytes, mut at, mut tokens) = (code.as_bytes(), 0, Vec::new());
    while let Some(blanks) = bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace()) {
        let start = at + blanks;
        let word_end =
            |from: usize| from + bytes[from..].iter().take_while(|it| is_in_word(it)).count();
        let kind;
        (kind, at) = match &bytes[start..] {
            [b'@' | b'&', b'"', ..] => (TokenKind::Global, string_end(bytes, start + 1)),
            [b'@' | b'&', ..] => (TokenKind::Global, word_end(start + 1)),
            [b'"', ..] => (TokenKind::String, string_end(bytes, start)),
            [b'%', b'b', b'b', b'.', ..] => (TokenKind::Label, word_end(start + 1)),
            [b'%' | b'$', ..] => (TokenKind::Value, word_end(start + 1)),
            [b'!', ..] => (TokenKind::Metadata, word_end(start + 1)),
            [b':', b'a'..=b'z' | b'_', ..] => (TokenKind::Type, word_end(start + 1)),
            [b'0'..=b'9' | b'-', ..] => (TokenKind::Constant, word_end(start)),
            rest if rest.starts_with(b"(tied-def ") => (
                TokenKind::Metadata,
                code[start..].find(')').map_or(code.len(), |end| start + end + 1),
            ),
            [first, ..] if is_in_word(first) => (TokenKind::Keyword, word_end(start)),
            _ => (TokenKind::Punctuation, start + 1),
        };
        let word = &code[start..at];
        let span = Span::new(span.start as usize + start, span.start as usize + at);
        let detail = start >= details || FLAGS.contains(&word) || word.starts_with("(tied");
        tokens.push(Token {
            span,
            kind: if span == opcode { TokenKind::Opcode } else { kind },
            detail,
        });
    }
    tokens
}
