//! The edits that a workspace holds, and making them again on its text.
//!
//! An edit replaces pieces of the text that was on screen. Where ids can be written in several
//! ways, it therefore records the way that they were. The module is respelled in that way for the
//! edit to be made, and at the end in the way that is asked for.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::edit::{self, Change, Edit};
use crate::formats::{Module, Naming};
use crate::ir::{Code, Edge, Function};
use crate::view::format::{self, Listed, Presentation};

/// The edits of one text, oldest first. Links hold it, as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct History {
    #[serde(flatten)]
    pub text: Fingerprint,
    pub edits: Vec<RecordedEdit>,
    /// How many of them are made. The others have been undone.
    pub done: usize,
}

/// What tells the text that a history belongs to from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fingerprint {
    /// The XXH64 of the module's text as it is opened.
    Digest(u64),
    /// In version 1, the length of the text on screen, under the one naming of all the edits.
    Length(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RecordedEdit {
    #[serde(flatten)]
    pub edit: Edit,
    /// As in [`Listed`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub naming: Option<Naming>,
}

/// The history of the module on screen, which may be empty.
pub(crate) struct Edited {
    pub(super) history: History,
    /// How the text on screen writes its ids.
    pub(super) naming: Option<Naming>,
    /// There are none while no edit is made.
    pub changes: Option<Changes>,
    /// The workspace's history is of another text, and was left aside.
    pub is_stale: bool,
}

/// What is kept of the texts that a module was edited from.
pub(crate) struct Changes {
    /// The module before any edit.
    pub original: Rc<dyn Module>,
    /// The index of the function that was edited last, what it was just before, and what was done.
    index: usize,
    pub(super) before: Function,
    pub(super) last: Change,
    /// The indices of the functions in which something is wrong or not understood.
    pub(super) doubtful: OnceCell<Vec<usize>>,
}

/// Makes the edits of a history, if they are of the module that was `opened`. `shown` is that
/// module as it is presented.
pub(crate) fn apply(
    opened: &Rc<dyn Module>,
    shown: Listed,
    json: Option<&str>,
) -> (Rc<dyn Module>, Edited) {
    let text = Fingerprint::Digest(xxh64(opened.text().as_bytes(), 0));
    let history = json.and_then(|json| History::read(json, text, opened, &shown));
    let replayed = history.and_then(|history| {
        if history.done == 0 {
            return Some((history, shown.clone(), None));
        }
        let (edited, changes) = history.replay(opened, &shown)?;
        Some((history, edited, Some(changes)))
    });
    let is_stale = json.is_some() && replayed.is_none();
    let empty = History { text, edits: Vec::new(), done: 0 };
    let (history, Listed { module, naming }, changes) = replayed.unwrap_or((empty, shown, None));
    (module, Edited { history, naming, changes, is_stale })
}

impl History {
    /// Reads a history of this text. One of version 1 becomes one of today.
    fn read(
        json: &str,
        text: Fingerprint,
        opened: &Rc<dyn Module>,
        shown: &Listed,
    ) -> Option<Self> {
        let mut history: Self = serde_json::from_str(json).ok()?;
        if let Fingerprint::Length(length) = history.text {
            let namings = format::of(&**opened).namings().into_iter();
            let others = namings.map(|naming| Presentation::with(naming).apply(opened));
            let mut listings = std::iter::once(shown.clone()).chain(others);
            let naming = listings.find(|listed| listed.module.text().len() == length)?.naming;
            history.edits.iter_mut().for_each(|recorded| recorded.naming = naming);
            history.text = text;
        }
        (history.text == text).then_some(history)
    }

    /// The edits that are made.
    pub fn made(&self) -> &[RecordedEdit] {
        self.edits.get(..self.done).unwrap_or_default()
    }

    /// With one more edit, and without those that were undone.
    pub fn followed_by(&self, edit: RecordedEdit) -> Self {
        let edits = [self.made(), &[edit]].concat();
        Self { text: self.text, done: edits.len(), edits }
    }

    /// The module after the edits that are made, of which there has to be one.
    fn replay(&self, opened: &Rc<dyn Module>, shown: &Listed) -> Option<(Listed, Changes)> {
        let unedited = |naming: Option<Naming>| {
            if naming == shown.naming {
                shown.clone()
            } else {
                Presentation::with(naming).apply(opened)
            }
        };
        let spelled = |current: Option<Listed>, naming: Option<Naming>| match current {
            None => Some(unedited(naming)),
            Some(current) if current.naming == naming => Some(current),
            Some(current) => current.respelled(&unedited(naming)),
        };
        let (last, earlier) = self.made().split_last()?;
        let mut current = None;
        for run in earlier.chunk_by(|a, b| a.naming == b.naming) {
            current = Some(edited(&spelled(current, run[0].naming)?, run)?);
        }
        let mut before = spelled(current, last.naming)?;
        let mut after = edited(&before, std::slice::from_ref(last))?;
        let symbols = before.module.symbols();
        let index = symbols.iter().rposition(|symbol| symbol.span.start == last.edit.function)?;

        let mut change = last.edit.change;
        if before.naming != shown.naming
            && let Some(respelled) = after.respelled(shown)
        {
            let respelled_before = match earlier {
                [] => shown.clone(),
                _ => before.respelled(shown)?,
            };
            change = translated(change, &*before.module, &*respelled_before.module);
            (before, after) = (respelled_before, respelled);
        }
        let changes = Changes {
            original: Rc::clone(&shown.module),
            index,
            before: before.module.function(index)?,
            last: change,
            doubtful: OnceCell::new(),
        };
        Some((after, changes))
    }
}

fn edited(listed: &Listed, edits: &[RecordedEdit]) -> Option<Listed> {
    let module = edit::apply(&*listed.module, edits.iter().map(|recorded| &recorded.edit))?;
    Some(Listed { module: module.into(), naming: listed.naming })
}

/// The same change, by its spans in another text of the same module.
fn translated(change: Change, from: &dyn Module, to: &dyn Module) -> Change {
    let same = |span| format::of(from).same_instruction(span, to);
    let translated = match change {
        Change::Erase(op) => same(op).map(Change::Erase),
        Change::Move(op, anchor) => same(op).zip(same(anchor)).map(|(a, b)| Change::Move(a, b)),
        Change::Other => None,
    };
    translated.unwrap_or(Change::Other)
}

impl Changes {
    /// The edges of the function at `index` that the last edit made or changed.
    pub fn edges(&self, index: usize, function: &Function) -> FxHashSet<Edge> {
        if index != self.index {
            return FxHashSet::default();
        }
        let old: FxHashSet<_> = edges(&self.before).map(|(_, spelling)| spelling).collect();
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
