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
/// How many of the arrows before it a label keeps clear of.
const RECALLED: usize = 300;
/// Among so many labels there is no free place to be found.
const CROWD: usize = 16;
/// How many ever wider bows are tried.
const LANES: i32 = 4;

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
    /// Where its label is. It has no width if there was no room for it.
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
        let is_crowded = self.label.width == 0 && !self.arrow.label.is_empty();
        let marks = [(self.arrow.dashed, " dashed"), (is_crowded, " crowded")];
        marks.iter().filter(|mark| mark.0).fold(format!("arrow {kind}"), |all, mark| all + mark.1)
    }
}

impl Scene {
    /// Routes the arrows whose ends are both in the scene. Labels stay near `selected`.
    pub fn route(&self, arrows: &[Arrow], selected: Option<Span>) -> Vec<Curve> {
        let ends = |arrow: &Arrow| {
            let (from, to) = (self.find(arrow.from)?, self.find(arrow.to)?);
            (from != to || arrow.from == arrow.to).then(|| (self.rect(from), self.rect(to)))
        };
        let mut routable: Vec<_> = arrows.iter().filter_map(|it| Some((it, ends(it)?))).collect();
        // Long arrows go round short ones, which are placed first.
        routable.sort_by_key(|(_, (from, to))| (from.y - to.y).abs());
        let mut curves: Vec<Curve> = Vec::new();
        for (arrow, (from, to)) in routable {
            let reach = from.union(to).grown(LABEL_REACH as i32);
            let is_near = |it: &&Curve| it.label.width > 0 && it.label.overlaps(reach);
            let near: Vec<_> =
                curves.iter().rev().take(RECALLED).filter(is_near).take(CROWD).collect();
            let (points, mut label) = place(arrow, from, to, selected == Some(arrow.to), &near);
            if near.len() == CROWD || near.iter().any(|it| it.label.overlaps(label)) {
                label.width = 0;
            }
            curves.push(curve(arrow, points, label));
        }
        curves
    }
}

/// A curve and its label, clear of the labels near it. The label slides along the curve to a free
/// place; if there is none, the curve bows wider.
fn place(
    arrow: &Arrow,
    from: Rect,
    to: Rect,
    from_end: bool,
    near: &[&Curve],
) -> ([Point; 4], Rect) {
    let width = if arrow.label.is_empty() { 0 } else { label_width(&arrow.label) + 12 };
    let in_lane = |lane| {
        let points = controls(from, to, width, lane);
        label_places(points, width, from_end).map(|label| (points, label))
    };
    let usual = in_lane(0)[0];
    if width == 0 || near.is_empty() || near.len() == CROWD {
        return usual;
    }
    let choices: Vec<_> = (0..LANES).flat_map(in_lane).collect();
    let mut free =
        choices.iter().filter(|(_, label)| !near.iter().any(|it| it.label.overlaps(*label)));
    let passes_labels = |points| {
        let mut samples = (1..16).map(|step| along(points, f64::from(step) / 16.0));
        samples.any(|(x, y)| {
            near.iter().any(|it| it.label.contains(Point { x: x as i32, y: y as i32 }))
        })
    };
    let best = free.clone().find(|choice| !passes_labels(choice.0));
    best.or_else(|| free.next()).copied().unwrap_or(usual)
}

/// The four points of a Bézier curve between two rows, bowed out far enough to hold its label.
fn controls(from: Rect, to: Rect, label: i32, lane: i32) -> [Point; 4] {
    let (mut start, mut end) = (from.y + from.height / 2, to.y + to.height / 2);
    if start == end && from.x == to.x {
        (start, end) = (start + 5, end - 5);
    }
    let bow = 16 + label * 2 / 3 + lane * (label + 8) + (2 * (start - end).abs().isqrt()).min(90);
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
