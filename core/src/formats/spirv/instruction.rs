//! One instruction: its words, divided into logical operands.
//!
//! A logical operand is one thing, however many words it takes: a string, a 64-bit constant. The
//! result type and the result id are what an instruction puts out; all the others are its
//! *in-operands*.
//!
//! An instruction can be built and edited, and its word count stays right:
//!
//! ```
//! use cutaway_core::formats::spirv::grammar::OperandKind;
//! use cutaway_core::formats::spirv::instruction::{Instruction, Operand};
//!
//! // %5 = OpIAdd %1 %3 %4
//! let result_type = Operand { kind: OperandKind::ResultType, words: &[1] };
//! let result = Operand { kind: OperandKind::Result, words: &[5] };
//! let operands = [result_type, result, Operand::of_id(&3), Operand::of_id(&4)];
//! let mut add = Instruction::new(spirv::Op::IAdd, &operands)?;
//! assert_eq!(add.words(), [5 << 16 | 128, 1, 5, 3, 4]);
//!
//! // The in-operands change, and the result type and the result id stay.
//! add.set_in_operand(1, Operand::of_id(&3))?;
//! add.in_ids_mut().for_each(|id| *id += 10);
//! assert!(add.ids().eq([1, 5, 13, 13]));
//! add.set_in_operands(&[Operand::of_id(&7), Operand::of_id(&8)])?;
//! assert_eq!((add.result(), add.in_words()), (Some(5), &[7, 8][..]));
//!
//! // Deleting it this way does not move the instructions after it.
//! add.make_nop();
//! assert_eq!((add.name(), add.words()), ("OpNop", &[1 << 16][..]));
//! # Ok::<(), cutaway_core::formats::spirv::instruction::TooLong>(())
//! ```

use smallvec::SmallVec;
use spirv::Op as Opcode;

use super::grammar::{Entry, OperandKind, TableId};
use super::ids::Id;

/// The most words that an instruction can have, as its length has to fit half a word.
pub const MAX_WORDS: usize = 0xffff;

/// A logical operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    /// What it is.
    pub kind: OperandKind,
    /// Its words; at least one.
    pub words: &'a [u32],
}

impl<'a> Operand<'a> {
    /// An operand that refers to `id`.
    pub fn of_id(id: &'a Id) -> Self {
        Self { kind: OperandKind::Id, words: std::slice::from_ref(id) }
    }

    /// Its first word, which for most operands is all.
    pub fn word(self) -> u32 {
        self.words.first().copied().unwrap_or_default()
    }
}

/// The new operands would make an instruction longer than [`MAX_WORDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an instruction cannot have more than {MAX_WORDS} words")]
pub struct TooLong;

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The first holds the word count and the opcode.
    words: SmallVec<[u32; 7]>,
    /// The kind of each operand, and how many words it has.
    operands: SmallVec<[(OperandKind, u16); 5]>,
}

/// Making and changing.
impl Instruction {
    /// An instruction with these operands, the result type and result id among them.
    pub fn new(opcode: Opcode, operands: &[Operand<'_>]) -> Result<Self, TooLong> {
        let mut instruction = Self::bare(opcode as u16);
        operands.iter().try_for_each(|&operand| instruction.add_operand(operand))?;
        Ok(instruction)
    }

    pub(super) fn bare(opcode: u16) -> Self {
        let words = SmallVec::from_slice(&[1 << 16 | u32::from(opcode)]);
        Self { words, operands: SmallVec::new() }
    }

    /// Appends an operand.
    pub fn add_operand(&mut self, operand: Operand<'_>) -> Result<(), TooLong> {
        if self.words.len() + operand.words.len() > MAX_WORDS {
            return Err(TooLong);
        }
        self.words[0] += (operand.words.len() as u32) << 16;
        operand.words.iter().for_each(|&word| self.words.push(word));
        self.operands.push((operand.kind, operand.words.len() as u16));
        Ok(())
    }

    /// Replaces all the in-operands, and keeps the result type and the result id.
    pub fn set_in_operands(&mut self, operands: &[Operand<'_>]) -> Result<(), TooLong> {
        let outs = self.operands().take(self.out_operand_count());
        *self = self.with(outs.chain(operands.iter().copied()))?;
        Ok(())
    }

    /// Replaces the in-operand at `index`, if there is one. The new one may be of another length.
    pub fn set_in_operand(&mut self, index: usize, new: Operand<'_>) -> Result<(), TooLong> {
        let index = index + self.out_operand_count();
        let pick = |(at, old)| if at == index { new } else { old };
        *self = self.with(self.operands().enumerate().map(pick))?;
        Ok(())
    }

    fn with<'a>(&self, mut operands: impl Iterator<Item = Operand<'a>>) -> Result<Self, TooLong> {
        let mut instruction = Self::bare(self.opcode_number());
        operands.try_for_each(|operand| instruction.add_operand(operand))?;
        Ok(instruction)
    }

    /// The ids among its in-operands, to be changed in place.
    pub fn in_ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let kinds = self.operands.iter().flat_map(|&(kind, n)| std::iter::repeat_n(kind, n.into()));
        let words = self.words.iter_mut().skip(1).zip(kinds);
        words.filter_map(|(word, kind)| (kind == OperandKind::Id).then_some(word))
    }

    /// Turns it into an `OpNop`, which keeps the places of the instructions around it.
    pub fn make_nop(&mut self) {
        *self = Self::bare(Opcode::Nop as u16);
    }
}

/// Words and operands.
impl Instruction {
    /// All its words.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Its opcode, as a number.
    pub fn opcode_number(&self) -> u16 {
        self.words[0] as u16
    }

    /// Its opcode, to match on. The newest ones have only an [entry](Self::entry).
    pub fn opcode(&self) -> Option<Opcode> {
        Opcode::from_u32(self.opcode_number().into())
    }

    /// Whether it has this opcode.
    pub fn is(&self, opcode: Opcode) -> bool {
        self.opcode_number() == opcode as u16
    }

    /// What the grammar says of its opcode.
    pub fn entry(&self) -> Option<&'static Entry> {
        TableId::OPCODES.entry(self.opcode_number().into())
    }

    /// `OpLoad`, or `OpUnknown`.
    pub fn name(&self) -> &'static str {
        self.entry().map_or("OpUnknown", |entry| entry.name)
    }

    /// All its operands.
    pub fn operands(&self) -> impl Iterator<Item = Operand<'_>> + Clone {
        self.operands.iter().scan(1, |start, &(kind, length)| {
            let words = &self.words[*start..][..length.into()];
            *start += words.len();
            Some(Operand { kind, words })
        })
    }

    fn out_operand_count(&self) -> usize {
        let is_out = |operand: &&(OperandKind, u16)| {
            matches!(operand.0, OperandKind::ResultType | OperandKind::Result)
        };
        self.operands.iter().take_while(is_out).count()
    }

    /// Its operands, without the result type and the result id.
    pub fn in_operands(&self) -> impl Iterator<Item = Operand<'_>> + Clone {
        self.operands().skip(self.out_operand_count())
    }

    /// The words of its in-operands.
    pub fn in_words(&self) -> &[u32] {
        &self.words[1 + self.out_operand_count()..]
    }

    /// The first word of the in-operand at `index`.
    pub fn input(&self, index: usize) -> Option<u32> {
        self.in_operands().nth(index).map(Operand::word)
    }

    /// Its first literal string.
    pub fn string(&self) -> Option<String> {
        self.operands()
            .find(|operand| operand.kind == OperandKind::String)
            .map(|s| string_of(s.words))
    }

    /// The id of its result's type.
    pub fn result_type(&self) -> Option<Id> {
        (self.operands.first()?.0 == OperandKind::ResultType).then(|| self.words[1])
    }

    /// The id that it defines.
    pub fn result(&self) -> Option<Id> {
        let index =
            self.operands.iter().take(2).position(|operand| operand.0 == OperandKind::Result)?;
        Some(self.words[1 + index])
    }

    /// Every id that it mentions, its own and its type's too.
    pub fn ids(&self) -> impl Iterator<Item = Id> + Clone {
        self.operands().filter(|operand| operand.kind.is_id()).map(Operand::word)
    }

    /// The ids among its in-operands.
    pub fn in_ids(&self) -> impl Iterator<Item = Id> + Clone {
        self.operands().filter(|operand| operand.kind == OperandKind::Id).map(Operand::word)
    }

    /// If it is an extended instruction that the grammar has: the name of its set, and which it is.
    pub fn extended(&self) -> Option<(&'static str, &'static Entry)> {
        match self.operands.get(3)?.0 {
            OperandKind::Enum(set) if self.is_extended() => {
                Some((set.table().name, set.entry(self.words[4])?))
            }
            _ => None,
        }
    }
}

/// Classes of instructions.
impl Instruction {
    /// Whether it is an instruction of an imported set.
    pub fn is_extended(&self) -> bool {
        self.is(Opcode::ExtInst) || self.is(Opcode::ExtInstWithForwardRefsKHR)
    }

    /// Whether its result is read from memory: an `OpLoad`, or a sample or texel of an image.
    pub fn is_load(&self) -> bool {
        self.is(Opcode::Load) || self.reads_image()
    }

    /// Whether it reads texels of the image that is its first in-operand.
    fn reads_image(&self) -> bool {
        let Some(action) = self.name().strip_prefix("OpImage") else { return false };
        let action = action.strip_prefix("Sparse").unwrap_or(action);
        let reads = ["Sample", "Fetch", "Gather", "DrefGather", "Read"];
        reads.iter().any(|read| action.starts_with(read)) && action != "SampleFootprintNV"
    }

    /// Whether it is an atomic access.
    pub fn is_atomic(&self) -> bool {
        self.name().starts_with("OpAtomic")
    }

    /// Whether it is an atomic access that reads.
    pub fn is_atomic_with_load(&self) -> bool {
        self.is_atomic() && !self.is(Opcode::AtomicStore) && !self.is(Opcode::AtomicFlagClear)
    }

    /// Whether it defines a constant, or a specialisation constant.
    pub fn is_constant(&self) -> bool {
        self.opcode().is_some_and(Opcode::is_constant)
    }

    /// Whether it declares a type.
    pub fn is_type(&self) -> bool {
        self.opcode().is_some_and(Opcode::is_type)
    }

    /// Whether it decorates something, or makes a group of decorations.
    pub fn is_decoration(&self) -> bool {
        self.opcode().is_some_and(Opcode::is_annotation)
    }

    /// Whether it makes a variable.
    pub fn is_variable(&self) -> bool {
        self.is(Opcode::Variable) || self.is(Opcode::UntypedVariableKHR)
    }

    /// Whether it ends a block.
    pub fn is_terminator(&self) -> bool {
        use Opcode::{
            EmitMeshTasksEXT, IgnoreIntersectionKHR, TerminateInvocation, TerminateRayKHR,
        };
        let later = [TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR, EmitMeshTasksEXT];
        (Opcode::Branch as u16..=Opcode::Unreachable as u16).contains(&self.opcode_number())
            || later.iter().any(|&opcode| self.is(opcode))
            || self.name() == "OpAbortKHR"
    }

    /// Whether some of its operands are the labels of blocks.
    pub fn has_labels(&self) -> bool {
        use Opcode::{Branch, BranchConditional, LoopMerge, Phi, SelectionMerge, Switch};
        [Branch, BranchConditional, Switch, SelectionMerge, LoopMerge, Phi]
            .iter()
            .any(|&opcode| self.is(opcode))
    }
}

/// The bytes of a literal string.
pub fn bytes_of(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// The text of a literal string.
pub fn string_of(words: &[u32]) -> String {
    String::from_utf8_lossy(&bytes_of(words).collect::<Vec<u8>>()).into_owned()
}
