//! What a step did, how the run ends, and what is wrong with a kernel, in words.

use super::warp::cost_tone;
use super::{StepContext, step_link};
use crate::interpreter::gpu::Traffic;
use crate::interpreter::{Fault, Outcome, Replay};
use crate::prose;
use crate::view::ending;
use crate::view::graph::Arrow;
use crate::view::panel::{Piece, Prose, Section, Tone, code, paragraphs};

pub(super) fn badged(tone: Tone, badge: &str, words: Prose) -> Prose {
    prose![Piece::Badge(tone, badge.into()), " ", words]
}

impl StepContext<'_> {
    pub(super) fn now(&self) -> Prose {
        let Some(site) = self.after.last() else { return "Nothing has run yet.".into() };
        let who =
            match self.after.block().map(|block| (block.active.first(), block.launch.warp_size)) {
                Some((Some(first), size)) if self.stops.takes_part(&self.after) => {
                    format!("Warp {} ran ", first / size)
                }
                Some((Some(first), size)) => {
                    format!(
                        "Without {}, warp {} ran ",
                        self.narrator(&self.after).thread(self.stops.thread),
                        first / size
                    )
                }
                _ => "Ran ".to_owned(),
            };
        let span = self.program().span(site);
        let defined = self.definitions().iter().find(|it| it.span == span);
        let is_complete =
            self.own_operation().is_some() && self.activation().is_some_and(|it| it.call.is_none());
        let value = defined.filter(|_| is_complete).and_then(|it| self.value(&it.name));
        let outcome = match (value, self.block_entered(), self.program().routine_at(site)) {
            (_, Some(block), _) => prose![", and went to ", code(block)],
            (Some(value), _, _) => prose![", which gave ", code(value)],
            (_, _, Some(routine)) if !self.stops.is_on_screen(span) => {
                prose![" in ", self.function_link(routine)]
            }
            _ => Prose::default(),
        };
        prose![who, self.operation(site), outcome, "."]
    }

    pub(super) fn ending(&self, replay: &Replay) -> Prose {
        let end = replay.end();
        let Some(ending) = end.ending() else { return Prose::default() };
        let has_divergent_barrier = end.block().is_some_and(|it| !it.divergent_barriers.is_empty());
        let (tone, badge) = match ending.outcome {
            Outcome::Undefined(_) => (Tone::Bad, "Undefined behaviour"),
            Outcome::Aborted(_) => (Tone::Bad, "Aborts"),
            Outcome::Unsupported(_) | Outcome::Missing(_) | Outcome::Limit(_) => {
                (Tone::Unsure, "Stops early")
            }
            _ if !replay.monitor().races.is_empty() => (Tone::Bad, "Race"),
            _ if !end.misalignments().is_empty() => (Tone::Bad, "Misaligned access"),
            _ if has_divergent_barrier => (Tone::Bad, "Divergent barrier"),
            _ if replay.monitor().costs.values().any(|it| cost_tone(it.traffic) == Tone::Bad) => {
                (Tone::Unsure, "Bank conflict")
            }
            Outcome::Returned | Outcome::Exited(_) => (Tone::Good, "Ends"),
        };
        let mut words = Prose::default();
        for sentence in self.narrator(end).ending(ending) {
            words = prose![words, self.linked(sentence), " "];
        }
        if !matches!(ending.outcome, Outcome::Returned | Outcome::Exited(_)) && end.step() > 0 {
            words = prose![words, "That is ", step_link(end.step(), ending.thread), ". "];
        }
        if let Some(first) = end.misalignments().first() {
            let sentence = self.linked(self.narrator(end).misalignment(first));
            words = prose![words, sentence, " See ", step_link(first.step, 0), ". "];
        }
        if self.stops.operations.iter().all(|&(site, _)| end.executions(site) == 0) {
            words = prose![words, "The run never comes to the function on screen."];
        }
        badged(tone, badge, words)
    }

    /// At undefined behaviour, from its operation to the one that made the poison or the object.
    pub(super) fn arrow_to_cause(&self) -> Option<Arrow> {
        let ending = self.after.ending()?;
        let label = match ending.outcome {
            Outcome::Undefined(Fault::Tainted(_, taint)) if taint.cause.is_poison() => {
                "poison from"
            }
            Outcome::Undefined(Fault::Tainted(..)) => "undefined from",
            Outcome::Undefined(_) => "pointer from",
            _ => return None,
        };
        let cause = self.narrator(&self.after).ending(ending).into_iter().nth(1)?;
        let anchor =
            |piece: Piece| if let Piece::Anchor(span, _) = piece { Some(span) } else { None };
        let (from, to) = (self.program().span(ending.site), cause.0.into_iter().find_map(anchor)?);
        (from != to).then(|| Arrow::new(from, to, Tone::Bad, label))
    }

    pub(super) fn findings(&self, replay: &Replay) -> Option<Section> {
        let (end, monitor) = (replay.end(), replay.monitor());
        let (block, narrator) = (end.block()?, self.narrator(end));
        let finding = |tone, badge, words, step, thread| {
            badged(tone, badge, prose![self.linked(words), " See ", step_link(step, thread), "."])
        };
        let mut rows = Vec::new();
        for race in &monitor.races {
            rows.push(finding(
                Tone::Bad,
                "Race",
                narrator.race(race),
                race.step,
                race.later.thread,
            ));
        }
        for barrier in &block.divergent_barriers {
            let words = narrator.divergent_barrier(barrier);
            rows.push(finding(Tone::Bad, "Barrier", words, barrier.step, barrier.absent));
        }
        let mut costly = Vec::from_iter(monitor.costs.iter().filter_map(|(&site, cost)| {
            Some((site, cost.traffic.filter(|&it| cost_tone(Some(it)) != Tone::Plain)?, cost))
        }));
        costly.sort_by_key(|&(_, traffic, _)| {
            (cost_tone(Some(traffic)) != Tone::Bad, std::cmp::Reverse(traffic.excess()))
        });
        let has_conflict = costly.iter().any(|it| cost_tone(Some(it.1)) == Tone::Bad);
        if rows.is_empty() && !has_conflict {
            let words =
                "No bank conflict, no race in shared memory and no divergent barrier in this run.";
            rows.push(badged(Tone::Good, "None", words.into()));
        }
        for (site, traffic, cost) in costly {
            let (badge, verb) = match traffic {
                Traffic::Banks { .. } => ("Banks", "has a"),
                Traffic::Sectors { .. } => ("Sectors", "touches"),
            };
            let words =
                prose![self.operation(site), format!(" {verb} {}.", ending::traffic(traffic))];
            rows.push(finding(cost_tone(Some(traffic)), badge, words, cost.step, cost.thread));
        }
        Some(Section::new("Findings", paragraphs(rows)))
    }
}
