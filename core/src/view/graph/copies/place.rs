//! Where a loop is written, and what it is called after that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::NaturalLoop;
use crate::ir::SourcePosition;
use crate::view::function::{base_name, is_source};
use crate::view::graph::FunctionContext;

/// Where a loop starts, and then each call that it was inlined through.
///
/// clang puts that in the loop's identifier, and rustc does not. A loop's statement starts before
/// its body, so it is then the earliest of the branches that repeat or leave the loop, in the
/// innermost function that has them all.
pub(super) fn start(natural: NaturalLoop) -> Vec<SourcePosition> {
    if let Some(note) = natural.note().filter(|note| !note.start.is_empty()) {
        return note.start.clone();
    }
    let repeats_or_leaves = |&node: &usize| {
        let mut targets = natural.cfg.graph().successors(node).iter();
        targets.any(|&target| target == natural.header() || !natural.contains(target))
    };
    let branches = natural.own_nodes().filter(repeats_or_leaves);
    let stacks = branches.filter_map(|node| Some(natural.positions(natural.terminator(node)?)));
    let stacks = Vec::from_iter(stacks.filter(|stack| stack.first().is_some_and(|at| at.line > 0)));
    let Some(first) = stacks.first() else { return Vec::new() };
    let shared_calls = |stack: &&[SourcePosition]| {
        let pairs = stack[1..].iter().rev().zip(first[1..].iter().rev());
        pairs.take_while(|(ours, theirs)| ours == theirs).count()
    };
    let depth = 1 + stacks.iter().map(shared_calls).min().unwrap_or(0);
    let tails = stacks.iter().map(|stack| &stack[stack.len() - depth..]);
    tails.min_by_key(|tail| (tail[0].line, tail[0].column)).unwrap_or_default().to_vec()
}

/// A place from its first frame in the user's file on. That is the file in the editor, or else the
/// one that has the function.
pub(super) fn users_frames<'a>(
    function: FunctionContext,
    start: &'a [SourcePosition],
) -> &'a [SourcePosition] {
    let in_editor = start.iter().position(|at| is_in_editor(function, at));
    let in_own_file = || start.iter().position(|at| at.file == start[start.len() - 1].file);
    &start[in_editor.or_else(in_own_file).unwrap_or(0)..]
}

fn is_in_editor(function: FunctionContext, position: &SourcePosition) -> bool {
    is_source(function.state.source.as_deref(), &position.file)
}

/// `line 8` in the editor's file, and `util.h:8` in any other.
fn line(function: FunctionContext, position: &SourcePosition) -> String {
    match base_name(&position.file) {
        file if file.is_empty() || is_in_editor(function, position) => {
            format!("line {}", position.line)
        }
        file => format!("{file}:{}", position.line),
    }
}

/// What to call the loops with these starts. Two that share a line have their columns.
pub(super) fn names(function: FunctionContext, starts: &[Vec<SourcePosition>]) -> Vec<String> {
    let places = Vec::from_iter(starts.iter().map(|start| users_frames(function, start).first()));
    let mut columns = FxHashMap::<_, FxHashSet<u32>>::default();
    for at in places.iter().flatten() {
        columns.entry((&at.file, at.line)).or_default().insert(at.column);
    }
    let name = |(place, number): (Option<&SourcePosition>, usize)| match place {
        None => format!("loop {number}"),
        Some(at) if columns[&(&at.file, at.line)].len() > 1 => {
            format!("loop at {}:{}", line(function, at), at.column)
        }
        Some(at) => format!("loop at {}", line(function, at)),
    };
    places.iter().copied().zip(1..).map(name).collect()
}

/// The call in this function through which a loop of the user's came.
pub(super) fn inlined_at(function: FunctionContext, start: &[SourcePosition]) -> Option<String> {
    let [_, .., call] = users_frames(function, start) else { return None };
    Some(line(function, call))
}
