//! What the page asks of its worker in order to open a step.

use serde::{Deserialize, Serialize};

use super::evaluator::Evaluator;
use super::{Lesson, SceneOutline};
use crate::session::{Request, Session};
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
        let scene = if self.solved { step.question?.solution } else { step.scene };
        scene.set_up(&mut Evaluator::new(&scene.input, compilation.as_ref(), &scene.focus)).ok()
    }
}

/// Asks for the timeline that a scene needs and a compilation [lacks](super::Scene::missing).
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
}

impl Request for FindMissing {
    type Reply = Option<Extra>;

    fn answer(self, _: &mut Session) -> Option<Extra> {
        let lesson = Lesson::read(&self.lesson).ok()?;
        let scene = lesson.scenes().find(|scene| scene.line == self.line)?;
        scene.missing(&serde_json::from_str(&self.compilation).ok()?)
    }
}
