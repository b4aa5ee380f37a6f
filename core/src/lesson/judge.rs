//! Whether what is on screen answers a question.

use serde::{Deserialize, Serialize};

use super::query::Kind;
use super::stage::Stage;
use super::{Condition, Lesson, Query, Question, Task};
use crate::prose;
use crate::session::what_if;
use crate::session::{Request, Session};
use crate::view::panel::{Item, Piece, Prose, Tone};
use crate::workspace::{Focus, Workspace};

/// Asks whether a workspace, given as its document, answers the question of its lesson's step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judge(pub String);

/// What the analyses make of an answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// Good if it is right, bad if it is wrong, and unsure if it is no answer at all.
    pub tone: Tone,
    /// Why.
    pub reasons: Vec<Item>,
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
        match judged {
            Ok((true, reasons)) => Verdict { tone: Tone::Good, reasons },
            Ok((false, reasons)) => Verdict { tone: Tone::Bad, reasons },
            Err(why) => {
                let reasons = vec![Item::Line(format!("Nothing was checked: {why}.").into())];
                Verdict { tone: Tone::Unsure, reasons }
            }
        }
    }

    fn judge_click(&self, answer: &Query, given: &Workspace) -> Result<(bool, Vec<Item>), String> {
        let mut stage = Stage::new(&given.input, given.compilation.as_ref(), &given.focus);
        let function = self.solution.focus.function.as_deref();
        stage.obstacle(answer.finds, function).map_or(Ok(()), Err)?;
        let pointed = stage.pointed_at(&given.focus, answer.finds).ok_or(match answer.finds {
            Kind::Code => "first select a row of the graph, or a block by its name",
            Kind::Driver => "first select a card of the Driver view",
            Kind::Pass => "first go to a step of the timeline",
        })?;
        if answer.finds_passes() {
            stage.go(self.solution.at.as_deref())?;
        }
        if answer.find(&mut stage).is_empty() {
            return Err("what the question is about is not on screen. Restart the step".into());
        }
        let (is_right, why) = answer.explain(&mut stage, pointed);
        Ok((is_right, vec![Item::Line(why)]))
    }

    /// The goals are about the lesson's function, wherever the learner happens to be looking.
    fn judge_change(
        &self,
        goals: &[Condition],
        given: &Workspace,
    ) -> Result<(bool, Vec<Item>), String> {
        let edits = given.focus.settings.get_key_value(what_if::SETTING);
        let settings = edits.map(|(key, value)| (key.clone(), value.clone())).into_iter().collect();
        let focus = Focus { settings, ..self.solution.focus.clone() };
        let mut stage = Stage::new(&given.input, given.compilation.as_ref(), &focus);
        stage.go(self.solution.at.as_deref())?;
        let (mut all_met, mut reasons) = (true, Vec::new());
        for goal in goals {
            stage.obstacle(goal.query.finds, focus.function.as_deref()).map_or(Ok(()), Err)?;
            let (tone, word, instead) = match goal.check(&mut stage) {
                Ok(()) => (Tone::Good, "Met", Prose::default()),
                Err(instead) => (Tone::Bad, "Not met", instead),
            };
            all_met &= tone == Tone::Good;
            let label = format!(" {}. ", goal.label.trim_end_matches('.'));
            reasons.push(Item::Line(prose![Piece::Badge(tone, word.into()), label, instead]));
        }
        Ok((all_met, reasons))
    }
}
