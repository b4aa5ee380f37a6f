//! What the page asks of its worker in order to open a step.

use serde::{Deserialize, Serialize};

use super::evaluator::Evaluator;
use super::{Choices, Lesson, SceneOutline, Task};
use crate::session::{Request, Session};
use crate::settings;
use crate::workspace::{Compilation, Extra, Focus, Workspace};

/// Asks for the focus of a lesson's step, once the step has been compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetUp {
    /// The workspace's document.
    pub workspace: String,
    /// Whether the workspace is the step's solution.
    pub solved: bool,
}

impl Request for SetUp {
    /// Nothing, if this compiler's output does not have what the lesson selects.
    type Reply = Option<Focus>;

    fn answer(self, _: &mut Session) -> Option<Focus> {
        let Workspace { compilation, lesson, .. } = Workspace::from_json(&self.workspace).ok()?;
        let (text, step) = lesson.map(|it| (it.text, it.step))?;
        let step = Lesson::read(&text).ok()?.steps.into_iter().nth(step)?;
        let solved = step.question.as_ref().filter(|_| self.solved);
        let (scene, compilation) =
            (solved.map_or(&step.scene, |it| &it.solution), compilation.as_ref());
        let mut focus =
            scene.set_up(&mut Evaluator::new(&scene.input, compilation, &scene.focus)).ok()?;
        if let Some(question) = solved {
            question.solve(&mut focus, compilation).ok()?;
        } else if let Some(concealed) = step.question.as_ref().and_then(|it| it.task.concealed()) {
            focus.settings.insert(settings::LESSON_CONCEALED.into(), concealed.into());
        }
        Some(focus)
    }
}

/// Asks for the extras that a scene needs and a compilation [lacks](super::Scene::missing).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindMissing {
    lesson: String,
    /// The scene's [line](SceneOutline::line).
    line: u32,
    /// As JSON, since a compilation leaves out fields that a [`Request`] has to send.
    compilation: String,
}

impl FindMissing {
    /// The request for a scene of the lesson that has this text.
    pub fn new(lesson: &str, scene: &SceneOutline, compilation: &Compilation) -> Self {
        let compilation = serde_json::to_string(compilation).unwrap_or_default();
        Self { lesson: lesson.to_owned(), line: scene.line, compilation }
    }

    fn find(&self) -> Option<Vec<Extra>> {
        let lesson = Lesson::read(&self.lesson).ok()?;
        let scene = lesson.scenes().find(|scene| scene.line == self.line)?;
        Some(scene.missing(&serde_json::from_str(&self.compilation).ok()?))
    }
}

impl Request for FindMissing {
    type Reply = Vec<Extra>;

    fn answer(self, _: &mut Session) -> Vec<Extra> {
        self.find().unwrap_or_default()
    }
}

/// Asks what the answer to a prediction can be picked from. It holds the step's document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindChoices(pub String);

impl Request for FindChoices {
    type Reply = Option<Choices>;

    fn answer(self, _: &mut Session) -> Option<Choices> {
        let Workspace { compilation, lesson, .. } = Workspace::from_json(&self.0).ok()?;
        let (text, step) = lesson.map(|it| (it.text, it.step))?;
        let question = Lesson::read(&text).ok()?.steps.into_iter().nth(step)?.question?;
        let Task::Predict(measure) = &question.task else { return None };
        Some(question.solution.evaluate(measure, compilation.as_ref()).ok()?.choices())
    }
}
