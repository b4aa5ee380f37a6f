//! Which questions of a lesson the learner has answered.
//!
//! A question is known by a checksum of what it asks: its words, and its answer or goals. Its tick
//! therefore follows it when steps are inserted, removed or reordered, and goes when it changes.
//! Where a lesson asks the same thing twice, the code that each is about tells them apart.
//!
//! Progress is a set that only grows, so copies from several tabs merge in any order.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use super::{Entry, Lesson, Question, Scene, Task};
use crate::view::panel::Item;

/// What [`Progress`] knows a question by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct QuestionId {
    /// Its step, from 0.
    pub step: usize,
    /// The checksum of what it asks, unless another question of the lesson asks the same.
    pub asks: Option<u32>,
    /// The checksum of what it asks, and of the code that it is about.
    pub asks_of_code: u32,
}

impl QuestionId {
    fn records(self) -> impl Iterator<Item = Record> {
        self.asks.map(Record::Asks).into_iter().chain([Record::AsksOfCode(self.asks_of_code)])
    }
}

impl Lesson {
    /// The id of each question, in order.
    pub(super) fn question_ids(&self) -> Vec<QuestionId> {
        let mut questions = Vec::new();
        for (number, step) in self.steps.iter().enumerate() {
            if let Some(question) = &step.question {
                questions.push((number, what_it_asks(question), &step.scene));
            }
        }
        let id = |(step, asks, scene): &(usize, String, &Scene)| {
            let is_unique = questions.iter().filter(|(_, other, _)| other == asks).count() == 1;
            QuestionId {
                step: *step,
                asks: is_unique.then(|| checksum([asks.as_str()])),
                asks_of_code: checksum(what_it_shows(scene).chain([asks.as_str()])),
            }
        };
        questions.iter().map(id).collect()
    }
}

/// A question's words and task, without their styling, their line breaks or the order of its goals.
fn what_it_asks(question: &Question) -> String {
    let mut parts = Vec::new();
    for item in &question.text {
        match item {
            Item::Line(prose) | Item::Aside(prose) => parts.push(prose.plain()),
            Item::Listing(code) => parts.push(code.clone()),
            _ => {}
        }
    }
    match &question.task {
        Task::Click(answer) => parts.push(answer.to_string()),
        Task::Predict(measure) => parts.push(measure.to_string()),
        Task::Change(goals) => {
            parts.extend(BTreeSet::from_iter(goals.iter().map(ToString::to_string)))
        }
    }
    parts.iter().flat_map(|part| part.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// The texts that decide which code a scene shows.
fn what_it_shows(scene: &Scene) -> impl Iterator<Item = &str> {
    let Scene { input, focus, at, .. } = scene;
    let files = input.files.iter().map(|file| &file.text);
    let place = [&focus.text, &focus.function, at].into_iter().flatten();
    files.chain([&input.flags]).chain(input.options.values()).chain(place).map(String::as_str)
}

/// Browsers store these, so the same texts must give the same number in every release.
fn checksum<'a>(texts: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut hasher = Xxh64::new(0);
    for text in texts {
        hasher.update(text.as_bytes());
        hasher.update(&[0]);
    }
    hasher.digest() as u32
}

/// One word of stored progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Record {
    /// `3`: the question of this step was answered. Release 0.1 stored only these.
    Step(usize),
    /// `x3`: that step number has been replaced by checksums, and no longer counts.
    Migrated(usize),
    /// `q…`: the question with this [`QuestionId::asks`] was answered.
    Asks(u32),
    /// `c…`: the question with this [`QuestionId::asks_of_code`] was answered.
    AsksOfCode(u32),
}

impl Record {
    fn read(word: &str) -> Option<Self> {
        match word.split_at_checked(1)? {
            ("x", step) => step.parse().ok().map(Self::Migrated),
            ("q", checksum) => checksum.parse().ok().map(Self::Asks),
            ("c", checksum) => checksum.parse().ok().map(Self::AsksOfCode),
            _ => word.parse().ok().map(Self::Step),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(step) => write!(f, "{step}"),
            Self::Migrated(step) => write!(f, "x{step}"),
            Self::Asks(checksum) => write!(f, "q{checksum}"),
            Self::AsksOfCode(checksum) => write!(f, "c{checksum}"),
        }
    }
}

/// The questions of one lesson that have been answered. It displays as the text to store.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    records: BTreeSet<Record>,
}

impl Progress {
    /// The key in the browser's storage. A lesson is known by its title, however it was opened.
    pub fn key(title: &str) -> String {
        format!("cutaway.lesson.{title}")
    }

    /// Reads what was stored, and skips any word that it does not understand.
    pub fn read(stored: &str) -> Self {
        Self { records: stored.split_whitespace().filter_map(Record::read).collect() }
    }

    /// Adds the answers of another copy.
    pub fn merge(&mut self, other: &Self) {
        self.records.extend(&other.records);
    }

    /// Notes that the question of a step has been answered.
    pub fn record(&mut self, lesson: &Entry, step: usize) {
        self.migrate(lesson);
        let answered = lesson.question_ids.iter().copied().filter(|id| id.step == step);
        self.records.extend(answered.flat_map(QuestionId::records));
    }

    /// Ties each stored step number to the question that the step has now.
    pub fn migrate(&mut self, lesson: &Entry) {
        let steps: Vec<usize> = self.step_numbers().collect();
        let answered = lesson.question_ids.iter().copied().filter(|id| steps.contains(&id.step));
        self.records.extend(answered.flat_map(QuestionId::records));
        self.records.extend(steps.into_iter().map(Record::Migrated));
    }

    /// Whether the step has a question, and it has been answered.
    pub fn has_answered(&self, lesson: &Entry, step: usize) -> bool {
        lesson.question_ids.iter().copied().any(|id| id.step == step && self.contains(id))
    }

    /// How many questions of a listed lesson have been answered.
    pub fn count(&self, entry: &Entry) -> usize {
        if entry.question_ids.is_empty() {
            // An index that release 0.1 recorded says only how many questions there are.
            let answers = self.records.iter().filter(|it| matches!(it, Record::AsksOfCode(_)));
            return entry.questions.min(answers.count() + self.step_numbers().count());
        }
        entry.question_ids.iter().filter(|&&id| self.contains(id)).count()
    }

    /// The step at which to reopen the lesson: the one after the last answer before the first open
    /// question. A lesson with no open question starts again.
    pub fn resuming(&self, lesson: &Entry) -> usize {
        let mut step = 0;
        for &id in &lesson.question_ids {
            if !self.contains(id) {
                return step;
            }
            step = id.step + 1;
        }
        0
    }

    fn contains(&self, id: QuestionId) -> bool {
        id.records().any(|record| self.records.contains(&record))
            || self.step_numbers().any(|step| step == id.step)
    }

    /// The stored step numbers that still count.
    fn step_numbers(&self) -> impl Iterator<Item = usize> {
        self.records.iter().filter_map(|&record| match record {
            Record::Step(step) if !self.records.contains(&Record::Migrated(step)) => Some(step),
            _ => None,
        })
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.records.iter().map(Record::to_string).collect::<Vec<_>>().join(" "))
    }
}
