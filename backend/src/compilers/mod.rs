//! The compilers: which are installed, and how each is run.
//!
//! A [`Family`] knows the command lines and outputs of one program, and nothing else. Its hooks
//! are given a [`Job`], which runs commands and keeps their outputs. To add a compiler, write such a
//! module and list it in [`FAMILIES`].
//!
//! The server only checks a request and writes an [`Order`]. The job is a process of its own, inside
//! the sandbox, so whatever a family reads of a source or of a compiler's output, it reads there.

mod action;
pub mod advice;
mod answer;
mod call;
pub mod clang;
mod command_line;
pub mod demangling;
mod diagnostics;
pub mod dumping;
pub mod explorer;
mod family;
mod gcc;
mod included;
mod inspection;
mod installed;
mod job;
pub mod lacking;
mod launch;
mod linking;
mod llc;
pub mod mca;
pub mod mlir_opt;
mod offload;
pub mod opt;
mod order;
mod paths;
mod plugin;
pub mod process;
mod ptxas;
mod runner;
pub mod rustc;
pub mod sdk;
pub mod shaders;
mod stand_ins;
pub mod sysroot;
mod timeline;
mod verify;

pub use self::call::{Call, quoted};
pub use self::family::{Family, Pipeline};
pub use self::inspection::{Depth, Findings, Inspection};
pub use self::installed::{AddedCompiler, Compiler, Installed};
use self::job::{Job, JobError};
pub use self::launch::Launch;
pub use self::order::Order;
pub use self::runner::{Invalid, MAX_FILES, Runner, Task};

/// Every family. For each language, the first that is installed is the default.
pub const FAMILIES: &[Family] = &[
    clang::FAMILY,
    command_line::FAMILY,
    gcc::FAMILY,
    opt::FAMILY,
    mca::FAMILY,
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
