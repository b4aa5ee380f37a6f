//! What can be had besides a module itself.

use std::ops::BitOr;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Encoding, Output, OutputKind};

/// The extras that a compiler offers, or that it offers for one module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Capabilities {
    /// A function's timeline.
    pub timeline: bool,
    /// The timeline, continued through the code generator.
    pub machine_timeline: bool,
    /// The module's assembly.
    pub assembly: bool,
    /// The extra `advice`: the optimiser's remarks, and for C, C++ and Rust the answers too.
    pub remarks: bool,
    /// The compiler is not built on LLVM. Its module is assembly, and there is no IR to show.
    pub assembly_only: bool,
}

impl BitOr for Capabilities {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            timeline: self.timeline | other.timeline,
            machine_timeline: self.machine_timeline | other.machine_timeline,
            assembly: self.assembly | other.assembly,
            remarks: self.remarks | other.remarks,
            assembly_only: self.assembly_only | other.assembly_only,
        }
    }
}

/// An [`Output`] as it is read. The first release wrote no capabilities.
#[derive(Deserialize)]
pub(super) struct StoredOutput {
    name: String,
    label: String,
    kind: OutputKind,
    text: String,
    #[serde(default)]
    encoding: Encoding,
    #[serde(default)]
    command: String,
    #[serde(default, deserialize_with = "present")]
    capabilities: Option<Capabilities>,
}

/// What is written is no `Option`, and a binary format must read just what was written.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Capabilities>, D::Error> {
    Capabilities::deserialize(deserializer).map(Some)
}

impl From<StoredOutput> for Output {
    fn from(stored: StoredOutput) -> Self {
        let capabilities = stored.capabilities.unwrap_or_else(|| stored.first_releases());
        let StoredOutput { name, label, kind, text, encoding, command, .. } = stored;
        Self { name, label, kind, text, encoding, command, capabilities }
    }
}

impl StoredOutput {
    /// What the first release offered for this output. Its programs are a closed list, and the last
    /// command tells which of them made the module. This does not grow with new compilers.
    fn first_releases(&self) -> Capabilities {
        let none = Capabilities::default();
        if self.kind != OutputKind::Ir || self.name == Output::INPUT {
            return none;
        }
        let last = self.command.rsplit(" && ").next().unwrap_or_default();
        let mut words = last.split([' ', '-']);
        match (words.next().unwrap_or_default(), words.next().unwrap_or_default()) {
            ("opt", _) => Capabilities { timeline: true, remarks: true, ..none },
            (_, "opt") => Capabilities { timeline: true, ..none },
            ("llvm", "dis") | ("mlir", "translate") => none,
            // A shader compiler wrote SPIR-V.
            _ if self.encoding != Encoding::Utf8 => none,
            // What is left is clang and rustc, under whatever name they were installed.
            _ => Capabilities {
                timeline: true,
                machine_timeline: true,
                assembly: true,
                remarks: true,
                ..none
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(output: serde_json::Value) -> [bool; 4] {
        let Capabilities { timeline, machine_timeline, assembly, remarks, .. } =
            Output::deserialize(output).unwrap().capabilities;
        [timeline, machine_timeline, assembly, remarks]
    }

    #[test]
    fn an_output_of_the_first_release_offers_what_it_did() {
        let (all, none) = ([true; 4], [false; 4]);
        for (command, encoding, expected) in [
            ("clang-20 -S -emit-llvm -o - a.c", "utf8", all),
            ("TOOLCHAIN=$(clang -print-resource-dir)/../../.. && cc a.cpp", "utf8", all),
            ("RUSTC_BOOTSTRAP=1 rustc --emit=llvm-ir a.rs", "utf8", all),
            ("opt-21 -O2 -S a.ll", "utf8", [true, false, false, true]),
            ("llvm-dis a.bc -o -", "utf8", none),
            ("mlir-opt a.mlir --cse", "utf8", [true, false, false, false]),
            ("mlir-opt a.mlir >b.mlir && mlir-translate b.mlir", "utf8", none),
            ("clang --target=spirv64 -x cl a.cl", "base64", none),
            ("glslang a.frag && spirv-opt -O out.spv", "base64", [true, false, false, false]),
        ] {
            let output = json!({
                "name": "ir", "label": "", "kind": "ir", "text": "",
                "encoding": encoding, "command": command,
            });
            assert_eq!(read(output), expected, "{command}");
        }
    }

    #[test]
    fn stored_capabilities_are_not_guessed_at() {
        let output = json!({
            "name": "ir", "label": "", "kind": "ir", "text": "",
            "command": "clang a.c", "capabilities": { "later": true },
        });
        assert_eq!(read(output), [false; 4]);
    }
}
