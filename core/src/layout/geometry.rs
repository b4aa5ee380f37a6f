//! Points and rectangles, in whole pixels, with y growing downward.

use serde::{Deserialize, Serialize};

/// A position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// From the left.
    pub x: i32,
    /// From the top.
    pub y: i32,
}

/// An extent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// From left to right.
    pub width: i32,
    /// From top to bottom.
    pub height: i32,
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// The left border.
    pub x: i32,
    /// The top border.
    pub y: i32,
    /// From left to right.
    pub width: i32,
    /// From top to bottom.
    pub height: i32,
}

impl Rect {
    /// The right border.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The bottom border.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }
}

/// How rectangles relate to points and to each other.
impl Rect {
    /// The least rectangle that has all these points on or inside its border.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let dots = points.into_iter().map(|Point { x, y }| Self { x, y, width: 0, height: 0 });
        dots.reduce(Self::union).unwrap_or_default()
    }

    /// The least rectangle around both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// With a margin added on every side.
    pub fn grown(self, margin: i32) -> Self {
        let (width, height) = (self.width + 2 * margin, self.height + 2 * margin);
        Self { x: self.x - margin, y: self.y - margin, width, height }
    }

    /// Whether a point is inside, or on the top or left border.
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// Whether they share more than a border.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// Whether all of `other` is inside.
    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }
}
