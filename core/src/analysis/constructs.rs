//! The constructs of structured control flow, as SPIR-V defines them.
//!
//! A header names its merge block, and a loop's header its continue target too. Counting those as
//! edges gives *structural* dominance, which also places blocks that no branch reaches. A construct
//! is what its first block dominates in that sense, less what the merge block does.

use super::Cfg;
use crate::graph::{Dominators, Graph, Node};
use crate::ir::{Condition, Ir, Merge};

/// Constructs that are nested deeper than this are left out.
const MAX_DEPTH: usize = 64;

/// What a construct is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstructKind {
    /// An `if`.
    Selection,
    /// A `switch`.
    Switch,
    /// A loop. Its blocks include those of its continue construct.
    Loop,
    /// The part of a loop that leads back to its header.
    Continue,
}

impl ConstructKind {
    /// What the specification calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Selection => "selection",
            Self::Switch => "switch",
            Self::Loop => "loop",
            Self::Continue => "continue",
        }
    }
}

/// Blocks with one entry, whose exits SPIR-V restricts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Construct {
    /// What it is for.
    pub kind: ConstructKind,
    /// The instruction that declares it.
    pub declared: Merge,
    /// Its blocks: the one at which it is entered, then the others in no special order.
    pub nodes: Vec<Node>,
}

/// The constructs that `merges` declare, in their order. A continue construct follows its loop.
pub fn constructs(ir: &Ir, cfg: &Cfg, merges: &[Merge]) -> Vec<Construct> {
    let place = |declared: &Merge| {
        let header = cfg.node(ir.block_of(declared.op)?)?;
        let continues = declared.continues.and_then(|block| cfg.node(block));
        Some((*declared, header, cfg.node(declared.merge)?, continues))
    };
    let merges: Vec<_> = merges.iter().filter_map(place).collect();
    let mut successors: Vec<_> =
        cfg.graph().nodes().map(|node| cfg.graph().successors(node).to_vec()).collect();
    for &(_, header, merge, continues) in &merges {
        successors[header].extend(continues.into_iter().chain([merge]));
    }
    let dominators = Dominators::new(&Graph::from_successors(successors));

    let mut depths = vec![0; cfg.graph().len()];
    let mut found = Vec::new();
    for (declared, header, merge, continues) in merges {
        let is_default = |&edge| ir.condition(edge) == Condition::Default;
        let kind = match continues {
            Some(_) => ConstructKind::Loop,
            None if ir.edges_from(cfg.block(header)).iter().any(is_default) => {
                ConstructKind::Switch
            }
            None => ConstructKind::Selection,
        };
        let inner = continues.filter(|&it| it != header).map(|it| (ConstructKind::Continue, it));
        for (kind, first) in [(kind, header)].into_iter().chain(inner) {
            if dominators.is_reachable(first) && depths[first] < MAX_DEPTH {
                let nodes = dominated_before(&dominators, first, merge);
                nodes.iter().for_each(|&node| depths[node] += 1);
                found.push(Construct { kind, declared, nodes });
            }
        }
    }
    found
}

fn dominated_before(dominators: &Dominators, first: Node, merge: Node) -> Vec<Node> {
    let mut nodes = vec![first];
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        nodes.extend(dominators.children(node).iter().filter(|&&child| child != merge));
        next += 1;
    }
    nodes
}
