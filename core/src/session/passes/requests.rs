//! What the page asks in order to show a timeline and to move along it.

use serde::{Deserialize, Serialize};

use super::bars::{Bar, bars};
use super::{Stop, TimelineReplay};
use crate::passes::{Link, Timeline, Version, diff};
use crate::session::graph::Draw;
use crate::session::{Place, Request, Session};
use crate::view::advice::signs::{self, Sign};
use crate::view::graph::{Lineage, Options, Picture, Scene};
use crate::view::selection::Selection;

/// The most lines of a diff that are shown.
const MAX_LINES: usize = 4000;

/// Starts to follow a function of the session's module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Follow {
    /// Its symbol.
    pub function: String,
    /// Its timeline, as JSON. A module that was read from a log needs none.
    pub recorded: Option<String>,
    /// Where to start.
    pub stop: Option<Stop>,
    /// What is selected there.
    pub selection: Selection,
}

/// A timeline, as the page draws it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The steps of IR, the final module, and then any steps of machine code.
    pub bars: Vec<Bar>,
    /// Why the steps end early; empty if they do not.
    pub cut_short: String,
    /// Whether an operation's history takes no time to speak of.
    pub is_light: bool,
    /// The lines of source that it has remarks on. Only the timelines of stored links have any.
    pub signs: Vec<Sign>,
}

/// Why a timeline cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum FollowError {
    /// Its JSON is not that of a timeline.
    #[error("the timeline is damaged: {reason}")]
    Malformed {
        /// What the JSON reader says.
        reason: String,
    },
    /// None was given, and the module was not read from a log.
    #[error("there is no log of passes")]
    NoLog,
    /// The module does not have the timeline's function.
    #[error("the timeline is of `{function}`, which is not in this module")]
    NoFunction {
        /// Its symbol.
        function: String,
    },
}

impl Request for Follow {
    type Reply = Result<(Overview, Place), FollowError>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let document = session.passes.parked.as_ref().or(session.document.as_ref());
        let document =
            document.ok_or(FollowError::NoFunction { function: self.function.clone() })?;
        let malformed =
            |error: serde_json::Error| FollowError::Malformed { reason: error.to_string() };
        let (timeline, stop) = match self.recorded {
            Some(json) => (serde_json::from_str(&json).map_err(malformed)?, self.stop),
            None => {
                let log = document.log.as_ref().ok_or(FollowError::NoLog)?;
                let timeline = Timeline::record(log, &self.function);
                let stop = self.stop.and_then(|stop| step_that_shows(stop, &timeline));
                (timeline, stop)
            }
        };
        let symbols = document.module.symbols();
        let index = symbols.iter().position(|symbol| symbol.name == timeline.function);
        let absent = FollowError::NoFunction { function: timeline.function.clone() };
        let last =
            index.and_then(|index| Version::of(&*document.module, index)).ok_or(absent.clone())?;
        let mut replay = TimelineReplay::new(timeline, last, session.passes.naming);
        let overview = Overview {
            bars: bars(&mut replay),
            cut_short: replay.timeline().cut_short.clone(),
            is_light: replay.is_light(),
            signs: signs::of_remarks(&replay.timeline().remarks),
        };

        session.passes.replay = Some(replay);
        let departure = session.departure();
        if stop.is_some() || session.passes.stop.is_some() {
            session.go_to(stop).or_else(|| session.go_to(None)).ok_or(absent.clone())?;
        }
        // A link of the first release selects in the final IR while it shows a machine pass.
        let selection = Some(session.present(self.selection))
            .filter(|present| present.first.is_some())
            .or_else(|| session.carry_machine_code(&departure?, self.selection));
        Ok((overview, session.place(selection.unwrap_or_default()).ok_or(absent)?))
    }
}

/// A stop may name any dump of a log. One that changed nothing shows what the step before it left.
fn step_that_shows(stop: Stop, timeline: &Timeline) -> Option<Stop> {
    if timeline.steps.iter().any(|step| step.dump == stop.dump) {
        return Some(stop);
    }
    let earlier = timeline.steps.iter().rfind(|step| step.next_dump() <= stop.dump)?;
    Some(Stop { dump: earlier.dump, ..stop })
}

/// Moves along the timeline, and takes the selection along.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Turn(pub Option<Stop>, pub Selection);

impl Request for Turn {
    type Reply = Option<Place>;

    fn answer(self, session: &mut Session) -> Option<Place> {
        let (Self(stop, selection), current) = (self, session.passes.stop);
        let departure = session.departure()?;
        let (replay, _) = session.replay()?;
        let in_ir =
            if replay.machine_step(current).is_some() { Selection::default() } else { selection };
        let carried = replay.carry(in_ir, replay.moment(current)?, replay.moment(stop)?);
        if session.go_to(stop).is_some() {
            return session
                .place(session.carry_machine_code(&departure, selection).unwrap_or(carried));
        }
        // The step cannot be read, so the session stays where it was.
        session.go_to(current)?;
        session.place(selection)
    }
}

/// Has the step after the one on screen read and compared, before the user goes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LookAhead;

impl Request for LookAhead {
    type Reply = ();

    fn answer(self, session: &mut Session) {
        if let Some((replay, _)) = session.replay() {
            replay.look_ahead();
        }
    }
}

/// Draws the function on screen in place of a scene that was drawn at this stop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Redraw(pub Options, pub Option<Stop>);

impl Request for Redraw {
    type Reply = Scene;

    fn answer(self, session: &mut Session) -> Scene {
        let (Self(options, since), stop) = (self, session.passes.stop);
        let is_node: fn(&Link) -> bool = match options.picture {
            Picture::DataFlow => |link| !link.is_block,
            _ => |link| link.is_block,
        };
        let kin = session.replay().filter(|_| since != stop).and_then(|(replay, _)| {
            if replay.machine_step(since).or(replay.machine_step(stop)).is_some() {
                return None;
            }
            Some(replay.kin(replay.moment(since)?, replay.moment(stop)?, is_node))
        });
        let mut scene = Draw(options).answer(session);
        scene.lineage = Lineage { stop, kin: kin.unwrap_or_default() };
        scene
    }
}

/// Asks what the current pass did to the function's text; at the end, what all of them did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff;

impl Request for Diff {
    type Reply = Vec<diff::Line>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let stop = session.passes.stop;
        let texts = session.replay().and_then(|(replay, _)| {
            let (old, new) = match stop {
                Some(stop) => {
                    let step = replay.step_of(stop)?;
                    (step.checked_sub(1).filter(|_| step != replay.end()), step)
                }
                None => (Some(0), replay.end().checked_sub(1)?),
            };
            Some((old.and_then(|old| replay.text(old)).unwrap_or_default(), replay.text(new)?))
        });
        texts.map(|(old, new)| abridged(diff::lines(&old, &new))).unwrap_or_default()
    }
}

pub(in crate::session) fn abridged(mut lines: Vec<diff::Line>) -> Vec<diff::Line> {
    if let Some(more @ 1..) = lines.len().checked_sub(MAX_LINES) {
        lines.truncate(MAX_LINES);
        lines.push(diff::Line::Cut(more));
    }
    lines
}
