//! Hands instructions to the tables that say [what they mean](crate::machine).

use super::{Architecture, AssemblyModule, Syntax};
use crate::formats::Module;
use crate::machine::{Instruction, Machine, Written, X86Abi};
use crate::text::Span;

impl AssemblyModule {
    /// The instruction set of a function, if its instructions are known.
    pub fn machine(&self, index: usize) -> Option<Machine> {
        let (target, text) = (self.target(), self.text());
        Some(match target.architecture {
            Architecture::X86 => {
                let own = self.symbols().get(index)?.span.of(text);
                let is_coff = ["\t.def\t", "file format coff", "file format pe"];
                let abi = if own
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|it| it == "esp")
                {
                    X86Abi::I386
                } else if is_coff.iter().any(|sign| text.contains(sign)) {
                    X86Abi::Windows
                } else {
                    X86Abi::SystemV
                };
                Machine::X86 { is_intel: target.syntax == Syntax::Intel, abi }
            }
            Architecture::AArch64 => Machine::Aarch64,
            Architecture::RiscV => Machine::RiscV,
            Architecture::Ptx => Machine::Ptx,
            Architecture::Amdgpu => Machine::Amdgpu,
            Architecture::Other => return None,
        })
    }

    /// The words of the instruction at `span`.
    pub fn words(&self, span: Span) -> Instruction<'_> {
        let (parts, text) = (self.instruction(span), self.text());
        Instruction {
            prefix: Written::at(parts.prefix, text),
            mnemonic: parts.mnemonic.of(text),
            operands: parts.operands(text).map(|operand| Written::at(operand, text)).collect(),
        }
    }
}
