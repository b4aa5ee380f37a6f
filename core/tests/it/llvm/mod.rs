//! LLVM IR: reading it, and its memory dependences.

mod cache;
mod dependents;
mod queries;
pub mod random;
mod reading;
mod scenarios;

use cutaway_core::formats::{self, Module};

fn open(text: &str) -> Box<dyn Module> {
    formats::open(text.into()).unwrap()
}
