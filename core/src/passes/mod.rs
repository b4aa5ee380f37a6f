//! What a pipeline of passes did to one function.
//!
//! A compiler prints its IR between passes. [`log`] splits that into entries, and a [`Recorder`]
//! keeps the dumps in which the function changed, each as a `delta` from the one before and with
//! the pass that made the change. A [`Comparison`] says which block or operation of one version is
//! which of the next. It works on the shared IR, and so for every format; [`diff`] does the same for
//! lines of text.

pub mod alignment;
mod attribution;
mod callees;
mod delta;
pub mod diff;
mod evidence;
pub mod excerpt;
pub mod glossary;
pub mod log;
#[cfg(test)]
mod log_tests;
mod matching;
pub mod names;
mod numbers;
mod outcome;
mod pairing;
mod record;
mod remark;
mod splice;
mod stop;
#[cfg(test)]
pub(crate) mod tests;
mod timeline;
mod version;

pub use self::matching::{Comparison, Fate, Link, Tally};
pub use self::outcome::final_state;
pub use self::record::{Gaps, Recorder, Snapshot};
pub use self::remark::{Remark, RemarkKind};
pub use self::stop::Stop;
pub use self::timeline::{Replay, Timeline, TimelineStep};
pub use self::version::{Version, definition};

fn hash(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}
