//! The edges that a run has taken, laid over a scene.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::path::Path;
use super::scene::{Scene, Wire};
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
    /// How often each was taken.
    pub counts: Vec<WireCount>,
}

/// What is written beside a wire that has been taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WireCount {
    /// The end of the words that is next to the wire, on their baseline.
    pub at: Point,
    /// Whether they are to the right of it.
    pub is_right: bool,
    /// The words.
    pub text: String,
}

/// About how wide a character of a count or of a port's label is.
const CHARACTER: i32 = 7;

impl Scene {
    /// A wire to or from a fold counts for all the edges that it stands for.
    pub fn taken_wires(&self, traversals: &[Traversal]) -> TakenWires {
        if traversals.is_empty() {
            return TakenWires::default();
        }
        let wires = || self.wires.iter().enumerate().rev();
        let exact: HashMap<_, _> =
            wires().filter_map(|(index, wire)| Some((wire.ends.or(wire.exit)?, index))).collect();
        let onward = wires().filter(|(_, wire)| wire.ends.is_some() && wire.from != wire.to);
        let between: HashMap<_, _> =
            onward.map(|(index, wire)| ((wire.from, wire.to), index)).collect();
        let wire_of = |ends @ (from, to): (Span, Span)| {
            exact.get(&ends).or_else(|| between.get(&(self.find(from)?.node, self.find(to)?.node)))
        };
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
            taken.counts.push(self.count_beside(wire, count));
        }
        taken
    }

    /// It is left of the port, or below the port's label where it would run into a neighbour.
    fn count_beside(&self, wire: &Wire, count: u64) -> WireCount {
        let (text, Point { x, y }) = (format!("{count}×"), wire.port);
        let is_in_the_way = |other: &Wire| {
            let room = CHARACTER * (text.chars().count() + other.label.chars().count() + 2) as i32;
            other.from == wire.from && (1..room).contains(&(x - other.port.x))
        };
        let is_right = self.wires.iter().any(is_in_the_way);
        let at =
            if is_right { Point { x: x + 6, y: y + 26 } } else { Point { x: x - 6, y: y + 14 } };
        WireCount { at, is_right, text }
    }
}
