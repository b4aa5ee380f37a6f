//! What the innermost loops of machine code cost, as `llvm-mca` estimates it.
//!
//! A [`Kernel`] is the body of one such loop. `llvm-mca` simulates 100 iterations of it on the model
//! of a [`Cpu`], and an [`Estimate`] is what it reports. It runs every instruction in turn, so it
//! knows nothing of caches, of branches that skip a part, or of a load that waits for a store.

mod cpu;
mod estimate;
mod kernel;
mod recurrence;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::cpu::Cpu;
pub use self::estimate::{Bound, Estimate, ReportError};
pub use self::kernel::{Kernel, regions};
pub use self::recurrence::Link;
use crate::advice::Sentence;
use crate::workspace::Subject;

/// How many iterations `llvm-mca` simulates, unless it is told otherwise.
pub const ITERATIONS: u32 = 100;

/// The estimates for a file's loops, which are the extra `cost`. Links hold it as JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Costs {
    /// The id of the processor. It is empty if there is no model of the target.
    pub cpu: String,
    /// One for each loop of the source that is an innermost loop of the machine code, and one for
    /// each of its fixes that was asked for.
    pub loops: Vec<LoopCost>,
    /// The commands behind it, quoted for a POSIX shell.
    pub commands: Vec<String>,
}

/// The cost of the copy of a source loop that does most of its work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopCost {
    /// The source loop.
    pub subject: Subject,
    /// The title of the fix after which it costs this.
    pub fix: Option<String>,
    /// The symbol of the function that has it, as the assembly spells that.
    pub function: String,
    /// The label of its header in the assembly.
    pub label: String,
    /// The cycles that [`ITERATIONS`] take, unless there is no estimate.
    pub cycles: Option<u32>,
    /// How many iterations of the source's loop one of its own does, if that is known.
    pub elements: Option<u32>,
    /// The loops that do the rest of the work, after a fix that splits it.
    #[serde(default)]
    pub split_off: Vec<LoopCost>,
    /// What bounds it, or why there is no estimate. Whole sentences.
    pub explanation: Sentence,
}

/// A number of cycles that need not be whole.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Cycles(pub f64);

impl Costs {
    /// The cost of a loop as it is, or after the fix with this title.
    pub fn of(&self, subject: &Subject, fix: Option<&str>) -> Option<&LoopCost> {
        self.loops.iter().find(|it| it.subject == *subject && it.fix.as_deref() == fix)
    }
}

impl LoopCost {
    /// For each iteration of the machine's loop.
    pub fn per_iteration(&self) -> Option<Cycles> {
        self.cycles.map(Cycles::per_iteration)
    }

    /// For each iteration of the source's loop, with the loops that are split off.
    pub fn per_element(&self) -> Option<Cycles> {
        let elements = self.elements.filter(|&elements| elements > 0)?;
        let rest: Option<f64> = self.split_off.iter().map(|it| Some(it.per_element()?.0)).sum();
        Some(Cycles(self.per_iteration()?.0 / f64::from(elements) + rest?))
    }
}

impl Cycles {
    /// One iteration's share of a simulation's cycles.
    pub fn per_iteration(total: u32) -> Self {
        Self(f64::from(total) / f64::from(ITERATIONS))
    }
}

/// With two decimals, or with two digits that count where that is more.
impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Formatting a float would add much code to the page.
        let (scale, digits) = if self.0 < 0.0995 { (1000, 3) } else { (100, 2) };
        let scaled = (self.0 * f64::from(scale) + 0.5) as u32;
        write!(f, "{}.{:0digits$}", scaled / scale, scaled % scale)
    }
}

#[cfg(test)]
mod tests {
    use super::Cycles;

    #[test]
    fn small_figures_keep_two_digits() {
        let written = [32.09, 4.011, 0.996, 0.13, 0.0325].map(|it| Cycles(it).to_string());
        assert_eq!(written, ["32.09", "4.01", "1.00", "0.13", "0.033"]);
    }
}
