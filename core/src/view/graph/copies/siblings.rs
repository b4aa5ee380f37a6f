//! Several main loops at one place of the source, and how they stand to each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::NaturalLoop;
use super::role::{Part, Role};
use crate::graph::{LoopId, Node};
use crate::ir::SourcePosition;
use crate::ir::meaning::Effect;

/// More loops than this at one place are only called copies.
const COMPARED: usize = 16;

/// A loop's place among those with its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Siblings {
    pub kinship: Kinship,
    /// From 1.
    pub number: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kinship {
    /// Only one of them runs, as after unswitching.
    Version,
    /// They run in turn, and each has other stores, as after distribution.
    Part,
    Copy,
}

/// For each loop that leads its copies, the others that do at its place.
pub(super) fn find(
    loops: &[NaturalLoop],
    parts: &[Part],
    starts: &[Vec<SourcePosition>],
) -> Vec<Option<Siblings>> {
    let mut families = FxHashMap::<&[SourcePosition], Vec<LoopId>>::default();
    let leads =
        |id: LoopId| parts[id].leader == id && parts[id].role != Some(Role::UnrollRemainder);
    for &natural in loops.iter().filter(|natural| leads(natural.id)) {
        let start = &starts[natural.id][..];
        if start.first().is_some_and(|at| at.column > 0) && !is_in_macro(natural, start) {
            families.entry(start).or_default().push(natural.id);
        }
    }
    families.retain(|_, family| family.len() > 1);
    let mut found = vec![None; loops.len()];
    if families.is_empty() {
        return found;
    }
    let ranks = loops[0].cfg.graph().ranks();
    for family in families.into_values() {
        let mut family = Vec::from_iter(family.into_iter().map(|id| loops[id]));
        family.sort_by_key(|natural| ranks[natural.header()]);
        if family.len() > COMPARED {
            number(&family, Kinship::Copy, &mut found);
            continue;
        }
        let later = Vec::from_iter((0..family.len()).map(|at| reached(&family[at..], &ranks)));
        let is_chain = later.iter().rev().enumerate().all(|(after, &reached)| reached == after);
        if later.iter().all(|&reached| reached == 0) {
            family.sort_by_key(|natural| natural.id);
            number(&family, Kinship::Version, &mut found);
        } else if is_chain && have_other_stores(&family) {
            number(&family, Kinship::Part, &mut found);
        } else {
            number(&family, Kinship::Copy, &mut found);
        }
    }
    found
}

fn number(family: &[NaturalLoop], kinship: Kinship, found: &mut [Option<Siblings>]) {
    for (natural, number) in family.iter().zip(1..) {
        found[natural.id] = Some(Siblings { kinship, number, count: family.len() });
    }
}

/// All that a macro expands to has one place, so two loops there need not be copies of one.
fn is_in_macro(natural: NaturalLoop, start: &[SourcePosition]) -> bool {
    let mut stacks = natural.own_ops().map(|op| natural.positions(op));
    stacks.all(|stack| stack.is_empty() || stack.ends_with(start))
}

/// How many of some loops the first one leads to, without an iteration of a loop around it. They
/// are in the order of `ranks`, in which only such an iteration goes backward.
fn reached(loops: &[NaturalLoop], ranks: &[usize]) -> usize {
    let [first, .., last] = loops else { return 0 };
    let (mut seen, mut work) = (FxHashSet::<Node>::default(), vec![first.header()]);
    while let Some(node) = work.pop() {
        let onward = ranks[node] + 1..=ranks[last.header()];
        let successors = first.cfg.graph().successors(node).iter().copied();
        work.extend(successors.filter(|&next| onward.contains(&ranks[next]) && seen.insert(next)));
    }
    loops.iter().filter(|natural| seen.contains(&natural.header())).count()
}

/// Whether each loop stores, and no store of the source is in two of them.
fn have_other_stores(loops: &[NaturalLoop]) -> bool {
    let mut seen = FxHashSet::default();
    loops.iter().all(|natural| {
        let effects = &natural.function.code().meaning.effects;
        let stores = natural.own_ops().filter(|&op| matches!(effects[op], Effect::Store(_)));
        let places = FxHashSet::from_iter(stores.map(|op| natural.positions(op)));
        !places.is_empty() && places.into_iter().all(|place| seen.insert(place))
    })
}
