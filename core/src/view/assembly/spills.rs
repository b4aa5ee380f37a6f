//! Spills and reloads, as the compiler's comments name them. Nothing else counts as one.

use crate::formats::Module;
use crate::formats::assembly::AssemblyModule;
use crate::text::Span;

/// A move between a register and a stack slot that the register allocator has added.
#[derive(Clone, Copy, PartialEq)]
pub enum SpillKind {
    Spill,
    Reload,
}

impl SpillKind {
    /// What LLVM says after the instruction at `span`: `# 8-byte Spill`, `# 4-byte Folded Reload`.
    pub fn of(module: &AssemblyModule, span: Span) -> Option<Self> {
        if span.is_empty() {
            return None;
        }
        let comment = module.comment(span).of(module.text());
        let (_, kind) = comment.split_once("-byte ").or(comment.split_once("Unknown-size "))?;
        match kind.trim_start_matches("Folded ").trim_end() {
            "Spill" => Some(Self::Spill),
            "Reload" => Some(Self::Reload),
            _ => None,
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::Spill => "spill",
            Self::Reload => "reload",
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Spill => "The compiler marks this as a spill: it saves a register on the stack.",
            Self::Reload => {
                "The compiler marks this as a reload: it reads a value that was saved on the stack."
            }
        }
    }
}
