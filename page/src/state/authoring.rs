//! The lesson that the user is writing. It is no part of the document, so it stays while that changes.

use cutaway_core::lesson::LessonOutline;
use cutaway_core::view::problem::Problem;
use serde::{Deserialize, Serialize};

use crate::shared::Shared;

/// What the browser stores of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonDraft {
    /// Its Markdown.
    pub text: String,
    /// Whether the page offers to add its views as steps.
    pub is_in_use: bool,
}

impl LessonDraft {
    /// Its key in the browser's storage.
    pub const KEY: &str = "cutaway.lesson-draft";

    pub fn read(stored: &str) -> Self {
        serde_json::from_str(stored).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Authoring {
    pub draft: LessonDraft,
    /// Rises when the text changes other than by typing.
    pub revision: u32,
    /// The line of the step that was added last, until the user types.
    pub added_line: Option<u32>,
    /// The latest version of the text that could be read.
    pub preview: Option<Shared<LessonOutline>>,
    pub errors: Vec<Problem>,
    pub audit: Audit,
    /// Whether the preview and the errors are those of the present text.
    pub(crate) is_reviewed: bool,
    pub(crate) is_adding_step: bool,
}

/// Checking the present text as `cutaway lessons check` does.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Audit {
    #[default]
    Idle,
    Wanted,
    /// Its findings are the errors.
    Done,
    /// It could not be made, for a reason that is a phrase.
    Failed(String),
}

impl Authoring {
    pub fn is_blank(&self) -> bool {
        self.draft.text.trim().is_empty()
    }

    /// The name that it is saved under, which is one that a folder of lessons takes.
    pub(crate) fn file_name(&self) -> String {
        let title = self.preview.as_ref().map_or("", |lesson| &lesson.entry.title);
        let words = title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let name = Vec::from_iter(words.take(12)).join("-").to_ascii_lowercase();
        format!("{}.md", if name.is_empty() { "lesson" } else { &name })
    }
}
