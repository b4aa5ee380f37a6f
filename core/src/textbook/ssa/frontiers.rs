//! Dominance frontiers, as Cooper, Harvey and Kennedy find them.
//!
//! A join is in the frontier of each block that dominates one of its predecessors, and does not
//! strictly dominate the join. Those lie on the dominator tree, from that predecessor up to the
//! join's immediate dominator.

use crate::graph::{Dominators, Graph, Node};
use crate::textbook::Limit;

/// One step: the walk up the dominator tree from one predecessor of a join.
#[derive(Clone, Debug)]
pub struct Climb {
    /// The block with several ways in.
    pub join: Node,
    /// Where the walk starts.
    pub predecessor: Node,
    /// The blocks whose frontiers gain the join.
    pub gainers: Vec<Node>,
}

pub(super) fn find(
    graph: &Graph,
    dominators: &Dominators,
) -> Result<(Vec<Vec<Node>>, Vec<Climb>), Limit> {
    let (mut frontiers, mut climbs, mut members) = (vec![Vec::new(); graph.len()], Vec::new(), 0);
    // The call is a way into the entry.
    let is_join = |&node: &Node| graph.predecessors(node).len() + usize::from(node == 0) > 1;
    for join in graph.nodes().filter(is_join) {
        for &predecessor in graph.predecessors(join) {
            let mut gainers = Vec::new();
            let mut runner = Some(predecessor);
            while let Some(block) = runner
                && runner != dominators.parent(join)
                && frontiers[block].last() != Some(&join)
            {
                frontiers[block].push(join);
                gainers.push(block);
                runner = dominators.parent(block);
            }
            members += gainers.len();
            climbs.push(Climb { join, predecessor, gainers });
            Limit::FRONTIERS.check(members)?;
            Limit::STEPS.check(climbs.len())?;
        }
    }
    Ok((frontiers, climbs))
}
