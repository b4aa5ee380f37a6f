//! The processors that estimates are offered for.

use crate::formats::assembly::Architecture::{self, AArch64, RiscV, X86};

/// A processor of which LLVM has a scheduling model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    /// What `-mcpu` calls it.
    pub id: &'static str,
    /// What people call it.
    pub label: &'static str,
    /// Its instruction set.
    pub architecture: Architecture,
}

const fn cpu(architecture: Architecture, id: &'static str, label: &'static str) -> Cpu {
    Cpu { id, label, architecture }
}

/// Of each architecture, the first is the default.
const ALL: &[Cpu] = &[
    cpu(X86, "skylake", "Skylake"),
    cpu(X86, "skylake-avx512", "Skylake with AVX-512"),
    cpu(X86, "haswell", "Haswell"),
    cpu(X86, "icelake-server", "Ice Lake"),
    cpu(X86, "alderlake", "Alder Lake"),
    cpu(X86, "sapphirerapids", "Sapphire Rapids"),
    cpu(X86, "znver2", "Zen 2"),
    cpu(X86, "znver3", "Zen 3"),
    cpu(X86, "znver4", "Zen 4"),
    cpu(AArch64, "neoverse-v2", "Neoverse V2"),
    cpu(AArch64, "neoverse-v1", "Neoverse V1"),
    cpu(AArch64, "neoverse-n2", "Neoverse N2"),
    cpu(AArch64, "neoverse-n1", "Neoverse N1"),
    cpu(AArch64, "cortex-a55", "Cortex-A55"),
    cpu(RiscV, "sifive-p670", "SiFive P670"),
    cpu(RiscV, "sifive-x280", "SiFive X280"),
    cpu(RiscV, "sifive-u74", "SiFive U74"),
];

const WITHOUT_AVX512: [&str; 5] = ["skylake", "haswell", "alderlake", "znver2", "znver3"];

impl Cpu {
    /// Every one of them.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().copied()
    }

    /// The one with this id.
    pub fn named(id: &str) -> Option<Self> {
        Self::all().find(|cpu| cpu.id == id)
    }

    /// The one that some flags of `llvm-mca` choose.
    pub fn in_flags(flags: &str) -> Option<Self> {
        Self::named(flags.split(' ').find_map(|flag| flag.strip_prefix("-mcpu="))?)
    }

    /// Those of one instruction set.
    pub fn of(architecture: Architecture) -> impl Iterator<Item = Self> {
        Self::all().filter(move |cpu| cpu.architecture == architecture)
    }

    /// The one that is wanted, if it is of this architecture, and else the first that can run the code.
    pub fn choose(architecture: Architecture, wanted: Option<&str>, code: &str) -> Option<Self> {
        let chosen = Self::of(architecture).find(|cpu| Some(cpu.id) == wanted);
        chosen.or_else(|| Self::of(architecture).find(|cpu| cpu.can_run(code)))
    }

    /// Whether it has the registers of some code. `llvm-mca` lets much of AVX-512 pass on any x86.
    pub fn can_run(self, code: &str) -> bool {
        let is_of_avx512 = |word: &str| match word.trim_end_matches(|it: char| it.is_ascii_digit())
        {
            "zmm" => true,
            "xmm" | "ymm" => word[3..].parse::<u8>().is_ok_and(|number| number >= 16),
            _ => false,
        };
        let mut words = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        !WITHOUT_AVX512.contains(&self.id)
            || !(code.contains("{%k") || code.contains("{k") || words.any(is_of_avx512))
    }

    /// The flags that make `llvm-mca` simulate it, and report what [`Estimate`](super::Estimate) reads.
    pub fn flags(self) -> [String; 4] {
        let triple = match self.architecture {
            AArch64 => "aarch64",
            RiscV => "riscv64",
            _ => "x86_64",
        };
        let (triple, cpu) = (format!("-mtriple={triple}"), format!("-mcpu={}", self.id));
        [triple, cpu, "-bottleneck-analysis".into(), "-json".into()]
    }
}
