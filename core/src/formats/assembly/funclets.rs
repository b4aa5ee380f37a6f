//! The edges of C++ exceptions on Windows, where each handler is a small function: a funclet.
//!
//! Three tables lead to them. `$ip2state$` gives each run of calls a state. `$tryMap$` gives the
//! handlers of the `try` that a state opens. `$stateUnwindMap$` gives a state's cleanup, and the
//! state around it.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::branches::Transfer;
use super::exceptions::is_invoke;
use super::flow::{Exits, Place};
use super::words::names;
use crate::ir::Condition;
use crate::text::Span;

/// No real function nests its states this deep, and a damaged table may have a cycle.
const DEEPEST: usize = 64;

struct Tables<'a> {
    body: &'a Body<'a>,
    values: FxHashMap<&'a str, Vec<Span>>,
    unwind_map: Vec<Span>,
    /// The name of the table of handlers, for each state that opens a `try`.
    tries: FxHashMap<usize, Span>,
}

pub fn add_edges(body: &Body, exits: &mut [Exits]) {
    let mut values = FxHashMap::<&str, Vec<Span>>::default();
    for &(label, value) in &body.exception_values {
        values.entry(label.of(body.text)).or_default().push(value);
    }
    let table = |start| values.iter().find(|it| it.0.starts_with(start)).map(|it| it.1.clone());
    let (Some(runs), Some(unwind_map)) = (table("$ip2state$"), table("$stateUnwindMap$")) else {
        return;
    };
    let handlers = |row: &[Span]| Some((state(body, row[0])?, names(body.text, row[4]).next()?));
    let tries =
        table("$tryMap$").unwrap_or_default().chunks_exact(5).filter_map(handlers).collect();
    let tables = Tables { body, values, unwind_map, tries };
    let run = |row: &[Span]| Some((body.labels[label(body, row[0])?].item, state(body, row[1])));
    let runs: Vec<(usize, Option<usize>)> = runs.chunks_exact(2).filter_map(run).collect();
    let cleanup =
        |row: &[Span]| Some((body.labels[label(body, row[1])?].item, state(body, row[0])?));
    let outer_states: FxHashMap<usize, usize> =
        tables.unwind_map.chunks_exact(2).filter_map(cleanup).collect();
    let mut part = 0;
    for (index, item) in body.items.iter().enumerate() {
        let state = match item.branch.transfer {
            Transfer::Call if is_invoke(body, index) => {
                runs[..runs.partition_point(|run| run.0 <= index)].last().and_then(|run| run.1)
            }
            // When a cleanup is done, the exception goes on.
            Transfer::Return => outer_states.get(&part).copied(),
            _ => None,
        };
        let funclets = state.into_iter().flat_map(|state| tables.funclets(state));
        exits[index].jumps.extend(funclets.map(|it| (Place::Label(it), Condition::Unwind)));
        if item.branch.transfer == Transfer::Return && part > 0 {
            exits[index]
                .jumps
                .extend(continuation(body, index).map(|it| (Place::Label(it), Condition::Always)));
        }
        if item.ends_part {
            part = index + 1;
        }
    }
}

impl Tables<'_> {
    /// The labels of the funclets that an exception in a state goes to first.
    fn funclets(&self, mut current: usize) -> Vec<usize> {
        let body = self.body;
        for _ in 0..DEEPEST {
            if let Some(handlers) =
                self.tries.get(&current).and_then(|it| self.values.get(it.of(body.text)))
            {
                return handlers
                    .iter()
                    .filter_map(|&value| label(body, value))
                    .take(DEEPEST)
                    .collect();
            }
            let Some(&[outer, cleanup]) = self.unwind_map.chunks_exact(2).nth(current) else {
                break;
            };
            match (label(body, cleanup), state(body, outer)) {
                (Some(cleanup), _) => return vec![cleanup],
                (None, Some(outer)) => current = outer,
                (None, None) => break,
            }
        }
        Vec::new()
    }
}

/// A state's number. -1 stands for none.
fn state(body: &Body, value: Span) -> Option<usize> {
    value.of(body.text).parse().ok()
}

fn label(body: &Body, value: Span) -> Option<usize> {
    body.label(names(body.text, value).next()?)
}

/// A `catch` returns the address at which its function goes on, and sets it just before its epilogue.
fn continuation(body: &Body, ret: usize) -> Option<usize> {
    let epilogue =
        body.items[..ret].iter().rev().take_while(|it| it.branch.transfer == Transfer::Next);
    let labels = epilogue.flat_map(|item| names(body.text, item.parts.arguments));
    labels.filter_map(|name| body.label(name)).find(|&label| body.labels[label].role.starts_block())
}
