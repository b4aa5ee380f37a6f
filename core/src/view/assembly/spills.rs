//! Spills and reloads: what the compiler's comments call so, or an access to a spill slot.

use crate::formats::Module;
use crate::formats::assembly::{AssemblyModule, SlotAccess};
use crate::text::Span;
use crate::view::graph::overlay::{Mark, Shade};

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

    /// What an instruction of machine IR is, in a function whose spill slots start at this number.
    pub fn of_machine_ir(instruction: &str, first_slot: usize) -> Option<Self> {
        SlotAccess::all(instruction).find_map(|access| match access {
            SlotAccess::Load(slot) if slot >= first_slot => Some(Self::Reload),
            SlotAccess::Store(slot) if slot >= first_slot => Some(Self::Spill),
            _ => None,
        })
    }

    pub fn mark(self, span: Span) -> Mark {
        let tag = match self {
            Self::Spill => "spill",
            Self::Reload => "reload",
        };
        Mark { span, shade: Shade::Tagged, tag: tag.into() }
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
