//! Assembly text becomes words, as it does in `spirv-as --preserve-numeric-ids`.
//!
//! An id that is a number keeps it. Named ids fill the gaps from 1 up, in the order in which their
//! words are written. An instruction with a fault is left out, and reading goes on with the next.

use rustc_hash::FxHashMap;

use super::binary::{HEADER_WORDS, MAGIC};
use super::grammar::{Entry, OperandKind, TableId};
use super::ids::{Id, IdMap};
use super::instruction::{MAX_WORDS, TooLong};
use super::lex::{Lexer, is_opcode};
use super::number::{NumberType, parse_word};
use super::signature::Signatures;
use crate::text::{Diagnostic, Span};

const NEWEST_VERSION: u32 = 0x0001_0600;

/// The most errors that are reported.
const MAX_DIAGNOSTICS: usize = 1000;

/// What became of a text.
#[derive(Debug, Default)]
pub struct Assembly {
    /// The module, from its magic number on.
    pub words: Vec<u32>,
    /// The word at which each instruction starts, and where it is written.
    pub places: Vec<(usize, Span)>,
    /// The instructions that were left out, and why.
    pub diagnostics: Vec<Diagnostic>,
}

/// Assembles `text`.
pub fn assemble(text: &str) -> Assembly {
    let mut assembler = Assembler {
        text,
        lexer: Lexer::new(text),
        last: Span::default(),
        ids: Ids::new(text),
        signatures: Signatures::new(text.len() / 2),
        words: Vec::new(),
    };
    let mut assembly = Assembly { words: vec![0; HEADER_WORDS], ..Assembly::default() };
    while let Some(first) = assembler.lexer.peek() {
        match assembler.instruction() {
            Ok(()) => {
                assembly.places.push((assembly.words.len(), first.to(assembler.last)));
                assembly.words.extend(&assembler.words);
            }
            Err(diagnostic) => {
                if assembly.diagnostics.len() < MAX_DIAGNOSTICS {
                    assembly.diagnostics.push(diagnostic);
                }
                while assembler.operand().is_some() {}
            }
        }
    }
    let version = declared_version(text).unwrap_or(NEWEST_VERSION);
    assembly.words[..4].copy_from_slice(&[MAGIC, version, 0, assembler.ids.bound]);
    assembly
}

/// The version in the comments that a disassembler starts with.
fn declared_version(text: &str) -> Option<u32> {
    let comments = &text[..Lexer::new(text).next()?.start as usize];
    let (_, after) = comments.split_once("; Version: 1.")?;
    Some(0x0001_0000 | after.chars().next()?.to_digit(10)? << 8)
}

/// Gives each id its number.
struct Ids<'a> {
    /// The numbers that the text uses itself.
    taken: IdMap<()>,
    named: FxHashMap<&'a str, Id>,
    /// The number that the last new name got.
    last: Id,
    bound: Id,
}

impl<'a> Ids<'a> {
    fn new(text: &'a str) -> Self {
        let mut taken = IdMap::new(text.len() / 2);
        let names = Lexer::new(text).filter_map(|word| word.of(text).strip_prefix('%'));
        names.filter_map(parse_word).for_each(|id| taken.insert(id, ()));
        Self { taken, named: FxHashMap::default(), last: 0, bound: 1 }
    }

    fn number(&mut self, word: &'a str) -> Option<Id> {
        let name = word.strip_prefix('%').filter(|name| !name.is_empty())?;
        let id = parse_word(name).unwrap_or_else(|| {
            *self.named.entry(name).or_insert_with(|| {
                self.last += 1;
                while self.taken.get(self.last).is_some() {
                    self.last += 1;
                }
                self.last
            })
        });
        self.bound = self.bound.max(id.saturating_add(1));
        Some(id)
    }
}

struct Assembler<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    /// The word that was taken last, which is what a fault is about.
    last: Span,
    ids: Ids<'a>,
    signatures: Signatures,
    /// The instruction so far.
    words: Vec<u32>,
}

type Outcome<T = ()> = Result<T, Diagnostic>;

impl<'a> Assembler<'a> {
    fn take(&mut self) -> Option<&'a str> {
        self.last = self.lexer.next()?;
        Some(self.last.of(self.text))
    }

    /// The next word, unless it belongs to the next instruction.
    fn operand(&mut self) -> Option<&'a str> {
        if self.lexer.at_instruction() { None } else { self.take() }
    }

    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.last, message)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found: String = self.last.of(self.text).chars().take(40).collect();
        self.fault(format!("expected {what}, found `{found}`"))
    }

    fn instruction(&mut self) -> Outcome {
        self.words.clear();
        let has_start = self.lexer.at_instruction();
        let mut word = self.take().unwrap_or_default();
        if word.starts_with('!') {
            self.loose_operand(word)?;
            return self.loose_operands();
        }
        let result = (has_start && word.starts_with('%')).then_some(word);
        if result.is_some() {
            self.take();
            word = self.take().unwrap_or_default();
        }
        if word == "OpUnknown" && result.is_none() {
            return self.unknown_instruction();
        }
        let entry = TableId::OPCODES.find(word).ok_or_else(|| {
            self.expected(if is_opcode(word) { "a known opcode" } else { "an instruction" })
        })?;
        self.words.push(entry.value);
        self.operands(entry, result)?;
        if self.words.len() > MAX_WORDS {
            return Err(self.fault(TooLong.to_string()));
        }
        self.words[0] |= (self.words.len() as u32) << 16;
        self.signatures.finish(Some(entry), &self.words);
        Ok(())
    }

    /// `OpUnknown(opcode, length)`, then its words.
    fn unknown_instruction(&mut self) -> Outcome {
        let mut half = || {
            let number = self.operand().and_then(|word| NumberType::Unsigned(16).parse(word));
            number.ok_or_else(|| self.expected("an opcode's number and a word count"))
        };
        let (opcode, length) = (half()?, half()?);
        self.words.push((length << 16 | opcode) as u32);
        self.loose_operands()?;
        if self.words.len() as u64 != length {
            return Err(self.fault(format!("expected {length} words, found {}", self.words.len())));
        }
        Ok(())
    }

    fn operands(&mut self, entry: &Entry, mut result: Option<&'a str>) -> Outcome {
        let (name, opcode) = (entry.name, self.last);
        self.signatures.begin(Some(entry));
        while let Some((kind, optional)) = self.signatures.next(&self.words) {
            if kind == OperandKind::Result {
                let unnamed = || Diagnostic::error(opcode, format!("{name} needs `%name =` first"));
                self.id(result.take().ok_or_else(unnamed)?)?;
                continue;
            }
            let Some(word) = self.operand() else {
                if optional {
                    break;
                }
                return Err(self.fault(format!("{name} needs {} next", describe(kind))));
            };
            if word.starts_with('!') {
                // The word may be anything, so the grammar says nothing of those after it.
                self.loose_operand(word)?;
                result.take().map(|result| self.id(result)).transpose()?;
                return self.loose_operands();
            }
            let start = self.words.len();
            self.encode(kind, word).ok_or_else(|| self.expected(&describe(kind)))?;
            self.signatures.accept(kind, self.words[start]);
        }
        match result {
            Some(_) => Err(Diagnostic::error(opcode, format!("{name} has no result to name"))),
            None => Ok(()),
        }
    }

    fn id(&mut self, word: &'a str) -> Outcome {
        self.encode(OperandKind::Id, word).ok_or_else(|| self.expected("an id"))
    }

    fn loose_operands(&mut self) -> Outcome {
        while let Some(word) = self.operand() {
            self.loose_operand(word)?;
        }
        Ok(())
    }

    /// Encodes an operand by its looks alone.
    fn loose_operand(&mut self, word: &'a str) -> Outcome {
        let encoded = match word.strip_prefix('!') {
            Some(number) => self.encode(OperandKind::INTEGER, number),
            None => {
                let numbers = [NumberType::Signed(32), NumberType::FLOAT].map(OperandKind::Number);
                let mut kinds = [OperandKind::Id, OperandKind::String, OperandKind::INTEGER]
                    .into_iter()
                    .chain(numbers);
                kinds.find_map(|kind| self.encode(kind, word))
            }
        };
        encoded.ok_or_else(|| self.expected("a number, a string or an id"))
    }

    /// Appends the words of an operand, if `word` is one of this kind.
    fn encode(&mut self, kind: OperandKind, word: &'a str) -> Option<()> {
        let value = match kind {
            OperandKind::ResultType | OperandKind::Result | OperandKind::Id => {
                self.ids.number(word)?
            }
            OperandKind::Number(number) => {
                let bits = number.parse(word)?;
                self.words.extend(&[bits as u32, (bits >> 32) as u32][..number.words()]);
                return Some(());
            }
            OperandKind::String => {
                let mut bytes = unquote(word)?;
                bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
                self.words.extend(bytes.as_chunks().0.iter().map(|&w| u32::from_le_bytes(w)));
                return Some(());
            }
            OperandKind::Enum(table) => {
                table.find(word).map(|entry| entry.value).or_else(|| {
                    parse_word(word).filter(|_| table.table().name.starts_with("NonSemantic."))
                })?
            }
            OperandKind::Mask(table) => {
                word.split('|').try_fold(0, |mask, bit| Some(mask | table.find(bit)?.value))?
            }
            OperandKind::Opcode => TableId::OPCODES.find(&format!("Op{word}"))?.value,
            OperandKind::Raw => return None,
        };
        self.words.push(value);
        Some(())
    }
}

/// The bytes between the quotes. A backslash makes the next byte an ordinary one.
fn unquote(word: &str) -> Option<Vec<u8>> {
    let mut written = word.strip_prefix('"')?.strip_suffix('"')?.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = written.next() {
        bytes.push(if byte == b'\\' { written.next()? } else { byte });
    }
    (!bytes.contains(&0)).then_some(bytes)
}

fn describe(kind: OperandKind) -> String {
    match kind {
        OperandKind::ResultType => "the id of a type".into(),
        OperandKind::Result | OperandKind::Id => "an id".into(),
        OperandKind::Number(NumberType::Unsigned(width)) => {
            format!("an unsigned {width}-bit integer")
        }
        OperandKind::Number(NumberType::Signed(width)) => format!("a signed {width}-bit integer"),
        OperandKind::Number(float) => format!("a {}-bit float", float.width()),
        OperandKind::String => "a string in quotes".into(),
        OperandKind::Enum(table) | OperandKind::Mask(table) => {
            format!("a name from {}", table.table().name.trim_end_matches('.'))
        }
        OperandKind::Opcode => "an opcode without its `Op`".into(),
        OperandKind::Raw => "a `!` word, as the type or instruction set is not known".into(),
    }
}
