//! Which landmarks are folded, and which have frames.

use std::borrow::Cow;

use super::{HOT, LandmarkId, Landmarks, Origin, SMALL, WHOLE};

use crate::layout::Size;
use crate::view::graph::Options;
use crate::view::graph::draft::Caption;
use crate::view::graph::folds::{self, Cluster, Summary};
use crate::view::graph::scene::FrameKind;

/// The picture whose signs can still be read when it is fitted into the middle pane of a laptop.
const SCREENFUL: Size = Size { width: 1850, height: 1900 };
/// The same where only their titles can.
const SCREENFUL_IF_HOT: Size = Size { width: 2800, height: 2900 };
/// The share of the function's weight from which a small landmark starts open, and a large one.
const SMALL_SHARE: f64 = 0.03;
const LARGE_SHARE: f64 = 0.2;
/// How many landmarks are tried for whether they fit open.
const TRIALS: usize = 6;
/// How many nested landmarks start open for being most of the function.
const MAIN_DEPTH: usize = 6;
/// An inlined call with fewer blocks has no frame in a small function.
const FRAMED_CALL: usize = 3;
/// In a function with no more blocks than this, cases, regions and cold paths have no frames.
const PLAIN_FUNCTION: usize = 12;

impl<'a> Landmarks<'a> {
    /// Whether each landmark is folded before the user has folded or opened any.
    ///
    /// In a large function the heaviest are opened for as long as the picture, whose size `measure`
    /// gives, fits the screen. One that is most of the function is opened whether it fits or not.
    pub fn folded_at_first(
        &self,
        options: &Options,
        measure: impl Fn(&[bool]) -> Size,
    ) -> Vec<bool> {
        let mut folded = vec![false; self.all.len()];
        if !options.overview || !self.is_large() {
            return folded;
        }
        for (id, parent) in self.all.iter().enumerate() {
            let is_crowded = parent.census.blocks > SMALL && parent.units.len() > 1;
            for child in self.children(id) {
                let is_cold = self.all[child].origin == Origin::Cold;
                folded[child] = is_cold || is_crowded;
            }
        }
        let main_part = |&id: &LandmarkId| {
            let mut warm =
                self.children(id).filter(|&child| self.all[child].origin != Origin::Cold);
            warm.find(|&child| 2 * self.all[child].census.blocks > self.blocks.len())
        };
        std::iter::successors(main_part(&WHOLE), main_part)
            .take(MAIN_DEPTH)
            .for_each(|id| folded[id] = false);
        let share = |id: LandmarkId| self.all[id].census.weight / self.all[WHOLE].census.weight;
        let is_worth_opening = |id: LandmarkId| match self.all[id].origin {
            Origin::Cold => false,
            _ => {
                share(id)
                    >= if self.all[id].census.blocks > SMALL { LARGE_SHARE } else { SMALL_SHARE }
            }
        };
        let mut is_tried = vec![false; self.all.len()];
        let mut size = None;
        for _ in 0..TRIALS {
            let untried = self.shown(&folded).into_iter().filter(|&id| folded[id] && !is_tried[id]);
            let heaviest = untried
                .filter(|&id| is_worth_opening(id))
                .max_by(|&a, &b| share(a).total_cmp(&share(b)));
            let Some(id) = heaviest else { break };
            let before = *size.get_or_insert_with(|| measure(&folded));
            (folded[id], is_tried[id]) = (false, true);
            let room =
                if self.is_measured() && share(id) >= HOT { SCREENFUL_IF_HOT } else { SCREENFUL };
            let opened = measure(&folded);
            if opened.width <= before.width.max(room.width)
                && opened.height <= before.height.max(room.height)
            {
                size = Some(opened);
            } else {
                folded[id] = true;
            }
        }
        folded
    }

    /// Whether each landmark is folded now.
    pub fn folded(&self, options: &Options, at_first: &[bool]) -> Vec<bool> {
        let is_folded = |id: LandmarkId| {
            let fold = self.fold(id);
            let starts_folded =
                at_first[id] || (options.folded_loops && self.frame_kind(id) == FrameKind::Loop);
            if self.opens_folded(options) {
                options.toggled.contains(&fold)
                    || (starts_folded && !options.toggled.contains(&folds::opener(&fold)))
            } else {
                starts_folded != options.toggled.contains(&fold)
            }
        };
        (0..self.all.len()).map(|id| id != WHOLE && is_folded(id)).collect()
    }

    pub fn opens_folded(&self, options: &Options) -> bool {
        options.overview && self.is_large()
    }

    /// The landmarks that are on screen, as cards or as frames.
    pub fn clusters(&self, options: &Options, folded: &[bool]) -> Vec<Cluster<'a>> {
        let cluster = |id: LandmarkId| {
            let (origin, is_folded) = (self.all[id].origin, folded[id]);
            let caption =
                Caption { kind: self.frame_kind(id), title: self.title(id), fold: self.fold(id) };
            let declared = if let Origin::Cluster(index) = origin {
                Some(&self.skeleton[index])
            } else {
                None
            };
            let has_summary = is_folded && (declared.is_none() || self.opens_folded(options));
            Cluster {
                nodes: match declared {
                    Some(declared) if !self.opens_folded(options) => {
                        Cow::Borrowed(&declared.nodes[..])
                    }
                    _ => self.nodes(id).collect(),
                },
                natural: declared.is_some_and(|declared| declared.natural),
                line: None,
                is_folded,
                summary: has_summary.then(|| self.summary(options, id)),
                caption,
            }
        };
        let is_drawn = |&id: &LandmarkId| folded[id] || self.is_framed(options, id);
        self.shown(folded).into_iter().filter(is_drawn).map(cluster).collect()
    }

    /// The name of the toggle that opens a folded landmark.
    pub(super) fn unfold(&self, options: &Options, id: LandmarkId) -> String {
        if self.opens_folded(options) { folds::opener(&self.fold(id)) } else { self.fold(id) }
    }

    fn summary(&self, options: &Options, id: LandmarkId) -> Summary {
        let landmark = &self.all[id];
        let mut sign = self.sign(id);
        let lines =
            self.lines(id).filter(|lines| landmark.origin == Origin::Run && *lines != sign.title);
        if let Some(heat) = self.context.heat()
            && landmark.census.weight >= 0.01
        {
            sign.title = format!("{} {}", sign.title, heat.basis.figure(landmark.census.weight));
        }
        Summary {
            sign,
            note: lines.unwrap_or_default(),
            unfold: self.unfold(options, id),
            is_cold: landmark.origin == Origin::Cold,
            is_large: self.opens_folded(options),
        }
    }

    /// The landmarks that no fold hides, each before those in it.
    fn shown(&self, folded: &[bool]) -> Vec<LandmarkId> {
        let (mut shown, mut done) = (Vec::from_iter(self.children(WHOLE)), 0);
        while let Some(&id) = shown.get(done) {
            if !folded[id] {
                shown.extend(self.children(id));
            }
            done += 1;
        }
        shown
    }

    pub(super) fn is_framed(&self, options: &Options, id: LandmarkId) -> bool {
        let blocks = self.all[id].census.blocks;
        match self.all[id].origin {
            Origin::Cluster(_) => true,
            _ if !options.overview => false,
            Origin::Inlined(_) if blocks >= FRAMED_CALL => true,
            _ => self.is_large() || (blocks > 1 && self.blocks.len() > PLAIN_FUNCTION),
        }
    }

    pub(super) fn frame_kind(&self, id: LandmarkId) -> FrameKind {
        match self.all[id].origin {
            Origin::Cluster(index) => self.skeleton[index].caption.kind,
            Origin::Inlined(_) => FrameKind::Inlined,
            _ => FrameKind::Part,
        }
    }
}
