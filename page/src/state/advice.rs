//! The compiler's report on the module that is looked at, and the trials of its fixes.

use std::collections::BTreeMap;

use cutaway_core::advice::{Report, Tried};
use cutaway_core::cost::Costs;
use cutaway_core::view::advice::signs::Sign;
use cutaway_core::workspace::{Extra, Input, ModuleId, Output, Question, Subject, View, Want};

use super::{Missing, Outcome, State};
use crate::shared::Shared;

/// The latest report, and what has been tried on its source. Each is parsed once. All of it stays
/// until the next report has come, so it may be of an earlier input.
pub(crate) struct Advice {
    /// What the report was read from.
    pub output: Shared<Output>,
    pub report: Outcome<Shared<Report>>,
    /// What was compiled. A draft of the first release does not say.
    pub input: Option<Shared<Input>>,
    pub trials: Vec<ParsedTrials>,
    /// The estimates that have come, those of side B too.
    pub costs: Vec<(Extra, Shared<Costs>)>,
    /// The name of a file, and the signs in its margin.
    pub signs: Option<(String, Vec<Sign>)>,
}

pub(crate) struct ParsedTrials {
    /// What they were asked for. Without it, they are for every loop.
    pub subject: Option<Subject>,
    pub command: String,
    pub tried: Outcome<BTreeMap<Subject, Tried>>,
}

impl Advice {
    pub fn trials(&self, subject: Option<&Subject>) -> Option<&ParsedTrials> {
        self.trials.iter().find(|parsed| parsed.subject.as_ref() == subject)
    }

    /// What was tried for a subject: alone, or else together with every loop.
    pub fn tried(&self, subject: &Subject) -> Option<&Tried> {
        let among = |asked| self.trials(asked)?.tried.as_ref().ok()?.get(subject);
        among(Some(subject)).or_else(|| among(None))
    }

    pub fn count_fixes(&self, subject: &Subject) -> usize {
        self.tried(subject).map_or(0, |tried| tried.fixes.len())
    }
}

impl State {
    /// The report on the module that is looked at.
    pub fn report(&self) -> Outcome<Shared<Report>> {
        let extra = self.report_extra().ok_or("this compiler makes no report")?;
        let output = self.document.extra(&extra)?;
        let advice = self.advice.as_ref().filter(|advice| advice.output == output);
        advice.ok_or(Missing::Pending)?.report.clone()
    }

    /// The same, or else the last one while the next is on its way.
    pub fn latest_report(&self) -> Outcome<Shared<Report>> {
        let last = self.advice.as_ref().and_then(|advice| advice.report.clone().ok());
        match (self.report(), last) {
            (Err(missing), Some(last)) if missing == Missing::Pending || self.is_stale() => {
                Ok(last)
            }
            (outcome, _) => outcome,
        }
    }

    /// The subject whose answer the inspector leads with.
    pub fn subject(&self) -> Option<Subject> {
        let subject = match self.view() {
            View::Loops => self.settings().selected_loop()?,
            _ if self.answers_operations() => self.screen.inspection()?.subject.clone()?,
            _ => return None,
        };
        self.latest_report().ok()?.answer(&subject).map(|answer| answer.subject.clone())
    }

    /// The parameters that "What if" edits have marked, and that the source could mark too.
    pub fn marked_parameters(&self) -> &[Subject] {
        match &self.screen.answers.what_if {
            Some(choices) if self.answers_operations() && self.offers(View::Loops) => {
                &choices.marked
            }
            _ => &[],
        }
    }

    /// Whether the selected operation gets its answer and its fixes. In a lesson, finding them is
    /// the learner's task.
    fn answers_operations(&self) -> bool {
        matches!(self.view(), View::Graph | View::Ir | View::Diff) && self.document.lesson.is_none()
    }

    /// The compiler's name without its version.
    pub fn compiler_word(&self) -> &str {
        let name = self.document.drawn_compilation().map(|it| it.compiler.name.as_str());
        name.and_then(|name| name.split(' ').next()).unwrap_or("the compiler")
    }

    pub(crate) fn report_extra(&self) -> Option<Extra> {
        let output = self.document.output().filter(|output| output.capabilities.remarks)?;
        Some(Extra::new(Want::Advice(ModuleId::of(output))))
    }

    pub(crate) fn trials_extra(&self, subject: Option<&Subject>) -> Option<Extra> {
        let module = ModuleId::of(self.document.output()?);
        Some(Extra::new(Want::Fixes { module, subject: subject.cloned() }))
    }

    /// Whether there are edits to try for a subject, or without one for any loop.
    pub(crate) fn has_candidates(&self, subject: Option<&Subject>) -> bool {
        self.latest_report().is_ok_and(|report| match subject {
            None => report.loops.iter().any(|it| it.answer.has_candidates),
            Some(Subject::NoAlias { .. }) => true,
            Some(subject) => report.answer(subject).is_some_and(|answer| answer.has_candidates),
        })
    }

    /// What to ask for so that a subject is tried. A loop is tried with all the others in the Loops
    /// view, and alone if that ran out of time.
    pub(crate) fn trials_for<'a>(&self, subject: &'a Subject) -> Option<&'a Subject> {
        let advice = self.advice.as_ref()?;
        let is_with_others = match advice.trials(None).map(|parsed| &parsed.tried) {
            _ if advice.trials(Some(subject)).is_some() => false,
            Some(Ok(all)) => all.get(subject).is_some_and(|tried| !tried.is_cut_short),
            _ => self.shows_own_loops() && subject.question() == Some(Question::Loop),
        };
        (!is_with_others).then_some(subject)
    }

    /// Why the trials that are asked for in this way are not at hand, if they are needed.
    pub(crate) fn missing_trials(&self, asked: Option<&Subject>) -> Option<Missing> {
        if !self.has_candidates(asked) {
            return None;
        }
        match self.advice.as_ref()?.trials(asked) {
            Some(parsed) => parsed.tried.as_ref().err().cloned(),
            None => Some(
                self.document.extra(&self.trials_extra(asked)?).err().unwrap_or(Missing::Pending),
            ),
        }
    }
}
