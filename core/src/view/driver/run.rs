//! One run of the driver, from whatever the user has: a command line, or what clang printed.

use rustc_hash::FxHashSet;

use crate::driver::action::ActionGraph;
use crate::driver::args::{ArgId, CommandLine, words};
use crate::driver::database::{self, Entry};
use crate::driver::file_type::FileType;
use crate::driver::jobs::Job;
use crate::driver::printed::{bindings, commands, phases};
use crate::driver::{Name, plan};
use crate::text::{Diagnostic, Span};
use crate::view::panel::{Tone, count};
use crate::workspace::Input;

/// Whose word the picture is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Our model's, with no clang to ask.
    #[default]
    Model,
    /// Our model's, and this compiler prints the same graph.
    Agreed(String),
    /// This compiler's, because our model says something else.
    Differs(String),
    /// Some clang's, as the user pasted it.
    Pasted,
}

impl Origin {
    /// The verdict, in a few words.
    pub fn badge(&self) -> (Tone, String) {
        match self {
            Self::Model => (Tone::Plain, "model of clang 21".into()),
            Self::Agreed(clang) => (Tone::Good, format!("✓ same as {clang}")),
            Self::Differs(clang) => (Tone::Unsure, format!("≠ model differs: showing {clang}")),
            Self::Pasted => (Tone::Plain, "clang's own output".into()),
        }
    }
}

/// An argument that shapes the plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// As it is written.
    pub text: String,
    /// Where it is written.
    pub span: Span,
}

/// What is known of one run. Pasted output gives actions or jobs, and a command line gives both.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub(super) line: Option<CommandLine>,
    pub(super) host: Option<Name>,
    /// The actions.
    pub graph: ActionGraph,
    /// The jobs.
    pub jobs: Vec<Job>,
    /// Why clang refuses, or what to beware of. The spans are into the text that was read.
    pub problems: Vec<Diagnostic>,
    /// Whose word it is.
    pub origin: Origin,
}

impl Run {
    /// Reads a command line, or the output of `-ccc-print-phases`, `-ccc-print-bindings` or `-###`.
    pub fn read(text: &str) -> Self {
        Self::try_read(text).unwrap_or_else(Self::refused)
    }

    /// The run that compiles an input's units with these flags. Spans are into the flags.
    pub fn of_source(flags: &str, input: &Input) -> Self {
        let (language, file) = (input.language.id(), input.unit_of(&Default::default()));
        let is_typed = FileType::of_path(file) == FileType::of_language(language)
            || flags.split_whitespace().any(|word| word.starts_with("-x"));
        let language = ["-x", language].into_iter().filter(|_| !is_typed);
        Self::read(&format!("{flags} {}", words::join(language.chain(input.operands(flags)))))
    }

    /// A run of which only a fault is known.
    pub fn refused(why: Diagnostic) -> Self {
        Self { problems: vec![why], ..Self::default() }
    }

    fn try_read(text: &str) -> Result<Self, Diagnostic> {
        if is_printed(text) {
            let mut jobs = bindings::read(text)?;
            if jobs.is_empty() {
                jobs = commands::read(text)?;
            }
            let graph = phases::read(text)?;
            return Ok(Self { graph, jobs, origin: Origin::Pasted, ..Self::default() });
        }
        let line = CommandLine::read(text)?;
        let plan = plan(&line)?;
        let mut problems = plan.warnings;
        let jobs = plan.jobs.map_err(|refusal| problems.insert(0, refusal)).unwrap_or_default();
        let (line, host) = (Some(line), Some(plan.host));
        Ok(Self { line, host, graph: plan.graph, jobs, problems, origin: Origin::Model })
    }

    /// Sets the model's answer beside all that the real `clang` printed for `-ccc-print-phases`.
    /// Where they differ, clang is right.
    pub fn checked(mut self, clang: &str, printed: &str) -> Self {
        let refuses = self.graph.actions.is_empty() && self.problems.iter().any(|p| p.is_error());
        let refusal = printed.lines().find_map(|line| line.split_once(": error: "));
        let theirs = match refusal {
            // The model assumes that every file exists, so this does not show it to be wrong.
            Some((_, why)) if why.starts_with("no such file") => return self,
            Some((_, why)) => Err(Diagnostic::error(Span::default(), why)),
            None => phases::read(printed),
        };
        let agrees = match &theirs {
            Ok(graph) => !refuses && phases::each_line(graph).eq(phases::each_line(&self.graph)),
            Err(_) => refuses,
        };
        if agrees {
            return Self { origin: Origin::Agreed(clang.to_owned()), ..self };
        }
        self.problems.retain(|problem| !problem.is_error());
        let graph = theirs.map_err(|why| self.problems.insert(0, why)).unwrap_or_default();
        Self { graph, jobs: Vec::new(), origin: Origin::Differs(clang.to_owned()), ..self }
    }

    /// Whether it is the model's answer to a command line.
    pub fn is_modelled(&self) -> bool {
        matches!(self.origin, Origin::Model | Origin::Agreed(_))
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.graph.actions.is_empty() && self.jobs.is_empty()
    }

    /// The arguments that cause some action or job, in order, and how many others pass
    /// quietly.
    pub fn flags(&self) -> (Vec<Flag>, usize) {
        let Some(line) = &self.line else { return (Vec::new(), 0) };
        let of_actions = self.graph.actions.iter().flat_map(|action| &action.reasons);
        let of_jobs = self.jobs.iter().filter_map(|job| job.apart.as_ref().map(|(_, why)| why));
        let mut args: Vec<ArgId> = of_actions.chain(of_jobs).filter_map(|why| why.arg).collect();
        args.sort_unstable();
        args.dedup();
        let flag =
            |&arg: &ArgId| Flag { text: line.written(arg).into(), span: line.args[arg].span };
        let warned: FxHashSet<Span> = self.problems.iter().map(|problem| problem.span).collect();
        let others = (0..line.args.len()).filter(|arg| args.binary_search(arg).is_err());
        let quiet = others.filter(|&arg| !warned.contains(&line.args[arg].span)).count();
        (args.iter().map(flag).collect(), quiet)
    }

    /// `19 actions · 6 jobs · 2 devices`
    pub fn summary(&self) -> String {
        let counts = [
            (self.graph.actions.len(), "action"),
            (self.jobs.len(), "job"),
            (self.device_count(), "device"),
        ];
        let present = counts.into_iter().filter(|&(count, _)| count > 0);
        present.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(" · ")
    }

    fn device_count(&self) -> usize {
        let targets = self.graph.actions.iter().flat_map(|action| action.dependences());
        let bound = targets.filter(|(id, target)| {
            let has_arch = target.arch.as_ref().is_some_and(|arch| !arch.is_empty());
            target.device.is_some() && (has_arch || self.graph[*id].class.is_phase())
        });
        bound.map(|(_, target)| target).collect::<FxHashSet<_>>().len()
    }
}

pub(super) fn is_printed(text: &str) -> bool {
    phases::is_in(text) || bindings::is_in(text) || commands::is_in(text)
}

/// The command lines to choose from, if a text is a compilation database or a log with several.
pub fn choices(text: &str) -> Result<Vec<Entry>, Diagnostic> {
    if database::is_in(text) {
        return database::read(text);
    }
    if is_printed(text) {
        return Ok(Vec::new());
    }
    Ok(Some(database::of_log(text)).filter(|all| all.len() > 1).unwrap_or_default())
}
