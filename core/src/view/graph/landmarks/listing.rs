//! The landmarks as a scene's [`Outline`].

use super::{LandmarkId, Landmarks, Origin, Unit, WHOLE};
use crate::graph::Node;
use crate::layout::Rect;
use crate::text::Span;
use crate::view::graph::Options;
use crate::view::graph::copies;
use crate::view::graph::outline::{EntryKind, Outline, OutlineEntry};
use crate::view::graph::scene::FrameKind;

impl Landmarks<'_> {
    /// The outline. `rect` gives the card that shows a block, or stands in for it.
    pub fn outline(
        &self,
        options: &Options,
        folded: &[bool],
        rect: impl Fn(Node) -> Rect,
    ) -> Outline {
        let ir = self.context.ir();
        let mut outline = Outline {
            basis: self.context.heat().map(|heat| heat.basis),
            is_overview: self.opens_folded(options),
            main_loop: self.main_loop(),
            ..Outline::default()
        };
        let mut pending = vec![(WHOLE, None)];
        while let Some((id, parent)) = pending.pop() {
            let index = (id != WHOLE).then_some(outline.entries.len());
            let header = rect(self.all[id].census.header);
            let mut extent = header;
            for &unit in &self.all[id].units {
                if let Unit::Block(node) = unit {
                    outline.blocks.push((ir.block_span(self.cfg.block(node)).start, index));
                    extent = extent.union(rect(node));
                }
            }
            outline
                .entries
                .extend(index.map(|_| self.entry(options, id, folded[id], parent, extent)));
            pending.extend(self.children(id).rev().map(|child| (child, index)));
        }
        for index in (0..outline.entries.len()).rev() {
            let OutlineEntry { parent, rect, .. } = outline.entries[index];
            if let Some(parent) = parent {
                outline.entries[parent].rect = outline.entries[parent].rect.union(rect);
            }
        }
        outline.blocks.sort_unstable();
        outline
    }

    fn entry(
        &self,
        options: &Options,
        id: LandmarkId,
        is_folded: bool,
        parent: Option<usize>,
        rect: Rect,
    ) -> OutlineEntry {
        let census = self.all[id].census;
        let kind = match self.all[id].origin {
            Origin::Cluster(_) if self.frame_kind(id) == FrameKind::Loop => EntryKind::Loop,
            Origin::Case(_) => EntryKind::Case,
            Origin::Inlined(_) => EntryKind::Inlined,
            Origin::Cold => EntryKind::Cold,
            Origin::Run => EntryKind::Run,
            Origin::Whole | Origin::Cluster(_) | Origin::Region => EntryKind::Region,
        };
        let mut ops = self.context.ir().ops(self.cfg.block(census.header));
        let first_op =
            ops.find(|&op| self.context.is_placed(op)).filter(|_| kind != EntryKind::Loop);
        let fold = self.fold(id);
        OutlineEntry {
            kind,
            title: self.title(id),
            line: self.own_line(id),
            parent,
            blocks: census.blocks,
            ops: census.ops,
            weight: census.weight / self.all[WHOLE].census.weight.max(f64::MIN_POSITIVE),
            start: first_op.map_or(self.header_span(id), |op| self.context.ir().op_span(op)),
            rect,
            is_folded,
            is_folded_by_user: is_folded
                && (!self.opens_folded(options) || options.toggled.contains(&fold)),
            toggle: if is_folded { self.unfold(options, id) } else { fold },
        }
    }

    fn header_span(&self, id: LandmarkId) -> Span {
        self.context.ir().block_span(self.cfg.block(self.all[id].census.header))
    }

    /// The header of the smallest loop that has at least half the weight of the heaviest.
    pub fn main_loop(&self) -> Option<Span> {
        let loops = || (0..self.all.len()).filter(|&id| self.frame_kind(id) == FrameKind::Loop);
        let weight = |id: LandmarkId| self.all[id].census.weight;
        let heaviest = loops().map(weight).reduce(f64::max)?;
        let heavy = loops().filter(|&id| 2.0 * weight(id) >= heaviest);
        let smallest = heavy.min_by(|&a, &b| {
            let blocks = |id: LandmarkId| self.all[id].census.blocks;
            blocks(a).cmp(&blocks(b)).then(weight(b).total_cmp(&weight(a)))
        });
        let mut header = self.all[smallest?].census.header;
        // Only a measurement tells that a remainder runs more often than the loop before it.
        if self.context.heat().is_none_or(|heat| !heat.basis.is_measured()) {
            header = copies::bulk_of(self.context, self.cfg, header);
        }
        Some(self.context.ir().block_span(self.cfg.block(header)))
    }
}
