//! The lesson that is open.

use std::collections::BTreeMap;

use cutaway_core::lesson::{LessonOutline, Verdict};
use cutaway_core::workspace::OpenLesson;

use super::{Missing, Opening, Outcome, State};
use crate::shared::Shared;

#[derive(Clone)]
pub struct LessonInProgress {
    pub open: Shared<OpenLesson>,
    /// What the worker has made of its text.
    pub outline: Outcome<Shared<LessonOutline>>,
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
        Self { open: open.into(), outline: Err(Missing::Pending), edited_steps: BTreeMap::new() }
    }

    /// The step, from 0. A link may name one past the last.
    pub fn step(&self) -> usize {
        self.open.step.min(self.outline.as_ref().map_or(usize::MAX, |it| it.steps.len() - 1))
    }

    pub fn is_at_last_step(&self) -> bool {
        self.outline.as_ref().is_ok_and(|lesson| self.step() + 1 == lesson.steps.len())
    }
}

impl State {
    /// Whether another step, or another workspace, is being fetched or compiled.
    pub fn is_opening(&self) -> bool {
        self.opening.as_ref().is_some_and(|opening| !matches!(opening, Opening::Text(_)))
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
