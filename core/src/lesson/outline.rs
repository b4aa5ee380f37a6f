//! A lesson without its queries: all that the page shows and opens. Only the worker reads a lesson's
//! text, so the page does without the Markdown parser and the analyses.

use serde::{Deserialize, Serialize};

use super::{Entry, Lesson, Question, Scene, Step, Task};
use crate::session::{Request, Session};
use crate::view::panel::Item;
use crate::workspace::{Focus, Input};

/// Asks for the outline of the lesson that has this text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadLesson(pub String);

/// The outline of a [`Lesson`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LessonOutline {
    /// Its title and its questions' ids. It has no name.
    pub entry: Entry,
    /// At least one.
    pub steps: Vec<StepOutline>,
}

/// The outline of a [`Step`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepOutline {
    /// Its heading.
    pub title: String,
    /// Its text.
    pub text: Vec<Item>,
    /// The workspace that it shows.
    pub scene: SceneOutline,
    /// What it asks, if anything.
    pub question: Option<QuestionOutline>,
}

/// The outline of a [`Scene`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SceneOutline {
    /// The line of its heading, which tells it from the lesson's other scenes.
    pub line: u32,
    /// The source and its flags.
    pub input: Input,
    /// The view, the function and the settings.
    pub focus: Focus,
    /// Whether it names a place on the timeline.
    pub needs_timeline: bool,
    /// Whether it shows or asks about any output besides the module.
    pub needs_extras: bool,
}

/// The outline of a [`Question`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QuestionOutline {
    /// The question, in words.
    pub text: Vec<Item>,
    /// What to read after a wrong answer.
    pub hint: Vec<Item>,
    /// What to read after the right one.
    pub explanation: Vec<Item>,
    /// How it is answered.
    pub kind: QuestionKind,
    /// The step's scene, with one right answer given in it.
    pub solution: SceneOutline,
}

/// The outline of a [`Task`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are the variants of a task")]
pub enum QuestionKind {
    Click,
    Change,
    Predict,
}

impl Request for ReadLesson {
    /// Or else what is wrong with the text, with its line.
    type Reply = Result<LessonOutline, String>;

    fn answer(self, _: &mut Session) -> Self::Reply {
        Lesson::read(&self.0).map(Into::into).map_err(|error| error.to_string())
    }
}

impl From<Lesson> for LessonOutline {
    fn from(lesson: Lesson) -> Self {
        Self { entry: lesson.entry(""), steps: lesson.steps.into_iter().map(Into::into).collect() }
    }
}

impl LessonOutline {
    /// Every workspace that it can show: those of its steps, and those of their solutions.
    pub fn scenes(&self) -> impl Iterator<Item = &SceneOutline> {
        self.steps.iter().flat_map(|step| {
            [&step.scene].into_iter().chain(step.question.as_ref().map(|it| &it.solution))
        })
    }
}

impl From<Step> for StepOutline {
    fn from(Step { title, text, scene, question }: Step) -> Self {
        Self { title, text, scene: scene.into(), question: question.map(Into::into) }
    }
}

impl From<Scene> for SceneOutline {
    fn from(scene: Scene) -> Self {
        let needs_extras = scene.needs_extras();
        let Scene { line, input, focus, at, .. } = scene;
        Self { line, input, focus, needs_timeline: at.is_some(), needs_extras }
    }
}

impl From<Question> for QuestionOutline {
    fn from(Question { text, hint, explanation, task, solution }: Question) -> Self {
        let kind = match task {
            Task::Click(_) => QuestionKind::Click,
            Task::Change(_) => QuestionKind::Change,
            Task::Predict(_) => QuestionKind::Predict,
        };
        Self { text, hint, explanation, kind, solution: solution.into() }
    }
}
