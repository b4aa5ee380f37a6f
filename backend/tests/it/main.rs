//! Tests of the built program, as one binary so that it is linked once.
//!
//! A module that needs an outside tool is behind the feature `toolchain-tests`.

mod support;

#[cfg(feature = "toolchain-tests")]
mod advice;
#[cfg(feature = "toolchain-tests")]
mod assembly;
#[cfg(feature = "toolchain-tests")]
mod assembly_view;
#[cfg(feature = "toolchain-tests")]
mod attribution;
#[cfg(feature = "toolchain-tests")]
mod capabilities;
#[cfg(feature = "toolchain-tests")]
mod carried_arrows;
mod cli;
#[cfg(feature = "toolchain-tests")]
mod compiling;
#[cfg(feature = "toolchain-tests")]
mod costly;
mod driver;
#[cfg(feature = "toolchain-tests")]
mod edits;
#[cfg(feature = "toolchain-tests")]
mod explorer;
#[cfg(feature = "toolchain-tests")]
mod explorer_clients;
#[cfg(feature = "toolchain-tests")]
mod following;
#[cfg(feature = "toolchain-tests")]
mod gcc;
#[cfg(feature = "toolchain-tests")]
mod gpu;
mod graph;
#[cfg(feature = "toolchain-tests")]
mod heat;
mod hosting;
#[cfg(feature = "toolchain-tests")]
mod inlining;
#[cfg(feature = "toolchain-tests")]
mod interpreter;
#[cfg(feature = "toolchain-tests")]
mod landmarks;
mod lessons;
mod links;
mod llvm;
#[cfg(feature = "toolchain-tests")]
mod llvm_tools;
#[cfg(feature = "toolchain-tests")]
mod load;
#[cfg(feature = "toolchain-tests")]
mod loop_copies;
#[cfg(feature = "toolchain-tests")]
mod memory;
#[cfg(feature = "toolchain-tests")]
mod mlir_opt;
#[cfg(feature = "toolchain-tests")]
mod mutation;
#[cfg(feature = "toolchain-tests")]
mod open;
#[cfg(feature = "toolchain-tests")]
mod overlays;
#[cfg(feature = "toolchain-tests")]
mod pass_names;
#[cfg(feature = "toolchain-tests")]
mod passes;
#[cfg(feature = "toolchain-tests")]
mod picking;
#[cfg(feature = "toolchain-tests")]
mod project;
#[cfg(feature = "toolchain-tests")]
mod registers;
#[cfg(feature = "toolchain-tests")]
mod running;
#[cfg(feature = "toolchain-tests")]
mod rust;
#[cfg(feature = "toolchain-tests")]
mod safety;
#[cfg(feature = "toolchain-tests")]
mod scalar_evolution;
#[cfg(feature = "toolchain-tests")]
mod shaders;
mod spirv;
#[cfg(feature = "toolchain-tests")]
mod spirv_tools;
#[cfg(feature = "toolchain-tests")]
mod targets;
#[cfg(feature = "toolchain-tests")]
mod textbook;
#[cfg(feature = "toolchain-tests")]
mod underlines;
