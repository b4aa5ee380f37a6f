//! The part of a scene that a window shows, in as few pieces as a browser can be given.
//!
//! All wires of a kind are one path. When zoomed out, all nodes are one path too, and only the
//! names that fit them are written. So the page holds about the same number of elements at any size
//! and zoom.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::cursor::Cursor;
use super::metrics::label_width;
use super::overlay::{Mark, Shade};
use super::path::Path;
use super::scene::{Node, NodeKind, Scene, Spot, Wire, WireKind};
use crate::layout::{Point, Rect};

/// Below this scale rows cannot be read, and nodes are drawn as labelled shapes.
const READABLE: f64 = 0.45;
/// The same for a function that opens folded, whose signs say more than small rows do.
const READABLE_OVERVIEW: f64 = 0.7;
/// Below this scale wires lose their arrowheads and round corners.
const DISTANT: f64 = 0.15;
/// The most names that are written on shapes.
const MAX_NAMES: usize = 400;
/// A frame that is smaller than this on the screen is left out.
const SMALL_FRAME: f64 = 12.0;

/// Words at a point.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// The left end of the baseline at a port; the centre on a shape; the right end on a frame.
    pub at: (i32, i32),
    /// The words.
    pub text: String,
}

/// What to draw for one window.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    /// The scene is too small to read: there are `shapes` and `names`, not `nodes` and `ports`.
    pub far: bool,
    /// The nodes to draw with their text.
    pub nodes: Vec<usize>,
    /// The frames to draw.
    pub frames: Vec<usize>,
    /// The wires of each of [`WireKind::ALL`].
    pub wires: [Path; WireKind::ALL.len()],
    /// Their arrowheads.
    pub heads: [Path; WireKind::ALL.len()],
    /// The labels of their ports.
    pub ports: Vec<Label>,
    /// The outlines of the nodes: those that are not folded, those that are, and cold paths.
    pub shapes: [Path; 3],
    /// The titles that fit on them.
    pub names: Vec<Label>,
    /// The lines under those.
    pub gists: Vec<Label>,
    /// The titles that fit on the frames.
    pub frame_names: Vec<Label>,
}

impl Sketch {
    /// The classes of its `shapes` in a style sheet.
    pub const SHAPES: [&str; 3] = ["shapes", "shapes folded", "shapes cold"];
}

impl Wire {
    /// Where its port's label goes, if it has one.
    pub(super) fn port_label(&self) -> Option<Label> {
        let at = (self.port.x + 5, self.port.y + 14);
        (!self.label.is_empty()).then(|| Label { at, text: self.label.clone() })
    }

    /// The strip around each straight stretch.
    fn strips(&self, margin: i32) -> impl Iterator<Item = Rect> {
        self.points.array_windows().map(move |&ends: &[Point; 2]| Rect::around(ends).grown(margin))
    }

    /// Whether the wire or its label comes within `margin` of a rectangle.
    pub(super) fn touches(&self, rect: Rect, margin: i32) -> bool {
        let Point { x, y } = self.port;
        let label = Rect { x, y, width: label_width(&self.label) + 5, height: 18 };
        self.strips(margin).chain([label]).any(|strip| strip.overlaps(rect))
    }
}

impl Node {
    /// A digest of how it looks. Two nodes that differ only in their spans have the same.
    pub fn look(&self) -> u64 {
        let mut digest = DefaultHasher::new();
        (self.rect, self.kind.class(), &self.title, &self.note, self.level).hash(&mut digest);
        self.rows.iter().for_each(|row| (row.top, row.line.lines()).hash(&mut digest));
        digest.finish()
    }

    /// The rows that a window shows.
    pub fn rows_in(&self, window: Rect) -> std::ops::Range<usize> {
        let above = |y: i32| self.rows.partition_point(|row| self.rect.y + row.top < y);
        above(window.y).saturating_sub(1)..above(window.bottom())
    }
}

impl Scene {
    /// Whether its nodes are shapes with signs at a scale.
    pub fn is_far(&self, scale: f64) -> bool {
        scale < if self.outline.is_overview { READABLE_OVERVIEW } else { READABLE }
    }

    /// What to draw of `window` at a scale.
    pub fn sketch(&self, window: Rect, scale: f64) -> Sketch {
        let far = self.is_far(scale);
        let mut sketch = Sketch { far, ..Sketch::default() };
        for (index, node) in
            self.nodes.iter().enumerate().filter(|each| each.1.rect.overlaps(window))
        {
            if !far {
                sketch.nodes.push(index);
                continue;
            }
            let [plain, folded, cold] = &mut sketch.shapes;
            match node.kind {
                NodeKind::Folded => folded.rect(node.rect),
                NodeKind::Cold => cold.rect(node.rect),
                _ => plain.rect(node.rect),
            }
            if sketch.names.len() < MAX_NAMES {
                let mut lines = node.sign_at(scale).into_iter();
                sketch.names.extend(lines.next());
                sketch.gists.extend(lines);
            }
        }
        let shows = |rect: Rect| {
            rect.overlaps(window) && f64::from(rect.width.max(rect.height)) * scale >= SMALL_FRAME
        };
        sketch.frames = (0..self.frames.len()).filter(|&at| shows(self.frames[at].rect)).collect();
        if far {
            sketch.frame_names = self.frame_signs(&sketch.frames, scale);
        }
        for (index, kind) in WireKind::ALL.into_iter().enumerate() {
            for wire in
                self.wires.iter().filter(|wire| wire.kind == kind && wire.touches(window, 8))
            {
                if scale < DISTANT {
                    sketch.wires[index].polyline(&wire.points);
                    continue;
                }
                sketch.wires[index].wire(&wire.points);
                sketch.heads[index].head_of_length(&wire.points, if far { 18 } else { 8 });
                if !far {
                    let shown = |port: &Label| {
                        window.grown(150).contains(Point { x: port.at.0, y: port.at.1 })
                    };
                    sketch.ports.extend(wire.port_label().filter(shown));
                }
            }
        }
        sketch
    }

    /// The line and the arrowheads of what a cursor picks out: its wire, or on a header all the
    /// wires of that node.
    pub fn wires_at(&self, cursor: Cursor) -> (Path, Path) {
        let (mut line, mut heads) = (Path::default(), Path::default());
        let is_picked = |(index, wire): &(usize, &Wire)| match cursor {
            Cursor::Spot(Spot { node, row: None }) => wire.from == node || wire.to == node,
            _ => cursor.wire() == Some(*index),
        };
        for (_, wire) in self.wires.iter().enumerate().filter(is_picked) {
            line.wire(&wire.points);
            heads.head(&wire.points);
        }
        (line, heads)
    }

    /// The outlines of the marked nodes, as one path for each shade: how marks look when zoomed out.
    pub fn tints(&self, marks: &[Mark]) -> Vec<(Shade, Path)> {
        let mut tints: Vec<(Shade, Path)> = Vec::new();
        let coloured =
            marks.iter().filter(|it| !matches!(it.shade, Shade::Tagged | Shade::Remarked));
        for (mark, spot) in coloured.filter_map(|mark| Some((mark, self.find(mark.span)?))) {
            let index = tints.iter().position(|tint| tint.0 == mark.shade).unwrap_or_else(|| {
                tints.push((mark.shade, Path::default()));
                tints.len() - 1
            });
            tints[index].1.rect(self.nodes[spot.node].rect);
        }
        tints
    }

    /// The whole of it.
    pub fn bounds(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.size.width, height: self.size.height }
    }
}
