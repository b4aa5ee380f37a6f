//! Signs in a function of LLVM IR of which pass changed it, for when the log does not say.

use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::{self, Line};
use super::excerpt::{mentions, symbol};
use crate::analysis::Cfg;
use crate::formats;

/// The symbols that the lines which a change removed or rewrote refer to.
pub(super) fn symbols_in_changed_lines(old: &str, new: &str) -> Vec<String> {
    let mut symbols = Vec::new();
    for line in diff::lines(old, new) {
        let Line::Removed(line) = line else { continue };
        symbols.extend(mentions(&line).filter(|name| name.starts_with('@')).map(symbol));
    }
    symbols
}

/// A function that is called in both texts, but with other types of arguments. Only a pass that can
/// rewrite the callee does that.
pub(super) fn retyped_callee(old: &str, new: &str) -> Option<String> {
    let (old, new) = (signatures(old), signatures(new));
    let is_retyped =
        |callee: &&str| new.get(callee).is_some_and(|new| new.is_disjoint(&old[callee]));
    old.keys().copied().filter(is_retyped).min().map(symbol)
}

/// For each callee, the lists of types that it is called with.
fn signatures(text: &str) -> FxHashMap<&str, FxHashSet<Vec<&str>>> {
    let mut signatures = FxHashMap::<_, FxHashSet<_>>::default();
    for line in text.lines().filter(|line| line.starts_with(' ')) {
        let Some((_, call)) = line.split_once(" call ").or_else(|| line.split_once(" invoke "))
        else {
            continue;
        };
        let Some(at) = call.find('@') else { continue };
        let Some(callee) = mentions(&call[at..]).next() else { continue };
        if let Some(arguments) = call[at + callee.len()..].strip_prefix('(') {
            signatures.entry(callee).or_default().insert(first_words(arguments));
        }
    }
    signatures
}

/// The first word of each item of a list that ends at an unmatched bracket.
fn first_words(list: &str) -> Vec<&str> {
    let (mut words, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, character) in list.char_indices() {
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 => {
                words.extend(list[start..at].split_whitespace().next());
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            _ => {}
        }
    }
    words
}

/// Whether a function that had loops has another number of them, or of ways out of them.
pub(super) fn reshapes_loops(old: &str, new: &str, function: &str) -> bool {
    let old = loops_and_exits(old, function).filter(|&(loops, _)| loops > 0);
    old.is_some() && old != loops_and_exits(new, function)
}

fn loops_and_exits(text: &str, function: &str) -> Option<(usize, usize)> {
    let module = formats::open(text.as_bytes().to_vec()).ok()?;
    let index = module.symbols().iter().position(|symbol| symbol.name == function)?;
    let function = module.function(index)?;
    let cfg = Cfg::new(&function.code.ir, function.body);
    let (graph, loops) = (cfg.graph(), cfg.loops());
    let exits_from = |node| {
        let Some(id) = loops.innermost(node) else { return 0 };
        graph.successors(node).iter().filter(|&&to| !loops.contains(id, to)).count()
    };
    Some((loops.ids().len(), graph.nodes().map(exits_from).sum()))
}
