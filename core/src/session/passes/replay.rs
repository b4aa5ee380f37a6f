//! A timeline, with all that has been worked out about it.
//!
//! A *moment* is a version of the function: one for each step of IR, and then the final one.

use std::rc::Rc;

use super::Stop;
use crate::formats::{self, Module, Naming, OpenError};
use crate::passes::{Comparison, Link, Replay, Timeline, Version, definition};
use crate::text::Span;
use crate::view::format::Presentation;
use crate::view::function::FunctionState;
use crate::view::selection::Selection;

/// How many links of comparisons are kept at hand.
const KEPT_LINKS: usize = 1 << 20;

/// The most parts times steps in a light replay.
const LIGHT: usize = 60_000;
/// In a heavy one, a selection is taken through at most this many steps one by one.
const FEW_STEPS: usize = 3;

/// Reads a module, and writes its ids in a given way if its format has several.
pub(super) fn open(bytes: Vec<u8>, naming: Option<Naming>) -> Result<Rc<dyn Module>, OpenError> {
    Ok(Presentation::with(naming).apply(&formats::open(bytes)?.into()).module)
}

pub(super) struct TimelineReplay {
    replay: Replay,
    /// The function in the compiler's output.
    last: Rc<Version>,
    /// How that output writes its ids.
    naming: Option<Naming>,
    /// The two versions that were last read, with their moments.
    versions: [Option<(usize, Rc<Version>)>; 2],
    /// Of each moment with the one before.
    comparisons: Vec<Option<Rc<Comparison>>>,
    /// A selection that was lost on the way, with the last moment that had it.
    lost: Option<(usize, Selection)>,
    /// The moment on screen, and the one that was there before.
    trail: [usize; 2],
}

impl TimelineReplay {
    pub fn new(timeline: Timeline, last: Version, naming: Option<Naming>) -> Self {
        let moments = 1 + timeline.steps.iter().take_while(|step| !step.machine).count();
        Self {
            replay: Replay::new(timeline),
            last: Rc::new(last),
            naming,
            versions: [None, None],
            comparisons: vec![None; moments],
            lost: None,
            trail: [moments - 1; 2],
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.replay.timeline
    }

    /// The final moment, which is also the number of steps of IR.
    pub fn end(&self) -> usize {
        self.comparisons.len() - 1
    }

    pub fn step_of(&self, stop: Stop) -> Option<usize> {
        self.timeline().steps.iter().position(|step| step.dump == stop.dump)
    }

    /// The version of the IR at a stop. In machine code, that is the final one.
    pub fn moment(&self, stop: Option<Stop>) -> Option<usize> {
        let Some(stop) = stop else { return Some(self.end()) };
        let step = self.step_of(stop)?;
        Some(if step < self.end() { step.saturating_sub(stop.before.into()) } else { self.end() })
    }

    /// The step whose machine code is on screen at a stop, unless that shows IR.
    pub fn machine_step(&self, stop: Option<Stop>) -> Option<usize> {
        let step = self.step_of(stop?)?.checked_sub(stop?.before.into())?;
        (step >= self.end()).then_some(step)
    }

    /// The text after a step.
    pub fn snapshot(&mut self, step: usize) -> Option<Rc<str>> {
        self.replay.snapshot(step)
    }

    /// Whether reading every snapshot is quick.
    pub fn is_light(&self) -> bool {
        self.last.size() * self.end() <= LIGHT
    }

    /// The module after a step, and the function's place in it.
    pub fn open(&mut self, step: usize) -> Option<(Rc<dyn Module>, usize)> {
        let module = open(self.snapshot(step)?.as_bytes().to_vec(), self.naming).ok()?;
        let index = module.symbols().iter().position(|it| it.name == self.timeline().function)?;
        Some((module, index))
    }

    /// The function's own text after a step.
    pub fn text(&mut self, step: usize) -> Option<String> {
        if step >= self.end() {
            return Some(self.replay.snapshot(step)?.to_string());
        }
        let (module, index) = self.open(step)?;
        Some(definition(&*module, index).to_owned())
    }

    pub fn version(&mut self, moment: usize) -> Option<Rc<Version>> {
        self.known_version(moment).or_else(|| {
            let (module, index) = self.open(moment)?;
            Some(self.keep(moment, Version::of(&*module, index)?))
        })
    }

    /// Notes the moment on screen, and takes its version from the function that has been read.
    pub fn arrive_at(&mut self, moment: usize, module: &dyn Module, state: &FunctionState) {
        self.trail = [moment, self.trail[0]];
        if self.known_version(moment).is_none() {
            self.keep(moment, Version::of_read(module, state.index, &state.function, &state.notes));
        }
    }

    /// Makes the comparison that one more step in the same direction needs.
    pub fn look_ahead(&mut self) {
        let [now, before] = self.trail;
        self.comparison(if now < before && now > 0 { now - 1 } else { now + 1 });
    }

    fn known_version(&self, moment: usize) -> Option<Rc<Version>> {
        if moment == self.end() {
            return Some(self.last.clone());
        }
        Some(self.versions.iter().flatten().find(|(at, _)| *at == moment)?.1.clone())
    }

    fn keep(&mut self, moment: usize, version: Version) -> Rc<Version> {
        // Of the two, the neighbour is the one that will be needed again.
        let distance = |slot: usize| {
            self.versions[slot].as_ref().map_or(usize::MAX, |it| it.0.abs_diff(moment))
        };
        let slot = usize::from(distance(1) > distance(0));
        self.versions[slot].insert((moment, version.into())).1.clone()
    }

    /// How a moment differs from the one before.
    pub fn comparison(&mut self, moment: usize) -> Option<Rc<Comparison>> {
        if let Some(known) = self.comparisons.get(moment)? {
            return Some(known.clone());
        }
        let (old, new) = (self.version(moment.checked_sub(1)?)?, self.version(moment)?);
        if self.comparisons.iter().flatten().map(|it| it.links.len()).sum::<usize>() > KEPT_LINKS {
            self.comparisons.fill(None);
        }
        Some(self.comparisons[moment].insert(Rc::new(Comparison::new(&old, &new))).clone())
    }

    /// What is at both of two moments, by its span at each, judged from those two alone.
    pub fn kin(&mut self, from: usize, to: usize, counts: fn(&Link) -> bool) -> Vec<(Span, Span)> {
        let (early, late) = (from.min(to), from.max(to));
        let comparison = match late - early {
            1 => self.comparison(late),
            _ => (self.version(early).zip(self.version(late)))
                .map(|(old, new)| Rc::new(Comparison::new(&old, &new))),
        };
        let links = comparison.iter().flat_map(|it| &it.links).filter(|link| counts(link));
        let pairs = links.filter_map(|link| link.old.zip(link.new));
        pairs.map(|(old, new)| if from <= to { (old, new) } else { (new, old) }).collect()
    }

    /// Like [`Self::follow`], but directly where the steps between would take long to read.
    fn reach(&mut self, span: Span, from: usize, to: usize) -> (usize, Span) {
        if self.is_light() || from.abs_diff(to) <= FEW_STEPS {
            return self.follow(span, from, to);
        }
        let found = self.kin(from, to, |_| true).into_iter().find(|pair| pair.0 == span);
        found.map_or((from, span), |pair| (to, pair.1))
    }

    /// Follows what is written at `span` from one moment towards another, as far as it exists.
    pub fn follow(&mut self, mut span: Span, mut moment: usize, to: usize) -> (usize, Span) {
        while moment != to {
            let (next, found) = if moment < to {
                (moment + 1, self.comparison(moment + 1).and_then(|it| it.of_old(span)?.new))
            } else {
                (moment - 1, self.comparison(moment).and_then(|it| it.of_new(span)?.old))
            };
            let Some(found) = found else { break };
            (moment, span) = (next, found);
        }
        (moment, span)
    }

    /// A selection at another moment. One that does not exist there comes back when it does.
    pub fn carry(&mut self, selection: Selection, from: usize, to: usize) -> Selection {
        let lost = self.lost.take().filter(|_| selection.first.is_none());
        let (from, selection) = lost.unwrap_or((from, selection));
        let mut ends = selection.spans().map(|span| self.reach(span, from, to)).collect::<Vec<_>>();
        if let Some(&(moment, span)) = ends.first().filter(|(moment, _)| *moment != to) {
            self.lost = Some((moment, [span].into_iter().collect()));
            ends.clear();
        }
        ends.into_iter().filter(|&(moment, _)| moment == to).map(|(_, span)| span).collect()
    }
}
