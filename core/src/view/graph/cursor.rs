//! Pointing at things in a scene, and walking through it with the keyboard.
//!
//! Up and down follow control: through a block's rows, into its regions, and along its edges. Where
//! there is a choice of edges the cursor stops on one, and left and right choose another.

use super::metrics::{PADDING, ROW, row_width};
use super::scene::{Action, Scene, Spot, Wire};
use crate::layout::{Point, Rect};
use crate::text::Span;

/// Something in a scene that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// A header or a row.
    Spot(Spot),
    /// The wire with this index, seen from its port.
    Leaving(usize),
    /// The wire with this index, seen from its arrowhead.
    Entering(usize),
}

/// A key that moves the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Against the flow of control.
    Up,
    /// With it.
    Down,
    /// To the next edge or block on the left.
    Left,
    /// To the next on the right.
    Right,
    /// To the block's header.
    Top,
    /// To its last row.
    Bottom,
}

impl Cursor {
    /// The row that it is on.
    pub fn row(self) -> Option<usize> {
        if let Self::Spot(spot) = self { spot.row } else { None }
    }

    /// The wire that it is on.
    pub fn wire(self) -> Option<usize> {
        match self {
            Self::Spot(_) => None,
            Self::Leaving(wire) | Self::Entering(wire) => Some(wire),
        }
    }
}

impl Scene {
    /// What is at a point. A wire counts within `slack` of it, and is seen from its nearer end.
    pub fn pick(&self, point: Point, slack: i32) -> Option<Cursor> {
        let node = self.nodes.iter().rposition(|node| node.rect.contains(point));
        let level = node.map_or(0, |node| self.nodes[node].level + 1);
        let dot = Rect { x: point.x, y: point.y, width: 1, height: 1 };
        let distance = |end: Option<&Point>| {
            end.map_or(i32::MAX, |end| (end.x - point.x).abs() + (end.y - point.y).abs())
        };
        let wires = self.wires.iter().enumerate();
        let under = wires
            .filter(|(_, wire)| self.nodes[wire.from].level >= level && wire.touches(dot, slack));
        let ends = under.flat_map(|(index, wire)| {
            [
                (distance(Some(&wire.port)), Cursor::Leaving(index)),
                (distance(wire.points.last()), Cursor::Entering(index)),
            ]
        });
        ends.min_by_key(|end| end.0).map(|end| end.1).or_else(|| {
            let node = node?;
            let rows = 0..self.nodes[node].rows.len();
            let row = rows
                .map(|row| Spot { node, row: Some(row) })
                .find(|&row| self.rect(row).contains(point));
            Some(Cursor::Spot(row.unwrap_or_else(|| self.top(node))))
        })
    }

    /// The register of a row of machine code that is at a point.
    pub fn register_at(&self, cursor: Cursor, point: Point) -> Option<Span> {
        let Cursor::Spot(spot) = cursor else { return None };
        let (rect, row) = (self.rect(spot), &self.nodes[spot.node].rows[spot.row?]);
        let column = (0..).find(|&column| rect.x + PADDING + row_width(column + 1) > point.x)?;
        row.line.register_at(((point.y - rect.y) / ROW) as usize, column)
    }

    /// Where a selection is: on the wire between its two parts if there is one, else on its first.
    pub fn locate(&self, first: Span, second: Option<Span>) -> Option<Cursor> {
        let wire = second.and_then(|second| self.wire_between(first, second));
        wire.map(Cursor::Leaving).or_else(|| self.find(first).map(Cursor::Spot))
    }

    /// What resting on something selects.
    pub fn selection_at(&self, cursor: Cursor) -> Option<(Span, Option<Span>)> {
        match cursor {
            Cursor::Spot(spot) => match self.action(spot) {
                Action::Select(span) => Some((*span, None)),
                _ => None,
            },
            Cursor::Leaving(wire) | Cursor::Entering(wire) => {
                self.wires[wire].ends.map(|(terminator, target)| (terminator, Some(target)))
            }
        }
    }

    /// What has to be on the screen for the cursor to be seen.
    pub fn extent(&self, cursor: Cursor) -> Rect {
        let end = match cursor {
            Cursor::Spot(spot) => return self.rect(spot),
            Cursor::Leaving(wire) => Some(&self.wires[wire].port),
            Cursor::Entering(wire) => self.wires[wire].points.last(),
        };
        Rect::around(end.copied()).grown(30)
    }

    /// The other end of the wire that the cursor is on.
    pub fn far_end(&self, cursor: Cursor) -> Option<Cursor> {
        match cursor {
            Cursor::Spot(_) => None,
            Cursor::Leaving(_) => self.step(cursor, Motion::Down),
            Cursor::Entering(_) => self.step(cursor, Motion::Up),
        }
    }

    /// The fold that the cursor stands on, or else the innermost one around it.
    pub fn fold_at(&self, cursor: Cursor) -> Option<&str> {
        let Cursor::Spot(spot) = cursor else { return None };
        if let Action::Toggle(fold) = self.action(spot) {
            return Some(fold);
        }
        let node = &self.nodes[spot.node];
        // In a large function, a run with several ways in has no frame.
        if let (true, 0, Action::Select(block)) =
            (self.outline.is_overview, node.level, &node.action)
        {
            return Some(&self.outline.entries[self.outline.around(*block).next()?].toggle);
        }
        let around = self.frames.iter().rfind(|frame| frame.rect.encloses(node.rect));
        around.map(|frame| frame.fold.as_str())
    }

    /// What the cursor is on, in words for a screen reader.
    pub fn describe(&self, cursor: Cursor) -> String {
        match cursor {
            Cursor::Spot(Spot { node, row: Some(row) }) => {
                self.nodes[node].rows[row].line.text().to_owned()
            }
            Cursor::Spot(Spot { node, row: None }) => self.nodes[node].title.clone(),
            Cursor::Leaving(wire) | Cursor::Entering(wire) => {
                let Wire { from, to, ref label, .. } = self.wires[wire];
                format!("{label} edge from {} to {}", self.nodes[from].title, self.nodes[to].title)
            }
        }
    }

    /// The first thing in the scene.
    pub fn start(&self) -> Option<Cursor> {
        self.nodes.first().map(|_| Cursor::Spot(self.top(0)))
    }

    /// Where a key leads, if anywhere.
    pub fn step(&self, cursor: Cursor, motion: Motion) -> Option<Cursor> {
        let spot = match cursor {
            Cursor::Spot(spot) => spot,
            Cursor::Leaving(wire) | Cursor::Entering(wire) => {
                let (from, to) = (self.wires[wire].from, self.wires[wire].to);
                let siblings = match (motion, cursor) {
                    (Motion::Up | Motion::Top, _) => return Some(Cursor::Spot(self.bottom(from))),
                    (Motion::Down | Motion::Bottom, _) => return Some(Cursor::Spot(self.top(to))),
                    (_, Cursor::Leaving(_)) => self.ways_out(from),
                    _ => self.ways_in(to),
                };
                let index = siblings.iter().position(|&each| each == cursor)?;
                let shift = if motion == Motion::Right { 1 } else { siblings.len() - 1 };
                return Some(siblings[(index + shift) % siblings.len()]);
            }
        };
        match motion {
            Motion::Up => self.up(spot),
            Motion::Down => self.down(spot),
            Motion::Left => self.beside(spot, -1),
            Motion::Right => self.beside(spot, 1),
            Motion::Top => Some(Cursor::Spot(self.top(spot.node))),
            Motion::Bottom => Some(Cursor::Spot(self.bottom(spot.node))),
        }
    }

    fn top(&self, node: usize) -> Spot {
        let headless = self.nodes[node].title.is_empty() && !self.nodes[node].rows.is_empty();
        Spot { node, row: headless.then_some(0) }
    }

    fn bottom(&self, node: usize) -> Spot {
        Spot { node, row: self.nodes[node].rows.len().checked_sub(1) }
    }

    fn up(&self, spot: Spot) -> Option<Cursor> {
        if spot != self.top(spot.node) {
            return Some(Cursor::Spot(Spot { row: spot.row?.checked_sub(1), ..spot }));
        }
        let parent = self.nodes[spot.node].parent.map(Cursor::Spot);
        self.choose(&self.ways_in(spot.node)).or(parent)
    }

    fn down(&self, mut spot: Spot) -> Option<Cursor> {
        let mut after = 0;
        loop {
            // The regions under a row come before the next row.
            let mut inner =
                (after..self.nodes.len()).filter(|&at| self.nodes[at].parent == Some(spot));
            if let Some(entry) = inner.find(|&node| self.ways_in(node).is_empty()) {
                return Some(Cursor::Spot(self.top(entry)));
            }
            if spot != self.bottom(spot.node) {
                return Some(Cursor::Spot(Spot {
                    row: Some(spot.row.map_or(0, |row| row + 1)),
                    ..spot
                }));
            }
            if let Some(next) = self.choose(&self.ways_out(spot.node)) {
                return Some(next);
            }
            (after, spot) = (spot.node + 1, self.nodes[spot.node].parent?);
        }
    }

    /// Takes the only way, or stops on the first of several.
    fn choose(&self, ways: &[Cursor]) -> Option<Cursor> {
        match *ways {
            [only] => self.far_end(only),
            _ => ways.first().copied(),
        }
    }

    /// The wires out of a node, from left to right.
    fn ways_out(&self, node: usize) -> Vec<Cursor> {
        let mut wires: Vec<_> =
            (0..self.wires.len()).filter(|&at| self.wires[at].from == node).collect();
        wires.sort_by_key(|&wire| self.wires[wire].port.x);
        wires.into_iter().map(Cursor::Leaving).collect()
    }

    /// The wires into a node, from left to right by where they come from, and those from below last.
    fn ways_in(&self, node: usize) -> Vec<Cursor> {
        let mut wires: Vec<_> =
            (0..self.wires.len()).filter(|&at| self.wires[at].to == node).collect();
        let top = self.nodes[node].rect.y;
        wires.sort_by_key(|&wire| (self.wires[wire].port.y > top, self.wires[wire].port.x));
        wires.into_iter().map(Cursor::Entering).collect()
    }

    /// The nearest node of the same region that is wholly to one side.
    fn beside(&self, spot: Spot, side: i32) -> Option<Cursor> {
        let (here, parent) = (self.rect(spot), self.nodes[spot.node].parent);
        let distance = |index: usize| {
            let there = self.nodes[index].rect;
            let across = if side > 0 { there.x - here.right() } else { here.x - there.right() };
            let along = (there.y - here.y).max(here.y - there.bottom()).max(0);
            (across >= 0 && self.nodes[index].parent == parent)
                .then_some((across + 4 * along, index))
        };
        let (_, node) = (0..self.nodes.len()).filter_map(distance).min()?;
        Some(Cursor::Spot(self.top(node)))
    }
}
