//! A picture before layout: what each box says, and which boxes are linked.

use super::line::{Line, printable, readable};
use super::metrics::{
    FRAME_TITLE, HEADER, PADDING, ROW, ROW_MARGIN, WIDTH_STEP, label_width, row_width,
};
use super::scene::{
    Action, Frame, FrameKind, Node, NodeKind, Place, Row, Scene, Sign, Spot, Wire, WireKind,
};
use crate::layout::{self, Point, Rect, Size};
use crate::text::Span;

const TITLE_COLUMNS: usize = 56;
/// The room at the left of a card's top for the edge that enters it.
const WAY_IN: i32 = 40;
/// The lengths of rows of cases that are tried in an overview.
const SHORT_ROWS: [usize; 3] = [2, 3, 4];

/// The name of a frame and of its fold.
#[derive(Clone, Debug)]
pub struct Caption {
    pub kind: FrameKind,
    pub title: String,
    pub fold: String,
}

/// A whole scene that sits inside a card, under one of its rows.
struct Inset {
    row: usize,
    top: i32,
    caption: Caption,
    scene: Scene,
}

/// A node that grows as rows are added to it.
pub struct Card {
    node: Node,
    insets: Vec<Inset>,
    places: Vec<(Span, Option<usize>)>,
}

impl Card {
    pub fn new(kind: NodeKind, title: &str, note: &str, action: Action) -> Self {
        let title = printable(&readable(title, TITLE_COLUMNS)).into_owned();
        let note_width = if note.is_empty() { 0 } else { label_width(note) + 2 * PADDING };
        let width = row_width(title.chars().count()) + note_width;
        let height = if title.is_empty() { 0 } else { HEADER };
        let places = selected_by(&action).map(|span| (span, None)).into_iter().collect();
        let rect = Rect { x: 0, y: 0, width, height };
        let note = printable(note).into_owned();
        let sign = Sign::default();
        let node =
            Node { rect, kind, title, note, sign, action, rows: vec![], parent: None, level: 0 };
        Self { node, insets: Vec::new(), places }
    }

    /// With something else than its title to say from afar.
    pub fn signed(mut self, sign: Sign) -> Self {
        self.node.sign = sign;
        self
    }

    /// Makes it at least so high.
    pub fn heighten(&mut self, height: i32) {
        self.node.rect.height = self.node.rect.height.max(height);
    }

    pub fn add_row(&mut self, line: Line, action: Action) {
        let Node { rect, rows, .. } = &mut self.node;
        if rows.is_empty() {
            rect.height += 2 * ROW_MARGIN;
        }
        rect.width = rect.width.max(row_width(line.columns()));
        self.places.extend(selected_by(&action).map(|span| (span, Some(rows.len()))));
        let top = rect.height - ROW_MARGIN;
        rect.height += ROW * line.height();
        rows.push(Row { top, line, action });
    }

    /// Makes it wide enough for a row of so many characters.
    pub fn widen(&mut self, columns: usize) {
        self.node.rect.width = self.node.rect.width.max(row_width(columns));
    }

    /// Draws a scene in a frame under the last row.
    pub fn add_inset(&mut self, caption: Caption, scene: Scene) {
        let rect = &mut self.node.rect;
        let (row, top) = (self.node.rows.len().saturating_sub(1), rect.height);
        rect.width =
            rect.width.max(scene.size.width + 2 * PADDING).max(label_width(&caption.title) + 40);
        rect.height += FRAME_TITLE + scene.size.height + 2 * PADDING;
        self.insets.push(Inset { row, top, caption, scene });
    }

    /// Makes it wide enough for the title of a frame that it heads to stay clear of its way in.
    pub fn make_room_for(&mut self, title: &str) {
        self.node.rect.width = self.node.rect.width.max(label_width(title) + WAY_IN);
    }

    /// Makes it wide enough for a register's tag to stand beside any of its rows.
    pub fn make_room_for_tags(&mut self) {
        let widest = self.node.rows.iter().map(|row| row_width(row.line.columns())).max();
        self.node.rect.width =
            self.node.rect.width.max(widest.unwrap_or(0) + label_width("def %xmm10"));
    }

    /// Lets the last row, or the header if there is none, stand in for what is not drawn.
    pub fn stand_in_for(&mut self, spans: impl IntoIterator<Item = Span>) {
        let row = self.node.rows.len().checked_sub(1);
        self.places.extend(spans.into_iter().map(|span| (span, row)));
    }

    fn size(&self) -> Size {
        let Rect { width, height, .. } = self.node.rect;
        let steps = (width + 2 * PADDING + WIDTH_STEP - 1) / WIDTH_STEP;
        Size { width: steps.max(3) * WIDTH_STEP, height: height.max(HEADER) }
    }
}

fn selected_by(action: &Action) -> Option<Span> {
    if let Action::Select(span) = action { Some(*span) } else { None }
}

/// An edge between two cards.
#[derive(Clone, Debug, Default)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub likely: bool,
    /// The layout finds out which go back.
    pub kind: WireKind,
    pub ends: Option<(Span, Span)>,
    pub exit: Option<(Span, Span)>,
}

impl Link {
    pub fn new(from: usize, to: usize) -> Self {
        Self { from, to, ..Self::default() }
    }
}

/// Cards and links. The first card is the entry.
#[derive(Default)]
pub struct Draft {
    pub cards: Vec<Card>,
    pub links: Vec<Link>,
    /// Sets of cards to keep together. The layout finds loops by itself.
    pub groups: Vec<layout::Group>,
    /// It is to be seen whole, and so should be about as wide as it is high.
    pub is_overview: bool,
}

impl Draft {
    /// Lays it out, with no frames.
    pub fn finish(self) -> Scene {
        self.finish_with(|_| None)
    }

    /// Lays it out, and draws those of the layout's frames that `caption` has a name for.
    pub fn finish_with(self, caption: impl Fn(&layout::Frame) -> Option<Caption>) -> Scene {
        let edge = |link: &Link| layout::Edge {
            from: link.from,
            to: link.to,
            label_width: label_width(&link.label),
            likely: link.likely,
        };
        let diagram = layout::Diagram {
            nodes: self.cards.iter().map(Card::size).collect(),
            edges: self.links.iter().map(edge).collect(),
            groups: self.groups,
            row_length: None,
        };
        let mut sources = diagram.edges.chunk_by(|a, b| a.from == b.from);
        let has_cases = sources.any(|edges| edges.len() > SHORT_ROWS[0]);
        let placed = if self.is_overview && has_cases {
            squarest(diagram)
        } else {
            layout::layout(&diagram)
        };
        let frames = placed.frames.iter().filter_map(|each| Some(frame(caption(each)?, each.rect)));
        let mut scene = Scene {
            size: placed.size,
            frames: frames.collect(),
            wires: self.links.into_iter().zip(placed.edges).map(wire).collect(),
            ..Scene::default()
        };
        let mut insets = Vec::new();
        for (node, (card, rect)) in self.cards.into_iter().zip(placed.nodes).enumerate() {
            let place = |(span, row)| Place { span, spot: Spot { node, row } };
            scene.places.extend(card.places.into_iter().map(place));
            scene.nodes.push(Node { rect, ..card.node });
            insets.extend(card.insets.into_iter().map(|inset| (node, inset)));
        }
        for (node, inset) in insets {
            embed(&mut scene, node, inset);
        }
        scene
    }
}

/// The layout whose longer side is the shortest, of those with short rows of cases.
fn squarest(mut diagram: layout::Diagram) -> layout::Layout {
    let layouts = SHORT_ROWS.map(|length| {
        diagram.row_length = Some(length);
        layout::layout(&diagram)
    });
    layouts.into_iter().min_by_key(|it| it.size.width.max(it.size.height)).unwrap_or_default()
}

fn frame(Caption { kind, title, fold }: Caption, rect: Rect) -> Frame {
    Frame { rect, kind, title, fold, level: 0 }
}

fn wire((link, route): (Link, layout::Route)) -> Wire {
    let Link { from, to, label, ends, exit, kind, .. } = link;
    let is_special = matches!(kind, WireKind::Declared | WireKind::Changed);
    let kind = if route.upward && !is_special { WireKind::Back } else { kind };
    Wire { from, to, kind, label, port: route.label, points: route.points, ends, exit }
}

/// Moves an inset's scene into the one that holds its node.
fn embed(scene: &mut Scene, holder: usize, Inset { row, top, caption, scene: inner }: Inset) {
    let outer = scene.nodes[holder].rect;
    let border = Rect {
        x: outer.x + PADDING,
        y: outer.y + top,
        width: outer.width - 2 * PADDING,
        height: FRAME_TITLE + inner.size.height + PADDING,
    };
    let (dx, dy) = (border.x + (border.width - inner.size.width) / 2, border.y + FRAME_TITLE);
    let moved = |rect: Rect| Rect { x: rect.x + dx, y: rect.y + dy, ..rect };
    let shifted = |at: &Point| Point { x: at.x + dx, y: at.y + dy };
    let first = scene.nodes.len();
    let renumbered = |spot: Spot| Spot { node: first + spot.node, ..spot };

    scene.frames.push(Frame { level: 1, ..frame(caption, border) });
    for each in inner.frames {
        scene.frames.push(Frame { rect: moved(each.rect), level: each.level + 1, ..each });
    }
    for each in inner.nodes {
        let parent = Some(each.parent.map_or(Spot { node: holder, row: Some(row) }, renumbered));
        scene.nodes.push(Node { rect: moved(each.rect), parent, level: each.level + 1, ..each });
    }
    for each in inner.wires {
        let (from, to) = (first + each.from, first + each.to);
        let points = each.points.iter().map(shifted).collect();
        scene.wires.push(Wire { from, to, port: shifted(&each.port), points, ..each });
    }
    for each in inner.places {
        scene.places.push(Place { spot: renumbered(each.spot), ..each });
    }
}
