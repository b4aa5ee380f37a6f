//! The fixes that the inspector offers, and those that the user has applied.

use cutaway_core::advice::{Attempt, Fix};
use cutaway_core::workspace::{Input, Subject};

use super::{Missing, State};
use crate::shared::Shared;

/// A fix, with all that is needed to show it and to apply it.
#[derive(Clone, Debug, PartialEq)]
pub struct OfferedFix {
    pub fix: Fix,
    /// The input that it was tried on, and that its patch is for.
    pub input: Shared<Input>,
    /// The symbol of the function in which it takes effect.
    pub function: Option<String>,
}

/// How far the trials for one subject have come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrialResults {
    pub fixes: Vec<OfferedFix>,
    pub failures: Vec<Attempt>,
    /// Why there may be more.
    pub missing: Option<Missing>,
    pub is_cut_short: bool,
}

/// A step from one input to another, which Undo takes back.
#[derive(Clone)]
pub(crate) struct AppliedFix {
    pub offered: OfferedFix,
    pub patched: Shared<Input>,
    /// The "What if" edits that it took the place of.
    pub edits: Option<String>,
}

impl State {
    /// There are none for a subject that has no edits to try.
    pub fn trial_results(&self, subject: &Subject) -> Option<TrialResults> {
        let advice = self.advice.as_ref().filter(|_| self.has_candidates(Some(subject)))?;
        let missing = self.missing_trials(self.trials_for(subject));
        let Some((tried, input)) = advice.tried(subject).zip(advice.input.as_ref()) else {
            return Some(TrialResults { missing, ..TrialResults::default() });
        };
        let function = self.host_of(subject);
        let offered = |fix: &Fix| OfferedFix {
            fix: fix.clone(),
            input: input.clone(),
            function: function.clone(),
        };
        Some(TrialResults {
            fixes: tried.fixes.iter().map(offered).collect(),
            failures: tried.failures.clone(),
            is_cut_short: tried.is_cut_short && missing.is_none(),
            missing,
        })
    }

    /// The commands behind the answer for a subject and its trials, one to a line.
    pub fn commands_behind(&self, subject: &Subject) -> Option<String> {
        let (report, advice) = (self.latest_report().ok()?, self.advice.as_ref()?);
        let trials = advice.trials(self.trials_for(subject));
        let trials = trials.filter(|_| self.has_candidates(Some(subject)));
        let mut commands = Vec::from_iter(report.commands.iter().map(String::as_str));
        commands.extend(trials.map(|it| it.command.as_str()).filter(|it| !it.is_empty()));
        commands.dedup();
        Some(commands.join("\n"))
    }

    /// Why a fix cannot be applied or compared now, as a sentence.
    pub fn objection_to(&self, offered: &OfferedFix) -> Option<&'static str> {
        if *offered.input != *self.document.input {
            Some("The source or its flags have changed since this fix was tried.")
        } else if !self.can_compile() {
            Some("Applying a fix needs a Cutaway server.")
        } else {
            None
        }
    }

    /// The fix that made the input what it is.
    pub fn applied_fix(&self) -> Option<&OfferedFix> {
        self.last_applied().map(|applied| &applied.offered)
    }

    pub(crate) fn last_applied(&self) -> Option<&AppliedFix> {
        self.applied_fixes.iter().rfind(|applied| *applied.patched == *self.document.input)
    }

    /// A loop's own function. An operation is selected in the function on screen.
    fn host_of(&self, subject: &Subject) -> Option<String> {
        let report = self.latest_report().ok()?;
        let own = report.source_loop(subject).and_then(|source_loop| source_loop.hosts.first());
        own.or(self.document.position.function.as_ref()).cloned()
    }
}
