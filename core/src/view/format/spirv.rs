//! SPIR-V's own views.

use super::{FormatView, MemoryTerms};
use crate::formats::spirv::{SpirvModule, debug};
use crate::formats::{Module, Naming};
use crate::text::{Diagnostic, Lines, Span};
use crate::view::function::FunctionState;
use crate::view::panel::Section;
use crate::view::spirv;
use crate::workspace::{File, Message};

/// An image access or a copy counts as a call.
const TERMS: MemoryTerms = MemoryTerms {
    aliased: "Aliased",
    noalias: "Restrict",
    invariant: "it is NonWritable",
    call: "instruction",
    other_arguments: "one cannot write what the other touches",
    through_argument: "both may touch ",
    both_read: "both only read",
    lists_touched: true,
};

impl FormatView for SpirvModule {
    fn namings(&self) -> Vec<Option<Naming>> {
        let as_written = self.is_assembly().then_some(None);
        as_written.into_iter().chain([Some(Naming::Friendly), Some(Naming::Raw)]).collect()
    }

    fn relisted(&self, naming: Naming, messages: &[Message]) -> Option<Box<dyn Module>> {
        let mut module = SpirvModule::relisted(self, naming)?;
        let lines = Lines::new(module.text());
        for Message { severity, message, position } in messages.iter().cloned() {
            let line = position.and_then(|position| lines.span(position.line));
            if let Some(span) = line.and_then(|line| module.instruction_span(line)) {
                module.report(Diagnostic { severity, span, message });
            }
        }
        Some(Box::new(module))
    }

    fn respelled(&self, original: &dyn Module) -> Option<Box<dyn Module>> {
        Some(Box::new(SpirvModule::respelled(self, original.downcast()?)?))
    }

    fn instruction_span(&self, span: Span) -> Option<Span> {
        let indent = span.of(self.text()).find(|each: char| !each.is_whitespace())?;
        let at = self.instruction_at(Span { start: span.start + indent as u32, ..span })?;
        Some(self.span(at))
    }

    fn same_instruction(&self, span: Span, other: &dyn Module) -> Option<Span> {
        let (at, other) = (self.instruction_at(span)?, other.downcast::<Self>()?);
        (self.program().instructions() == other.program().instructions()).then(|| other.span(at))
    }

    /// Of several embedded files, the main one is that of the first function.
    fn embedded_source(&self) -> Option<(String, String)> {
        let program = self.program();
        let mut sources = debug::embedded_sources(program);
        let first = program.functions().find(|function| !function.is_declaration());
        let main = first.and_then(|function| debug::function_position(program, function));
        let main = main.and_then(|at| sources.iter().position(|(name, _)| *name == *at.file));
        (!sources.is_empty()).then(|| sources.swap_remove(main.unwrap_or_default()))
    }

    fn inspect(&self, function: &FunctionState, selected: Option<Span>, all: &mut Vec<Section>) {
        spirv::inspect(self, function, selected, all);
    }

    fn overview(&self) -> Vec<Section> {
        spirv::overview(self)
    }

    /// Words, unless they would lack instructions that could not be assembled.
    fn file_for_verifier(&self, stem: &str) -> Option<File> {
        if self.diagnostics().iter().any(Diagnostic::is_error) {
            return None;
        }
        let bytes = self.program().binary().to_words().into_iter().flat_map(u32::to_le_bytes);
        Some(File::from_bytes(format!("{stem}.spv"), bytes.collect()))
    }

    fn memory_terms(&self) -> &'static MemoryTerms {
        &TERMS
    }

    fn encoding(&self, span: Span) -> Option<&[u32]> {
        Some(self.program().instructions().get(self.instruction_at(span)?)?.words())
    }

    fn definition_in_word(&self, span: Span, word: usize) -> Option<Span> {
        let instruction = self.program().instructions().get(self.instruction_at(span)?)?;
        let word = *instruction.words().get(word)?;
        let id = instruction.ids().find(|&id| id == word)?;
        Some(self.span(self.program().defined_at(id)?))
    }
}
