//! What the views show of one format alone.
//!
//! [`of`] is the one place where the views and the session ask which format a module has. A format with
//! nothing of its own to show needs no code here.

mod presentation;
mod spirv;
mod terms;

pub use self::presentation::{Listed, Presentation};
pub use self::terms::MemoryTerms;
use super::function::FunctionState;
use super::panel::Section;
use crate::formats::spirv::SpirvModule;
use crate::formats::{Module, Naming};
use crate::text::Span;
use crate::workspace::{File, Message};

/// The views that a module has because of its format.
pub fn of(module: &dyn Module) -> &dyn FormatView {
    match module.downcast::<SpirvModule>() {
        Some(module) => module,
        None => &Plain,
    }
}

/// A format's own views of a module. Each default is that of a format which has no such view.
pub trait FormatView {
    /// The ways in which its ids can be written, the default first. `None` is as they came.
    fn namings(&self) -> Vec<Option<Naming>> {
        Vec::new()
    }

    /// The module with a listing as its text, and with what a tool said of that listing's lines.
    fn relisted(&self, _naming: Naming, _messages: &[Message]) -> Option<Box<dyn Module>> {
        None
    }

    /// The module, which edits have made of `original`, with its ids written as they are there.
    fn respelled(&self, _original: &dyn Module) -> Option<Box<dyn Module>> {
        None
    }

    /// The instruction with which the text at `span` starts, if the format lets one be selected
    /// that is no operation of a function.
    fn instruction_span(&self, _span: Span) -> Option<Span> {
        None
    }

    /// Where the instruction at `span` is in `other`, if that is another text of the same module.
    fn same_instruction(&self, _span: Span, _other: &dyn Module) -> Option<Span> {
        None
    }

    /// The name and the text of the source that the module holds.
    fn embedded_source(&self) -> Option<(String, String)> {
        None
    }

    /// Adds to, or replaces, the sections that the inspector has for a selection in any format.
    fn inspect(&self, _function: &FunctionState, _selected: Option<Span>, _: &mut Vec<Section>) {}

    /// What there is to say of the module as a whole.
    fn overview(&self) -> Vec<Section> {
        Vec::new()
    }

    /// The file to give to its verifier, unless that is just its text.
    fn file_for_verifier(&self, _stem: &str) -> Option<File> {
        None
    }

    /// Its words for what touches memory.
    fn memory_terms(&self) -> &'static MemoryTerms {
        &MemoryTerms::USUAL
    }

    /// The words that encode the instruction at `span`.
    fn encoding(&self, _span: Span) -> Option<&[u32]> {
        None
    }

    /// Where the id is defined that one of those words holds.
    fn definition_in_word(&self, _span: Span, _word: usize) -> Option<Span> {
        None
    }
}

struct Plain;

impl FormatView for Plain {}
