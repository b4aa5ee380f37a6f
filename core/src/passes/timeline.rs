//! The passes that changed one function. Links hold this as JSON, so fields are only ever added.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Remark, Tally, delta};

/// How many bytes of snapshots a [`Replay`] keeps at hand.
const KEPT_BYTES: usize = 24 << 20;

/// A function's way through a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    /// Its symbol.
    pub function: String,
    /// The first dump that has it, and then each in which it changed. Machine code comes last.
    pub steps: Vec<TimelineStep>,
    /// What the optimiser said of it.
    pub remarks: Vec<Remark>,
    /// Why the steps end before the pipeline does; empty if they do not.
    pub cut_short: String,
    /// The LLVM IR of the functions that it reaches, as the first step had them, unless that is large.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub callees: String,
}

/// One run of a pass, and the function as it left it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimelineStep {
    /// Where it is in the log, which links hold. The plain dumps are counted from 0. A step at any
    /// other entry has the number of the next plain dump, plus a multiple of
    /// [`TimelineStep::BETWEEN`].
    pub dump: u32,
    /// The pass; empty for the pipeline's input, and where there are [`Self::candidates`].
    pub pass: String,
    /// What the pass ran on, in the compiler's words.
    pub unit: String,
    /// Set if the log cannot tell which pass made the change: those that may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<String>>,
    /// Whether the log has only the pass's loop, so that the other blocks are from an earlier dump.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_loop: bool,
    /// Whether the snapshot is machine code, which no reader parses.
    pub machine: bool,
    /// The size of the change.
    pub tally: Tally,
    /// The snapshot, as its difference from that of the step before.
    pub delta: String,
}

impl TimelineStep {
    /// See [`Self::dump`].
    pub const BETWEEN: u32 = 1_000_000;

    /// The number of the first plain dump that is not before this step.
    pub fn next_dump(&self) -> u32 {
        self.dump % Self::BETWEEN
    }
}

/// A timeline's snapshots, in any order and in bounded memory.
pub struct Replay {
    /// The timeline.
    pub timeline: Timeline,
    /// Every `stride`th snapshot that has been made.
    kept: Vec<Option<Rc<str>>>,
    stride: usize,
    /// The last two that were made, which is what a walk forwards needs.
    recent: [Option<(usize, Rc<str>)>; 2],
}

impl Replay {
    /// Starts with no snapshot made.
    pub fn new(timeline: Timeline) -> Self {
        let kept = vec![None; timeline.steps.len()];
        Self { timeline, kept, stride: 1, recent: [None, None] }
    }

    /// The text after a step, unless there is no such step or the timeline is damaged.
    pub fn snapshot(&mut self, step: usize) -> Option<Rc<str>> {
        let kept = self.kept.get(..=step)?.iter().cloned().enumerate();
        let kept = kept.rev().find_map(|(at, text)| Some((at, text?)));
        let recent = self.recent.iter().flatten().filter(|(at, _)| *at <= step).cloned();
        let nearest = recent.chain(kept).max_by_key(|(at, _)| *at);
        let (next, mut text) = nearest.map_or((0, "".into()), |(at, text)| (at + 1, text));
        for at in next..=step {
            text = delta::apply(&text, &self.timeline.steps[at].delta)?.into();
            self.keep(at, &text);
        }
        Some(text)
    }

    fn keep(&mut self, step: usize, text: &Rc<str>) {
        self.recent = [self.recent[1].take(), Some((step, text.clone()))];
        while self.kept.len() / self.stride > KEPT_BYTES / text.len().max(1) {
            self.stride *= 2;
            let spare = self.kept.iter_mut().enumerate().filter(|(at, _)| at % self.stride != 0);
            spare.for_each(|(_, kept)| *kept = None);
        }
        if step.is_multiple_of(self.stride) {
            self.kept[step] = Some(text.clone());
        }
    }
}
