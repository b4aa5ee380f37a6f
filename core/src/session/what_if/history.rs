//! The edits that a workspace holds, and making them again on its text.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::edit::{self, Edit};
use crate::formats::Module;
use crate::ir::{Code, Edge, Function};

/// The edits of one text, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    /// How long that text is. The edits of another text are left aside.
    pub length: usize,
    pub edits: Vec<Edit>,
    /// How many of them are made. The others have been undone.
    pub done: usize,
}

/// The history of the module on screen.
pub(crate) struct Edited {
    pub(super) history: History,
    /// There are none while every edit is undone.
    pub changes: Option<Changes>,
}

/// What is kept of the texts that a module was edited from.
pub(crate) struct Changes {
    /// The module before any edit.
    pub original: Box<dyn Module>,
    /// The index of the function that was edited last, and what it was just before.
    index: usize,
    pub(super) before: Function,
    /// The indices of the functions in which something is wrong or not understood.
    pub(super) doubtful: OnceCell<Vec<usize>>,
}

/// Makes the edits of a history, if they are of this module's text.
pub(crate) fn apply(
    original: Box<dyn Module>,
    history: Option<&str>,
) -> (Box<dyn Module>, Option<Edited>) {
    let history = history.and_then(|json| serde_json::from_str::<History>(json).ok());
    let Some(history) = history.filter(|history| history.length == original.text().len()) else {
        return (original, None);
    };
    if history.done == 0 {
        return (original, Some(Edited { history, changes: None }));
    }
    let Some((after, index, before)) = history.replay(&*original) else { return (original, None) };
    let changes = Some(Changes { original, index, before, doubtful: OnceCell::new() });
    (after, Some(Edited { history, changes }))
}

impl History {
    /// The edits that are made.
    pub fn made(&self) -> &[Edit] {
        self.edits.get(..self.done).unwrap_or_default()
    }

    /// The edited module, and the index and the former state of the function that was edited last.
    fn replay(&self, original: &dyn Module) -> Option<(Box<dyn Module>, usize, Function)> {
        let (last, earlier) = self.made().split_last()?;
        let edited = if earlier.is_empty() { None } else { Some(edit::apply(original, earlier)?) };
        let before = edited.as_deref().unwrap_or(original);
        let index = before.symbols().iter().rposition(|it| it.span.start == last.function)?;
        Some((edit::apply(before, std::slice::from_ref(last))?, index, before.function(index)?))
    }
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
