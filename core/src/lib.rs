//! Reads, analyses and lays out compiler IR.
//!
//! The crate does no I/O, reads no clock and starts no thread, so the same code runs natively and
//! as wasm.
//!
//! What these pages document is promised for good. The hidden modules serve Cutaway's own backend
//! and frontend, and change freely.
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

#[doc(hidden)]
pub mod analysis;

#[doc(hidden)]
pub mod driver;

#[doc(hidden)]
pub mod edit;

#[doc(hidden)]
pub mod facts;

#[doc(hidden)]
pub mod formats;

#[doc(hidden)]
pub mod graph;

#[doc(hidden)]
pub mod ir;

#[doc(hidden)]
pub mod lesson;

#[doc(hidden)]
pub mod overlays;

#[doc(hidden)]
pub mod passes;

#[doc(hidden)]
pub mod protocol;

#[doc(hidden)]
pub mod layout;

#[doc(hidden)]
pub mod session;

#[doc(hidden)]
pub mod shader;

#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub mod view;

#[doc(hidden)]
pub mod workspace;

#[doc(inline)]
pub use self::{
    facts::{BlockFacts, Facts, FindingFacts, OpFacts, RegionFacts},
    formats::OpenError,
    text::{Diagnostic, Severity, Span},
};

/// Reads LLVM IR, MLIR or SPIR-V, and finds each function's control flow and memory dependences.
///
/// The format is known from the content. A fault in the input is no error here: it is among the
/// [diagnostics](Facts::diagnostics), beside the facts of all that could be read.
pub fn analyze(input: impl Into<Vec<u8>>) -> Result<Facts, OpenError> {
    match formats::open(input.into()) {
        Ok(module) => Ok(facts::of_module(&*module)),
        Err(OpenError::NotUtf8 { offset, .. }) => Err(OpenError::NotText(offset)),
        Err(other) => Err(other),
    }
}
