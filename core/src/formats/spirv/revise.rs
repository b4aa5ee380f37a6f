//! Reading an edited text of a module, so that what the edit left alone keeps its words.
//!
//! Assembling alone would not do that. It numbers named ids in the order in which they come, and a
//! listing cannot show every word: a string that is not UTF-8, for one.

use rustc_hash::FxHashMap;

use super::SpirvModule;
use super::binary::{Binary, Header, MAGIC};
use super::ids::Id;
use super::input::Input;
use super::program::{At, Program};

impl SpirvModule {
    /// The module that an edit of this one's text gives. Each name keeps its id, a new name gets an
    /// id from the bound on, and an instruction that is written as before has the same words.
    pub(super) fn reassembled(&self, text: &str) -> Self {
        let edited = Self::open(Input::Text(text.into()));
        let Header { version, generator, mut bound, schema } = self.program.binary().header;
        let mut ids: FxHashMap<&str, Id> = FxHashMap::default();
        let mut known = FxHashMap::default();
        for (at, instruction) in self.program.instructions().iter().enumerate() {
            known.insert(self.written_instruction(at), instruction.words());
        }
        for (id, name) in self.written_ids() {
            ids.insert(name, id);
            bound = bound.max(id.saturating_add(1));
        }

        let mut words = Vec::new();
        for (at, instruction) in edited.program.instructions().iter().enumerate() {
            if let Some(&same) = known.get(edited.written_instruction(at)) {
                words.extend_from_slice(same);
                continue;
            }
            words.push(instruction.words()[0]);
            for (operand, name) in edited.written_operands(at) {
                if !operand.kind.is_id() {
                    words.extend_from_slice(operand.words);
                    continue;
                }
                words.push(*ids.entry(name).or_insert_with(|| {
                    bound = bound.saturating_add(1);
                    bound - 1
                }));
            }
        }
        let header = [MAGIC, version, generator, bound, schema];
        let binary = Binary::from_words(&[&header[..], &words].concat());
        // Raw words can divide into instructions in another way than the text does.
        if binary.instructions.len() != edited.spans.len() {
            return edited;
        }
        edited.with_words(binary, self)
    }

    /// The same text with other words for its instructions, as an edit of `original`.
    pub(super) fn with_words(mut self, binary: Binary, original: &Self) -> Self {
        // Functions of one name are told apart by their ids.
        for (symbol, old) in self.symbols.iter_mut().zip(&original.symbols) {
            symbol.name.clone_from(&old.name);
        }
        Self { program: Program::new(binary), is_assembly: original.is_assembly, ..self }
    }

    fn written_instruction(&self, at: At) -> &str {
        self.spans[at].of(&self.text)
    }
}
