//! How each target's instructions branch. One that is not in its table goes on to the next.

use super::instruction::Instruction;
use super::target::{Architecture, Syntax, Target};
use super::words::{WordKind, trimmed, unquoted, words};
use crate::text::Span;

/// What an instruction does to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// Nothing.
    Next,
    /// It goes to a label or a symbol.
    Jump,
    /// It goes to an address in a register or in memory.
    IndirectJump,
    /// It calls a function.
    Call,
    /// It leaves the function.
    Return,
    /// It stops the program.
    Trap,
}

/// An instruction's effect on the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    /// What it does.
    pub transfer: Transfer,
    /// It may also do nothing, and go on to the next instruction.
    pub is_conditional: bool,
    /// The label or symbol that it names, without quotes and `@PLT`. In a disassembly, the address
    /// and what follows it.
    pub destination: Option<Span>,
}

impl Branch {
    /// How `instruction` branches.
    #[inline(always)]
    pub fn of(text: &str, instruction: Instruction, target: Target) -> Self {
        let mut lower_case = [0; 24];
        let mut mnemonic = instruction.mnemonic.of(text);
        if mnemonic.starts_with(|first: char| first.is_ascii_uppercase())
            && let Some(copy) = lower_case.get_mut(..mnemonic.len())
        {
            copy.copy_from_slice(mnemonic.as_bytes());
            copy.make_ascii_lowercase();
            mnemonic = str::from_utf8(copy).unwrap_or_default();
        }
        let arguments = instruction.arguments.of(text);
        let (transfer, is_conditional) = match target.architecture {
            Architecture::X86 => x86(mnemonic, arguments, target.syntax),
            Architecture::AArch64 => aarch64(mnemonic),
            Architecture::RiscV => risc_v(mnemonic, arguments),
            Architecture::Ptx => (ptx(mnemonic), !instruction.prefix.is_empty()),
            Architecture::Amdgpu => amdgpu(mnemonic),
            Architecture::Other => (Transfer::Next, false),
        };
        let destination = match transfer {
            Transfer::Jump | Transfer::Call => destination(text, instruction, mnemonic, target),
            _ => None,
        };
        Self { transfer, is_conditional: is_conditional && transfer != Transfer::Next, destination }
    }

    /// Whether the next instruction may follow it, if every call returns.
    pub fn falls_through(self) -> bool {
        self.is_conditional || matches!(self.transfer, Transfer::Next | Transfer::Call)
    }
}

const ALWAYS: bool = false;
const MAYBE: bool = true;

fn x86(mnemonic: &str, arguments: &str, syntax: Syntax) -> (Transfer, bool) {
    match mnemonic {
        "jmp" | "jmpq" | "jmpl" if is_x86_indirect(arguments, syntax) => {
            (Transfer::IndirectJump, ALWAYS)
        }
        "jmp" | "jmpq" | "jmpl" => (Transfer::Jump, ALWAYS),
        "call" | "callq" | "calll" => (Transfer::Call, ALWAYS),
        "ret" | "retq" | "retl" | "retn" | "retf" | "lret" | "lretq" | "iret" | "iretq"
        | "iretd" | "sysret" | "sysretq" | "uiret" => (Transfer::Return, ALWAYS),
        "ud2" | "ud2a" | "ud1" | "ud1l" | "ud1q" | "ud0" => (Transfer::Trap, ALWAYS),
        "loop" | "loope" | "loopz" | "loopne" | "loopnz" | "xbegin" => (Transfer::Jump, MAYBE),
        _ if mnemonic.starts_with('j') => (Transfer::Jump, MAYBE),
        _ => (Transfer::Next, ALWAYS),
    }
}

/// A jump through the global offset table goes to the symbol that it names.
fn is_x86_indirect(operand: &str, syntax: Syntax) -> bool {
    let is_computed = match syntax {
        Syntax::Att => operand.starts_with('*'),
        _ => operand.ends_with(']') || super::registers::x86(operand).is_some(),
    };
    is_computed && !operand.contains("@GOTPCREL")
}

fn aarch64(mnemonic: &str) -> (Transfer, bool) {
    const CONDITIONS: [&str; 16] = [
        "eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt",
        "le",
    ];
    // GCC leaves the dot out of `b.eq`.
    let is_condition =
        |rest: &str| rest.starts_with('.') || rest.starts_with("c.") || CONDITIONS.contains(&rest);
    match mnemonic {
        "b" | "b.al" => (Transfer::Jump, ALWAYS),
        "br" | "braa" | "brab" | "braaz" | "brabz" => (Transfer::IndirectJump, ALWAYS),
        "bl" | "blr" | "blraa" | "blrab" | "blraaz" | "blrabz" => (Transfer::Call, ALWAYS),
        "ret" | "retaa" | "retab" | "eret" => (Transfer::Return, ALWAYS),
        // `__builtin_debugtrap` is a `brk` too, but one that goes on is followed by plain code.
        "brk" | "udf" => (Transfer::Trap, ALWAYS),
        "tbz" | "tbnz" => (Transfer::Jump, MAYBE),
        _ if mnemonic.starts_with("cb") => (Transfer::Jump, MAYBE),
        _ if mnemonic.strip_prefix('b').is_some_and(is_condition) => (Transfer::Jump, MAYBE),
        _ => (Transfer::Next, ALWAYS),
    }
}

fn risc_v(mnemonic: &str, arguments: &str) -> (Transfer, bool) {
    let links = || !arguments.starts_with("zero") && !arguments.starts_with("x0");
    match mnemonic.strip_prefix("c.").unwrap_or(mnemonic) {
        "j" | "jump" | "tail" => (Transfer::Jump, ALWAYS),
        "call" => (Transfer::Call, ALWAYS),
        "jal" | "jalr" if links() => (Transfer::Call, ALWAYS),
        "jal" => (Transfer::Jump, ALWAYS),
        "jr" | "jalr" if arguments.ends_with("ra") || arguments.ends_with("(ra)") => {
            (Transfer::Return, ALWAYS)
        }
        "jr" | "jalr" => (Transfer::IndirectJump, ALWAYS),
        "ret" | "mret" | "sret" | "cm.popret" | "cm.popretz" => (Transfer::Return, ALWAYS),
        "unimp" => (Transfer::Trap, ALWAYS),
        "beq" | "bne" | "blt" | "bge" | "bltu" | "bgeu" | "bgt" | "ble" | "bgtu" | "bleu"
        | "beqz" | "bnez" | "blez" | "bgez" | "bltz" | "bgtz" => (Transfer::Jump, MAYBE),
        _ => (Transfer::Next, ALWAYS),
    }
}

fn ptx(mnemonic: &str) -> Transfer {
    match mnemonic.split('.').next().unwrap_or_default() {
        "bra" => Transfer::Jump,
        "brx" => Transfer::IndirectJump,
        "call" => Transfer::Call,
        "ret" | "exit" => Transfer::Return,
        "trap" => Transfer::Trap,
        _ => Transfer::Next,
    }
}

fn amdgpu(mnemonic: &str) -> (Transfer, bool) {
    match mnemonic {
        "s_branch" => (Transfer::Jump, ALWAYS),
        "s_setpc_b64" | "s_set_pc_i64" => (Transfer::IndirectJump, ALWAYS),
        "s_swappc_b64" | "s_swap_pc_i64" | "s_call_b64" => (Transfer::Call, ALWAYS),
        "s_endpgm" | "s_endpgm_saved" => (Transfer::Return, ALWAYS),
        _ if mnemonic.starts_with("s_cbranch_") => (Transfer::Jump, MAYBE),
        _ => (Transfer::Next, ALWAYS),
    }
}

fn destination(
    text: &str,
    instruction: Instruction,
    mnemonic: &str,
    target: Target,
) -> Option<Span> {
    let mut operands = instruction.operands(text);
    let operand = match target.architecture {
        Architecture::X86 => instruction.arguments,
        Architecture::Ptx => operands.find(|operand| !operand.of(text).starts_with('('))?,
        Architecture::RiscV if mnemonic == "jump" => operands.next()?,
        _ if mnemonic.starts_with("blr") || mnemonic.ends_with("jalr") => return None,
        _ if mnemonic.starts_with("s_swap") => return None,
        _ => operands.last()?,
    };
    let written = operand.of(text);
    let is_x86 = target.architecture == Architecture::X86;
    if written.starts_with('%') || is_x86 && is_x86_indirect(written, target.syntax) {
        return None;
    }
    if target.is_disassembly {
        return Some(operand);
    }
    if let Some(at) = memchr::memrchr(b'@', written.as_bytes())
        .filter(|_| !written.ends_with('"') && !written.starts_with('?'))
    {
        let before = Span { start: operand.start, end: operand.start + at as u32 };
        if written[at..].starts_with("@GOT") {
            let symbol = words(text, before).filter(|word| word.kind != WordKind::Mark).last()?;
            return Some(unquoted(text, symbol.span));
        }
        return Some(unquoted(text, before));
    }
    let size = ["short ", "SHORT ", "near "].iter().find(|size| written.starts_with(**size));
    let start = operand.start + size.map_or(0, |size| size.len() as u32);
    Some(unquoted(text, trimmed(text, Span { start, end: operand.end })))
}
