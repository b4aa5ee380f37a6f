//! What the editor of lessons shows of a text: its preview, and its errors by line.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Lesson, LessonError, LessonOutline, Scene};
use crate::session::{Request, Session};
use crate::text::Severity;
use crate::view::problem::Problem;
use crate::workspace::Recorded;

/// Asks for the [`Review`] of a lesson's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReviewLesson {
    text: String,
    /// As JSON, since a compilation leaves out fields that a [`Request`] has to send.
    outputs: Option<String>,
}

/// The answer to [`ReviewLesson`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    /// There is none if the text cannot be read.
    pub outline: Option<LessonOutline>,
    /// In the order of their lines.
    pub errors: Vec<Problem>,
}

impl ReviewLesson {
    /// With the outputs of its scenes, that is a whole [audit](Lesson::audit). Without them, it is
    /// only of the text's syntax and of the names in its directives, which is quick.
    pub fn new(text: &str, outputs: Option<&[Recorded]>) -> Self {
        let outputs = outputs.map(|outputs| serde_json::to_string(outputs).unwrap_or_default());
        Self { text: text.to_owned(), outputs }
    }
}

impl Request for ReviewLesson {
    type Reply = Review;

    fn answer(self, _: &mut Session) -> Review {
        let lesson = match Lesson::read(&self.text) {
            Ok(lesson) => lesson,
            Err(error) => return Review { outline: None, errors: vec![problem(error)] },
        };
        let errors = match self.outputs {
            Some(json) => lesson.audit(&serde_json::from_str::<Vec<_>>(&json).unwrap_or_default()),
            None => lesson.scenes().flat_map(Scene::check_directives).collect(),
        };
        Review { outline: Some(lesson.into()), errors: errors.into_iter().map(problem).collect() }
    }
}

fn problem(LessonError { line, cause }: LessonError<impl Display>) -> Problem {
    Problem { severity: Severity::Error, message: cause.to_string(), line, column: 0, length: 0 }
}
