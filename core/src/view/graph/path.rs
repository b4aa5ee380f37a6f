//! Shapes, in the path syntax of SVG. Many shapes can be appended to one path.

use std::fmt::Write;

use super::metrics::CORNER;
use crate::layout::{Point, Rect};

/// The data of an SVG path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub String);

impl Path {
    pub(super) fn command(&mut self, letter: char, numbers: &[i32]) {
        self.0.push(letter);
        for (index, number) in numbers.iter().enumerate() {
            let _ = write!(self.0, "{}{number}", if index == 0 { "" } else { " " });
        }
    }

    /// Adds a rectangle.
    pub fn rect(&mut self, rect: Rect) {
        self.command('M', &[rect.x, rect.y]);
        self.command('h', &[rect.width]);
        self.command('v', &[rect.height]);
        self.command('h', &[-rect.width]);
        self.0.push('z');
    }

    /// Adds a line through these points, with sharp corners.
    pub fn polyline(&mut self, points: &[Point]) {
        for (index, point) in points.iter().enumerate() {
            self.command(if index == 0 { 'M' } else { 'L' }, &[point.x, point.y]);
        }
    }

    /// Adds an orthogonal line with round corners. It stops inside its [head](Self::head).
    pub fn wire(&mut self, points: &[Point]) {
        self.rounded(points, CORNER);
    }

    pub(super) fn rounded(&mut self, points: &[Point], radius: i32) {
        let ([first, ..], [.., before, last]) = (points, points) else { return };
        self.command('M', &[first.x, first.y]);
        for &[from, corner, to] in points.array_windows() {
            let radius = radius.min(distance(from, corner) / 2).min(distance(corner, to) / 2);
            let (start, end) = (toward(corner, from, radius), toward(corner, to, radius));
            self.command('L', &[start.x, start.y]);
            self.command('Q', &[corner.x, corner.y, end.x, end.y]);
        }
        let end = toward(*last, *before, 4);
        self.command('L', &[end.x, end.y]);
    }

    /// Adds the arrowhead of a line whose last stretch is horizontal or vertical.
    pub fn head(&mut self, points: &[Point]) {
        self.head_of_length(points, 8);
    }

    pub(super) fn head_of_length(&mut self, points: &[Point], length: i32) {
        let &[.., before, tip] = points else { return };
        let base = toward(tip, before, length);
        let (dx, dy) = ((tip.y - base.y) / 2, (tip.x - base.x) / 2);
        self.command('M', &[tip.x, tip.y, base.x + dx, base.y + dy, base.x - dx, base.y - dy]);
        self.0.push('z');
    }
}

fn distance(a: Point, b: Point) -> i32 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}

fn toward(from: Point, to: Point, length: i32) -> Point {
    Point {
        x: from.x + (to.x - from.x).signum() * length,
        y: from.y + (to.y - from.y).signum() * length,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_jog_has_smaller_corners() {
        let points = [(0, 0), (0, 40), (6, 40), (6, 80)].map(|(x, y)| Point { x, y });
        let mut path = Path::default();
        path.wire(&points);
        path.head(&points);
        assert_eq!(path.0, "M0 0L0 37Q0 40 3 40L3 40Q6 40 6 43L6 76M6 80 10 72 2 72z");
    }
}
