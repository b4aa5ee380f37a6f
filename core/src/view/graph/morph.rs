//! From the scene at one step of a timeline to that at another.
//!
//! Each step is laid out afresh, and the same code gets the same layout. So the camera moves with
//! one block, which stays where it is on the screen, and the others glide from where they were.

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::layout::{Point, Rect};
use crate::passes::Stop;
use crate::text::Span;

/// Where a scene is on its function's timeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    /// Its stop, unless it is at the end.
    pub stop: Option<Stop>,
    /// What is in the scene that it replaces and also in this one, by its span in each.
    pub kin: Vec<(Span, Span)>,
}

/// The nodes that two scenes of one function share.
pub struct Morph<'a> {
    earlier: &'a Scene,
    later: &'a Scene,
    /// Each node of the later scene that was in the earlier, and its place there.
    pairs: Vec<(usize, usize)>,
}

impl<'a> Morph<'a> {
    /// The way between two scenes, if they are at different steps.
    pub fn between(earlier: &'a Scene, later: &'a Scene) -> Option<Self> {
        let nodes =
            |&(old, new): &(Span, Span)| Some((later.find(new)?.node, earlier.find(old)?.node));
        let mut pairs: Vec<_> = later.lineage.kin.iter().filter_map(nodes).collect();
        pairs.sort_unstable();
        pairs.dedup_by_key(|pair| pair.0);
        let is_step = earlier.lineage.stop != later.lineage.stop && !pairs.is_empty();
        is_step.then_some(Self { earlier, later, pairs })
    }

    fn rects(&self, (later, earlier): (usize, usize)) -> (Rect, Rect) {
        (self.earlier.nodes[earlier].rect, self.later.nodes[later].rect)
    }

    /// How far the block that should keep its place has moved: the selection's if it was in
    /// `window`, or else the highest that was, or else the nearest.
    pub fn drift(&self, window: Rect, selected: Option<Span>) -> Point {
        let chosen = selected.and_then(|span| self.later.find(span)).map(|spot| spot.node);
        let rank = |&&pair: &&(usize, usize)| match self.rects(pair).0 {
            was if was.overlaps(window) => (u32::from(Some(pair.0) != chosen), was.y),
            was => (2, (was.y - window.y).abs() + (was.x - window.x).abs()),
        };
        let (was, is) =
            self.pairs.iter().min_by_key(rank).map(|&it| self.rects(it)).unwrap_or_default();
        Point { x: is.x - was.x, y: is.y - was.y }
    }

    /// Each shared node, and how far from its new place it starts, once the camera has moved by
    /// `pan` over the picture.
    pub fn glides(&self, pan: Point) -> impl Iterator<Item = (usize, Point)> {
        self.pairs.iter().map(move |&pair| {
            let (was, is) = self.rects(pair);
            (pair.0, Point { x: was.x + pan.x - is.x, y: was.y + pan.y - is.y })
        })
    }
}
