//! Whether what is on screen answers a question.

use serde::{Deserialize, Serialize};

use super::error::{EvaluationError, LessonError};
use super::evaluator::Evaluator;
use super::measure::Reading;
use super::query::SelectableKind;
use super::{Condition, Lesson, Measure, Query, Question, Scene, Task};
use crate::formats::Naming;
use crate::prose;
use crate::session::what_if;
use crate::session::{Request, Session};
use crate::settings;
use crate::view::panel::{Item, Piece, Prose, Tone, code};
use crate::workspace::{Compilation, File, Focus, Input, Workspace};

/// The settings of a solution that do not apply to the text that the learner has written.
const OF_ITS_OWN_TEXT: [&str; 3] = [what_if::SETTING, Naming::SETTING, File::SETTING];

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
            Task::Predict(measure) => self.judge_prediction(measure, workspace),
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

    /// The prediction is about the step's own scene, wherever the learner has moved since.
    fn judge_prediction(
        &self,
        measure: &Measure,
        given: &Workspace,
    ) -> Result<Verdict, EvaluationError> {
        let written = given.focus.settings.get(settings::LESSON_PREDICTION);
        let written =
            written.filter(|it| !it.trim().is_empty()).ok_or(EvaluationError::NoPrediction)?;
        if (Input { compiler: None, ..given.input.clone() }) != self.solution.input {
            return Err(EvaluationError::InputChanged);
        }
        let reading = self.solution.evaluate(measure, given.compilation.as_ref())?;
        let (tone, why) = match reading.compare(written) {
            Ok(()) => (Tone::Good, prose!["It is ", code(reading.text()), "."]),
            Err(difference) => (Tone::Bad, difference),
        };
        Ok(Verdict { tone, reasons: vec![Item::Line(why)] })
    }

    /// Turns the focus of its solution's scene into one that answers it.
    pub(super) fn solve(
        &self,
        focus: &mut Focus,
        compilation: Option<&Compilation>,
    ) -> Result<(), LessonError<EvaluationError>> {
        if let Task::Predict(measure) = &self.task {
            let reading = self.solution.evaluate(measure, compilation);
            let reading = reading.map_err(|cause| LessonError::new(measure.line, cause))?;
            reading.show(focus);
            focus.settings.insert(settings::LESSON_PREDICTION.into(), reading.text());
        }
        Ok(())
    }

    /// The goals are about the lesson's function, whichever function the learner is looking at.
    fn judge_change(
        &self,
        goals: &[Condition],
        given: &Workspace,
    ) -> Result<Verdict, EvaluationError> {
        let edits = given.focus.settings.get_key_value(what_if::SETTING);
        let mut settings = self.solution.focus.settings.clone();
        settings.retain(|key, _| !OF_ITS_OWN_TEXT.contains(&key.as_str()));
        settings.extend(edits.map(|(key, value)| (key.clone(), value.clone())));
        let focus = Focus { settings, ..self.solution.focus.clone() };
        let mut evaluator = Evaluator::new(&given.input, given.compilation.as_ref(), &focus);
        evaluator.seek(self.solution.at.as_deref())?;
        let mut verdict = Verdict { tone: Tone::Good, reasons: Vec::new() };
        for goal in goals {
            let (badge, found) = match goal.objection(&mut evaluator, focus.function.as_deref())? {
                None => (Piece::Badge(Tone::Good, "Met".into()), Prose::default()),
                Some(found) => {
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

impl Scene {
    /// The value of a measure in it.
    pub(super) fn evaluate(
        &self,
        measure: &Measure,
        compilation: Option<&Compilation>,
    ) -> Result<Reading, EvaluationError> {
        let mut evaluator = Evaluator::new(&self.input, compilation, &self.focus);
        evaluator.seek(self.at.as_deref())?;
        measure.evaluate(&mut evaluator, self.focus.function.as_deref())
    }
}
