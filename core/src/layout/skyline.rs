//! How far down the drawing has got, at each x.

use std::ops::Range;

/// How high the next thing may be.
#[derive(Clone, Copy, Default)]
pub struct Level {
    /// The least y of a run.
    pub run: i32,
    /// The least y of a node.
    pub node: i32,
}

#[derive(Clone, Copy)]
struct Stretch {
    start: i32,
    level: Level,
    /// The run that is lowest here, if it is a merge.
    owner: Option<usize>,
}

pub struct Skyline {
    /// In ascending order. Each reaches to the start of the next.
    stretches: Vec<Stretch>,
}

impl Skyline {
    pub fn new() -> Self {
        Self { stretches: vec![Stretch { start: i32::MIN, level: Level::default(), owner: None }] }
    }

    /// The lowest level across `span`, leaving out stretches whose owner is to be `ignored`.
    pub fn level(&self, span: &Range<i32>, ignored: [Option<usize>; 2]) -> Level {
        let stretches = self.stretches[self.index(span.start)..].iter();
        stretches
            .take_while(|stretch| stretch.start < span.end)
            .filter(|stretch| stretch.owner.is_none() || !ignored.contains(&stretch.owner))
            .fold(Level::default(), |low, Stretch { level, .. }| Level {
                run: low.run.max(level.run),
                node: low.node.max(level.node),
            })
    }

    /// Whether nothing has been put below the run `owner` across `span`.
    pub fn is_exposed(&self, span: &Range<i32>, owner: usize) -> bool {
        let index = self.index(span.start);
        self.stretches[index].owner == Some(owner)
            && self.stretches.get(index + 1).is_none_or(|next| next.start >= span.end)
    }

    pub fn cover(&mut self, span: &Range<i32>, level: Level, owner: Option<usize>) {
        let first = self.stretches.partition_point(|stretch| stretch.start < span.start);
        let last = self.index(span.end);
        let rest = Stretch { start: span.end, ..self.stretches[last] };
        self.stretches.splice(first..last + 1, [Stretch { start: span.start, level, owner }, rest]);
    }

    fn index(&self, x: i32) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= x) - 1
    }
}
