//! The edges that a run has taken, laid over a scene.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::path::Path;
use super::scene::Scene;
use crate::layout::Point;
use crate::text::Span;

/// An edge that has been taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traversal {
    /// The spans of its terminator and of its target.
    pub ends: (Span, Span),
    /// How often, by all threads.
    pub count: u32,
    /// Whether the last step took it.
    pub is_latest: bool,
}

/// The wires of some [`Traversal`]s.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TakenWires {
    /// All of them.
    pub all: Path,
    /// Those of the last step.
    pub latest: Path,
    /// The port of each, and how often it was taken.
    pub counts: Vec<(Point, u64)>,
}

impl Scene {
    /// A wire to or from a fold counts for all the edges that it stands for.
    pub fn taken_wires(&self, traversals: &[Traversal]) -> TakenWires {
        if traversals.is_empty() {
            return TakenWires::default();
        }
        let wires = self.wires.iter().enumerate().filter(|(_, wire)| wire.ends.is_some());
        let between: HashMap<_, _> =
            wires.map(|(index, wire)| ((wire.from, wire.to), index)).rev().collect();
        let wire_of =
            |(from, to): (Span, Span)| between.get(&(self.find(from)?.node, self.find(to)?.node));
        let mut uses = BTreeMap::<usize, (u64, bool)>::new();
        for traversal in traversals {
            let Some(&index) = wire_of(traversal.ends) else { continue };
            let (count, is_latest) = uses.entry(index).or_default();
            *count += u64::from(traversal.count);
            *is_latest |= traversal.is_latest;
        }
        let mut taken = TakenWires::default();
        for (index, (count, is_latest)) in uses {
            let wire = &self.wires[index];
            taken.all.wire(&wire.points);
            if is_latest {
                taken.latest.wire(&wire.points);
            }
            taken.counts.push((wire.port, count));
        }
        taken
    }
}
