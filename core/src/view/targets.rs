//! The target picker's choices, as flags for clang.

use crate::driver::DEFAULT_TARGET;
use crate::driver::args::words::{self, Word};
use crate::driver::triple::{self, Triple};

/// A machine to compile for.
pub struct TargetChoice {
    /// Its name in the picker.
    pub label: &'static str,
    triple: &'static str,
    /// The other flags that it needs.
    flags: &'static [&'static str],
}

/// The label of flags that name no target.
pub const DEFAULT: &str = "Host";

/// In the picker's order. RISC-V gets its vector extension, as the other processors have theirs.
pub const TARGETS: [TargetChoice; 5] = [
    TargetChoice { label: "x86-64", triple: "x86_64-unknown-linux-gnu", flags: &[] },
    TargetChoice { label: "AArch64", triple: "aarch64-unknown-linux-gnu", flags: &[] },
    TargetChoice {
        label: "RISC-V",
        triple: "riscv64-unknown-linux-gnu",
        flags: &["-march=rv64gcv"],
    },
    TargetChoice { label: "PTX", triple: "nvptx64-nvidia-cuda", flags: &["-march=sm_70"] },
    TargetChoice {
        label: "AMDGPU",
        triple: "amdgcn-amd-amdhsa",
        flags: &["-mcpu=gfx90a", "-nogpulib"],
    },
];

/// The options whose values belong to one architecture, and are errors on any other.
const PROCESSOR_OPTIONS: [&str; 4] = ["-march=", "-mcpu=", "-mtune=", "-mabi="];

impl TargetChoice {
    /// Its triple.
    pub fn triple(&self) -> Triple {
        Triple::parse(self.triple)
    }

    /// The one that a triple means, however that is spelt.
    fn of(written: &str) -> Option<&'static Self> {
        let triple = Triple::parse(written);
        TARGETS.iter().find(|target| {
            let own = target.triple();
            own == triple
                || own.is_gnu_linux() && triple.is_gnu_linux() && own.machine() == triple.machine()
        })
    }
}

/// The label of the target that the flags name; for one that is not in the picker, its triple.
pub fn chosen(flags: &str) -> String {
    let words = words_of(flags);
    let Some((_, triple)) = triple::named_in(&words).last() else { return DEFAULT.into() };
    TargetChoice::of(triple).map_or(triple, |target| target.label).into()
}

/// The flags, with another target in place of theirs.
pub fn choose(flags: &str, label: &str) -> String {
    if label == chosen(flags) {
        return flags.into();
    }
    let words = words_of(flags);
    let named: Vec<_> = triple::named_in(&words).collect();
    let old = named.last().map_or(DEFAULT_TARGET, |(_, triple)| triple);
    let new = TARGETS.iter().find(|target| target.label == label);
    let same_machine = Triple::parse(old).machine()
        == Triple::parse(new.map_or(DEFAULT_TARGET, |target| target.triple)).machine();
    let goes = |at: usize, word: &str| {
        named.iter().any(|(words, _)| words.contains(&at))
            || TargetChoice::of(old).is_some_and(|target| target.flags.contains(&word))
            || !same_machine && PROCESSOR_OPTIONS.iter().any(|option| word.starts_with(option))
    };
    let (mut kept, mut from) = (String::new(), 0);
    for (_, word) in words.iter().enumerate().filter(|(at, word)| goes(*at, &word.text)) {
        kept.push_str(flags[from..word.span.start as usize].trim_end());
        from = word.span.end as usize;
    }
    kept.push_str(flags[from..].trim_end());
    if let Some(TargetChoice { triple, flags, .. }) = new {
        kept = format!("{kept} --target={triple} {}", flags.join(" "));
    }
    kept.trim().into()
}

/// Flags with a quote that is still open have no words.
fn words_of(flags: &str) -> Vec<Word> {
    words::commands(flags).unwrap_or_default().concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_takes_its_own_flags_with_it() {
        let flags = choose("-O2 '-Da  b'", "AMDGPU");
        assert_eq!(chosen(&flags), "AMDGPU");
        assert_eq!(choose(&flags, DEFAULT), "-O2 '-Da  b'");
    }

    #[test]
    fn any_spelling_of_a_target_moves_the_picker() {
        for (flags, label) in [
            ("-O2 -target aarch64-linux-gnu", "AArch64"),
            ("-target\t 'arm64-none-linux-gnu' -O2", "AArch64"),
            ("--target=wasm32 -target riscv64-unknown-linux-gnu", "RISC-V"),
            ("-target nvptx64-nvidia-cuda --target=wasm32", "wasm32"),
            ("-target aarch64-apple-macos", "aarch64-apple-macos"),
            ("'-DA --target=wasm32' -target", DEFAULT),
        ] {
            assert_eq!(chosen(flags), label, "{flags}");
        }
    }

    #[test]
    fn a_processor_stays_only_on_its_own_architecture() {
        let flags = "-O2 -target aarch64-linux-gnu -mcpu=neoverse-v2 -Wall";
        assert_eq!(choose(flags, "PTX"), "-O2 -Wall --target=nvptx64-nvidia-cuda -march=sm_70");
        assert_eq!(choose(flags, "AArch64"), flags);
        assert_eq!(
            choose("-march=haswell", "x86-64"),
            "-march=haswell --target=x86_64-unknown-linux-gnu"
        );
    }
}
