//! The cases of switches, and of the computed jumps with which interpreters dispatch.
//!
//! A case is a target of the switch, with all that it dominates. Code that several cases share, as
//! after tail merging or falling through, belongs to none of them.

use super::level::{Group, Level};
use super::{Landmarks, Origin};
use crate::analysis::Cfg;
use crate::graph::{Dominators, Node};

/// A branch with fewer targets than this is no switch.
const TARGETS: usize = 3;

/// For each block, the switch that it starts a case of. Of several, the one with the most targets
/// counts. The block at which a switch's ways meet again is no case, nor is one that leads to it.
pub(super) fn switches(cfg: &Cfg) -> Vec<Option<Node>> {
    let graph = cfg.graph();
    let mut switches: Vec<Option<(usize, Node)>> = vec![None; graph.len()];
    for switch in graph.nodes().filter(|&node| graph.successors(node).len() >= TARGETS) {
        let mut targets = graph.successors(switch).to_vec();
        targets.sort_unstable();
        targets.dedup();
        if targets.len() < TARGETS || !cfg.dominators().is_reachable(switch) {
            continue;
        }
        for &target in &targets {
            let is_join = cfg.post_dominators().dominates(target, switch);
            if !is_join && !cfg.dominators().dominates(target, switch) {
                switches[target] = switches[target].max(Some((targets.len(), switch)));
            }
        }
    }
    switches.into_iter().map(|switch| Some(switch?.1)).collect()
}

/// The outermost cases of a level.
pub(super) fn find(landmarks: &Landmarks, level: &Level) -> Vec<Group> {
    let switch_of = |unit: usize| landmarks.switches[landmarks.census(level.units[unit]).header];
    let mut starts =
        (1..level.outside()).filter_map(|unit| Some((unit, switch_of(unit)?))).peekable();
    if starts.peek().is_none() {
        return Vec::new();
    }
    let dominators = Dominators::new(&level.graph);
    let mut is_taken = vec![false; level.graph.len()];
    let mut groups = Vec::new();
    for (start, switch) in starts {
        if is_taken[start] || !dominators.is_reachable(start) {
            continue;
        }
        let mut members = dominators.dominated(start).to_vec();
        members.retain(|&member| member != level.outside());
        members[1..].sort_unstable();
        members.iter().for_each(|&member| is_taken[member] = true);
        groups.push(Group { origin: Origin::Case(switch), members });
    }
    groups
}
