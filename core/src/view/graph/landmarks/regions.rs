//! Regions with one way in and one way out: a branch, and all that lies before its ways meet again.

use super::level::{Group, Level};
use super::{Landmarks, Origin, SMALL};
use crate::graph::Dominators;

/// A region has at least so many blocks,
const LEAST_BLOCKS: usize = 3;
/// and at most so many units, which keeps the work linear.
const MOST_UNITS: usize = 256;

/// The outermost regions of a level. One that is most of a large level would only hide its parts.
pub(super) fn find(landmarks: &Landmarks, level: &Level) -> Vec<Group> {
    let graph = &level.graph;
    if level.units.len() < 3 {
        return Vec::new();
    }
    let (dominators, post_dominators) = (Dominators::new(graph), Dominators::post(graph));
    let most_blocks = (landmarks.all[level.id].census.blocks / 2).max(SMALL);
    let region = |entry: usize| {
        let exit = post_dominators.parent(entry).filter(|&exit| exit != level.outside())?;
        let after =
            if dominators.dominates(entry, exit) { dominators.dominated(exit).len() } else { 0 };
        // Cold code is entered at many blocks.
        if landmarks.origin(level.units[exit]) == Some(Origin::Cold)
            || dominators.dominated(entry).len() - after > MOST_UNITS
        {
            return None;
        }
        let is_inside = |unit| {
            dominators.dominates(entry, unit) && !(after > 0 && dominators.dominates(exit, unit))
        };
        let (mut members, mut done) = (vec![entry], 0);
        while let Some(&member) = members.get(done) {
            members.extend(dominators.children(member).iter().filter(|&&child| child != exit));
            done += 1;
        }
        let is_sealed = |&member: &usize| {
            graph.successors(member).iter().all(|&to| to == exit || is_inside(to))
                && (member == entry
                    || graph.predecessors(member).iter().all(|&from| is_inside(from)))
        };
        if members.contains(&level.outside()) || !members.iter().all(is_sealed) {
            return None;
        }
        members[1..].sort_unstable();
        let blocks: usize =
            members.iter().map(|&it| landmarks.census(level.units[it]).blocks).sum();
        (LEAST_BLOCKS..=most_blocks).contains(&blocks).then_some(members)
    };

    let mut is_taken = vec![false; graph.len()];
    let mut groups = Vec::new();
    for &entry in dominators.preorder() {
        if !is_taken[entry]
            && graph.successors(entry).len() > 1
            && let Some(members) = region(entry).filter(|members| members.len() > 1)
        {
            members.iter().for_each(|&member| is_taken[member] = true);
            groups.push(Group { origin: Origin::Region, members });
        }
    }
    groups
}
