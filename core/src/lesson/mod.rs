//! Lessons: steps that each set up a workspace, and may ask a question about it.
//!
//! A lesson is one Markdown file, which `docs/reference/lessons.md` specifies. It holds no
//! answers, only [queries](Query) and [measures](Measure) that the analyses evaluate on whatever is
//! on screen. So an answer cannot disagree with the picture, and any change that meets a goal is
//! accepted.

mod audit;
mod condition;
mod directive;
mod error;
mod evaluator;
mod extras;
mod judge;
mod markdown;
mod measure;
mod names;
mod outline;
mod progress;
mod query;
mod read;
mod requests;
mod review;
#[cfg(test)]
mod tests;
mod write;

use serde::{Deserialize, Serialize};

pub use self::condition::Condition;
use self::directive::{Directive, DirectiveKey};
pub use self::error::{
    AuditError, EvaluationError, LessonError, QueryError, SyntaxError, UnknownName,
};
pub use self::judge::{Judge, Verdict};
pub use self::measure::{Choices, Measure};
pub use self::outline::{
    LessonOutline, QuestionKind, QuestionOutline, ReadLesson, SceneOutline, StepOutline,
};
pub use self::progress::{Progress, QuestionId};
pub use self::query::Query;
pub use self::read::{MAX_BYTES, is_file_name};
pub use self::requests::{FindChoices, FindMissing, SetUp};
pub use self::review::{Review, ReviewLesson};
pub use self::write::AddStep;
use crate::settings;
use crate::view::panel::Item;
use crate::workspace::{Focus, Input};

/// The folders of a site that hold lessons: Cutaway's own, and those of whoever hosts it.
pub const FOLDERS: [&str; 2] = ["course", "lessons"];

/// The file of such a folder that has an [`Entry`] for each lesson.
pub const INDEX: &str = "index.json";

/// How a fragment that names one of a site's lessons begins, after the `#`.
pub const FRAGMENT_PREFIX: &str = "lesson=";

/// Where the outputs of the lesson `FOLDER/NAME` are, unless that cannot be a lesson's name.
pub fn outputs_path(name: &str) -> Option<String> {
    let (folder, name) = name.split_once('/')?;
    (FOLDERS.contains(&folder) && is_name(name)).then(|| format!("{folder}/{}", outputs_file(name)))
}

/// The file that has a lesson's outputs, from the folder of `NAME.md`.
pub fn outputs_file(name: &str) -> String {
    format!("recorded/{name}.json")
}

/// Whether a name needs no escaping in an address, and stays in its folder.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
}

/// A whole lesson.
#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    /// Its first heading.
    pub title: String,
    /// The text between the title and the first step.
    pub summary: String,
    /// At least one.
    pub steps: Vec<Step>,
}

/// A text, and the workspace that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Its heading.
    pub title: String,
    /// Its text.
    pub text: Vec<Item>,
    /// The workspace that it shows.
    pub scene: Scene,
    /// What it asks, if anything.
    pub question: Option<Question>,
}

/// A workspace before it is compiled, whose places are therefore not yet spans.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The line of the heading that it is written under.
    pub line: u32,
    /// The source and its flags.
    pub input: Input,
    /// The view, the function and the settings.
    pub focus: Focus,
    /// Where on the timeline: `start`, `end`, or next to a run of a pass.
    pub at: Option<String>,
    /// What is selected.
    pub select: Option<Query>,
    /// What the text says of it, in a form that can be checked.
    pub claims: Vec<Condition>,
    /// Whether its question is about the compiler's report on loops.
    asks_of_loops: bool,
    /// Those that are written under its own heading.
    directives: Vec<Directive>,
}

impl Scene {
    /// The line of its last directive with this key, or else that of its heading.
    fn line_of(&self, key: DirectiveKey) -> u32 {
        self.directives.iter().rfind(|it| it.key == key).map_or(self.line, |it| it.line)
    }
}

/// What the learner is asked.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The question, in words.
    pub text: Vec<Item>,
    /// What to read after a wrong answer.
    pub hint: Vec<Item>,
    /// What to read after the right one.
    pub explanation: Vec<Item>,
    /// What counts as right.
    pub task: Task,
    /// The step's scene, with one right answer given in it.
    pub solution: Scene,
}

/// How a question is answered.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// By selecting any one result of this query.
    Click(Query),
    /// By changing the code or the flags until all of these hold.
    Change(Vec<Condition>),
    /// By typing or picking the value that this has in the step's own scene.
    Predict(Measure),
}

impl Task {
    fn asks_of_loops(&self) -> bool {
        match self {
            Self::Click(_) => false,
            Self::Change(goals) => {
                goals.iter().filter_map(Condition::measure).any(Measure::is_of_loop)
            }
            Self::Predict(measure) => measure.is_of_loop(),
        }
    }

    /// The value of [`settings::LESSON_CONCEALED`] that keeps its answer off the screen.
    fn concealed(&self) -> Option<&'static str> {
        match self {
            Self::Click(answer) => answer.asks_of_run().then_some(settings::OUTCOME),
            Self::Change(_) => None,
            Self::Predict(measure) if measure.is_next_work() => Some(settings::WORKLIST),
            Self::Predict(_) => Some(settings::OUTCOME),
        }
    }
}

/// A lesson in a list of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Entry {
    /// The name of its file, without `.md`.
    pub name: String,
    /// Its first heading.
    pub title: String,
    /// What it is about.
    pub summary: String,
    /// How many questions it asks.
    pub questions: usize,
    /// What a learner's progress knows each of them by.
    #[serde(default)]
    pub question_ids: Vec<QuestionId>,
}

impl Lesson {
    /// Every workspace that it can show: those of its steps, and those of their solutions.
    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.steps.iter().flat_map(|step| {
            [&step.scene].into_iter().chain(step.question.as_ref().map(|it| &it.solution))
        })
    }

    /// The indices of the steps that ask something.
    pub fn questions(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&step| self.steps[step].question.is_some())
    }

    /// How it is listed, if its file is `name.md`.
    pub fn entry(&self, name: &str) -> Entry {
        let (title, summary) = (self.title.clone(), self.summary.clone());
        let question_ids = self.question_ids();
        Entry { name: name.to_owned(), title, summary, questions: question_ids.len(), question_ids }
    }
}
