//! Writing an edited module's ids as another text of the unedited module writes them.
//!
//! That text is kept, comments and all, and only the instructions that differ are replaced in it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::SpirvModule;
use super::grammar::OperandKind;
use super::ids::Id;
use super::input::Input;
use super::instruction::Instruction;
use super::program::At;
use crate::text::Diagnostic;

impl SpirvModule {
    /// This module, which edits have made of `original`, written as `original` is. A text with
    /// instructions that could not be assembled would lose them, and has no other spelling.
    pub fn respelled(&self, original: &Self) -> Option<Self> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        let names = self.names_after(original);
        let (mut text, mut copied) = (String::with_capacity(original.text.len()), 0);
        for change in capture_diff_slices(Algorithm::Myers, &original.words(), &self.words()) {
            let (tag, removed, added) = change.as_tag_tuple();
            if tag == DiffTag::Equal {
                continue;
            }
            // No edit changes what follows a module's last instruction.
            if removed.start >= original.spans.len() {
                return None;
            }
            let neighbour = original.extent(removed.start);
            text.push_str(original.text.get(copied..neighbour.start)?);
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            let column = original.opcode_offset(removed.start) - neighbour.start;
            for at in added {
                self.write_with(&names, at, column, &mut text);
            }
            copied = removed.last().map_or(neighbour.start, |last| original.extent(last).end);
        }
        text.push_str(&original.text[copied..]);

        let respelled = Self::open(Input::Text(text.into()));
        let binary = self.program.binary().clone();
        (respelled.spans.len() == self.spans.len()).then(|| respelled.with_words(binary, original))
    }

    fn words(&self) -> Vec<&[u32]> {
        self.program.instructions().iter().map(Instruction::words).collect()
    }

    /// Each mention of an id, with how it is written.
    pub(super) fn written_ids(&self) -> impl Iterator<Item = (Id, &str)> {
        let operands = (0..self.spans.len()).flat_map(move |at| self.written_operands(at));
        operands.filter(|it| it.0.kind.is_id()).map(|(operand, name)| (operand.word(), name))
    }

    /// The names that `original` has for its ids. A new id keeps its own, if that is free.
    fn names_after(&self, original: &Self) -> FxHashMap<Id, String> {
        let mut names: FxHashMap<Id, String> = FxHashMap::default();
        let mut taken: FxHashSet<String> = FxHashSet::default();
        for (id, name) in original.written_ids().chain(self.written_ids()) {
            names.entry(id).or_insert_with(|| {
                let mut name = name.to_owned();
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                name
            });
        }
        names
    }

    /// Where an instruction is written, with its indent, and the rest of its line if it ends that.
    fn extent(&self, at: At) -> Range<usize> {
        let span = self.spans[at].range();
        let start = self.text[..span.start].trim_end_matches([' ', '\t']).len();
        let rest = self.text[span.end..].split_inclusive('\n').next().unwrap_or_default();
        let ends_line = rest.trim().is_empty() || rest.trim_start().starts_with(';');
        start..if ends_line { span.end + rest.len() } else { span.end }
    }

    fn opcode_offset(&self, at: At) -> usize {
        let skipped = if self.program.instructions()[at].result().is_some() { 2 } else { 0 };
        self.words_of(at).nth(skipped).unwrap_or(self.spans[at]).start as usize
    }

    /// Writes an instruction on a line of its own, with its opcode at `column` if there is room.
    fn write_with(&self, names: &FxHashMap<Id, String>, at: At, column: usize, out: &mut String) {
        let instruction = &self.program.instructions()[at];
        let name = |id| names.get(&id).map_or("", String::as_str);
        let result = instruction.result().map(|id| format!("{} = ", name(id))).unwrap_or_default();
        out.push_str(&" ".repeat(column.saturating_sub(result.len())));
        out.push_str(&result);
        if instruction.entry().is_none() {
            return out.extend([self.spans[at].of(&self.text), "\n"]);
        }
        out.push_str(instruction.name());
        for (operand, word) in
            self.written_operands(at).filter(|it| it.0.kind != OperandKind::Result)
        {
            out.extend([" ", if operand.kind.is_id() { name(operand.word()) } else { word }]);
        }
        out.push('\n');
    }
}
