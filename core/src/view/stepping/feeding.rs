//! May against did: the stores that really fed a load, beside those that the analysis says may.

use std::collections::BTreeSet;

use super::{StepContext, StepView, step_link};
use crate::analysis::alias::Switches;
use crate::analysis::memdep::Dependence;
use crate::interpreter::{Access, Origin, Replay, Step};
use crate::prose;
use crate::text::Span;
use crate::view::graph::Arrow;
use crate::view::memory;
use crate::view::panel::{Item, Piece, Prose, Tone, badged, code, line, paragraphs};

/// The most stores that are named. A copy can read what thousands have written.
const MOST_WRITERS: usize = 4;

impl StepContext<'_> {
    /// Says what the operation at `span` read at `step`, if it read anything.
    pub(super) fn describe_feeding(
        &self,
        replay: &mut Replay,
        span: Span,
        step: Step,
        aliasing: Switches,
        view: &mut StepView,
    ) {
        let is_own = |it: &&Access| it.thread == self.stops.thread && !it.writes;
        let Some(&read) = replay.seek(step).accesses().iter().find(is_own) else { return };
        // An atomic operation writes the bytes that it has read, so they are looked at before it.
        let memory = replay.seek(step - 1).memory();
        let Some((_, object)) = memory.live().find(|&(id, _)| id == read.object) else { return };
        let origin = object.origin;
        let writers = BTreeSet::from_iter(object.writers(read.offset..read.offset + read.bytes));
        let mut feeders = Vec::new();
        for &written in writers.iter().rev().take(MOST_WRITERS) {
            let store = replay
                .seek(written)
                .accesses()
                .iter()
                .rfind(|it| it.writes && overlap(it, &read))
                .copied();
            let words = match store {
                Some(store) => {
                    feeders.push(self.program().span(store.site));
                    self.fed_by(store, written)
                }
                None => self.unwritten(origin, &read, replay),
            };
            view.selected.push(line(badged(Tone::Good, "Did", words)));
        }
        if writers.len() > MOST_WRITERS {
            view.selected.push(Item::Aside(
                format!("and {} earlier steps", writers.len() - MOST_WRITERS).into(),
            ));
        }
        feeders.dedup();
        let arrows = feeders
            .iter()
            .filter(|&&store| store != span)
            .map(|&store| Arrow::new(span, store, Tone::Plain, "fed by"));
        view.arrows.extend(arrows);
        view.selected.extend(paragraphs(self.possible_feeders(span, aliasing, &feeders)));
    }

    fn fed_by(&self, store: Access, step: Step) -> Prose {
        let who = self
            .after
            .block()
            .map(|_| format!(", in {}", self.narrator(&self.after).thread(store.thread)));
        prose![
            "It read what ",
            self.operation(store.site),
            " wrote at ",
            step_link(step, store.thread),
            who.unwrap_or_default(),
            "."
        ]
    }

    fn unwritten(&self, origin: Origin, read: &Access, replay: &mut Replay) -> Prose {
        match origin {
            Origin::Made(site) => {
                prose!["It read memory of ", self.operation(site), " that no store had written."]
            }
            Origin::Global | Origin::Argument(_) => {
                let name = replay.seek(0).object_name(read.object);
                prose![
                    "It read what ",
                    code(name),
                    " held at the start. No store had written there."
                ]
            }
        }
    }

    /// Where each path back from the load ends, by the analysis.
    fn possible_feeders(&self, span: Span, aliasing: Switches, feeders: &[Span]) -> Vec<Prose> {
        let found = self
            .function
            .op_at(span)
            .and_then(|op| memory::dependences(self.function, aliasing, op));
        let mut rows = Vec::new();
        for dependence in found.into_iter().flatten() {
            let words = match dependence {
                Dependence::Def(op) | Dependence::Clobber(op) => {
                    let store = self.function.ir().op_span(op);
                    let anchor = match self.stops.sites_at(store).first() {
                        Some(&site) => self.operation(site),
                        None => Piece::Anchor(store, self.function.ir().op_name(op).into()).into(),
                    };
                    prose![
                        anchor,
                        if feeders.contains(&store) {
                            ", which did."
                        } else {
                            ", which did not this time."
                        }
                    ]
                }
                Dependence::NonFuncLocal => "Whatever wrote it before this call.".into(),
                Dependence::Unknown => "Anything: the analysis gave up.".into(),
                Dependence::NonLocal => continue,
            };
            let row = badged(Tone::Unsure, "May", words);
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        rows
    }
}

fn overlap(a: &Access, b: &Access) -> bool {
    a.address < b.address + b.bytes && b.address < a.address + a.bytes
}
