//! The lesson that is open.

use std::collections::BTreeMap;

use cutaway_core::lesson::{Choices, LessonOutline, StepOutline, Verdict};
use cutaway_core::settings as key;
use cutaway_core::workspace::OpenLesson;

use super::{Missing, Opening, Outcome, Settings, State};
use crate::shared::Shared;

#[derive(Clone)]
pub struct LessonInProgress {
    pub open: Shared<OpenLesson>,
    /// What the worker has made of its text.
    pub outline: Outcome<Shared<LessonOutline>>,
    /// What the answer to the step's question can be picked from.
    pub(crate) choices: Outcome<Choices>,
    /// The keys of the drafts in which the learner has changed steps.
    pub(crate) edited_steps: BTreeMap<usize, String>,
}

/// Checking the answer to the step's question.
#[derive(Clone, PartialEq)]
pub enum Check {
    Idle,
    Wanted,
    Done(Verdict),
}

impl LessonInProgress {
    pub(super) fn new(open: OpenLesson) -> Self {
        Self {
            open: open.into(),
            outline: Err(Missing::Pending),
            choices: Err(Missing::Pending),
            edited_steps: BTreeMap::new(),
        }
    }

    /// The step, from 0. A link may name one past the last.
    pub fn step(&self) -> usize {
        self.open.step.min(self.outline.as_ref().map_or(usize::MAX, |it| it.steps.len() - 1))
    }

    pub(crate) fn step_outline(&self) -> Outcome<&StepOutline> {
        Ok(&self.outline.as_ref().map_err(Missing::clone)?.steps[self.step()])
    }

    pub fn is_at_last_step(&self) -> bool {
        self.outline.as_ref().is_ok_and(|lesson| self.step() + 1 == lesson.steps.len())
    }
}

impl Settings {
    /// Whether a part of the screen is left out, because it has the answer to a lesson's question.
    pub fn conceals(&self, part: &str) -> bool {
        self.get(key::LESSON_CONCEALED) == Some(part)
    }
}

impl State {
    /// Whether another step, or another workspace, is being fetched or compiled.
    pub fn is_opening(&self) -> bool {
        self.opening.as_ref().is_some_and(|opening| !matches!(opening, Opening::Text(_)))
    }

    /// What the learner has typed or picked as an answer.
    pub fn prediction(&self) -> &str {
        self.settings().get(key::LESSON_PREDICTION).unwrap_or_default()
    }

    pub fn choices(&self) -> Option<&Choices> {
        self.document.lesson.as_ref()?.choices.as_ref().ok()
    }

    /// For each step of the lesson, whether its question has been answered in this browser.
    pub fn answered_steps(&self) -> Vec<bool> {
        let Some(Ok(lesson)) = self.document.lesson.as_ref().map(|it| &it.outline) else {
            return Vec::new();
        };
        let progress = self.site.progress_in(&lesson.entry.title);
        (0..lesson.steps.len()).map(|step| progress.has_answered(&lesson.entry, step)).collect()
    }
}
