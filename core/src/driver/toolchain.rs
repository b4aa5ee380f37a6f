//! The tools of each target, by the names that `-ccc-print-bindings` gives them.

use super::offload::OffloadKind;
use super::triple::Triple;

/// Who turns assembly into an object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assembler {
    /// Clang does. `-fno-integrated-as` calls for this tool, if the target has one.
    Integrated(Option<&'static str>),
    /// Clang writes objects itself, but assembly files go to this tool.
    ForFiles(&'static str),
    /// Only this tool can.
    Outside(&'static str),
}

/// The tools that differ between targets.
#[derive(Clone, Copy, Debug)]
pub struct Toolchain {
    pub assembler: Assembler,
    pub linker: &'static str,
    pub archiver: Option<&'static str>,
}

impl Toolchain {
    /// The toolchain for a triple, as a host or as a device of some model.
    pub fn of(triple: &Triple, device: Option<OffloadKind>) -> Self {
        use Assembler::{ForFiles, Integrated, Outside};
        let or = |tool| Integrated(Some(tool));
        let gnu = or("GNU::Assembler");
        let (os, arch) = (|names| triple.os_is(names), |names| triple.arch_is(names));
        let (assembler, linker, archiver) = if triple.is_apple() {
            (or("darwin::Assembler"), "darwin::Linker", Some("darwin::StaticLibTool"))
        } else if os("linux hurd") {
            (gnu, "GNU::Linker", Some("GNU::StaticLibTool"))
        } else if triple.is_msvc() {
            (Integrated(None), "visualstudio::Linker", None)
        } else if triple.is_mingw() {
            (or("MinGW::Assemble"), "MinGW::Linker", None)
        } else if os("freebsd") {
            (or("freebsd::Assembler"), "freebsd::Linker", None)
        } else if os("netbsd") {
            (or("netbsd::Assembler"), "netbsd::Linker", None)
        } else if os("openbsd") {
            (or("openbsd::Assembler"), "openbsd::Linker", None)
        } else if os("solaris") {
            (gnu, "solaris::Linker", None)
        } else if os("aix") {
            (ForFiles("aix::Assembler"), "aix::Linker", None)
        } else if os("fuchsia") {
            (or("clang::as"), "fuchsia::Linker", Some("fuchsia::StaticLibTool"))
        } else if os("cuda") {
            (Outside("NVPTX::Assembler"), "NVPTX::Linker", None)
        } else if device == Some(OffloadKind::Hip) {
            (gnu, "AMDGCN::Linker", None)
        } else if os("amdhsa amdpal mesa3d") {
            (gnu, "amdgpu::Linker", None)
        } else if arch("nvptx") {
            (Outside("GNU::Assembler"), "gcc::Linker", None)
        } else if arch("wasm") {
            (or("clang::as"), "wasm::Linker", None)
        } else if arch("spirv") {
            (ForFiles("SPIR-V::Assembler"), "SPIR-V::Linker", None)
        } else if arch("avr") {
            (gnu, "AVR::Linker", None)
        } else if arch("hexagon") {
            (or("hexagon::Assembler"), "hexagon::Linker", Some("GNU::StaticLibTool"))
        } else if triple.is_bare() && arch("arm thumb aarch64 riscv") {
            (gnu, "baremetal::Linker", Some("baremetal::StaticLibTool"))
        } else {
            (gnu, "gcc::Linker", None)
        };
        Self { assembler, linker, archiver }
    }
}
