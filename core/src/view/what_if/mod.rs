//! The "What if" part of the inspector: which edits can be made, and what the last one did.
//!
//! The page keeps one string, a [`History`], among the workspace's settings. Each button is
//! labelled with the history that it leads to, so the page needs to know nothing of edits.

mod dependences;
mod faults;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::graph::Material;
use super::panel::{Item, Section};
use super::selection::{Selection, Target};
use super::session::{Request, Session};
use crate::edit::{self, Edit};
use crate::formats::{self, Module};
use crate::ir::{Code, Edge, Function};

/// The key of the history among a workspace's settings.
pub const SETTING: &str = "what-if";

/// The edits of one text, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct History {
    /// How long that text is. The edits of another text are left aside.
    length: usize,
    edits: Vec<Edit>,
    /// How many of them are made. The others have been undone.
    done: usize,
}

/// What is kept of the text that a module was edited from.
pub(super) struct Edited {
    history: History,
    pub original: Rc<String>,
    /// What the reader said of the function before any edit.
    known: FxHashSet<String>,
    /// The function that was edited last: its index, and what it was just before.
    last: Option<(usize, Function)>,
}

/// Makes the edits of a history, if they are of this module's text.
pub(super) fn apply(
    module: Box<dyn Module>,
    history: Option<&str>,
) -> (Box<dyn Module>, Option<Edited>) {
    let history = history.and_then(|json| serde_json::from_str::<History>(json).ok());
    let Some(history) = history.filter(|history| history.length == module.text().len()) else {
        return (module, None);
    };
    let original = Rc::clone(module.text());
    let mut edited = Edited { history, original, known: FxHashSet::default(), last: None };
    if edited.history.done == 0 {
        return (module, Some(edited));
    }
    match edited.replay(&*module) {
        Some(after) => (after, Some(edited)),
        None => (module, None),
    }
}

impl Edited {
    fn replay(&mut self, original: &dyn Module) -> Option<Box<dyn Module>> {
        let (last, earlier) = self.history.edits.get(..self.history.done)?.split_last()?;
        let text =
            earlier.iter().try_fold(self.original.to_string(), |text, edit| edit.apply(&text))?;
        let after = formats::open(last.apply(&text)?.into_bytes()).ok()?;
        let before = formats::open(text.into_bytes()).ok()?;
        let index =
            before.symbols().iter().rposition(|symbol| symbol.span.start == last.function)?;
        self.last = Some((index, before.function(index)?));
        let first = original.function(index)?;
        let said = original.diagnostics().iter().chain(&first.code.diagnostics);
        self.known = said.map(|diagnostic| diagnostic.message.clone()).collect();
        Some(after)
    }

    /// Whether the text differs from the original.
    pub fn has_changes(&self) -> bool {
        self.last.is_some()
    }

    /// The edges of the function at `index` that the last edit made or changed.
    pub fn changed_edges(&self, index: usize, function: &Function) -> FxHashSet<Edge> {
        let Some((_, before)) = self.last.as_ref().filter(|last| last.0 == index) else {
            return FxHashSet::default();
        };
        let old: FxHashSet<_> = edges(before).map(|(_, spelling)| spelling).collect();
        edges(function).filter(|(_, spelling)| !old.contains(spelling)).map(|each| each.0).collect()
    }
}

/// Each edge, with the names of its ends and of the values that it gives to arguments and phis.
fn edges(function: &Function) -> impl Iterator<Item = (Edge, Vec<&str>)> {
    let code: &Code = &function.code;
    let ir = &code.ir;
    ir.pre_order(function.op).flat_map(|op| ir.edges(op)).filter_map(move |&edge| {
        let (source, target) = (ir.source(edge)?, ir.target(edge));
        let phis = ir.ops(target).map_while(|op| code.phi(op));
        let given = phis.filter_map(|phi| phi.iter().find(|entry| entry.0 == source));
        let values = ir.edge_arguments(edge).chain(given.map(|entry| entry.1));
        let ends = [source, target].map(|block| code.block_name(block));
        Some((edge, ends.into_iter().chain(values.map(|value| code.value_name(value))).collect()))
    })
}

/// Asks what can be done to the selection, and what the edits so far have done.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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
    /// The edits that are made, what the verifier says, and what became of the dependences.
    pub sections: Vec<Section>,
}

impl Request for WhatIf {
    type Reply = Choices;

    fn answer(self, session: &mut Session) -> Choices {
        let Some((material, edited)) = session.edited() else { return Choices::default() };
        let unedited = || History { length: material.module.text().len(), ..History::default() };
        let history = edited.map_or_else(unedited, |edited| edited.history.clone());
        let made = history.edits.get(..history.done).unwrap_or_default();
        let choice = |edit: Edit| {
            let label = edit.title.clone();
            let edits = [made, &[edit]].concat();
            History { done: edits.len(), edits, ..history }.choice(label)
        };
        Choices {
            edits: self.edits(material).into_iter().map(choice).collect(),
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
    fn edits(self, Material { module, subject }: Material) -> Vec<Edit> {
        let [first, second] = [self.0.first, self.0.second].map(|span| subject.target(span?));
        match first {
            Some(Target::Op(op)) => {
                edit::of_op(module, &subject.function, op, second.and_then(Target::op))
            }
            Some(Target::Block(block)) => edit::of_block(module, &subject.function, block),
            None => Vec::new(),
        }
    }

    fn sections(self, material: Material, edited: Option<&Edited>, made: &[Edit]) -> Vec<Section> {
        let Some((edited, (_, before))) = edited.and_then(|it| Some((it, it.last.as_ref()?)))
        else {
            // A function that was broken from the start says so while nothing is selected.
            let faults = self.0.first.is_none().then(|| faults::of_structure(material));
            let faults = faults.filter(|faults| !faults.is_empty());
            return faults.map(|faults| Section::new("Verifier", faults)).into_iter().collect();
        };
        let titles = made.iter().zip(1..).map(|(edit, number)| format!("{number}. {}", edit.title));
        let aside =
            Item::Aside("The IR tab shows the edited text. Your source is as it was.".into());
        let change = made.last().map_or(edit::Change::Other, |last| last.change);
        vec![
            Section::new("Verifier", faults::after_edits(material, &edited.known)),
            Section::new("Cached dependences", dependences::after(before, change)),
            Section::new("Edits", titles.map(|title| Item::Line(title.into())).chain([aside])),
        ]
    }
}

/// Asks for the module's text as it was before any edit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Unedited;

impl Request for Unedited {
    type Reply = String;

    fn answer(self, session: &mut Session) -> String {
        session.original_text().unwrap_or_default().to_owned()
    }
}
