//! The module that a log of passes ends with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::log::{Entry, entries};
use super::{definition, splice};
use crate::formats;

/// A module with each function as a log leaves it: the last dump if that is a whole module, and
/// otherwise the last definition of each function since one.
pub fn final_state(log: &str) -> String {
    let is_code = |entry: &Entry| entry.header.event.has_dump() && !entry.is_machine();
    let (mut seen, mut definitions) = (FxHashSet::default(), Vec::new());
    // For each function, the dumps of its loops that come after its last definition, latest first.
    let mut loops = FxHashMap::<&str, Vec<_>>::default();
    for dump in Vec::from_iter(entries(log).filter(is_code)).into_iter().rev() {
        if dump.is_loop() {
            loops
                .entry(dump.header.function_of_loop().unwrap_or_default())
                .or_default()
                .push(dump.body);
            continue;
        }
        let Ok(module) = formats::open(dump.body.into()) else { continue };
        let starts_module =
            |line: &str| line.starts_with("; ModuleID") || line.starts_with("module ");
        let is_whole =
            module.conventions().dumps_whole_modules || dump.body.lines().any(starts_module);
        if is_whole && definitions.is_empty() && loops.is_empty() && !module.symbols().is_empty() {
            return dump.body.to_owned();
        }
        // Older headers do not name a loop's function. It is the one that was dumped before it.
        let mut unnamed = loops.remove("").filter(|_| module.symbols().len() == 1);
        for (index, symbol) in module.symbols().iter().enumerate().rev() {
            if seen.insert(symbol.name.clone()) {
                let later = loops.remove(&*symbol.name).or(unnamed.take());
                let text = with_loops(definition(&*module, index), &later.unwrap_or_default());
                definitions.push(format!("{}\n\n", text.trim()));
            }
        }
        if is_whole {
            break;
        }
    }
    definitions.into_iter().rev().collect()
}

/// A definition with the dumps of its loops put in, as far as they fit.
fn with_loops(definition: &str, latest_first: &[&str]) -> String {
    let mut text = definition.to_owned();
    for dump in latest_first.iter().rev() {
        let Some(next) = splice::with_loop(&text, dump) else { break };
        text = next;
    }
    text
}
