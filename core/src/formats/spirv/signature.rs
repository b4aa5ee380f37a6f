//! Which operand comes next. The decoder and the assembler both ask, so they cannot disagree.
//!
//! The answer depends on the opcode, on the enumerants so far (`Aligned` brings a number), and on
//! earlier instructions (a constant is as wide as its type; an extended instruction belongs to an
//! imported set).

use rustc_hash::FxHashMap;
use spirv::Op as Opcode;

use super::grammar::{Entry, OperandKind, Repeat, Slot, TableId, Want};
use super::ids::{Id, IdMap};
use super::instruction::string_of;
use super::number::NumberType;

const ANY_IDS: Slot = (Want::Is(OperandKind::Id), Repeat::Any);
const ANY_WORDS: Slot = (Want::Is(OperandKind::Raw), Repeat::Any);

/// An imported instruction set.
#[derive(Clone, Copy, Default)]
struct Import {
    table: Option<TableId>,
    /// Whatever its instructions are, their operands are all ids.
    non_semantic: bool,
}

/// Follows a module's instructions, operand by operand.
pub struct Signatures {
    /// The rest of the current instruction, last operand first.
    pending: Vec<Slot>,
    /// The set of the extended instruction whose number comes next.
    set: Option<Import>,
    /// Each scalar type, and each value of one.
    numbers: IdMap<NumberType>,
    imports: FxHashMap<Id, Import>,
}

impl Signatures {
    /// Starts a module that has room for this many ids.
    pub fn new(ids: usize) -> Self {
        let (numbers, imports) = (IdMap::new(ids), FxHashMap::default());
        Self { pending: Vec::new(), set: None, numbers, imports }
    }

    /// Starts an instruction, whose opcode may be unknown.
    pub fn begin(&mut self, opcode: Option<&Entry>) {
        self.pending.clear();
        self.set = None;
        self.expect(opcode.map_or(&[ANY_WORDS], |entry| &entry.operands));
    }

    /// The next operand, and whether it may be left out, given the instruction's words so far.
    pub fn next(&mut self, words: &[u32]) -> Option<(OperandKind, bool)> {
        let (want, repeat) = self.pending.pop()?;
        if repeat == Repeat::Any {
            self.pending.push((want, repeat));
        }
        let typed = words.get(1).and_then(|&id| self.numbers.get(id));
        let typed = || typed.map_or(OperandKind::Raw, |&number| OperandKind::Number(number));
        let (kind, second) = match want {
            Want::Is(kind) => (kind, None),
            Want::Typed => (typed(), None),
            Want::Case => (typed(), Some(OperandKind::Id)),
            Want::IdAndId => (OperandKind::Id, Some(OperandKind::Id)),
            Want::IdAndInteger => (OperandKind::Id, Some(OperandKind::INTEGER)),
            Want::Extended => {
                let import = words.last().and_then(|id| self.imports.get(id));
                let set = self.set.insert(import.copied().unwrap_or_default());
                (set.table.map_or(OperandKind::INTEGER, OperandKind::Enum), None)
            }
        };
        self.pending.extend(second.map(|kind| (Want::Is(kind), Repeat::Once)));
        Some((kind, repeat != Repeat::Once))
    }

    /// Takes in the first word of the operand that [`Self::next`] announced. Returns what the
    /// operand turned out to be: a value that the grammar lacks is raw.
    pub fn accept(&mut self, kind: OperandKind, word: u32) -> OperandKind {
        if let Some(set) = self.set.take() {
            return self.accept_extended(set, word);
        }
        match kind {
            OperandKind::Enum(table) => match table.entry(word) {
                Some(entry) => self.expect(&entry.operands),
                None => return self.lose_track(table.table().has_operands),
            },
            OperandKind::Mask(table) if table.bits(word).any(|bit| bit.is_none()) => {
                return self.lose_track(table.table().has_operands);
            }
            OperandKind::Mask(table) => {
                table.bits(word).flatten().rev().for_each(|bit| self.expect(&bit.operands));
            }
            OperandKind::Opcode => match TableId::OPCODES.entry(word) {
                Some(entry) => self.expect(entry.operands.get(2..).unwrap_or_default()),
                None => return self.lose_track(true),
            },
            OperandKind::Raw => return self.lose_track(true),
            _ => {}
        }
        kind
    }

    fn accept_extended(&mut self, set: Import, number: u32) -> OperandKind {
        self.pending.clear();
        self.pending.extend(set.non_semantic.then_some(ANY_IDS));
        match set.table.zip(set.table.and_then(|table| table.entry(number))) {
            Some((table, entry)) => {
                self.expect(&entry.operands);
                OperandKind::Enum(table)
            }
            None if set.non_semantic => OperandKind::INTEGER,
            None => self.lose_track(true),
        }
    }

    /// Handles an unknown word. If it may bring operands, nothing is known of the words after it.
    fn lose_track(&mut self, for_good: bool) -> OperandKind {
        if for_good {
            self.pending.clear();
            self.pending.push(ANY_WORDS);
        }
        OperandKind::Raw
    }

    fn expect(&mut self, operands: &[Slot]) {
        self.pending.extend(operands.iter().rev());
    }

    /// Remembers what later instructions need to know of one that is complete.
    pub fn finish(&mut self, opcode: Option<&Entry>, words: &[u32]) {
        let Some(entry) = opcode else { return };
        let is_typed =
            matches!(entry.operands.first(), Some((Want::Is(OperandKind::ResultType), _)));
        let (id, number) = match (Opcode::from_u32(entry.value), words) {
            (Some(Opcode::TypeInt), &[_, id, width, signed]) => {
                (id, NumberType::integer(width, signed != 0))
            }
            (Some(Opcode::TypeFloat), &[_, id, width, ..]) => {
                (id, NumberType::float(width, words.get(3).copied()))
            }
            (Some(Opcode::ExtInstImport), &[_, id, ref name @ ..]) => {
                let name = string_of(name);
                let non_semantic = name.starts_with("NonSemantic.");
                self.imports.insert(id, Import { table: TableId::of_import(&name), non_semantic });
                return;
            }
            (_, &[_, type_id, id, ..]) if is_typed => (id, self.numbers.get(type_id).copied()),
            _ => return,
        };
        if let Some(number) = number {
            self.numbers.insert(id, number);
        }
    }
}
