//! Stepping through the passes that changed the function on screen.
//!
//! At a step, the session's module is that step's snapshot, so every view and analysis works there
//! as it does anywhere. The compiler's final module is parked meanwhile.

mod account;
mod bars;
mod compare;
mod machine;
mod remarks;
mod replay;
mod requests;
mod side;
#[cfg(test)]
mod tests;

pub use self::account::{Account, Accounted, Event};
pub use self::bars::{Bar, BarLabel, labels};
pub use self::compare::{Compare, CompareOutcomes, Compared, SidePicture};
pub use self::remarks::{ListRemarks, RemarkFilter, RemarkList, Remarked, RemarksAt};
use self::replay::TimelineReplay;
pub(super) use self::requests::abridged;
pub use self::requests::{Diff, Follow, FollowError, LookAhead, Overview, Redraw, Turn};
pub(super) use self::side::counterpart;
pub use self::side::{ComparisonPlan, Line, ReportOfB, SetComparison};
use super::{Document, Session};
use crate::formats::{self, Naming};
pub use crate::passes::Stop;
use crate::passes::{Fate, Link};
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::selection::Selection;

/// What a session knows of passes.
#[derive(Default)]
pub(super) struct Passes {
    replay: Option<TimelineReplay>,
    side_b: Option<side::ComparisonSide>,
    pub stop: Option<Stop>,
    /// How to write the ids of snapshots, which are dumped as bare numbers.
    pub naming: Option<Naming>,
    /// The final module, while a snapshot is in its place.
    pub parked: Option<Document>,
}

impl Passes {
    /// The snapshot on screen with the bodies of its callees, if the timeline has them.
    pub fn with_callees(&self, snapshot: &Document) -> Option<Document> {
        let replay = self.replay.as_ref().filter(|_| self.parked.is_some())?;
        let text =
            replay.timeline().with_callees(replay.moment(self.stop)?, snapshot.module.text());
        Some(Document::new(formats::open(text?.into_bytes()).ok()?.into(), None))
    }
}

impl Session {
    /// Puts the final module back, with no function on screen.
    pub(super) fn leave_stop(&mut self) {
        self.passes.stop = None;
        if let Some(document) = self.passes.parked.take() {
            (self.document, self.function) = (Some(document), None);
        }
    }

    /// Shows the followed function at a stop, or at the end.
    fn go_to(&mut self, stop: Option<Stop>) -> Option<()> {
        let replay = self.passes.replay.as_mut()?;
        let (moment, name) = (replay.moment(stop)?, replay.timeline().function.clone());
        let snapshot = match replay.machine_step(stop) {
            Some(step) => replay.open(step),
            None if moment == replay.end() => None,
            None => Some(replay.open(moment)?),
        };
        if let Some((module, _)) = snapshot {
            let source = self.document.as_ref()?.source.clone();
            let replaced = self.document.replace(Document::new(module, source));
            self.passes.parked = self.passes.parked.take().or(replaced);
            self.function = None;
        } else {
            self.leave_stop();
        }
        self.passes.stop = stop;
        self.serial += 1;
        self.turn_to(self.module()?.symbols().iter().position(|symbol| symbol.name == name)?)?;
        let (document, function) = (self.document.as_ref()?, self.function.as_ref()?);
        self.passes.replay.as_mut()?.arrive_at(moment, &*document.module, function);
        Some(())
    }

    /// The timeline and the function on screen, if the one is of the other.
    fn replay(&mut self) -> Option<(&mut TimelineReplay, &FunctionState)> {
        let (function, document) = (self.function.as_ref()?, self.document.as_ref()?);
        let name = &document.module.symbols().get(function.index)?.name;
        let replay = self.passes.replay.as_mut().filter(|it| it.timeline().function == *name)?;
        Some((replay, function))
    }

    /// What of a selection is in the function on screen.
    fn present(&self, selection: Selection) -> Selection {
        let exists = |&span: &Span| self.function.as_ref().and_then(|it| it.target(span)).is_some();
        selection.spans().filter(exists).collect()
    }

    /// Marks the rows that the current pass touched, or is about to; at the end, those at which
    /// the optimiser missed something.
    pub(crate) fn pass_marks(&mut self) -> Option<Vec<Mark>> {
        let Some(stop) = self.passes.stop else { return remarks::marks(self) };
        let (replay, _) = self.replay()?;
        if replay.machine_step(Some(stop)).is_some() {
            return Some(self.machine_marks(stop));
        }
        let comparison =
            replay.comparison(replay.step_of(stop).filter(|&it| it < replay.end())?)?;
        Some(marks(&comparison.links, stop.before))
    }
}

/// A removed row has no place in the new version, so its block's header counts it.
fn marks(links: &[Link], on_old: bool) -> Vec<Mark> {
    let mark = |link: &Link| {
        let (shade, tag) = match link.fate {
            Fate::Kept => return None,
            Fate::Added => (Shade::Added, "+"),
            Fate::Removed => (Shade::Removed, "−"),
            Fate::Changed => (Shade::Changed, "~"),
            Fate::Moved => (Shade::Changed, "moved"),
        };
        Some(Mark { span: if on_old { link.old } else { link.new }?, shade, tag: tag.to_owned() })
    };
    let mut marks: Vec<_> = links.iter().filter_map(mark).collect();
    let losses = links.iter().filter(|link| !on_old && !link.is_block).filter_map(|link| link.home);
    let mut losses: Vec<_> = losses.collect();
    losses.sort_unstable();
    marks.extend(losses.chunk_by(|a, b| a == b).map(|run| Mark {
        span: run[0],
        shade: Shade::Lessened,
        tag: format!("{} removed", run.len()),
    }));
    marks
}
