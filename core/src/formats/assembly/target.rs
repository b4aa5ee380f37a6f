//! The machine that a text is for, and how its assembler spells things.

use serde::{Deserialize, Serialize};

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Architecture {
    /// x86-64, and its 32-bit subset.
    X86,
    /// 64-bit Arm.
    AArch64,
    /// RISC-V, of either width.
    RiscV,
    /// NVIDIA's virtual instruction set.
    Ptx,
    /// AMD's GPUs.
    Amdgpu,
    /// Any other. Its text is listed, but its branches are not known.
    Other,
}

/// A way to write instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Syntax {
    /// x86 with the destination last: `movl %edi, %eax`.
    Att,
    /// x86 with the destination first: `mov eax, edi`.
    Intel,
    /// The only one that the architecture has.
    Standard,
}

/// What has to be known of a text before it can be cut into statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its instruction set.
    pub architecture: Architecture,
    /// How its instructions are written.
    pub syntax: Syntax,
    /// It is what `objdump -d` prints, with an address before each instruction.
    pub is_disassembly: bool,
    /// It is for Mach-O, where every label that starts with `L` is the assembler's own.
    pub(super) is_mach_o: bool,
    /// `;` starts a comment. Otherwise it parts two statements.
    pub(super) has_semicolon_comments: bool,
}

impl Target {
    /// Whether a comment starts with `rest`, which follows some code on its line.
    pub(super) fn starts_comment(self, rest: &[u8]) -> bool {
        let is_spaced = || rest.get(1).is_none_or(u8::is_ascii_whitespace);
        match (rest, self.architecture) {
            ([b'/', b'/', ..], _) => true,
            ([b';', ..], _) => self.has_semicolon_comments,
            ([b'#', ..], Architecture::X86 | Architecture::RiscV) => true,
            ([b'#' | b'@', ..], Architecture::Other) => is_spaced(),
            _ => false,
        }
    }

    /// Whether a label is known only to the assembler, and is no symbol of the object file.
    pub(super) fn is_local(self, label: &str) -> bool {
        match label.as_bytes() {
            [b'.' | b'$', b'L', ..] | [b'0'..=b'9', ..] | [b'L', b'0'..=b'9', ..] => true,
            [b'L', ..] if self.is_mach_o => true,
            [b'L', ..] => ["LBB", "Ltmp", "Lfunc_", "LJTI", "LCPI", "Lloh", "Lexception"]
                .iter()
                .any(|start| label.starts_with(start)),
            _ => false,
        }
    }
}

/// What a compiler made a local label for, as its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LabelRole {
    /// LLVM's `.LBB0_3`.
    LlvmBlock,
    /// GCC's `.L3`, which is a block or a jump table.
    Numbered,
    /// LLVM's `.LJTI0_0` and `$L_brx_0`.
    JumpTable,
    /// LLVM's `.Ltmp3`: a place that a table refers to.
    Temporary,
    /// LLVM's `.Lfunc_end0`.
    FunctionEnd,
    /// A place from which an offset is counted.
    Anchor,
    Other,
}

impl LabelRole {
    pub fn of(label: &str) -> Self {
        let Some(name) = label.trim_start_matches(['.', '$']).strip_prefix('L') else {
            return Self::Other;
        };
        let name = name.trim_start_matches('_');
        let (stem, number) =
            name.split_at(name.bytes().take_while(|it| !it.is_ascii_digit()).count());
        match stem {
            _ if number.is_empty() => Self::Other,
            _ if number.ends_with("$pb") => Self::Anchor,
            // GCC's `.LBB3` begins a lexical block, for the debugger.
            "BB" if number.contains('_') => Self::LlvmBlock,
            "" if number.bytes().all(|it| it.is_ascii_digit()) => Self::Numbered,
            "JTI" | "brx_" => Self::JumpTable,
            "tmp" => Self::Temporary,
            "func_end" => Self::FunctionEnd,
            "rtx" | "pcrel_hi" | "post_getpc" | "A" | "tlsdesc_hi" | "func_begin" => Self::Anchor,
            _ => Self::Other,
        }
    }

    /// Whether such a label, among instructions, starts a block.
    pub fn starts_block(self) -> bool {
        matches!(self, Self::LlvmBlock | Self::Numbered)
    }
}
