//! What machine instructions mean: the registers that each reads and writes, and a sentence.
//!
//! Each instruction set has a [table](table) of mnemonics, and a module that knows how its operands
//! name registers. An instruction that is in no table claims nothing. Calls and returns follow the
//! platform's usual calling convention.

mod aarch64;
mod amdgpu;
mod operand;
mod ptx;
pub mod reaching;
mod riscv;
mod table;
#[cfg(test)]
mod tests;
mod x86;

pub use self::operand::Written;
use crate::text::Span;

/// An instruction set, with what else decides the meaning of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    /// x86-64.
    X86 {
        /// Whether destinations come first, as in Intel's syntax.
        is_intel: bool,
        /// How calls are made.
        abi: X86Abi,
    },
    /// AArch64.
    Aarch64,
    /// RISC-V. Its vector registers are left out, since `vsetvli` decides how many a name covers.
    RiscV,
    /// NVIDIA's PTX.
    Ptx,
    /// AMD's GPUs.
    Amdgpu,
}

/// A calling convention of x86.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum X86Abi {
    /// That of Linux and macOS.
    SystemV,
    /// Microsoft's.
    Windows,
    /// That of 32-bit code, whose arguments are on the stack.
    I386,
}

/// An instruction, split into its words.
#[derive(Clone, Debug)]
pub struct Instruction<'a> {
    /// What stands before the mnemonic: `lock`, `rep`, or the guard of a PTX instruction.
    pub prefix: Written<'a>,
    /// Its name.
    pub mnemonic: &'a str,
    /// Its operands, in the order in which they are written.
    pub operands: Vec<Written<'a>>,
}

/// A register, or some parts of it that can be written without the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Register {
    /// One name for all that overlap it: `rax` for `al`, and `v3` for `d3`.
    pub whole: String,
    /// A bit for each part.
    pub parts: u8,
}

/// What an instruction does with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// It takes its value.
    Read,
    /// It leaves the function, whose callee or caller takes it if their signature says so.
    MayRead,
    /// It replaces its value.
    Write,
    /// It replaces it under some condition, or only a piece of it.
    MayWrite,
    /// It is a call, after which the register holds a result or nothing of use.
    Clobber,
}

/// One use of a register by an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// What is done.
    pub kind: AccessKind,
    /// The register, as it is written or would be.
    pub name: String,
    /// Where it is written, unless it is implied.
    pub span: Option<Span>,
    /// All that the name covers.
    pub registers: Vec<Register>,
}

/// What is known of an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Semantics {
    /// What it does, in a sentence or two.
    pub sentence: String,
    /// Its registers: first those that are written out, and then those that are implied.
    pub accesses: Vec<Access>,
}

impl Machine {
    /// What an instruction means, if it is a known one.
    pub fn semantics(self, instruction: &Instruction) -> Option<Semantics> {
        match self {
            Self::X86 { is_intel, abi } => x86::semantics(instruction, is_intel, abi),
            Self::Aarch64 => aarch64::semantics(instruction),
            Self::RiscV => riscv::semantics(instruction),
            Self::Ptx => ptx::semantics(instruction),
            Self::Amdgpu => amdgpu::semantics(instruction),
        }
    }

    /// What a jump to another function may pass to it.
    pub fn tail_call(self) -> Vec<Access> {
        let convention = match self {
            Self::X86 { abi, .. } => x86::convention(abi),
            Self::Aarch64 => &aarch64::CONVENTION,
            Self::RiscV => &riscv::CONVENTION,
            Self::Amdgpu => &amdgpu::CONVENTION,
            Self::Ptx => return Vec::new(),
        };
        convention.tail_call()
    }

    /// The registers that an instruction names, whether or not it is known what it does with them.
    pub fn named(self, instruction: &Instruction) -> Vec<Register> {
        let operands = instruction.operands.iter();
        let mentions = operands.flat_map(|operand| operand.mentions(self.naming()));
        mentions.flat_map(|mention| mention.registers).collect()
    }

    /// The registers that LLVM's code generator calls so. It joins those of a tuple with `_`.
    pub fn named_by_llvm(self, name: &str) -> Vec<Register> {
        let name = match name {
            "eflags" | "nzcv" => "flags".to_owned(),
            _ => name.replace("gpr", "").replace("_lo16", ".l").replace("_hi16", ".h"),
        };
        let of_tuple = || name.split('_').filter_map(self.naming()).flatten().collect();
        self.naming()(&name).unwrap_or_else(of_tuple)
    }

    fn naming(self) -> operand::Naming {
        match self {
            Self::X86 { .. } => x86::registers,
            Self::Aarch64 => aarch64::registers,
            Self::RiscV => riscv::registers,
            Self::Ptx => ptx::registers,
            Self::Amdgpu => amdgpu::registers,
        }
    }
}

impl Register {
    /// Every part of a register.
    const ALL: u8 = u8::MAX;

    fn new(whole: impl Into<String>, parts: u8) -> Self {
        Self { whole: whole.into(), parts }
    }

    /// The virtual register that is written so, as in `%12`.
    pub fn virtual_named(name: &str) -> Option<Self> {
        Some(Self::new(name, Self::ALL)).filter(Self::is_virtual)
    }

    /// Whether it is one that the register allocator has yet to replace.
    pub fn is_virtual(&self) -> bool {
        self.whole.strip_prefix('%').is_some_and(|number| number.parse::<u32>().is_ok())
    }
}

impl AccessKind {
    /// Whether it takes a value, and does not leave one.
    pub fn is_read(self) -> bool {
        matches!(self, Self::Read | Self::MayRead)
    }

    /// Whether it is the calling convention that says so, and not the instruction set.
    pub fn is_by_convention(self) -> bool {
        matches!(self, Self::MayRead | Self::Clobber)
    }
}
