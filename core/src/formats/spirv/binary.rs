//! Framing: a stream of words becomes instructions, and back.
//!
//! Nothing is lost on the way. What the grammar lacks stays as raw words, and so does everything
//! from a fault on.

use super::grammar::{OperandKind, TableId};
use super::instruction::{Instruction, Operand};
use super::signature::Signatures;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// How many words come before the first instruction.
pub const HEADER_WORDS: usize = 5;

/// The words between the magic number and the first instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The major version in the third byte, and the minor one in the second.
    pub version: u32,
    /// The producer's registered number in the high half, and its version in the low half.
    pub generator: u32,
    /// Every id is less than this.
    pub bound: u32,
    /// Reserved.
    pub schema: u32,
}

/// What is wrong with a stream of words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// It has fewer than five words.
    #[error("the module ends inside its header")]
    ShortHeader,
    /// Its length is not a multiple of four bytes.
    #[error("the module ends inside a word")]
    PartialWord,
    /// An instruction claims to have no words.
    #[error("an instruction has a word count of 0")]
    Empty,
    /// An instruction runs past the end.
    #[error("{0} has {1} words, but the module ends after {2} of them")]
    Truncated(&'static str, usize, usize),
    /// An instruction ends before its operands do.
    #[error("{0} ends before its operands do")]
    MissingOperand(&'static str),
    /// Text that stands for words has something else in it.
    #[error("`{0}` is not a number like those before it")]
    NotAWord(String),
}

/// Where reading had to stop, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at word {offset}: {problem}")]
pub struct Fault {
    /// The first word that could not be read, counting the magic number as word 0.
    pub offset: usize,
    /// What is wrong there.
    pub problem: Problem,
}

/// A module, as a list of instructions.
#[derive(Clone, Debug, Default)]
pub struct Binary {
    /// Its header.
    pub header: Header,
    /// Its instructions, as far as they could be read.
    pub instructions: Vec<Instruction>,
    /// Why reading stopped early.
    pub fault: Option<Fault>,
    /// The words from the fault on.
    rest: Vec<u32>,
}

impl Binary {
    /// Reads a file of either byte order, if it starts as a module does.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (chunks, stray) = bytes.as_chunks::<4>();
        let swapped = u32::from_be_bytes(*chunks.first()?) == MAGIC;
        if !swapped && u32::from_le_bytes(chunks[0]) != MAGIC {
            return None;
        }
        let read = if swapped { u32::from_be_bytes } else { u32::from_le_bytes };
        let words: Vec<u32> = chunks.iter().map(|&chunk| read(chunk)).collect();
        let mut binary = Self::from_words(&words);
        if !stray.is_empty() {
            binary
                .fault
                .get_or_insert(Fault { offset: words.len(), problem: Problem::PartialWord });
        }
        Some(binary)
    }

    /// Reads words that start with the magic number.
    pub fn from_words(words: &[u32]) -> Self {
        let &[_, version, generator, bound, schema, ..] = words else {
            let fault = Some(Fault { offset: words.len(), problem: Problem::ShortHeader });
            return Self { fault, rest: words.to_vec(), ..Self::default() };
        };
        let header = Header { version, generator, bound, schema };
        let mut binary = Self { header, ..Self::default() };
        binary.instructions.reserve(words.len() / 4);
        let mut signatures = Signatures::new(words.len());
        let mut offset = HEADER_WORDS;
        while offset < words.len() {
            match decode(&words[offset..], &mut signatures) {
                Ok(instruction) => {
                    offset += instruction.words().len();
                    binary.instructions.push(instruction);
                }
                Err(problem) => {
                    binary.fault = Some(Fault { offset, problem });
                    binary.rest = words[offset..].to_vec();
                    break;
                }
            }
        }
        binary
    }

    /// The module's words.
    pub fn to_words(&self) -> Vec<u32> {
        if self.fault.as_ref().is_some_and(|fault| fault.offset < HEADER_WORDS) {
            return self.rest.clone();
        }
        let Header { version, generator, bound, schema } = self.header;
        let mut words = vec![MAGIC, version, generator, bound, schema];
        words.extend(self.instructions.iter().flat_map(Instruction::words));
        words.extend(&self.rest);
        words
    }

    /// The word at which each instruction starts.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        self.instructions.iter().scan(HEADER_WORDS, |next, instruction| {
            Some(std::mem::replace(next, *next + instruction.words().len()))
        })
    }
}

/// Reads the instruction at the start of `stream`.
fn decode(stream: &[u32], signatures: &mut Signatures) -> Result<Instruction, Problem> {
    let (opcode, count) = (stream[0] as u16, (stream[0] >> 16) as usize);
    let entry = TableId::OPCODES.entry(opcode.into());
    let name = entry.map_or("an unknown instruction", |entry| entry.name);
    if count == 0 {
        return Err(Problem::Empty);
    }
    let words = stream.get(..count).ok_or(Problem::Truncated(name, count, stream.len()))?;
    let missing = || Problem::MissingOperand(name);

    let mut instruction = Instruction::bare(opcode);
    signatures.begin(entry);
    let mut at = 1;
    while at < count {
        // Words beyond the known operands may belong to a newer version.
        let kind = signatures.next(&words[..at]).map_or(OperandKind::Raw, |next| next.0);
        let kind = signatures.accept(kind, words[at]);
        let length = operand_length(kind, &words[at..]).ok_or_else(missing)?;
        instruction
            .add_operand(Operand { kind, words: &words[at..][..length] })
            .or(Err(missing()))?;
        at += length;
    }
    if let Some((_, false)) = signatures.next(words) {
        return Err(missing());
    }
    signatures.finish(entry, words);
    Ok(instruction)
}

/// How many of `words` an operand takes, if they are enough.
fn operand_length(kind: OperandKind, words: &[u32]) -> Option<usize> {
    match kind {
        OperandKind::String => {
            Some(words.iter().position(|word| word.to_le_bytes().contains(&0))? + 1)
        }
        OperandKind::Number(number) => Some(number.words()).filter(|&length| length <= words.len()),
        _ => Some(1),
    }
}
