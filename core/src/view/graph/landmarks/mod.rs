//! The landmarks of a function: a tree of sets of blocks, each of which folds into one card.
//!
//! Loops and declared constructs are the skeleton. Each is then divided from the top down. Its
//! blocks and inner landmarks are the *units* of a small graph, a [`Level`], in which these are
//! looked for in turn, and each becomes one unit for those that follow:
//!
//! 1. [`cases`] of switches. A case has one way in, but may have many ways out.
//! 2. [`inlined`] calls.
//! 3. [`cold`] paths.
//! 4. [`regions`] with one way in and one way out.
//! 5. In a large function, [`runs`] of whatever is left, so that no landmark opens on more than a
//!    screenful of cards.

mod case_names;
mod cases;
mod cold;
mod inlined;
mod level;
mod listing;
mod opening;
mod regions;
mod runs;
#[cfg(test)]
mod tests;
mod words;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use self::level::{Group, Level};
use super::FunctionContext;
use super::folds::Cluster;
use crate::analysis::Cfg;
use crate::graph::Node;
use crate::ir::InlinedCallId;

/// A function with more blocks than this opens folded.
pub(super) const LARGE: usize = 40;
/// A landmark with no more blocks than this opens on its blocks.
pub const SMALL: usize = 20;
/// Nothing but runs is looked for deeper than this, which keeps the work linear.
const MAX_DEPTH: usize = 24;
/// A part that a profile gives this share of the time has a card of its own, and starts open.
const HOT: f64 = 0.2;
/// Without heat, a block is taken to run so many times for each loop around it.
const ITERATIONS: f64 = 4.0;

/// A landmark's number. That of the landmark around it may be higher or lower.
pub type LandmarkId = usize;

/// The whole function, as a landmark.
const WHOLE: LandmarkId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Whole,
    /// The loop or construct that is the cluster with this index.
    Cluster(usize),
    /// A case of the switch that ends this block.
    Case(Node),
    Inlined(InlinedCallId),
    Cold,
    Region,
    Run,
}

/// Finds groups of one kind among the units of a level.
type Search = fn(&Landmarks, &Level) -> Vec<Group>;

/// What a landmark is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit {
    Block(Node),
    Landmark(LandmarkId),
}

/// What is known of a unit's blocks, taken together.
#[derive(Clone, Copy, Debug)]
struct Census {
    /// The block at which it is entered, or else its first.
    header: Node,
    blocks: usize,
    ops: usize,
    /// Its heat, or a guess from the depth of its loops.
    weight: f64,
    /// The innermost body that has all of its blocks, unless none of them has a place.
    body: Option<inlined::Body>,
    /// That of its warmest block.
    warmth: cold::Warmth,
}

struct Landmark {
    origin: Origin,
    /// That with the header comes first.
    units: Vec<Unit>,
    census: Census,
}

/// The landmarks of a function's body.
pub struct Landmarks<'a> {
    context: FunctionContext<'a>,
    cfg: &'a Cfg,
    skeleton: &'a [Cluster<'a>],
    bodies: inlined::Bodies,
    /// For each block, the switch that it starts a case of.
    switches: Vec<Option<Node>>,
    /// What is known of the cases, by their first blocks.
    cases: FxHashMap<Node, case_names::CaseName>,
    blocks: Vec<Census>,
    all: Vec<Landmark>,
}

impl<'a> Landmarks<'a> {
    /// Finds them, among and inside the loops and constructs of `skeleton`. There must be a block.
    pub fn find(context: FunctionContext<'a>, cfg: &'a Cfg, skeleton: &'a [Cluster<'a>]) -> Self {
        let warmths = cold::warmths(context, cfg);
        let census = |node: Node| {
            let block = cfg.block(node);
            let ops = context.ir().ops(block).count();
            let depth = cfg.loops().innermost(node).map_or(0, |id| cfg.loops().depth(id));
            let guess = match warmths[node] {
                cold::Warmth::Warm => ops as f64 * ITERATIONS.powi(depth.min(8) as i32),
                _ => 0.0,
            };
            Census {
                header: node,
                blocks: 1,
                ops,
                weight: context.heat().map_or(guess, |heat| heat.block(block)),
                body: context
                    .key_op(block)
                    .map(|op| inlined::Body::of(context.inlined_call_of(op))),
                warmth: warmths[node],
            }
        };
        let switches = cases::switches(cfg);
        let mut landmarks = Self {
            context,
            cfg,
            skeleton,
            bodies: inlined::Bodies::new(context.notes()),
            cases: case_names::find(context, cfg, &switches),
            switches,
            blocks: cfg.graph().nodes().map(census).collect(),
            all: Vec::new(),
        };
        let homes = landmarks.add_skeleton();
        let mut levels = Level::all(&landmarks, &homes);
        while let Some(level) = levels.pop() {
            landmarks.divide(level, &mut levels);
        }
        landmarks
    }

    /// Whether the function opens folded.
    pub fn is_large(&self) -> bool {
        self.blocks.len() > LARGE
    }

    fn is_measured(&self) -> bool {
        self.context.heat().is_some_and(|heat| heat.basis.is_measured())
    }

    /// Nests the clusters, and gives the innermost around each block. A construct that sticks out
    /// of another is cut down to fit.
    fn add_skeleton(&mut self) -> Vec<LandmarkId> {
        let mut homes = vec![WHOLE; self.blocks.len()];
        let empty = |origin, census| Landmark { origin, units: Vec::new(), census };
        self.all.push(empty(Origin::Whole, self.blocks[0]));
        let mut order = Vec::from_iter(0..self.skeleton.len());
        order.sort_by_key(|&index| Reverse(self.skeleton[index].nodes.len()));
        for index in order {
            let (cluster, id) = (&self.skeleton[index], self.all.len());
            let parent = homes[cluster.header()];
            for &node in cluster.nodes.iter() {
                if homes[node] == parent {
                    homes[node] = id;
                }
            }
            self.all[parent].units.push(Unit::Landmark(id));
            self.all.push(empty(Origin::Cluster(index), self.blocks[cluster.header()]));
        }
        for (node, &home) in homes.iter().enumerate() {
            self.all[home].units.push(Unit::Block(node));
        }
        let (ranks, dominators) = (self.cfg.graph().ranks(), self.cfg.dominators());
        for id in (0..self.all.len()).rev() {
            let mut units = std::mem::take(&mut self.all[id].units);
            units.sort_by_key(|&unit| {
                let header = self.census(unit).header;
                (
                    header != self.all[id].census.header,
                    !dominators.is_reachable(header),
                    ranks[header],
                )
            });
            self.all[id].census = self.sum(&units);
            self.all[id].units = units;
        }
        homes
    }

    /// Finds the landmarks directly in a level, and adds their own levels to `pending`.
    fn divide(&mut self, mut level: Level, pending: &mut Vec<Level>) {
        let searches: [Search; 5] =
            [cases::find, inlined::find, cold::find, regions::find, runs::find];
        // The searches before the one that found a landmark have seen its units already.
        let skipped = match self.all[level.id].origin {
            _ if level.depth > MAX_DEPTH => 4,
            Origin::Whole | Origin::Cluster(_) | Origin::Case(_) => 0,
            Origin::Inlined(_) => 1,
            Origin::Region => 3,
            Origin::Cold | Origin::Run => 4,
        };
        for search in &searches[skipped..] {
            let groups = search(self, &level);
            if groups.is_empty() {
                continue;
            }
            let first = self.all.len();
            for Group { origin, members } in &groups {
                let units = Vec::from_iter(members.iter().map(|&member| level.units[member]));
                let mut census = self.sum(&units);
                // A case belongs to the function that has its switch, whatever it calls.
                if let Origin::Case(switch) = *origin {
                    census.body = self.bodies.common(census.body, self.blocks[switch].body);
                }
                self.all.push(Landmark { origin: *origin, units, census });
            }
            level = level.split(&groups, first, pending);
        }
        self.all[level.id].units = level.units;
    }

    fn census(&self, unit: Unit) -> Census {
        match unit {
            Unit::Block(node) => self.blocks[node],
            Unit::Landmark(id) => self.all[id].census,
        }
    }

    fn origin(&self, unit: Unit) -> Option<Origin> {
        match unit {
            Unit::Block(_) => None,
            Unit::Landmark(id) => Some(self.all[id].origin),
        }
    }

    fn sum(&self, units: &[Unit]) -> Census {
        units[1..].iter().map(|&unit| self.census(unit)).fold(self.census(units[0]), |sum, next| {
            Census {
                header: sum.header,
                blocks: sum.blocks + next.blocks,
                ops: sum.ops + next.ops,
                weight: sum.weight + next.weight,
                body: self.bodies.common(sum.body, next.body),
                warmth: sum.warmth.max(next.warmth),
            }
        })
    }

    fn children(&self, id: LandmarkId) -> impl DoubleEndedIterator<Item = LandmarkId> {
        self.all[id].units.iter().filter_map(|&unit| match unit {
            Unit::Block(_) => None,
            Unit::Landmark(child) => Some(child),
        })
    }

    /// All that is in a landmark, at any depth, each unit before those in it.
    fn descendants(&self, id: LandmarkId) -> impl Iterator<Item = Unit> {
        let mut pending = Vec::from_iter(self.all[id].units.iter().rev().copied());
        std::iter::from_fn(move || {
            let unit = pending.pop()?;
            if let Unit::Landmark(inner) = unit {
                pending.extend(self.all[inner].units.iter().rev());
            }
            Some(unit)
        })
    }

    /// A landmark's blocks, the header first.
    fn nodes(&self, id: LandmarkId) -> impl Iterator<Item = Node> {
        self.descendants(id).filter_map(|unit| match unit {
            Unit::Block(node) => Some(node),
            Unit::Landmark(_) => None,
        })
    }
}
