//! A finished picture, as plain data. The page, the SVG file and the DOT file all show this.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::folds::fold_of;
use super::line::Line;
use super::metrics::{FRAME_TITLE, HEADER, ROW};
use super::{Lineage, Outline, OutlineEntry, Picture};
use crate::layout::{Point, Rect, Size};
use crate::text::Span;

/// Boxes of text, the wires between them, and the frames around them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The name of the function.
    pub name: String,
    /// What there is, in a few numbers.
    pub summary: String,
    /// What it shows.
    pub picture: Picture,
    /// It shows only the neighbourhood of a selection.
    pub focused: bool,
    /// The extent of everything.
    pub size: Size,
    /// A region's blocks in file order, and after them whatever is nested in them.
    pub nodes: Vec<Node>,
    /// The edges.
    pub wires: Vec<Wire>,
    /// Outer frames come before inner ones.
    pub frames: Vec<Frame>,
    /// The parts of the function.
    pub outline: Outline,
    /// Where it is on a timeline.
    pub lineage: Lineage,
    /// Where each block and operation is, sorted by span.
    pub(super) places: Vec<Place>,
}

/// What clicking something does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Nothing.
    None,
    /// Selects the operation or block with this span.
    Select(Span),
    /// Opens or closes the [fold](super::Options::toggled) with this name.
    Toggle(String),
    /// Shows the function with this index in its module.
    Open(usize),
}

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeKind {
    /// A block, an operation or a function.
    Plain,
    /// A part of the function that is folded.
    Folded,
    /// Cold paths that are folded.
    Cold,
    /// Something of little importance: an unreachable block, a function with no body.
    Faint,
    /// What the picture was drawn around.
    Centre,
}

/// A box with a header and rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Where it is.
    pub rect: Rect,
    /// What it stands for.
    pub kind: NodeKind,
    /// What its header says. Without a title it has no header.
    pub title: String,
    /// A remark at the header's right end.
    pub note: String,
    /// What it says from afar.
    pub sign: Sign,
    /// What clicking the header does.
    pub action: Action,
    /// Its rows, from the top.
    pub rows: Vec<Row>,
    /// The row whose region it is in.
    pub parent: Option<Spot>,
    /// How many regions it is nested in.
    pub level: u32,
}

/// What a node says when it is too small for its rows to be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sign {
    /// What it is. Without this, the node's own title serves.
    pub title: String,
    /// Its line in the source, for where there is no room for the title.
    pub line: Option<u32>,
    /// Names of what is in it, the most telling first.
    pub gist: Vec<String>,
}

/// One line in a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// How far it is below the top of its node.
    pub top: i32,
    /// What it says.
    pub line: Line,
    /// What clicking it does.
    pub action: Action,
}

/// How a wire is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WireKind {
    /// It goes down.
    #[default]
    Forward,
    /// It closes a cycle.
    Back,
    /// An exception takes it.
    Unwind,
    /// No control takes it: a header names its merge block or its continue target.
    Declared,
    /// The last edit made it, or changed what it passes.
    Changed,
}

/// An edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wire {
    /// The node that it leaves.
    pub from: usize,
    /// The node that it enters.
    pub to: usize,
    /// How it is drawn.
    pub kind: WireKind,
    /// What is written at its port.
    pub label: String,
    /// Where it parts from the other wires of its source. Its label is below this, to the right.
    pub port: Point,
    /// Its corners, from border to border.
    pub points: Vec<Point>,
    /// For an edge of control flow, its terminator and its target: selecting both selects it.
    pub ends: Option<(Span, Span)>,
    /// For an edge to the end of a structured operation, the operation that takes it and the block
    /// in which control goes on.
    pub exit: Option<(Span, Span)>,
}

/// What a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrameKind {
    /// A loop.
    Loop,
    /// A region of an operation, or a structured construct.
    Region,
    /// An inlined call.
    Inlined,
    /// Any other entry of the outline.
    Part,
}

/// A box around nodes, which folds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Where it is.
    pub rect: Rect,
    /// What it holds.
    pub kind: FrameKind,
    /// What is written in its top right corner.
    pub title: String,
    /// The name of its fold.
    pub fold: String,
    /// The level of the nodes in it.
    pub level: u32,
}

/// A node's header, or one of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Spot {
    /// The node.
    pub node: usize,
    /// The row, or none for the header.
    pub row: Option<usize>,
}

/// Where a block or an operation is drawn, or which fold stands in for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    pub span: Span,
    pub spot: Spot,
}

impl Spot {
    /// The header of a node.
    pub fn header(node: usize) -> Self {
        Self { node, row: None }
    }
}

impl NodeKind {
    /// Its class in a style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Folded => "folded",
            Self::Cold => "folded cold",
            Self::Faint => "faint",
            Self::Centre => "centre",
        }
    }
}

impl WireKind {
    /// Every kind, in the order in which they are painted.
    pub const ALL: [Self; 5] =
        [Self::Declared, Self::Unwind, Self::Forward, Self::Back, Self::Changed];

    /// Its class in a style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Unwind => "unwind",
            Self::Declared => "declared",
            Self::Changed => "changed",
        }
    }
}

impl FrameKind {
    /// Its class in a style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::Region => "region",
            Self::Inlined => "inlined",
            Self::Part => "part",
        }
    }
}

impl Scene {
    /// Where the block or operation with this span is drawn. If a fold hides it, that is the spot
    /// whose action opens the fold.
    pub fn find(&self, span: Span) -> Option<Spot> {
        let index = self.places.binary_search_by_key(&span, |place| place.span).ok()?;
        Some(self.places[index].spot)
    }

    /// The fold that hides the block or operation with this span.
    pub fn fold_over(&self, span: Span) -> Option<&str> {
        match self.action(self.find(span)?) {
            Action::Toggle(fold) => Some(fold),
            _ => None,
        }
    }

    /// What clicking a spot does.
    pub fn action(&self, spot: Spot) -> &Action {
        let node = &self.nodes[spot.node];
        spot.row.map_or(&node.action, |row| &node.rows[row].action)
    }

    /// The strip that a spot covers.
    pub fn rect(&self, spot: Spot) -> Rect {
        let node = &self.nodes[spot.node];
        match spot.row {
            Some(row) => {
                let Row { top, line, .. } = &node.rows[row];
                Rect { y: node.rect.y + top, height: ROW * line.height(), ..node.rect }
            }
            None => Rect { height: HEADER.min(node.rect.height), ..node.rect },
        }
    }

    /// Where a fold is: the title of its frame if it is open, or else what stands in for it.
    pub fn fold_rect(&self, toggle: &str) -> Option<Rect> {
        let fold = fold_of(toggle);
        if let Some(Frame { rect, .. }) = self.frames.iter().find(|frame| frame.fold == fold) {
            return Some(Rect { x: rect.right() - 60, y: rect.y, width: 60, height: FRAME_TITLE });
        }
        let mut spots = self.places.iter().map(|place| place.spot);
        let opens = |spot: &Spot| matches!(self.action(*spot), Action::Toggle(name) if fold_of(name) == fold);
        spots.find(opens).map(|spot| self.rect(spot))
    }

    /// The entry of the outline that a toggle folds or opens.
    pub fn entry_of(&self, toggle: &str) -> Option<&OutlineEntry> {
        self.outline.entries.iter().find(|entry| fold_of(&entry.toggle) == fold_of(toggle))
    }

    /// How far what was in `window` has moved since an earlier scene, so that a camera can move
    /// with it. The selection counts if it was in sight, and else the highest block that was.
    pub fn drift(&self, earlier: &Scene, window: Rect, selected: Option<Span>) -> Option<Point> {
        let held =
            selected.and_then(|span| Some((earlier.find(span)?.node, self.find(span)?.node)));
        let held = held.map(|(before, after)| (&earlier.nodes[before], &self.nodes[after]));
        let held = held
            .filter(|(before, after)| before.title == after.title && before.rect.overlaps(window));
        let (before, after) = held.or_else(|| {
            let titles: FxHashMap<_, _> =
                self.nodes.iter().rev().map(|node| ((node.level, &node.title), node)).collect();
            let seen = earlier
                .nodes
                .iter()
                .filter(|node| node.rect.overlaps(window) && !node.title.is_empty());
            let pairs =
                seen.filter_map(|node| Some((node, *titles.get(&(node.level, &node.title))?)));
            pairs.min_by_key(|(before, _)| before.rect.y)
        })?;
        Some(Point { x: after.rect.x - before.rect.x, y: after.rect.y - before.rect.y })
    }

    /// The wire that a terminator and a block select together.
    pub fn wire_between(&self, terminator: Span, target: Span) -> Option<usize> {
        self.wires.iter().position(|wire| wire.ends == Some((terminator, target)))
    }
}
