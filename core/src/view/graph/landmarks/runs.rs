//! Runs: neighbouring units, gathered so that a large landmark opens on a few cards.
//!
//! The units are put in an order in which edges lead forward, and which otherwise follows the
//! source. A run is a stretch of that order, so folding it makes no cycle where there was none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cold::Warmth;
use super::level::{Group, Level};
use super::{HOT, Landmarks, Origin, SMALL, Unit};
use crate::graph::{DepthFirst, Graph};

/// About how many cards a large landmark opens on.
const CARDS: usize = 6;
/// A run with no more units than this opens on all of its landmarks.
const UNITS_OF_A_RUN: usize = 24;
/// A switch with so many cases has a card to itself.
const MANY: usize = 5;

pub(super) fn find(landmarks: &Landmarks, level: &Level) -> Vec<Group> {
    let landmark = &landmarks.all[level.id];
    if !landmarks.is_large() || landmark.census.blocks <= SMALL {
        return Vec::new();
    }
    let census = |unit: usize| landmarks.census(level.units[unit]);
    let origin = |unit: usize| landmarks.origin(level.units[unit]);
    let is_case =
        |unit: usize| unit < level.outside() && matches!(origin(unit), Some(Origin::Case(_)));
    let is_crowded =
        level.units.len() > if landmark.origin == Origin::Run { UNITS_OF_A_RUN } else { CARDS };
    let stands_alone = |unit: usize| match origin(unit) {
        _ if landmarks.is_measured() && census(unit).weight >= HOT => true,
        None => level.graph.successors(unit).iter().filter(|&&to| is_case(to)).count() >= MANY,
        Some(Origin::Cold) if census(unit).warmth == Warmth::Final => true,
        Some(_) => !is_crowded || census(unit).blocks * CARDS >= landmark.census.blocks,
    };
    let (alone, others): (Vec<_>, Vec<_>) =
        (0..level.outside()).partition(|&unit| stands_alone(unit));
    let rest: usize = others.iter().map(|&unit| census(unit).blocks).sum();
    let share = rest.div_ceil((CARDS * rest).div_ceil(landmark.census.blocks).max(1));
    let is_mostly_cases = 2 * others
        .iter()
        .filter(|&&unit| is_case(unit))
        .map(|&unit| census(unit).blocks)
        .sum::<usize>()
        > rest;

    let (mut runs, mut blocks) = (vec![Vec::new()], 0);
    let order = order(landmarks, level);
    // Where the cases meet again is no part of the last of them.
    let after_cases = order.rsplit(|&unit| is_case(unit)).next().filter(|_| is_mostly_cases);
    let join = after_cases
        .into_iter()
        .flatten()
        .find(|&&unit| level.graph.predecessors(unit).len() > 2 * MANY);
    for &unit in &order {
        let is_alone = alone.binary_search(&unit).is_ok();
        // A case keeps the code that it shares with those before it.
        let may_cut = !is_mostly_cases || is_case(unit) || blocks >= 2 * share;
        if is_alone || join == Some(&unit) || (blocks >= share && may_cut) {
            runs.push(Vec::new());
            blocks = 0;
        }
        runs.last_mut().into_iter().for_each(|run| run.push(unit));
        blocks += census(unit).blocks;
        if is_alone {
            runs.push(Vec::new());
            blocks = 0;
        }
    }
    runs.retain(|run| match run[..] {
        [] => false,
        [only] => matches!(level.units[only], Unit::Block(_)),
        _ => run.len() < level.units.len(),
    });
    runs.into_iter().map(|members| Group { origin: Origin::Run, members }).collect()
}

/// The units of a level, the header first. What cases share comes as soon as it can, and so stays
/// with them. A cycle with several ways in starts where the source first enters it.
fn order(landmarks: &Landmarks, level: &Level) -> Vec<usize> {
    let graph = &level.graph;
    let is_case = |unit: Unit| matches!(landmarks.origin(unit), Some(Origin::Case(_)));
    let has_cases = level.units.iter().filter(|&&unit| is_case(unit)).count() >= MANY;
    let place = |&unit: &Unit| {
        (landmarks.line(unit, landmarks.body(level.id)), landmarks.census(unit).header)
    };
    let places = Vec::from_iter(level.units.iter().map(place));
    let turn = |unit: usize| {
        let is_last = landmarks.census(level.units[unit]).warmth == Warmth::Final;
        Reverse((unit > 0, is_last, has_cases && is_case(level.units[unit]), places[unit], unit))
    };
    let by_line = |mut units: Vec<usize>| {
        units.retain(|&unit| unit != level.outside());
        units.sort_by_key(|&unit| (unit > 0, places[unit].0.is_none(), places[unit]));
        units
    };
    let sorted = Graph::from_successors(
        (0..level.outside()).map(|unit| by_line(graph.successors(unit).to_vec())),
    );
    let mut finished = vec![0; level.outside()];
    for (time, unit) in DepthFirst::new(&sorted, by_line(sorted.nodes().collect()))
        .postorder
        .into_iter()
        .enumerate()
    {
        finished[unit] = time;
    }
    let counts = |from: usize, to: usize| to != level.outside() && finished[from] > finished[to];
    let mut waits = vec![0; graph.len()];
    graph.edges().filter(|&(from, to)| counts(from, to)).for_each(|(_, to)| waits[to] += 1);
    let mut ready =
        BinaryHeap::from_iter((0..level.outside()).filter(|&it| waits[it] == 0).map(turn));
    let mut order = Vec::new();
    while let Some(Reverse((.., unit))) = ready.pop() {
        order.push(unit);
        for &to in graph.successors(unit).iter().filter(|&&to| counts(unit, to)) {
            waits[to] -= 1;
            if waits[to] == 0 {
                ready.push(turn(to));
            }
        }
    }
    order
}
