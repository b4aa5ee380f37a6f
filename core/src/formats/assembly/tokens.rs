//! Colours the words of a statement, and finds the symbols among them.

use super::directive::Directive;
use super::instruction::Instruction;
use super::registers::Register;
use super::statement::{Statement, StatementKind, Statements};
use super::target::{Architecture, Syntax, Target};
use super::words::{Word, WordKind, words};
use crate::formats::{Token, TokenKind};
use crate::text::Span;

/// The tokens of the statements at `span`. A symbol is a [`TokenKind::Global`], with any quotes.
pub fn split(text: &str, span: Span, target: Target) -> Vec<Token> {
    let mut tokens = Vec::new();
    // An instruction's span starts after the address that a disassembly has.
    let is_heading = target.is_disassembly && span.of(text).ends_with(">:");
    let scanned = Target { is_disassembly: is_heading, ..target };
    for statement in Statements::new(text, span, scanned) {
        add_statement(&mut tokens, text, &statement, target);
    }
    tokens
}

fn add_statement(tokens: &mut Vec<Token>, text: &str, statement: &Statement, target: Target) {
    let mut push = |span: Span, kind| {
        if !span.is_empty() {
            tokens.push(Token { span, kind, detail: false });
        }
    };
    let (head, mut has_strings) = (statement.head, false);
    let rest = match statement.kind {
        StatementKind::Label => {
            push(Span { start: statement.span.start, end: head.start }, TokenKind::Punctuation);
            let is_local = target.is_local(head.of(text));
            push(head, if is_local { TokenKind::Label } else { TokenKind::Global });
            statement.arguments()
        }
        StatementKind::Instruction => {
            let instruction = Instruction::split(text, statement.span, target);
            push(instruction.prefix, TokenKind::Keyword);
            push(instruction.mnemonic, TokenKind::Opcode);
            Span { start: instruction.mnemonic.end, end: statement.span.end }
        }
        StatementKind::Directive => {
            use Directive::{Binding, Set, Storage, Values};
            let takes_symbols =
                matches!(Directive::named(head.of(text)), Values | Set | Binding | Storage);
            has_strings = !takes_symbols
                && !matches!(head.of(text), ".def" | ".seh_proc" | ".type" | ".size");
            push(head, TokenKind::Keyword);
            statement.arguments()
        }
        _ => statement.span,
    };
    let mut words = words(text, rest).peekable();
    while let Some(word) = words.next() {
        let joined = words.peek().copied().filter(|next| next.span.start == word.span.end);
        let with_sigil = joined.and_then(|next| Some((next, after_sigil(text, word, next)?)));
        match with_sigil {
            Some((next, kind)) => {
                words.next();
                push(word.span.to(next.span), kind);
            }
            None if word.kind == WordKind::String && has_strings => {
                push(word.span, TokenKind::String)
            }
            None => push(word.span, kind_of(text, word, target)),
        }
    }
}

/// What `%eax`, `$1`, `#1` or `@PLT` is.
fn after_sigil(text: &str, sigil: Word, word: Word) -> Option<TokenKind> {
    let opens = text[word.span.end as usize..].starts_with('(');
    match (sigil.span.of(text), word.kind) {
        ("%", WordKind::Name) if opens => Some(TokenKind::Keyword),
        ("%", WordKind::Name) => Some(TokenKind::Value),
        ("$" | "#", WordKind::Number) => Some(TokenKind::Constant),
        ("@", WordKind::Name) => Some(TokenKind::Keyword),
        _ => None,
    }
}

fn kind_of(text: &str, word: Word, target: Target) -> TokenKind {
    let name = word.span.of(text);
    match word.kind {
        WordKind::Mark => TokenKind::Punctuation,
        WordKind::Number => TokenKind::Constant,
        WordKind::String => TokenKind::Global,
        WordKind::Name if target.is_local(name) => TokenKind::Label,
        WordKind::Name if is_register(name, target) => TokenKind::Value,
        WordKind::Name if is_keyword(name, target) => TokenKind::Keyword,
        WordKind::Name => TokenKind::Global,
    }
}

fn is_register(name: &str, target: Target) -> bool {
    let (letters, rest) = name.split_at(name.bytes().take_while(u8::is_ascii_lowercase).count());
    let number = rest.split('.').next().unwrap_or_default();
    let is_numbered = !number.is_empty() && number.bytes().all(|it| it.is_ascii_digit());
    let (families, others): (&[&str], &[&str]) = match target.architecture {
        _ if target.syntax == Syntax::Att => return false,
        Architecture::X86 => (&["xmm", "ymm", "zmm", "mm", "k", "tmm"], &["rip", "st", "fs", "gs"]),
        Architecture::AArch64 => {
            (&["v", "q", "d", "s", "h", "b", "z", "p"], &["xzr", "wzr", "wsp"])
        }
        Architecture::RiscV => (&["f", "fa", "ft", "fs", "v"], &["zero", "gp", "tp"]),
        Architecture::Amdgpu => (
            &["s", "v", "a", "m", "ttmp"],
            &[
                "s", "v", "a", "vcc", "vcc_lo", "vcc_hi", "exec", "exec_lo", "exec_hi", "scc",
                "null",
            ],
        ),
        Architecture::Ptx | Architecture::Other => (&["r"], &[]),
    };
    Register::named(name, target.architecture).is_some()
        || is_numbered && families.contains(&letters)
        || others.contains(&name)
}

fn is_keyword(name: &str, target: Target) -> bool {
    let keywords = match target.architecture {
        Architecture::Ptx => return name.starts_with('.'),
        Architecture::Amdgpu => {
            "off offset offen vmcnt lgkmcnt expcnt glc slc dlc op_sel op_sel_hi clamp"
        }
        Architecture::X86 => "ptr byte word dword qword tbyte xmmword ymmword zmmword offset flat",
        Architecture::AArch64 => {
            "lsl lsr asr ror msl mul vl uxtb uxth uxtw sxtb sxth sxtw sxtx lo12 got got_lo12 \
             eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le"
        }
        Architecture::RiscV => "e8 e16 e32 e64 m1 m2 m4 m8 mf2 mf4 mf8 ta tu ma mu rtz rne rdn rup",
        Architecture::Other => "",
    };
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(name))
}
