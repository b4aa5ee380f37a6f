//! Reads, analyses and lays out compiler IR.
//!
//! The crate does no I/O, reads no clock and starts no thread, so the same code runs natively and
//! as wasm.
//!
//! What these pages document is promised for good. The hidden modules serve Cutaway's own backend
//! and frontend, and change freely.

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
pub mod facts;

#[doc(hidden)]
pub mod formats;

#[doc(hidden)]
pub mod graph;

#[doc(hidden)]
pub mod ir;

#[doc(hidden)]
pub mod protocol;

#[doc(hidden)]
pub mod layout;

#[doc(hidden)]
pub mod shader;

#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub mod view;

#[doc(hidden)]
pub mod workspace;
