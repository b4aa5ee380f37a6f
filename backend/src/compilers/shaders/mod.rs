//! The compilers that make SPIR-V. Each writes a module, and [`tools::finish`] does the rest.

pub mod glslang;
pub mod hlsl;
pub mod opencl;
pub mod tools;
pub mod wgsl;

/// The file that a compiler is told to write.
const MODULE: &str = "out.spv";
