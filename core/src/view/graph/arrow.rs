//! Arrows between rows, drawn over a finished scene without moving anything in it.
//!
//! An arrow is a curve, so that it is never taken for an edge of control flow. Dependences keep to
//! the left of the blocks; the plain threads from definitions to uses keep to the right. A
//! dependence whose curve would cross a block takes a [detour] with wide corners instead.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::detour;
use super::metrics::{PADDING, ROW, label_width, row_width};
use super::path::Path;
use super::scene::{Scene, Spot};
use crate::layout::{Point, Rect};
use crate::text::Span;
use crate::view::panel::Tone;

/// A label stays within about this distance of the end that is selected.
const LABEL_REACH: f64 = 170.0;
/// How many of the arrows before it a label keeps clear of.
const RECALLED: usize = 300;
/// With more labels than this, no free place is searched for.
const CROWD: usize = 16;
/// How many ever wider bows are tried.
const LANES: i32 = 4;
/// How many arrows are kept clear of the blocks. If there are more, those of the selection are.
const CLEARED: usize = 48;
/// How far beyond its ends an arrow looks for blocks.
const SIGHT: i32 = 500;
/// The radius of a detour's corners.
const DETOUR_CORNER: i32 = 24;
/// How far below the middle of a row a tool's arrow ends, so that it is seen beside one of ours.
const REPORTED_DROP: i32 = 5;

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
    /// It comes from a real tool's report, and not from Cutaway's own analysis.
    pub reported: bool,
}

impl Arrow {
    /// A solid arrow of Cutaway's own.
    pub fn new(from: Span, to: Span, tone: Tone, label: impl Into<String>) -> Self {
        Self { from, to, tone, label: label.into(), dashed: false, reported: false }
    }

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
        let Arrow { dashed, reported, .. } = self.arrow;
        let marks = [(dashed, " dashed"), (reported, " reported"), (is_crowded, " crowded")];
        marks.iter().filter(|mark| mark.0).fold(format!("arrow {kind}"), |all, mark| all + mark.1)
    }
}

impl Scene {
    /// Routes the arrows whose ends are both in the scene. Labels stay near `selected`.
    pub fn route(&self, arrows: &[Arrow], selected: Option<Span>) -> Vec<Curve> {
        let ends = |arrow: &Arrow| {
            let (from, to) = (self.find(arrow.from)?, self.find(arrow.to)?);
            let drop = if arrow.reported { REPORTED_DROP } else { 0 };
            let rect = |spot| Rect { y: self.rect(spot).y + drop, ..self.rect(spot) };
            (from != to || arrow.from == arrow.to).then(|| (rect(from), rect(to)))
        };
        let mut routable: Vec<_> = arrows.iter().filter_map(|it| Some((it, ends(it)?))).collect();
        // Arrows that end in the same fold are drawn as one.
        let mut drawn = FxHashSet::default();
        routable.retain(|&(arrow, ends)| {
            let is_folded = [arrow.from, arrow.to].iter().any(|&end| self.fold_over(end).is_some());
            !is_folded || drawn.insert((ends, &arrow.label, arrow.dashed))
        });
        // Long arrows go round short ones, which are placed first.
        routable.sort_by_key(|(_, (from, to))| (from.y - to.y).abs());
        let (all_obstacles, are_few) = (self.obstacles(), routable.len() <= CLEARED);
        let mut cleared = 0..CLEARED;
        let mut curves: Vec<Curve> = Vec::new();
        for (arrow, (from, to)) in routable {
            let reach = from.union(to).grown(LABEL_REACH as i32);
            let labels = curves.iter().rev().take(RECALLED).map(|curve| curve.label);
            let labels: Vec<_> =
                labels.filter(|it| it.width > 0 && it.overlaps(reach)).take(CROWD).collect();
            let matters =
                !arrow.label.is_empty() && (are_few || arrow.far_from(selected).is_some());
            let mut obstacles = Vec::new();
            if matters && cleared.next().is_some() {
                let sight = from.union(to).grown(SIGHT);
                obstacles.extend(all_obstacles.iter().filter(|it| it.overlaps(sight)));
            }
            let from_end = selected == Some(arrow.to);
            let course =
                Course { arrow, from, to, from_end, labels: &labels, obstacles: &obstacles };
            let mut curve = course.curve(curves.len());
            if labels.len() == CROWD || labels.iter().any(|it| it.overlaps(curve.label)) {
                curve.label.width = 0;
            }
            curves.push(curve);
        }
        curves
    }

    /// What an arrow must not cross: each node or, of one that holds others, the text alone.
    fn obstacles(&self) -> Vec<Rect> {
        let mut holds = vec![false; self.nodes.len()];
        self.nodes.iter().filter_map(|node| node.parent).for_each(|row| holds[row.node] = true);
        let mut obstacles = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            if !holds[index] {
                obstacles.push(node.rect);
                continue;
            }
            let text = |row, columns| Rect {
                width: PADDING + row_width(columns),
                ..self.rect(Spot { node: index, row })
            };
            obstacles.extend((!node.title.is_empty()).then(|| text(None, node.title.len())));
            let rows = node.rows.iter().enumerate();
            obstacles.extend(rows.map(|(row, content)| text(Some(row), content.line.columns())));
        }
        obstacles
    }
}

/// An arrow that is being routed, and what is in its way.
struct Course<'a> {
    arrow: &'a Arrow,
    from: Rect,
    to: Rect,
    /// Its label stays near its head.
    from_end: bool,
    /// Those of the arrows before it.
    labels: &'a [Rect],
    obstacles: &'a [Rect],
}

/// The points of a Bézier curve, and its label.
type Bow = ([Point; 4], Rect);

impl Course<'_> {
    fn label_width(&self) -> i32 {
        if self.arrow.label.is_empty() { 0 } else { label_width(&self.arrow.label) + 12 }
    }

    /// The arrow with this number: a bow that crosses nothing, or a detour, or else any bow.
    fn curve(&self, number: usize) -> Curve {
        let bow = |(points, label)| curve(self.arrow, points, label);
        let clear = self.bow(self.obstacles).map(bow);
        let other = || self.bow(&[]).unwrap_or_else(|| self.bows(0)[0]);
        clear.or_else(|| self.detour(number)).unwrap_or_else(|| bow(other()))
    }

    fn bows(&self, lane: i32) -> [Bow; 6] {
        let points = controls(self.from, self.to, self.label_width(), lane);
        label_places(points, self.label_width(), self.from_end).map(|label| (points, label))
    }

    /// A curve that is clear of these obstacles, with a label that is clear of the other labels
    /// too. The label slides along the curve to a free place; if there is none, the curve bows wider.
    fn bow(&self, obstacles: &[Rect]) -> Option<Bow> {
        let is_crowded = self.label_width() == 0 || self.labels.len() == CROWD;
        let labels = if is_crowded { &[] } else { self.labels };
        let is_free =
            |(_, label): &Bow| !labels.iter().chain(obstacles).any(|it| it.overlaps(*label));
        let lanes = (0..LANES).map(|lane| self.bows(lane));
        let mut free = lanes
            .filter(|bows| !crosses(bows[0].0, obstacles))
            .filter_map(|bows| bows.into_iter().find(is_free));
        free.clone().find(|bow| !crosses(bow.0, labels)).or_else(|| free.next())
    }

    fn detour(&self, number: usize) -> Option<Curve> {
        if self.obstacles.is_empty() {
            return None;
        }
        let mut way = detour::find(self.from, self.to, self.obstacles, number)?;
        let (mut line, mut head) = (Path::default(), Path::default());
        line.rounded(&way, DETOUR_CORNER);
        head.head(&way);
        if self.from_end {
            way.reverse();
        }
        let label =
            detour::label(&way, self.label_width(), &[self.obstacles, self.labels].concat());
        Some(Curve {
            arrow: self.arrow.clone(),
            line,
            head,
            label,
            bounds: Rect::around(way).union(label),
        })
    }
}

/// Whether a curve runs through one of these. Its ends may touch them.
fn crosses(points: [Point; 4], rects: &[Rect]) -> bool {
    let bounds = Rect::around(points);
    let near: Vec<_> =
        rects.iter().filter(|it| it.overlaps(bounds)).map(|it| it.grown(-2)).collect();
    let steps =
        if near.is_empty() { 0 } else { ((bounds.width + bounds.height) / 6).clamp(16, 512) };
    let mut samples = (1..steps).map(|step| along(points, f64::from(step) / f64::from(steps)));
    samples.any(|(x, y)| near.iter().any(|it| it.contains(Point { x: x as i32, y: y as i32 })))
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
        let x = if points[1].x < points[0].x {
            centred.min(points[0].x - width - 6)
        } else {
            centred.max(points[0].x + 6)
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
    let bounds = Rect::around([a, b, c, d]).union(label);
    Curve { arrow: arrow.clone(), line, head, label, bounds }
}
