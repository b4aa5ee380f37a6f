//! Reads, analyses and lays out compiler IR.
//!
//! The crate does no I/O, reads no clock and starts no thread, so the same code runs natively and
//! as wasm.
//!
//! ```
//! let ir = "define i32 @f(ptr %p) {
//!             store i32 1, ptr %p
//!             %x = load i32, ptr %p
//!             ret i32 %x
//!           }";
//! let facts = cutaway_core::analyze(ir)?;
//! assert!(facts.diagnostics.is_empty());
//!
//! let load = &facts.regions[0].deps[1];
//! assert_eq!((load.on[0].kind, load.on[0].op), ("def", Some(0)));
//! # Ok::<(), cutaway_core::OpenError>(())
//! ```
//!
//! # Stability
//!
//! A program that follows Cutaway's user docs keeps working in later releases. If a release has to
//! break one, `CHANGELOG.md` gives the step to upgrade it. Of this crate, those docs show
//! [`analyze`] and the types in its result, which are named at the top level.
//!
//! The modules are internals. They are public for Cutaway's own crates and documented for readers,
//! and they change freely in any release.
//!
//! # Reading the internals
//!
//! [`formats`] reads each format into the one [`ir`], and [`analysis`] works on that. [`view`] turns
//! the results into pictures and sentences, with the help of [`layout`]. [`driver`] models clang's
//! driver, and needs no IR. `cargo doc --document-private-items` adds the private modules, each of
//! which starts with its algorithm.

#![warn(missing_docs)]
#![cfg_attr(
    not(test),
    warn(
        clippy::expect_used,
        clippy::panic,
        clippy::print_stderr,
        clippy::print_stdout,
        clippy::unwrap_used
    )
)]

pub mod advice;
pub mod analysis;
pub mod cost;
pub mod driver;
pub mod edit;
pub mod facts;
pub mod formats;
pub mod graph;
pub mod heat;
pub mod interpreter;
pub mod ir;
pub mod layout;
pub mod lesson;
pub mod machine;
pub mod overlays;
pub mod passes;
pub mod program;
pub mod protocol;
pub mod session;
pub mod settings;
pub mod shader;
pub mod text;
pub mod textbook;
pub mod view;
pub mod workspace;

#[doc(inline)]
pub use self::{
    facts::{BlockFacts, Facts, FindingFacts, OpFacts, RegionFacts},
    formats::OpenError,
    text::{Diagnostic, Severity, Span},
};

/// Reads LLVM IR, MLIR, SPIR-V or assembly, and finds each function's control flow and memory dependences.
///
/// The format is known from the content. An error in the input does not fail the call: it is in the
/// [diagnostics](Facts::diagnostics), beside the facts of all that could be read.
pub fn analyze(input: impl Into<Vec<u8>>) -> Result<Facts, OpenError> {
    match formats::open(input.into()) {
        Ok(module) => Ok(facts::of_module(&*module)),
        Err(OpenError::NotUtf8 { offset, .. }) => Err(OpenError::NotText(offset)),
        Err(other) => Err(other),
    }
}
