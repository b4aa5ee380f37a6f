//! Where a program spends its time, as measured by a profile or as estimated by LLVM.
//!
//! This module reads profiles and LLVM's estimates. `view::heat` lays them over the code.

mod footprint;
mod frequencies;
mod function;
mod perf_report;
mod perf_script;
mod profile;
mod reading;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::footprint::{Footprint, Part};
pub use self::frequencies::{Estimates, Frequencies};
pub use self::function::Heat;
pub use self::profile::{Profile, Sample, SourceLine};
pub use self::reading::{ProfileError, ProfileFormat, read_perf};

/// What a figure of heat rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Samples of a running program, as `perf` takes them.
    Samples,
    /// The counters of an instrumented program, as in a `.profdata`.
    Counts,
    /// LLVM's guess from the shape of the code. Nothing was measured.
    Estimate,
}

impl Basis {
    /// Whether it comes from a run of the program.
    pub fn is_measured(self) -> bool {
        self != Self::Estimate
    }

    /// A share as people read it. That of an estimate starts with a tilde.
    pub fn figure(self, share: f64) -> String {
        if self.is_measured() { percent(share) } else { format!("~{}", percent(share)) }
    }

    /// What to call such figures.
    pub fn label(self) -> &'static str {
        if self.is_measured() { "measured" } else { "estimate" }
    }
}

/// A share from 0 to 1 as people read it: `37%`, `2.5%`, `<0.1%`.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent >= 9.95 || percent == 0.0 => format!("{percent:.0}%"),
        percent if percent >= 0.05 => format!("{percent:.1}%"),
        _ => "<0.1%".to_owned(),
    }
}
