//! What Cutaway knows of one program: its languages, and a hook for each thing that it can do.
//!
//! A request for which a family has no hook is refused, and what the server publishes follows from
//! the hooks. So nothing else needs to know which program can do what.

use std::path::Path;

use cutaway_advisor::Simulator;
use cutaway_core::advice::Report;
use cutaway_core::cost::Costs;
use cutaway_core::driver::action::ActionId;
use cutaway_core::workspace::{Capabilities, Language, ModuleId, ToolAnalysis};

use super::advice::Advising;
use super::dumping::Scope;
use super::plugin::Loading;
use super::verify::Verifier;
use super::{Call, Job, JobError};

/// Runs commands, and gives the job their outputs.
pub type Make = fn(&mut Job) -> Result<(), JobError>;
/// Likewise, for one action of the compiler's driver.
pub type MakeAction = fn(&mut Job, ActionId) -> Result<(), JobError>;
/// Gives the command that prints one module on standard output.
pub type Emitter = fn(&mut Job, &ModuleId) -> Result<Call, JobError>;
/// Gives the command that prints an analysis of the source on standard error.
pub type Analyser = fn(&mut Job, ToolAnalysis) -> Result<Call, JobError>;
/// Gives the command that judges the source, and the way to read what it says.
pub type Verify = fn(&mut Job) -> Result<Verifier, JobError>;
/// Gives the command that links a program.
pub type Linker = fn(&mut Job) -> Result<Call, JobError>;

/// Gives the report on a module, and the command behind it.
pub type MakeReport = fn(&mut Job, &ModuleId) -> Result<(Report, Call), JobError>;

/// How to learn what an optimiser other than LLVM's made of a module's source.
pub struct Reporter {
    pub report: MakeReport,
    pub estimate: fn(&mut Job, &ModuleId, Simulator) -> Result<Costs, JobError>,
}

/// How to use one program for some languages. Several families may share a program.
pub struct Family {
    /// The program's file name. Versions such as `clang-20` are found too.
    pub program: &'static str,
    /// What it takes.
    pub languages: &'static [Language],
    /// Whether the program at a path has the parts that one of those languages needs.
    pub has_language: fn(&Path, Language) -> bool,
    /// The package on conda-forge that has it. Without one, it is used only where it is installed.
    pub package: Option<&'static str>,
    /// Makes the usual outputs.
    pub compile: Make,
    /// Prints a module as IR. Without it, a module and its command are found by compiling as usual.
    pub ir: Option<Emitter>,
    /// Prints a module as assembly. With it, `compile` must heed [`Job::emit`].
    pub assembly: Option<Emitter>,
    /// The flags that make that assembly use Intel's syntax on x86, and do no harm elsewhere.
    pub intel_flags: &'static str,
    /// Gives the command with which `llc` prints a module as assembly, where the program itself
    /// stops at LLVM IR. `compile` calls [`Job::offer_llc`] if there is such IR.
    pub through_llc: Option<Emitter>,
    /// Whether its modules are assembly, since it has no IR that Cutaway reads.
    pub is_assembly_only: bool,
    /// Gives the command that links all the units into [`PROGRAM`](super::linking::PROGRAM).
    pub link: Option<Linker>,
    /// Makes the extras `advice` and `cost`, where the optimiser is not LLVM's.
    pub report: Option<Reporter>,
    /// Shows the passes of the commands that are marked with [`Call::running_pipeline`].
    pub pipeline: Option<&'static Pipeline>,
    /// Makes the outputs of one action of its driver.
    pub action: Option<MakeAction>,
    /// Makes the list of its driver's actions, as the request's extra.
    pub phases: Option<Make>,
    /// Gives a shell script that writes the headers which its commands need.
    pub headers: Option<fn() -> String>,
    /// Judges a text of IR.
    pub verify: Option<Verify>,
    /// Prints an analysis of a text of IR.
    pub analyse: Option<Analyser>,
}

/// How to watch a program's passes.
pub struct Pipeline {
    /// The program that runs them, which need not be the family's own.
    pub program: &'static str,
    /// The flags that make it dump what its passes change, on standard error. They must silence its
    /// warnings, which share that stream and may quote anything.
    pub dump_flags: fn(Scope) -> Vec<String>,
    /// How it loads a plugin of LLVM's, if it can. These flags too must silence its warnings.
    pub loading_plugin: Option<Loading>,
    /// How to get LLVM's optimisation remarks, and what else the advisor needs.
    pub advising: Option<Advising>,
}

impl Family {
    /// A family that only compiles.
    pub const fn new(program: &'static str, languages: &'static [Language], compile: Make) -> Self {
        Self {
            program,
            languages,
            has_language: |_, _| true,
            package: None,
            compile,
            ir: None,
            assembly: None,
            intel_flags: "",
            through_llc: None,
            is_assembly_only: false,
            link: None,
            report: None,
            pipeline: None,
            action: None,
            phases: None,
            headers: None,
            verify: None,
            analyse: None,
        }
    }

    /// What it offers for a module that has, or has not, been through its pipeline.
    pub fn capabilities(&self, has_run_pipeline: bool) -> Capabilities {
        let pipeline = self.pipeline.filter(|_| has_run_pipeline);
        Capabilities {
            timeline: pipeline.is_some(),
            machine_timeline: pipeline.is_some() && self.assembly.is_some(),
            assembly: self.assembly.is_some(),
            remarks: self.report.is_some()
                || pipeline.is_some_and(|pipeline| pipeline.advising.is_some()),
            assembly_only: self.is_assembly_only,
        }
    }

    /// Whether it makes programs for this machine in a language.
    pub fn links(&self, language: Language) -> bool {
        self.link.is_some() && matches!(language, Language::C | Language::Cpp | Language::Rust)
    }

    /// The refusal of something that it has no hook for.
    pub fn lacks(&self, what: &str) -> JobError {
        JobError::Refused(format!("{} makes no {what}", self.program))
    }
}
