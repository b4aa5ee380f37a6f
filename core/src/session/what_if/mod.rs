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

pub(super) use self::history::{Changes, Edited, apply};
use self::history::{History, RecordedEdit};
pub use self::verdict::{Replies, Report, Verdict};
pub use self::verify::Verify;
use crate::edit::{self, Edit};
use crate::ir::Function;
use crate::ir::meaning::Origin;
use crate::session::{Request, Session};
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Section};
use crate::view::selection::{Selection, Target};
use crate::workspace::Subject;

/// The key of the history among a workspace's settings.
pub const SETTING: &str = "what-if";

/// Whether a text has the form of that setting's value.
pub fn is_history(json: &str) -> bool {
    serde_json::from_str::<History>(json).is_ok()
}

/// The title of the section that says whether the text is valid.
const VERIFIER: &str = "Verifier";

const UNDO: &str = "Undo";
const REDO: &str = "Redo";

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
    /// The function's parameters that the edits have marked as not aliasing.
    pub marked: Vec<Subject>,
}

impl Choices {
    /// What takes back the last edit, if one is made.
    pub fn undo(&self) -> Option<&Choice> {
        self.steps.iter().find(|choice| choice.label == UNDO)
    }

    /// What makes an edit again, if one is undone.
    pub fn redo(&self) -> Option<&Choice> {
        self.steps.iter().find(|choice| choice.label == REDO)
    }
}

impl Request for WhatIf {
    type Reply = Choices;

    fn answer(self, session: &mut Session) -> Choices {
        let Some((context, edited)) = session.edited() else { return Choices::default() };
        let sections = self.sections(context, edited);
        let Some(Edited { history, naming, changes, .. }) = edited else {
            return Choices { sections, ..Choices::default() };
        };
        let choice = |edit: Edit| {
            let label = edit.title.clone();
            history.followed_by(RecordedEdit { edit, naming: *naming }).choice(label)
        };
        let edits = self.edits(context).into_iter().map(choice).collect();
        let marked = changes.as_ref().and_then(|changes| marked_parameters(context, changes));
        Choices { edits, steps: history.steps(), sections, marked: marked.unwrap_or_default() }
    }
}

fn marked_parameters(context: FunctionContext, changes: &Changes) -> Option<Vec<Subject>> {
    let index = context.state.index;
    let (original, symbol) =
        (changes.original.function(index)?, context.module.symbols().get(index)?);
    let (before, after) =
        (distinct_parameters(&original), distinct_parameters(&context.state.function));
    let subject = |name: &str| Subject::NoAlias {
        function: symbol.name.clone(),
        parameter: name.trim_start_matches('%').trim_matches('"').to_owned(),
    };
    Some(after.into_iter().filter(|name| !before.contains(name)).map(subject).collect())
}

fn distinct_parameters(function: &Function) -> Vec<&str> {
    let code = &function.code;
    let entry = code.ir.blocks(function.body).next();
    let parameters = entry.into_iter().flat_map(|entry| code.ir.arguments(entry)).copied();
    let is_distinct =
        |&value: &_| matches!(code.meaning.origins[value], Origin::Object(it) if it.distinct);
    parameters.filter(is_distinct).map(|value| code.value_name(value)).collect()
}

impl History {
    fn choice(&self, label: impl Into<String>) -> Choice {
        Choice { label: label.into(), history: serde_json::to_string(self).ok() }
    }

    fn steps(&self) -> Vec<Choice> {
        let at = |done| Self { done, ..self.clone() };
        let undo = self.done.checked_sub(1).map(|done| at(done).choice(UNDO));
        let redo = (self.done < self.edits.len()).then(|| at(self.done + 1).choice(REDO));
        let drop = (!self.edits.is_empty())
            .then(|| Choice { label: "Drop the edits".into(), history: None });
        [undo, redo, drop].into_iter().flatten().collect()
    }
}

impl WhatIf {
    fn edits(self, FunctionContext { module, state: function }: FunctionContext) -> Vec<Edit> {
        let [first, second] = [self.0.first, self.0.second].map(|span| function.target(span?));
        match first {
            Some(Target::Op(op)) => {
                edit::of_op(module, &function.function, op, second.and_then(Target::op))
            }
            Some(Target::Block(block)) => edit::of_block(module, &function.function, block),
            None => Vec::new(),
        }
    }

    fn sections(self, context: FunctionContext, edited: Option<&Edited>) -> Vec<Section> {
        let Some(Edited { history, changes: Some(changes), .. }) = edited else {
            // A function that was broken from the start says so while nothing is selected.
            let faults = self.0.first.is_none().then(|| faults::of_unedited(context));
            let faults = faults.filter(|faults| !faults.is_empty());
            return faults.map(|faults| Section::new(VERIFIER, faults)).into_iter().collect();
        };
        let made = history.made().iter().zip(1..);
        let titles = made.map(|(made, number)| format!("{number}. {}", made.edit.title));
        let aside =
            Item::Aside("The IR tab shows the edited text. Your source is as it was.".into());
        vec![
            Section::new("Cached dependences", dependences::after(&changes.before, changes.last)),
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
