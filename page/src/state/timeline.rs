//! The timeline of the function on screen.

use cutaway_core::passes::Stop;
use cutaway_core::session::passes::Overview;
use cutaway_core::workspace::{Capabilities, Extra, ModuleId, View, Want};

use super::{Asked, Limit, Missing, Outcome, State, Switch, TimelineKey};
use crate::shared::Shared;

impl State {
    /// What can be had for the module that is looked at. Before there is one, it is what the
    /// compiler offers.
    pub fn capabilities(&self) -> Capabilities {
        let output = self.document.output();
        output.map(|output| output.capabilities).or(self.offered()).unwrap_or_default()
    }

    /// The most that the chosen compiler offers, which the module on screen may not be from yet.
    pub fn offered(&self) -> Option<Capabilities> {
        let chosen = self.chosen_compiler().filter(|_| self.document.input.needs_compiler());
        chosen.map(|compiler| compiler.capabilities)
    }

    /// Whether there is a pipeline to show: a compiler's, or one that a log tells of.
    pub fn has_timeline(&self) -> bool {
        let is_log = self.screen.opened().is_some_and(|module| module.is_log);
        let is_compiled = self.document.output().is_some_and(|it| it.capabilities.timeline);
        self.screen.function.is_some()
            && (is_log || is_compiled)
            && !matches!(self.view(), View::Loops | View::Run)
    }

    /// The timeline, once the worker follows it.
    pub fn timeline(&self) -> Outcome<Shared<Overview>> {
        let wanted = self.timeline_key()?;
        match self.held().and_then(|held| held.timeline.as_ref()) {
            Some((key, overview)) if *key == wanted => overview.clone().map_err(Missing::Failed),
            _ => Err(Missing::Pending),
        }
    }

    /// The stop that is shown, or soon will be.
    pub fn heading(&self) -> Option<Stop> {
        match (self.moves.stop, &self.worker.asked) {
            (Some(stop), _) | (None, &Some((_, Asked::Turn(stop, _)))) => stop,
            (None, _) => self.document.position.stop,
        }
    }

    /// The command that made the text on screen.
    pub fn command(&self) -> Option<String> {
        match self.screen.function.as_ref().and_then(|function| function.stop) {
            Some(_) => Some(self.document.extra(&self.timeline_extra()?).ok()?.command.clone()),
            None => Some(self.document.output()?.command.clone()),
        }
    }

    /// Whether the selection's history is found without being asked for.
    pub fn is_traced(&self) -> bool {
        self.traces_slowly || self.timeline().is_ok_and(|timeline| timeline.is_light)
    }

    /// The Loops view has no use for one, but to keep the position at a stop.
    pub(crate) fn timeline_extra(&self) -> Option<Extra> {
        if self.view() == View::Loops && self.document.position.stop.is_none() {
            return None;
        }
        let output = self.document.output().filter(|output| output.capabilities.timeline)?;
        Some(Extra::new(Want::Timeline {
            module: ModuleId::of(output),
            function: self.held()?.function.as_ref()?.name.clone(),
            machine: output.capabilities.machine_timeline
                && self.settings().is_on(&Switch::MACHINE_PASSES),
        }))
    }

    /// What the worker should follow.
    pub(crate) fn timeline_key(&self) -> Outcome<TimelineKey> {
        if self.limit() != Limit::Everything {
            return Err(self.setback_reason().into());
        }
        let held = self.held().ok_or(Missing::Pending)?;
        match self.timeline_extra() {
            Some(extra) => self.document.extra(&extra).map(TimelineKey::Recorded),
            None if held.module.as_ref().is_ok_and(|it| it.is_log) && held.function.is_some() => {
                Ok(TimelineKey::Log)
            }
            None => Err("there are none".into()),
        }
    }
}
