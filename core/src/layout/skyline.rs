//! How far down the drawing has got, at each x.

use std::collections::BTreeMap;
use std::ops::Range;

/// How high the next thing may be.
#[derive(Clone, Copy, Default)]
pub struct Level {
    /// The least y of a run.
    pub run: i32,
    /// The least y of a node.
    pub node: i32,
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    level: Level,
    /// The run that is lowest here, if it is a merge.
    owner: Option<usize>,
}

#[derive(Default)]
pub struct Skyline {
    /// By the x before which each ends. It starts where the one before it ends.
    stretches: BTreeMap<i32, Stretch>,
}

impl Skyline {
    /// The lowest level across `span`, leaving out stretches whose owner is to be `ignored`.
    pub fn level(&self, span: &Range<i32>, ignored: [Option<usize>; 2]) -> Level {
        let mut low = Level::default();
        for (&end, Stretch { level, owner }) in self.stretches.range(span.start + 1..) {
            if owner.is_none() || !ignored.contains(owner) {
                low = Level { run: low.run.max(level.run), node: low.node.max(level.node) };
            }
            if end >= span.end {
                break;
            }
        }
        low
    }

    /// Whether nothing has been put below the run `owner` across `span`.
    pub fn is_exposed(&self, span: &Range<i32>, owner: usize) -> bool {
        let first = self.stretches.range(span.start + 1..).next();
        first.is_some_and(|(&end, stretch)| end >= span.end && stretch.owner == Some(owner))
    }

    /// Puts something below all that is across `span`.
    pub fn cover(&mut self, span: &Range<i32>, level: Level, owner: Option<usize>) {
        let before = self.stretches.range(span.start..).next().map(|(_, &stretch)| stretch);
        self.stretches.extract_if(span.start + 1..span.end, |_, _| true).for_each(drop);
        self.stretches.insert(span.start, before.unwrap_or_default());
        self.stretches.insert(span.end, Stretch { level, owner });
    }
}
