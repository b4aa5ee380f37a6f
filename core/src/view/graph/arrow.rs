//! Arrows between rows, drawn over a finished scene without moving anything in it.
//!
//! An arrow is a curve, so that it is never taken for an edge of control flow. Dependences keep to
//! the left of the blocks; the plain threads from definitions to uses keep to the right.

use serde::{Deserialize, Serialize};

use super::metrics::{ROW, label_width};
use super::path::Path;
use super::scene::Scene;
use crate::layout::{Point, Rect};
use crate::text::Span;
use crate::view::panel::Tone;

/// A label stays within about this distance of the end that is selected.
const LABEL_REACH: f64 = 170.0;
/// How many of a scene's labels try to keep clear of each other.
const TIDY_LABELS: usize = 200;

/// An arrow from one operation or block to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrow {
    /// The span of the operation that it leaves.
    pub from: Span,
    /// The span of the operation or block that it points at.
    pub to: Span,
    /// What kind of news it is.
    pub tone: Tone,
    /// A word or a few. An arrow without any is a thread from a definition to a use.
    pub label: String,
    /// It points at no operation in particular.
    pub dashed: bool,
}

impl Arrow {
    /// Its other end, if one of its ends is selected.
    pub fn far_from(&self, selected: Option<Span>) -> Option<Span> {
        match selected? {
            near if near == self.from => Some(self.to),
            near if near == self.to => Some(self.from),
            _ => None,
        }
    }
}

/// An arrow with its geometry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Curve {
    /// What it says.
    pub arrow: Arrow,
    /// The line.
    pub line: Path,
    /// The arrowhead.
    pub head: Path,
    /// Where its label is.
    pub label: Rect,
    /// It lies within this, label and all.
    pub bounds: Rect,
}

impl Curve {
    /// Its classes in a style sheet.
    pub fn class(&self) -> String {
        let kind = match self.arrow.tone {
            _ if self.arrow.label.is_empty() => "thread",
            Tone::Plain => "plain",
            Tone::Good => "good",
            Tone::Bad => "bad",
            Tone::Unsure => "unsure",
        };
        format!("arrow {kind}{}", if self.arrow.dashed { " dashed" } else { "" })
    }
}

impl Scene {
    /// Routes the arrows whose ends are both in the scene. Labels stay near `selected`.
    pub fn route(&self, arrows: &[Arrow], selected: Option<Span>) -> Vec<Curve> {
        let mut curves: Vec<Curve> = Vec::new();
        for arrow in arrows {
            let (Some(from), Some(to)) = (self.find(arrow.from), self.find(arrow.to)) else {
                continue;
            };
            if from == to && arrow.from != arrow.to {
                continue;
            }
            let width = if arrow.label.is_empty() { 0 } else { label_width(&arrow.label) + 12 };
            let taken = &curves[..curves.len().min(TIDY_LABELS)];
            let is_free =
                |label: Rect| width == 0 || !taken.iter().any(|it| it.label.overlaps(label));
            // A label slides along its curve to a free place. If there is none, the curve bows wider.
            let mut choices = (0..4).flat_map(|lane| {
                let points = controls(self.rect(from), self.rect(to), width, lane);
                label_places(points, width, selected == Some(arrow.to)).map(|label| (points, label))
            });
            let first = choices.clone().next();
            let chosen = choices.find(|choice| is_free(choice.1)).or(first);
            curves.extend(chosen.map(|(points, label)| curve(arrow, points, label)));
        }
        curves
    }
}

/// The four points of a Bézier curve between two rows, bowed out far enough to hold its label.
fn controls(from: Rect, to: Rect, label: i32, lane: i32) -> [Point; 4] {
    let (mut start, mut end) = (from.y + from.height / 2, to.y + to.height / 2);
    if start == end && from.x == to.x {
        (start, end) = (start + 5, end - 5);
    }
    let bow =
        16 + label * 2 / 3 + lane * (label + 8) * 4 / 3 + (2 * (start - end).abs().isqrt()).min(90);
    let [a, b, c, d] = if to.right() + 2 * bow <= from.x {
        [from.x, from.x - 2 * bow, to.right() + 2 * bow, to.right()]
    } else if from.right() + 2 * bow <= to.x {
        [from.right(), from.right() + 2 * bow, to.x - 2 * bow, to.x]
    } else if label == 0 {
        let side = from.right().max(to.right()) + bow;
        [from.right(), side, side, to.right()]
    } else {
        let side = from.x.min(to.x) - bow;
        [from.x, side - (from.x - side - bow) / 3, side - (to.x - side - bow) / 3, to.x]
    };
    [(a, start), (b, start), (c, end), (d, end)].map(|(x, y)| Point { x, y })
}

fn along([a, b, c, d]: [Point; 4], t: f64) -> (f64, f64) {
    let s = 1.0 - t;
    let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
    [a, b, c, d].iter().zip(weights).fold((0.0, 0.0), |(x, y), (point, weight)| {
        (x + f64::from(point.x) * weight, y + f64::from(point.y) * weight)
    })
}

/// Where a label can go, best first: the middle of a short curve, or near the selected end of a
/// long one; then places along from there.
fn label_places(mut points: [Point; 4], width: i32, from_end: bool) -> [Rect; 6] {
    if from_end {
        points.reverse();
    }
    let (start_x, start_y) = along(points, 0.0);
    let near = |&t: &f64| {
        let (x, y) = along(points, t);
        (x - start_x).hypot(y - start_y) <= LABEL_REACH
    };
    let best = std::iter::successors(Some(0.5), |t| Some(t * 0.85)).take(60).find(near);
    let rect = |stretch: f64| {
        let (x, y) = along(points, (best.unwrap_or(0.0) * stretch).min(0.85));
        let centred = x as i32 - width / 2;
        // It never covers the row that it belongs to.
        let x = match points[1].x < points[0].x {
            true => centred.min(points[0].x - width - 6),
            false => centred.max(points[0].x + 6),
        };
        Rect { x, y: y as i32 - ROW / 2, width, height: ROW }
    };
    [1.0, 0.8, 1.2, 0.6, 1.4, 1.6].map(rect)
}

fn curve(arrow: &Arrow, [a, b, c, d]: [Point; 4], label: Rect) -> Curve {
    let (mut line, mut head) = (Path::default(), Path::default());
    line.command('M', &[a.x, a.y]);
    line.command('C', &[b.x, b.y, c.x, c.y, d.x + 7 * (c.x - d.x).signum(), d.y]);
    head.head(&[c, d]);
    let corners = [Point { x: label.x, y: label.y }, Point { x: label.right(), y: label.bottom() }];
    let bounds = Rect::around([a, b, c, d].into_iter().chain(corners));
    Curve { arrow: arrow.clone(), line, head, label, bounds }
}
