//! The tree of a function's loops, inlined calls, cases and cold paths, as the page lists it.

use serde::{Deserialize, Serialize};

use super::landmarks::SMALL;
use crate::heat::Basis;
use crate::layout::Rect;
use crate::text::Span;

/// The parts of a function that fold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Each comes before those in it.
    pub entries: Vec<OutlineEntry>,
    /// What the weights rest on. Without it they are guesses from the depth of loops, and not shown.
    pub basis: Option<Basis>,
    /// The function is large, and opened folded.
    pub is_overview: bool,
    /// The header of the loop in which it does most of its work.
    pub main_loop: Option<Span>,
    /// Where each block starts in the text, in that order, and the innermost entry around it.
    pub(super) blocks: Vec<(u32, Option<usize>)>,
}

/// What an entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryKind {
    /// A loop.
    Loop,
    /// An inlined call.
    Inlined,
    /// A case of a switch.
    Case,
    /// Code for errors, panics or unwinding.
    Cold,
    /// A region with one way in and one way out, or a structured construct.
    Region,
    /// Neighbours that share a card only to save room.
    Run,
}

/// One part of a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineEntry {
    /// What it stands for.
    pub kind: EntryKind,
    /// What it is called.
    pub title: String,
    /// Its line in the source. For an inlined call, that of the call.
    pub line: Option<u32>,
    /// The entry around it.
    pub parent: Option<usize>,
    /// How many blocks it has.
    pub blocks: usize,
    /// How many operations.
    pub ops: usize,
    /// Its share of the function's time, from 0 to 1.
    pub weight: f64,
    /// What choosing it selects.
    pub start: Span,
    /// Where its cards are, or the card that stands in for it.
    pub rect: Rect,
    /// It is folded, whether or not another fold hides that.
    pub is_folded: bool,
    /// It is folded because the user chose so.
    pub is_folded_by_user: bool,
    /// The [toggle](super::Options::toggled) that folds or opens it.
    pub toggle: String,
}

/// A line of the outline, as it is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OutlineRow {
    /// Its entry.
    pub entry: usize,
    /// How many rows it is under.
    pub depth: usize,
    /// There are rows under it, shown or not.
    pub has_children: bool,
}

impl EntryKind {
    /// Its class in a style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::Inlined => "inlined",
            Self::Case => "case",
            Self::Cold => "cold",
            Self::Region => "region",
            Self::Run => "run",
        }
    }
}

impl OutlineEntry {
    /// Whether it has a row. Those of the others' contents take their places.
    pub fn is_listed(&self) -> bool {
        !matches!(self.kind, EntryKind::Region | EntryKind::Run)
    }

    /// Whether it opens on its blocks, and not on more folds.
    pub fn is_small(&self) -> bool {
        self.blocks <= SMALL
    }
}

impl Outline {
    /// An entry, and then those around it.
    pub fn outward(&self, entry: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(entry, |&index| self.entries[index].parent)
    }

    /// The entries around a block or an operation, from the inside out.
    pub fn around(&self, span: Span) -> impl Iterator<Item = usize> {
        let before = self.blocks.partition_point(|&(start, _)| start <= span.start);
        self.outward(self.blocks[..before].last().and_then(|block| block.1))
    }

    /// The folded entries around a block or an operation.
    pub fn folds_over(&self, span: Span) -> impl Iterator<Item = &OutlineEntry> {
        self.around(span).map(|index| &self.entries[index]).filter(|entry| entry.is_folded)
    }

    /// The rows that are not under a closed one. Neighbours are in the order of their lines.
    pub fn rows(&self, is_expanded: impl Fn(usize) -> bool) -> Vec<OutlineRow> {
        let top = self.entries.len();
        let (mut children, mut holders) = (vec![Vec::new(); top + 1], vec![top; top]);
        for (index, entry) in self.entries.iter().enumerate() {
            let holder = entry.parent.map_or(top, |parent| holders[parent]);
            holders[index] = if entry.is_listed() { index } else { holder };
            children[holder].extend(entry.is_listed().then_some(index));
        }
        for list in &mut children {
            list.sort_by_key(|&index| {
                let entry = &self.entries[index];
                (entry.kind == EntryKind::Cold, entry.line.is_none(), entry.line)
            });
        }
        let mut rows = Vec::new();
        let mut pending = Vec::from_iter(children[top].iter().rev().map(|&entry| (entry, 0)));
        while let Some((entry, depth)) = pending.pop() {
            rows.push(OutlineRow { entry, depth, has_children: !children[entry].is_empty() });
            if is_expanded(entry) {
                pending.extend(children[entry].iter().rev().map(|&child| (child, depth + 1)));
            }
        }
        rows
    }
}
