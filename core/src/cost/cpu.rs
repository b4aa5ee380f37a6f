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

impl Cpu {
    /// Every one of them.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().copied()
    }

    /// The one with this id.
    pub fn named(id: &str) -> Option<Self> {
        Self::all().find(|cpu| cpu.id == id)
    }

    /// Those of one instruction set.
    pub fn of(architecture: Architecture) -> impl Iterator<Item = Self> {
        Self::all().filter(move |cpu| cpu.architecture == architecture)
    }

    /// The one that is wanted, if it is of this architecture, and else one that can run the code.
    pub fn choose(architecture: Architecture, wanted: Option<&str>, code: &str) -> Option<Self> {
        let has_avx512 = architecture == X86 && (code.contains("zmm") || code.contains("k1}"));
        let chosen = Self::of(architecture).find(|cpu| Some(cpu.id) == wanted);
        chosen.or_else(|| Self::of(architecture).find(|it| !has_avx512 || it.id.ends_with("512")))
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
