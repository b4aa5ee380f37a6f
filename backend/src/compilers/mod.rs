//! The compilers: which are installed, and how each is run.
//!
//! A [`Family`] knows the command lines and outputs of one program, and nothing else. It is given
//! a [`Job`], which runs commands and keeps their outputs. To add a compiler, write such a module and
//! list it in [`FAMILIES`].
//!
//! The server only checks a request and writes an [`Order`]. The job is a process of its own, inside
//! the sandbox, so whatever a family reads of a source or of a compiler's output, it reads there.

mod action;
mod call;
mod clang;
mod command_line;
pub mod diagnostics;
pub mod dumping;
pub mod explorer;
mod extras;
mod installed;
mod job;
mod mlir_opt;
mod offload;
mod opt;
mod order;
mod paths;
mod process;
mod ptxas;
mod remarks;
mod runner;
pub mod rustc;
pub mod sdk;
mod shaders;
mod stand_ins;
pub mod sysroot;
mod timeline;
mod verify;

use cutaway_core::workspace::Language;

use self::call::Call;
pub use self::call::quoted;
pub use self::installed::{Compiler, Extra, Installed};
use self::job::{Job, Stop};
pub use self::order::Order;
pub use self::runner::{Invalid, MAX_FILES, Runner, Task};

/// Every family. For each language, the first that is installed is the default.
pub const FAMILIES: &[Family] = &[
    clang::FAMILY,
    command_line::FAMILY,
    opt::FAMILY,
    rustc::FAMILY,
    mlir_opt::FAMILY,
    shaders::glslang::FAMILY,
    shaders::hlsl::DXC,
    shaders::hlsl::SLANG,
    shaders::wgsl::FAMILY,
    shaders::opencl::FAMILY,
    shaders::tools::FAMILY,
];

/// The [`Family::program`]s that are linked into Cutaway. Each runs in the sandbox like any other,
/// through the hidden command of its name.
const BUILT_IN: &[&str] = &[shaders::wgsl::FAMILY.program];

/// The option that, as `assembly`, asks for an output of that name instead of IR.
pub const OUTPUT_OPTION: &str = "output";

/// How to use one program for some languages. Several families may share a program.
pub struct Family {
    /// The program's file name. Versions such as `clang-20` are found too.
    pub program: &'static str,
    /// What it takes.
    pub languages: &'static [Language],
    /// The package on conda-forge that has it. Without one, it is used only where it is installed.
    pub package: Option<&'static str>,
    /// Runs its commands, and gives the job their outputs.
    pub compile: fn(&mut Job) -> Result<(), Stop>,
}
