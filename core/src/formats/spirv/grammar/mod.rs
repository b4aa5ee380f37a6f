//! What follows each opcode and enumerant, and what they are called.
//!
//! Opcodes, extended instructions, enumerants and mask bits are all the same thing here: a number
//! with a name, which brings some operands with it. So the whole grammar is a list of [`Table`]s.
//!
//! The tables are rspirv's, written out as text by a test, which costs the page a tenth of what
//! rspirv's generated code would. `enum NAME` or `mask NAME` starts a table, and each line after it
//! is a value, its name, and its operands as `slot` reads them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::number::NumberType;

const SOURCES: [&str; 2] = [include_str!("rspirv.txt"), include_str!("supplement.txt")];

/// A name keeps its meaning when its extension passes from one of these to another, or to the core.
const VENDORS: [&str; 7] = ["KHR", "EXT", "NV", "AMD", "INTEL", "ALTERA", "GOOGLE"];

static TABLES: LazyLock<Vec<Table>> = LazyLock::new(read_tables);

/// Picks a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableId(u8);

/// What an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// The id of the result's type.
    ResultType,
    /// The id that the instruction defines.
    Result,
    /// Any other id.
    Id,
    /// A literal number, of one word or two.
    Number(NumberType),
    /// A literal string: UTF-8, four bytes a word, ended by a zero.
    String,
    /// One entry of a table.
    Enum(TableId),
    /// Several entries of a table, one bit each.
    Mask(TableId),
    /// The opcode that an `OpSpecConstantOp` applies.
    Opcode,
    /// A word of which the grammar says nothing.
    Raw,
}

impl OperandKind {
    /// A plain literal integer.
    pub const INTEGER: Self = Self::Number(NumberType::Unsigned(32));

    /// Whether it is an id of any sort.
    pub fn is_id(self) -> bool {
        matches!(self, Self::ResultType | Self::Result | Self::Id)
    }
}

/// What the grammar asks for. Some of it depends on earlier instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// An operand of this kind.
    Is(OperandKind),
    /// A number of the first operand's type.
    Typed,
    /// An instruction of the set that the previous operand names.
    Extended,
    /// An `OpSwitch`'s number, then its label.
    Case,
    /// An id, then another.
    IdAndId,
    /// An id, then a literal integer.
    IdAndInteger,
}

/// How often an operand comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// Exactly once.
    Once,
    /// Once or not at all.
    Optional,
    /// Any number of times.
    Any,
}

/// One place in a list of operands.
pub type Slot = (Want, Repeat);

/// An opcode or an enumerant.
#[derive(Debug)]
pub struct Entry {
    /// How a binary writes it.
    pub value: u32,
    /// How assembly writes it.
    pub name: &'static str,
    /// What comes after it.
    pub operands: Vec<Slot>,
}

/// An instruction set, or a kind of operand with named values.
#[derive(Debug, Default)]
pub struct Table {
    /// The operand kind, or the name by which the set is imported.
    pub name: &'static str,
    /// Some entry brings operands, so nothing can be said of what follows an unknown one.
    pub has_operands: bool,
    is_mask: bool,
    entries: Vec<Entry>,
    by_value: FxHashMap<u32, usize>,
    by_name: FxHashMap<&'static str, usize>,
}

impl TableId {
    /// The core instructions.
    pub const OPCODES: Self = Self(0);

    /// The table of this name.
    pub fn named(name: &str) -> Option<Self> {
        position(&TABLES, name)
    }

    /// The instruction set that `OpExtInstImport` imports by this name. A set whose name ends in a
    /// dot takes any version number after it.
    pub fn of_import(name: &str) -> Option<Self> {
        let unversioned = name.trim_end_matches(|each: char| each.is_ascii_digit());
        Self::named(name).or_else(|| Self::named(unversioned))
    }

    /// The table itself.
    pub fn table(self) -> &'static Table {
        &TABLES[usize::from(self.0)]
    }

    /// The entry with this value.
    pub fn entry(self, value: u32) -> Option<&'static Entry> {
        let table = self.table();
        table.by_value.get(&value).map(|&index| &table.entries[index])
    }

    /// The entry with this name, or with this name under another vendor's suffix.
    pub fn find(self, name: &str) -> Option<&'static Entry> {
        let table = self.table();
        if let Some(&index) = table.by_name.get(name) {
            return Some(&table.entries[index]);
        }
        let stem = without_vendor(name)?;
        table.entries.iter().find(|entry| without_vendor(entry.name).unwrap_or(entry.name) == stem)
    }

    /// The entry of each bit that is set in `mask`, lowest first; `None` for an unknown bit.
    pub fn bits(self, mask: u32) -> impl DoubleEndedIterator<Item = Option<&'static Entry>> {
        let set = (0..u32::BITS).map(|bit| 1 << bit).filter(move |bit| mask & bit != 0);
        set.map(move |bit| self.entry(bit))
    }
}

/// The name of a value of the operand kind `table`, or else its number.
pub fn enumerant(table: &str, value: u32) -> String {
    let entry = TableId::named(table).and_then(|table| table.entry(value));
    entry.map_or_else(|| value.to_string(), |entry| entry.name.to_owned())
}

fn without_vendor(name: &str) -> Option<&str> {
    VENDORS.iter().find_map(|vendor| name.strip_suffix(vendor))
}

fn position(tables: &[Table], name: &str) -> Option<TableId> {
    tables.iter().position(|table| table.name == name).map(|index| TableId(index as u8))
}

/// Finds every table first, since an operand may name a later one.
fn read_tables() -> Vec<Table> {
    let lines =
        || SOURCES.iter().flat_map(|source| source.lines()).filter_map(|line| line.split_once(' '));
    let mut tables: Vec<Table> = Vec::new();
    for (first, name) in lines().filter(|line| matches!(line.0, "enum" | "mask")) {
        if position(&tables, name).is_none() {
            tables.push(Table { name, is_mask: first == "mask", ..Table::default() });
        }
    }
    let (mut current, mut is_former) = (TableId::OPCODES, false);
    for (first, rest) in lines() {
        if let Ok(value) = first.parse() {
            let mut words = rest.split(' ');
            let name = words.next().unwrap_or_default();
            let operands = words.map(|word| slot(word, &tables)).collect();
            let table = &mut tables[usize::from(current.0)];
            if !is_former {
                table.has_operands |= rest != name;
                table.by_value.insert(value, table.entries.len());
                table.entries.push(Entry { value, name, operands });
            }
            table.by_name.extend(table.by_value.get(&value).map(|&index| (name, index)));
        } else if first != "#" {
            (current, is_former) = (position(&tables, rest).unwrap_or(current), first == "former");
        }
    }
    tables
}

/// Reads one operand of a table's line: a letter or a table's name, then `?`, `*` or nothing.
fn slot(word: &str, tables: &[Table]) -> Slot {
    let repeat = match word.as_bytes().last() {
        Some(b'?') => Repeat::Optional,
        Some(b'*') => Repeat::Any,
        _ => Repeat::Once,
    };
    let want = match word.trim_end_matches(['?', '*']) {
        "T" => Want::Is(OperandKind::ResultType),
        "R" => Want::Is(OperandKind::Result),
        "i" => Want::Is(OperandKind::Id),
        "n" => Want::Is(OperandKind::INTEGER),
        "f" => Want::Is(OperandKind::Number(NumberType::FLOAT)),
        "s" => Want::Is(OperandKind::String),
        "o" => Want::Is(OperandKind::Opcode),
        "t" => Want::Typed,
        "x" => Want::Extended,
        "ti" => Want::Case,
        "ii" => Want::IdAndId,
        "in" => Want::IdAndInteger,
        name => Want::Is(match position(tables, name) {
            Some(id) if tables[usize::from(id.0)].is_mask => OperandKind::Mask(id),
            Some(id) => OperandKind::Enum(id),
            None => OperandKind::Raw,
        }),
    };
    (want, repeat)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operand_names_a_table() {
        let entries = TABLES.iter().flat_map(|table| &table.entries);
        let lost =
            |entry: &&Entry| entry.operands.iter().any(|slot| slot.0 == Want::Is(OperandKind::Raw));
        assert_eq!(entries.filter(lost).map(|entry| entry.name).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn former_names_are_found() {
        let today = |name| TableId::OPCODES.find(name).map(|entry| entry.value);
        assert_eq!(today("OpDecorateStringGOOGLE"), today("OpDecorateString"));
        assert_eq!(today("OpTypeCooperativeVectorNV"), today("OpTypeVectorIdEXT"));
        assert_eq!(today("OpTraceRay"), None);
    }
}
