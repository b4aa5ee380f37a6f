//! The bars of a timeline, and the labels under them.

use serde::{Deserialize, Serialize};

use super::TimelineReplay;
use crate::passes::{Tally, TimelineStep, names};

/// What the step before the first pass is called.
pub(super) const START: &str = "start";
/// What a step is called if its log cannot tell which pass made it.
const UNKNOWN: &str = "unknown pass";
/// The room between two labels, in characters.
const LABEL_GAP: f32 = 1.5;

/// One place on a timeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Its step's dump; none for the final module.
    pub dump: Option<u32>,
    /// The pass, `start` or `final`.
    pub name: String,
    /// The size of its change, in words.
    pub size: String,
    /// The same, from 0 to 1. It grows as the square root, so that small changes still show.
    pub height: f32,
    /// Whether it is machine code.
    pub machine: bool,
    /// Whether its pass only prepared for others here, or recorded what is known.
    pub is_housekeeping: bool,
}

/// The name of a landmark, under its bar.
#[derive(Clone, Debug, PartialEq)]
pub struct BarLabel {
    /// The bar's place.
    pub place: usize,
    /// The words.
    pub text: &'static str,
    /// Whether it ends at its bar. Otherwise it starts there.
    pub is_before: bool,
}

impl Bar {
    /// Whether these words find its pass.
    pub fn matches(&self, words: &str) -> bool {
        names::is_found_by(&self.name, words)
    }
}

/// The labels that fit under bars that are `columns` characters wide together, from left to right.
/// Each landmark is named once, at its largest change, and those that matter most come first.
pub fn labels(bars: &[Bar], columns: f32) -> Vec<BarLabel> {
    let working = bars.iter().enumerate().filter(|(_, bar)| !bar.is_housekeeping);
    let landmarks = working.filter_map(|(place, bar)| Some((names::landmark(&bar.name)?, place)));
    let mut landmarks = Vec::from_iter(landmarks);
    landmarks.sort_by(|(one, at), (other, other_at)| {
        one.rank.cmp(&other.rank).then(bars[*other_at].height.total_cmp(&bars[*at].height))
    });
    landmarks.dedup_by_key(|(landmark, _)| landmark.rank);

    let mut placed = Vec::<(BarLabel, [f32; 2])>::new();
    for (landmark, place) in landmarks {
        let middle = (place as f32 + 0.5) * columns / bars.len() as f32;
        let width = landmark.label.len() as f32 + 1.0;
        let is_free = |&(_, [left, right]): &(bool, [f32; 2])| {
            let is_clear =
                |[start, end]: [f32; 2]| right + LABEL_GAP <= start || end + LABEL_GAP <= left;
            left >= 0.0 && right <= columns && placed.iter().all(|&(_, other)| is_clear(other))
        };
        // The vectoriser comes shortly before the other late landmarks, so it keeps to the left.
        let mut sides = [(false, [middle, middle + width]), (true, [middle - width, middle])];
        sides.rotate_left(usize::from(landmark.rank == 0));
        if let Some((is_before, extent)) = sides.into_iter().find(is_free) {
            placed.push((BarLabel { place, text: landmark.label, is_before }, extent));
        }
    }
    placed.sort_by_key(|(label, _)| label.place);
    placed.into_iter().map(|(label, _)| label).collect()
}

pub(super) fn name(step: &TimelineStep) -> &str {
    match &*step.pass {
        _ if step.candidates.is_some() => UNKNOWN,
        "" => START,
        pass => pass,
    }
}

pub(super) fn size(Tally { added, removed, changed }: Tally) -> String {
    let counts = [(added, "added"), (removed, "removed"), (changed, "changed")];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(", ")
}

pub(super) fn bars(replay: &mut TimelineReplay) -> Vec<Bar> {
    let steps = &replay.timeline().steps;
    let largest = steps.iter().map(|step| step.tally.total()).max().unwrap_or(0).max(1);
    let bar = |step: &TimelineStep| Bar {
        dump: Some(step.dump),
        name: name(step).to_owned(),
        size: size(step.tally),
        height: (step.tally.total() as f32 / largest as f32).sqrt(),
        machine: step.machine,
        is_housekeeping: names::is_housekeeping(name(step)),
    };
    let mut bars: Vec<_> = steps.iter().map(bar).collect();
    for (step, bar) in bars.iter_mut().enumerate().take(replay.end()).skip(1) {
        if names::simplifies_loops_first(&bar.name) {
            bar.is_housekeeping = work(replay, step - 1) == work(replay, step);
        }
    }
    bars.insert(replay.end(), Bar { name: "final".into(), height: 1.0, ..Bar::default() });
    bars
}

/// How many instructions there are after a step, apart from those that simplifying a loop adds.
fn work(replay: &mut TimelineReplay, step: usize) -> Option<usize> {
    let (module, index) = replay.open(step)?;
    let function = module.function(index)?;
    let ir = &function.code.ir;
    let ops = ir.blocks(function.body).flat_map(|block| ir.ops(block));
    Some(ops.filter(|&op| function.code.phi(op).is_none() && ir.edges(op).len() != 1).count())
}
