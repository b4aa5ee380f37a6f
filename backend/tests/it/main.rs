//! Tests of the built program, as one binary so that it is linked once.
//!
//! A module that needs an outside tool is behind the feature `toolchain-tests`.

mod support;

mod cli;
mod driver;
mod graph;
mod llvm;
#[cfg(feature = "toolchain-tests")]
mod llvm_tools;
mod spirv;
#[cfg(feature = "toolchain-tests")]
mod spirv_tools;
