//! Actions and jobs in one shape, so that one layout serves both.

use std::fmt;
use std::str::FromStr;

use super::run::Run;
use crate::driver::Name;
use crate::driver::action::{Action, ActionId, Class};
use crate::driver::file_type::FileType;
use crate::driver::jobs::{File, Job};
use crate::driver::offload::{HostOrDevice, OffloadKind};
use crate::driver::printed::short_name;
use crate::driver::reason::Reason;
use crate::text::Span;

/// Which of a run's two graphs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// What has to be done.
    #[default]
    Actions,
    /// The processes that do it.
    Jobs,
}

/// One action or job of one of the runs on screen. Links hold it as text, such as `0.action.12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    /// 0, or 1 for the run that it is compared with.
    pub run: usize,
    /// Whether it is an action or a job.
    pub level: Level,
    /// Its number.
    pub id: usize,
}

impl Pick {
    /// The setting under which a link keeps the selected one.
    pub const SETTING: &str = "driver.selected";
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.level == Level::Jobs { "job" } else { "action" };
        write!(f, "{}.{level}.{}", self.run, self.id)
    }
}

impl FromStr for Pick {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = text.split('.');
        let mut next = || parts.next().unwrap_or_default();
        let (run, level, id) = (next().parse()?, next(), next().parse()?);
        Ok(Self { run, level: if level == "job" { Level::Jobs } else { Level::Actions }, id })
    }
}

impl Run {
    /// The level to draw: the one that is wanted, unless only the other is known.
    pub fn level(&self, wanted: Level) -> Level {
        match (self.graph.actions.is_empty(), self.jobs.is_empty()) {
            (true, false) => Level::Jobs,
            (false, true) => Level::Actions,
            _ => wanted,
        }
    }

    /// The action that a pick stands for: itself, or a job's last.
    pub fn action(&self, pick: Pick) -> Option<ActionId> {
        match pick.level {
            Level::Actions => (pick.id < self.graph.actions.len()).then_some(pick.id),
            Level::Jobs => self.jobs.get(pick.id)?.actions.last().copied(),
        }
    }

    /// The same, if it is work that a server could do.
    pub fn runnable(&self, pick: Pick) -> Option<ActionId> {
        let is_work = |action: &ActionId| self.jobs.iter().any(|job| job.actions.contains(action));
        self.action(pick).filter(is_work)
    }

    /// The number that a pick has at `level`: an action's first job, or a job's last action.
    pub fn translate(&self, pick: Pick, level: Level) -> Option<usize> {
        match level {
            _ if level == pick.level => Some(pick.id),
            Level::Actions => self.action(pick),
            Level::Jobs => self.jobs.iter().position(|job| job.actions.contains(&pick.id)),
        }
    }
}

/// Whose lane a step is in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Owner {
    pub is_device: bool,
    /// The architecture.
    pub name: Name,
}

/// An action or a job. Its inputs come before it.
#[derive(Clone, Debug)]
pub struct PlanStep {
    /// None for a step that gathers what several lanes made.
    pub owner: Option<Owner>,
    pub is_device: bool,
    pub title: String,
    pub detail: String,
    /// What it makes, whatever the file is called. Steps that differ in this are never folded.
    pub product: String,
    /// The user's files that it reads itself.
    pub sources: Vec<Name>,
    pub inputs: Vec<usize>,
    /// Where the arguments that caused it are written.
    pub causes: Vec<Span>,
}

pub fn of(run: &Run, level: Level) -> Vec<PlanStep> {
    let actions = action_steps(run);
    match level {
        Level::Actions => actions,
        Level::Jobs => run.jobs.iter().map(|job| job_step(run, job, &actions)).collect(),
    }
}

fn action_steps(run: &Run) -> Vec<PlanStep> {
    let all = run.graph.actions.iter();
    let printed = all.flat_map(Action::dependences).find(|(_, target)| target.device.is_none());
    let host = run.host.as_ref().or(printed.map(|(_, target)| &target.triple));
    let host = Owner { is_device: false, name: host.map(arch_of).unwrap_or_default() };
    let mut steps: Vec<PlanStep> = Vec::with_capacity(run.graph.actions.len());
    for action in &run.graph.actions {
        let (detail, sources) = match &action.class {
            Class::Input { name, is_file: true } => (short_name(name), vec![name.clone()]),
            Class::Input { name, .. } => {
                let arg = action.reasons.first().and_then(|why| why.arg).zip(run.line.as_ref());
                (arg.map_or(&**name, |(arg, line)| line.written(arg)).into(), vec![name.clone()])
            }
            _ => (output_words(run, action), Vec::new()),
        };
        steps.push(PlanStep {
            owner: match action.side {
                HostOrDevice::Host(_) => Some(host.clone()),
                HostOrDevice::Device(kind) => device_of(action, kind, &steps),
            },
            is_device: action.side.device().is_some(),
            title: action.class.name().trim_start_matches("clang-").to_owned(),
            product: if sources.is_empty() { detail.clone() } else { action.output_name().into() },
            detail,
            sources,
            inputs: action.inputs.to_vec(),
            causes: spans(run, &action.reasons),
        });
    }
    steps
}

/// A device action is in its architecture's lane. One for all architectures is in none.
fn device_of(action: &Action, kind: OffloadKind, earlier: &[PlanStep]) -> Option<Owner> {
    let owner = |name: &Name| Some(Owner { is_device: true, name: name.clone() });
    let devices = action.dependences().filter(|(_, target)| target.device.is_some());
    let mut lanes = devices.map(|(input, _)| &earlier[input].owner);
    match (lanes.next(), &action.arch) {
        (Some(first), _) => first.clone().filter(|_| lanes.all(|other| other == first)),
        (None, Some(arch)) if !arch.is_empty() => owner(arch),
        _ if action.inputs.is_empty() || action.class.is_phase() => owner(&kind.name().into()),
        _ => None,
    }
}

/// What an action makes, in clang's word and, where that hides it, in the vendor's.
pub fn output_words(run: &Run, action: &Action) -> String {
    let is_nvidia = |action: &Action| {
        action.side.device().is_some() && action.arch.as_ref().is_some_and(|a| a.starts_with("sm_"))
    };
    let part = |id: ActionId| match &run.graph[id] {
        ptx if ptx.output == FileType::Assembly && is_nvidia(ptx) => "PTX",
        package if package.class == Class::Package => "package",
        fatbin if matches!(fatbin.output, FileType::CudaFatbin | FileType::HipFatbin) => "fatbin",
        other => other.output_name(),
    };
    match (&action.class, action.output) {
        (Class::BindArch(arch), _) => arch.to_string(),
        (Class::Offload(targets), _) if targets.len() == 2 => {
            format!("{} + {}", part(action.inputs[0]), part(action.inputs[1]))
        }
        (_, FileType::Assembly) if is_nvidia(action) => "assembler (PTX)".into(),
        (_, FileType::Object) if is_nvidia(action) => "object (cubin)".into(),
        _ => action.output_name().into(),
    }
}

fn job_step(run: &Run, job: &Job, actions: &[PlanStep]) -> PlanStep {
    let path = |file: &File| if let File::Path(path) = file { Some(path.clone()) } else { None };
    let output = job.outputs.first().and_then(path).map(|path| short_name(&path));
    let made: rustc_hash::FxHashSet<Name> =
        job.needs.iter().flat_map(|&need| &run.jobs[need].outputs).filter_map(path).collect();
    let reasons = job.actions.iter().flat_map(|&action| &run.graph[action].reasons);
    let last = job.actions.last().map(|&last| &actions[last]);
    let owner = match (last, &job.arch) {
        (Some(last), Some(arch)) if !last.is_device => {
            Some(Owner { is_device: false, name: arch.clone() })
        }
        (Some(last), _) => last.owner.clone(),
        (None, _) => pasted_owner(run, job),
    };
    PlanStep {
        is_device: last.map_or(owner.as_ref().is_none_or(|it| it.is_device), |last| last.is_device),
        owner,
        title: job.tool.to_string(),
        product: output.iter().flat_map(|name| name.rsplit('.').next()).collect(),
        detail: output.unwrap_or_else(|| "no output".into()),
        sources: job.inputs.iter().filter_map(path).filter(|path| !made.contains(path)).collect(),
        inputs: job.needs.to_vec(),
        causes: spans(run, reasons.chain(job.apart.as_ref().map(|(_, why)| why))),
    }
}

/// Printed jobs do not name their device, but a GPU's name is in their files' names.
fn pasted_owner(run: &Run, job: &Job) -> Option<Owner> {
    let gpu = |job: &Job| -> Option<Name> {
        let [File::Path(output)] = job.outputs.as_slice() else { return None };
        let is_gpu = |word: &&str| word.starts_with("sm_") || word.starts_with("gfx");
        let named = job.arch.as_deref().into_iter().chain(output.split(['-', '.', '/']));
        named.into_iter().find(is_gpu).map(Name::from)
    };
    let gathers_gpus = job.needs.iter().any(|&need| gpu(&run.jobs[need]).is_some());
    match gpu(job) {
        Some(name) => Some(Owner { is_device: true, name }),
        None if gathers_gpus && !job.tool.starts_with("clang ") && &*job.tool != "clang" => None,
        None => Some(Owner { is_device: false, name: Name::default() }),
    }
}

fn arch_of(triple: &Name) -> Name {
    triple.split('-').next().unwrap_or_default().into()
}

fn spans<'a>(run: &Run, reasons: impl IntoIterator<Item = &'a Reason>) -> Vec<Span> {
    let span = |reason: &Reason| Some(run.line.as_ref()?.args[reason.arg?].span);
    reasons.into_iter().filter_map(span).collect()
}
