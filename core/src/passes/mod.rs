//! What a pipeline of passes did to one function.
//!
//! A compiler prints its IR between passes. [`log`] splits that into dumps, and [`Timeline`] keeps
//! those in which the function changed, each as a [`delta`] from the one before. A [`Comparison`]
//! says which block or operation of one version is which of the next. It works on the shared IR,
//! and so for every format; [`diff`] does the same for lines of text.

pub mod alignment;
mod delta;
pub mod diff;
pub mod excerpt;
pub mod glossary;
pub mod log;
mod matching;
mod numbers;
mod pairing;
mod record;
pub mod remarks;
#[cfg(test)]
pub(crate) mod tests;
mod timeline;
pub mod uniformity;
mod version;

pub use self::matching::{Comparison, Fate, Link, Tally};
pub use self::record::final_state;
pub use self::timeline::{Replay, Step, Timeline};
pub use self::version::{Version, definition};

fn hash(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}
