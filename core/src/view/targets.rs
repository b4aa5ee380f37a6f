//! The target picker's choices, as flags for clang.

/// A machine to compile for.
pub struct Target {
    /// Its name in the picker.
    pub label: &'static str,
    /// Its `--target` flag, and any others that it needs.
    flags: &'static str,
}

/// The label of flags that name no target.
pub const DEFAULT: &str = "Host";

/// In the picker's order.
pub const TARGETS: [Target; 5] = [
    Target { label: "x86-64", flags: "--target=x86_64-unknown-linux-gnu" },
    Target { label: "AArch64", flags: "--target=aarch64-unknown-linux-gnu" },
    Target { label: "RISC-V", flags: "--target=riscv64-unknown-linux-gnu" },
    Target { label: "PTX", flags: "--target=nvptx64-nvidia-cuda -march=sm_70" },
    Target { label: "AMDGPU", flags: "--target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib" },
];

/// The label of the target that the flags name; for one that is not in the picker, its triple.
pub fn chosen(flags: &str) -> &str {
    let Some(flag) = flags.split(' ').rfind(|it| it.starts_with("--target=")) else {
        return DEFAULT;
    };
    let known = TARGETS.iter().find(|it| it.flags.split(' ').next() == Some(flag));
    known.map_or(&flag["--target=".len()..], |it| it.label)
}

/// The flags, with another target in place of theirs.
pub fn choose(flags: &str, label: &str) -> String {
    let flags_of = |label| TARGETS.iter().find(|it| it.label == label).map(|it| it.flags);
    let old = flags_of(chosen(flags)).unwrap_or_default();
    let stays = |word: &&str| {
        word.is_empty() || !word.starts_with("--target=") && old.split(' ').all(|it| it != *word)
    };
    let words: Vec<_> = flags.split(' ').filter(stays).chain(flags_of(label)).collect();
    words.join(" ").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_takes_its_own_flags_with_it() {
        let flags = choose("-O2 '-Da  b'", "AMDGPU");
        assert_eq!(chosen(&flags), "AMDGPU");
        assert_eq!(choose(&flags, DEFAULT), "-O2 '-Da  b'");
        assert_eq!(chosen("--target=wasm32"), "wasm32");
    }
}
