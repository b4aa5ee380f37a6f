//! The "What if" part of the inspector: which edits can be made, and what the last one did.
//!
//! The page keeps one string, a history of edits, among the workspace's settings. Each button is
//! labelled with the history that it leads to, so the page needs to know nothing of edits.
//! Whether the edited text is valid is a question of its own: [`Verify`].

mod dependences;
mod faults;
mod history;
#[cfg(test)]
mod tests;
mod verdict;
mod verify;

use serde::{Deserialize, Serialize};

use self::history::History;
pub(super) use self::history::{Changes, Edited, apply};
pub use self::verdict::{Replies, Report, Verdict};
pub use self::verify::Verify;
use crate::edit::{self, Edit};
use crate::session::{Request, Session};
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Section};
use crate::view::selection::{Selection, Target};

/// The key of the history among a workspace's settings.
pub const SETTING: &str = "what-if";

/// The title of the section that says whether the text is valid.
const VERIFIER: &str = "Verifier";

/// Asks what can be done to the selection, and what the edits so far have done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WhatIf(pub Selection);

/// A button.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// What it says.
    pub label: String,
    /// The value of [`SETTING`] after it.
    pub history: Option<String>,
}

/// The answer to [`WhatIf`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    /// The edits of the selection.
    pub edits: Vec<Choice>,
    /// Undo, redo, and dropping all edits, as far as they can be done.
    pub steps: Vec<Choice>,
    /// The edits that are made, and what became of the dependences.
    pub sections: Vec<Section>,
}

impl Request for WhatIf {
    type Reply = Choices;

    fn answer(self, session: &mut Session) -> Choices {
        let Some((material, edited)) = session.edited() else { return Choices::default() };
        let unedited = || History { length: material.module.text().len(), ..History::default() };
        let history = edited.map_or_else(unedited, |edited| edited.history.clone());
        let made = history.made();
        let choice = |edit: Edit| {
            let label = edit.title.clone();
            let edits = [made, &[edit]].concat();
            History { done: edits.len(), edits, ..history }.choice(label)
        };
        // A history is of the final text, so a snapshot of the timeline cannot be edited.
        let edits = if session.is_at_stop() { Vec::new() } else { self.edits(material) };
        Choices {
            edits: edits.into_iter().map(choice).collect(),
            steps: history.steps(),
            sections: self.sections(material, edited, made),
        }
    }
}

impl History {
    fn choice(&self, label: impl Into<String>) -> Choice {
        Choice { label: label.into(), history: serde_json::to_string(self).ok() }
    }

    fn steps(&self) -> Vec<Choice> {
        let at = |done| Self { done, ..self.clone() };
        let undo = self.done.checked_sub(1).map(|done| at(done).choice("Undo"));
        let redo = (self.done < self.edits.len()).then(|| at(self.done + 1).choice("Redo"));
        let drop = (!self.edits.is_empty())
            .then(|| Choice { label: "Drop the edits".into(), history: None });
        [undo, redo, drop].into_iter().flatten().collect()
    }
}

impl WhatIf {
    fn edits(self, FunctionContext { module, subject }: FunctionContext) -> Vec<Edit> {
        let [first, second] = [self.0.first, self.0.second].map(|span| subject.target(span?));
        match first {
            Some(Target::Op(op)) => {
                edit::of_op(module, &subject.function, op, second.and_then(Target::op))
            }
            Some(Target::Block(block)) => edit::of_block(module, &subject.function, block),
            None => Vec::new(),
        }
    }

    fn sections(
        self,
        material: FunctionContext,
        edited: Option<&Edited>,
        made: &[Edit],
    ) -> Vec<Section> {
        let Some(changes) = edited.and_then(|edited| edited.changes.as_ref()) else {
            // A function that was broken from the start says so while nothing is selected.
            let faults = self.0.first.is_none().then(|| faults::of_unedited(material));
            let faults = faults.filter(|faults| !faults.is_empty());
            return faults.map(|faults| Section::new(VERIFIER, faults)).into_iter().collect();
        };
        let titles = made.iter().zip(1..).map(|(edit, number)| format!("{number}. {}", edit.title));
        let aside =
            Item::Aside("The IR tab shows the edited text. Your source is as it was.".into());
        let change = made.last().map_or(edit::Change::Other, |last| last.change);
        vec![
            Section::new("Cached dependences", dependences::after(&changes.before, change)),
            Section::new("Edits", titles.map(|title| Item::Line(title.into())).chain([aside])),
        ]
    }
}

/// Asks for the module's text as it was before any edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unedited;

impl Request for Unedited {
    type Reply = String;

    fn answer(self, session: &mut Session) -> String {
        session.original_text().unwrap_or_default().to_owned()
    }
}
