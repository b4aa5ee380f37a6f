//! A model of clang 21's driver: what it will run for a command line, and why.
//!
//! The driver compiles nothing. It plans, in three steps, and so do we:
//!
//! 1. [`args`] turns words into options and inputs, and `settings` says what they ask for.
//! 2. `build` makes the graph of [`action`]s: for each input the phases that its type goes
//!    through, once for the host and once for each device, and the steps that join them.
//! 3. [`jobs`] picks a tool for each action, lets one process do neighbouring actions where it can,
//!    and names the files in between.
//!
//! Every decision is recorded as it is made, as a [`Reason`]: a rule and the argument that
//! triggered it. [`printed`] writes and reads the forms in which clang itself shows these steps.
//!
//! The model sees no file and no machine. It assumes that every input exists, that no
//! configuration file applies, that no GPU is plugged in, and that the default target is x86-64
//! Linux.

pub mod action;
pub mod args;
mod build;
pub mod database;
mod devices;
pub mod file_type;
mod gpu;
mod inputs;
pub mod jobs;
pub mod offload;
pub mod printed;
pub mod reason;
mod settings;
mod toolchain;
pub mod triple;

use std::sync::Arc;

use self::action::ActionGraph;
use self::args::CommandLine;
use self::jobs::Job;
#[cfg(doc)]
use self::reason::Reason;
use self::settings::Settings;
use crate::text::Diagnostic;

/// The target of a command line that names none.
pub const DEFAULT_TARGET: &str = "x86_64-unknown-linux-gnu";

/// A short text that many actions share: a file's name, a triple, an architecture.
pub type Name = Arc<str>;

/// A list that is nearly always short. A plan has thousands, so they stay off the heap.
pub type Few<T> = smallvec::SmallVec<[T; 3]>;

/// What the driver will do.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The steps, as `-ccc-print-phases` shows them.
    pub graph: ActionGraph,
    /// The processes, in the order that they run. Some errors, such as one `-o` for two outputs,
    /// are found only at this step.
    pub jobs: Result<Vec<Job>, Diagnostic>,
    /// The host's triple.
    pub host: Name,
    /// Inputs that go unused, and flags whose effect the model does not know.
    pub warnings: Vec<Diagnostic>,
}

/// Plans a run of clang, or says why clang would refuse it.
pub fn plan(line: &CommandLine) -> Result<Plan, Diagnostic> {
    let settings = Settings::of(line)?;
    let inputs = inputs::of(line, &settings)?;
    let devices = devices::of(line, &settings, &inputs)?;
    let graph = build::actions(line, &settings, &inputs, &devices)?;
    let jobs = jobs::bind(line, &settings, &graph);
    let mut warnings = line.unmodelled();
    warnings.extend(devices.warnings);
    warnings.extend(inputs::unused(line, &settings, &inputs));
    Ok(Plan { graph, jobs, host: settings.host.normalized(), warnings })
}

#[cfg(test)]
mod tests;
