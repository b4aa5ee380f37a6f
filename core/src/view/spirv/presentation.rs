//! How a SPIR-V module is shown as a whole: its listing, and the source that it holds.

use serde::{Deserialize, Serialize};

use super::instruction_span;
use crate::formats::Module;
use crate::formats::spirv::disassemble::Naming;
use crate::formats::spirv::{SpirvModule, debug};
use crate::text::{Diagnostic, Lines};
use crate::workspace::Message;

/// What the page needs to know of a SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// It came as assembly, and so can be shown as it was written.
    pub is_assembly: bool,
    /// The name and the text of the source that it holds.
    pub source: Option<(String, String)>,
}

impl Outline {
    /// Of several embedded files, the main one is that of the first function.
    pub fn of(module: &SpirvModule) -> Self {
        let program = module.program();
        let mut sources = debug::embedded_sources(program);
        let first = program.functions().find(|function| !function.is_declaration());
        let main = first.and_then(|function| debug::function_position(program, function));
        let main = main.and_then(|at| sources.iter().position(|(name, _)| *name == *at.file));
        let source = (!sources.is_empty()).then(|| sources.swap_remove(main.unwrap_or_default()));
        Self { is_assembly: module.is_assembly(), source }
    }
}

/// How a SPIR-V module is to be shown. Other formats ignore it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Presentation {
    /// How ids are written, unless they are left as they came.
    pub naming: Option<Naming>,
    /// What a validator said of the module, by the lines of its listing.
    pub complaints: Vec<Message>,
}

impl Presentation {
    /// `module` as it is to be shown, unless that is as it is.
    pub fn apply(&self, module: &SpirvModule) -> Option<SpirvModule> {
        let naming = self.naming.or((!self.complaints.is_empty()).then_some(Naming::Friendly))?;
        let mut module = module.relisted(naming)?;
        let lines = Lines::new(module.text());
        for Message { severity, message, position } in self.complaints.iter().cloned() {
            let line = position.and_then(|position| lines.span(position.line));
            if let Some(span) = line.and_then(|line| instruction_span(&module, line)) {
                module.report(Diagnostic { severity, span, message });
            }
        }
        Some(module)
    }
}
