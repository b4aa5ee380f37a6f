//! Whether what is on screen answers a question.

use serde::{Deserialize, Serialize};

use super::error::EvaluationError;
use super::evaluator::Evaluator;
use super::query::SelectableKind;
use super::{Condition, Lesson, Query, Question, Task};
use crate::prose;
use crate::session::what_if;
use crate::session::{Request, Session};
use crate::view::panel::{Item, Piece, Prose, Tone};
use crate::workspace::{Focus, Workspace};

/// Asks whether a workspace, given as its document, answers the question of its lesson's step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judge(pub String);

/// Whether an answer is right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// Good if it is right, bad if it is wrong, and unsure if it is no answer at all.
    pub tone: Tone,
    /// Why.
    pub reasons: Vec<Item>,
}

impl Verdict {
    /// What is said when the answer cannot be checked, for a reason that is a phrase.
    pub fn unchecked(reason: impl std::fmt::Display) -> Self {
        let reasons = vec![Item::Line(format!("Nothing was checked: {reason}.").into())];
        Self { tone: Tone::Unsure, reasons }
    }
}

impl Request for Judge {
    type Reply = Option<Verdict>;

    fn answer(self, _: &mut Session) -> Option<Verdict> {
        let workspace = Workspace::from_json(&self.0).ok()?;
        let open = workspace.lesson.as_ref()?;
        let lesson = Lesson::read(&open.text).ok()?;
        Some(lesson.steps.get(open.step)?.question.as_ref()?.judge(&workspace))
    }
}

impl Question {
    /// Whether a workspace answers it.
    pub fn judge(&self, workspace: &Workspace) -> Verdict {
        let judged = match &self.task {
            Task::Click(answer) => self.judge_click(answer, workspace),
            Task::Change(goals) => self.judge_change(goals, workspace),
        };
        judged.unwrap_or_else(Verdict::unchecked)
    }

    fn judge_click(&self, answer: &Query, given: &Workspace) -> Result<Verdict, EvaluationError> {
        let mut evaluator = Evaluator::new(&given.input, given.compilation.as_ref(), &given.focus);
        evaluator.require(answer.finds, self.solution.focus.function.as_deref())?;
        let selected =
            evaluator.selected(&given.focus, answer.finds).ok_or(match answer.finds {
                SelectableKind::Code => EvaluationError::NoCodeSelected,
                SelectableKind::Driver => EvaluationError::NoCardSelected,
                SelectableKind::Pass => EvaluationError::NoPassSelected,
            })?;
        if answer.finds_passes() {
            evaluator.seek(self.solution.at.as_deref())?;
        }
        if answer.find(&mut evaluator).is_empty() {
            return Err(EvaluationError::AnswerNotOnScreen);
        }
        let (is_right, why) = answer.explain(&mut evaluator, selected);
        let tone = if is_right { Tone::Good } else { Tone::Bad };
        Ok(Verdict { tone, reasons: vec![Item::Line(why)] })
    }

    /// The goals are about the lesson's function, whichever function the learner is looking at.
    fn judge_change(
        &self,
        goals: &[Condition],
        given: &Workspace,
    ) -> Result<Verdict, EvaluationError> {
        let edits = given.focus.settings.get_key_value(what_if::SETTING);
        let settings = edits.map(|(key, value)| (key.clone(), value.clone())).into_iter().collect();
        let focus = Focus { settings, ..self.solution.focus.clone() };
        let mut evaluator = Evaluator::new(&given.input, given.compilation.as_ref(), &focus);
        evaluator.seek(self.solution.at.as_deref())?;
        let mut verdict = Verdict { tone: Tone::Good, reasons: Vec::new() };
        for goal in goals {
            evaluator.require(goal.query.finds, focus.function.as_deref())?;
            let (badge, found) = match goal.check(&mut evaluator) {
                Ok(()) => (Piece::Badge(Tone::Good, "Met".into()), Prose::default()),
                Err(found) => {
                    verdict.tone = Tone::Bad;
                    (Piece::Badge(Tone::Bad, "Not met".into()), found)
                }
            };
            let label = format!(" {}. ", goal.label.trim_end_matches('.'));
            verdict.reasons.push(Item::Line(prose![badge, label, found]));
        }
        Ok(verdict)
    }
}
