//! The ways in which another workspace comes on screen.

use cutaway_core::workspace::{File, Focus, Input, Language, OpenLesson};
use serde::Deserialize;

use super::{Destination, Document};
use crate::shared::Shared;

#[derive(Clone)]
pub enum Opening {
    /// The page has started, or the user has gone Back or Forward.
    Visit(Visit),
    Example(Example),
    /// One of the site's lessons, by its name, where the learner left off.
    Lesson(String),
    /// A step of a lesson, at its start or with its solution.
    Step {
        lesson: Shared<OpenLesson>,
        solved: bool,
    },
    /// A copy of the draft with this key.
    Draft(String),
    /// Files that the browser is reading. `Event::FilesRead` brings them, with a copy of this value.
    Reading(Shared<ChosenAs>),
    /// Files that were opened or dropped together.
    Files(Shared<Vec<File>>),
    /// A text that was pasted outside the editor. It is opened if it is IR.
    Text(Shared<String>),
    Input(Shared<Input>),
    /// A file of the project.
    Project(Destination),
}

/// What the user has chosen files as.
pub enum ChosenAs {
    /// Whatever their names and contents say that they are.
    Anything,
    Profile,
}

/// The browser's current entry.
#[derive(Clone, Debug, Default)]
pub struct Visit {
    pub address: String,
    /// What the page wrote there, if it has been there before.
    pub entry: Option<String>,
    /// The entry that the user last worked in, in any tab.
    pub latest: Option<String>,
}

/// A row of static/examples/index.json.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Example {
    pub title: String,
    pub about: String,
    pub language: Language,
    /// Its name in static/examples/.
    pub(crate) file: String,
    #[serde(default)]
    pub(crate) flags: String,
    #[serde(default)]
    pub(crate) focus: Focus,
    /// The line and column of the file to select.
    pub(crate) select: Option<(u32, u32)>,
}

/// A text that has been pasted into the editor, and may be of another language.
#[derive(Clone)]
pub struct Paste {
    pub(crate) text: Shared<String>,
    /// The input that it led to.
    pub(crate) result: Shared<Input>,
    /// The document before, if it was pasted into the middle of a source.
    pub(crate) before: Option<Box<Document>>,
}
