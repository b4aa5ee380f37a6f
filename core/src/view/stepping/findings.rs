//! What a step did, how the run ends, and what is wrong with a kernel, in words.

use super::rows::VALUE_COLUMNS;
use super::warp::cost_tone;
use super::{StepContext, step_link};
use crate::interpreter::gpu::{Cost, Monitor, Traffic};
use crate::interpreter::{Fault, Outcome, Replay};
use crate::program::Site;
use crate::prose;
use crate::view::ending;
use crate::view::graph::{Arrow, shorten};
use crate::view::panel::{Piece, Prose, Section, Tone, badged, code, paragraphs};

impl StepContext<'_> {
    pub(super) fn now(&self) -> Prose {
        let Some(site) = self.after.last() else { return "This is the start of the run.".into() };
        let warp = self.after.block().and_then(|it| Some(it.active.first()? / it.launch.warp_size));
        let has_failed = self.after.ending().is_some_and(|it| {
            !matches!(it.outcome, Outcome::Returned | Outcome::Exited(_) | Outcome::Limit(_))
        });
        let who = match warp {
            _ if has_failed => "Stopped at ".to_owned(),
            Some(warp) => format!("Warp {warp} ran "),
            None => "Ran ".to_owned(),
        };
        let span = self.program().span(site);
        let defined = self.definitions().iter().find(|it| it.span == span);
        let is_complete =
            self.own_operation().is_some() && self.activation().is_some_and(|it| it.call.is_none());
        let value = defined.filter(|_| is_complete).and_then(|it| self.value(&it.name));
        let outcome = match (value, self.block_entered(), self.program().routine_at(site)) {
            _ if !self.stops.takes_part(&self.after) => {
                format!(", without {}", self.narrator(&self.after).thread(self.stops.thread)).into()
            }
            (_, Some(block), _) => prose![", and went to ", code(block)],
            (Some(value), _, _) if !has_failed => {
                prose![", which gave ", code(shorten(&value, VALUE_COLUMNS))]
            }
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
        if self.conceals_outcome {
            return "The lesson asks about this run, so its outcome is not shown yet.".into();
        }
        let (tone, badge) = match ending.outcome {
            Outcome::Undefined(_) => (Tone::Bad, "Undefined behaviour"),
            Outcome::Aborted(_) => (Tone::Bad, "Aborts"),
            Outcome::Unsupported(_) | Outcome::Missing(_) | Outcome::Limit(_) => {
                (Tone::Unsure, "Stops early")
            }
            _ if !end.misalignments().is_empty() => (Tone::Bad, "Misaligned access"),
            _ if let Some(verdict) = self.gravest_finding(replay) => return verdict,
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

    /// What most needs mending in a kernel that runs to its end.
    fn gravest_finding(&self, replay: &Replay) -> Option<Prose> {
        let (end, monitor) = (replay.end(), replay.monitor());
        let (tone, badge, words) = if let Some(race) = monitor.races.first() {
            (
                Tone::Bad,
                "Race",
                prose!["Threads race in ", code(end.object_name(race.later.object))],
            )
        } else if let Some(barrier) = end.block()?.divergent_barriers.first() {
            (
                Tone::Bad,
                "Divergent barrier",
                prose!["Only some threads reach ", self.operation(barrier.site)],
            )
        } else {
            let (site, traffic, _) = *costly_accesses(monitor).first()?;
            (cost_tone(Some(traffic)), cost_badge(traffic), self.cost(site, traffic))
        };
        Some(badged(tone, badge, prose![words, "."]))
    }

    fn cost(&self, site: Site, traffic: Traffic) -> Prose {
        let verb = if matches!(traffic, Traffic::Banks { .. }) { "has a" } else { "touches" };
        prose![self.operation(site), format!(" {verb} {}", ending::traffic(traffic))]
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
        let (block, narrator) =
            (end.block().filter(|_| !self.conceals_outcome)?, self.narrator(end));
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
        let costly = costly_accesses(monitor);
        let has_conflict = costly.iter().any(|it| cost_tone(Some(it.1)) == Tone::Bad);
        let is_sound = rows.is_empty() && !has_conflict;
        for (site, traffic, cost) in costly {
            let words = prose![self.cost(site, traffic), "."];
            rows.push(finding(
                cost_tone(Some(traffic)),
                cost_badge(traffic),
                words,
                cost.step,
                cost.thread,
            ));
        }
        if is_sound {
            let words =
                "No bank conflict, no race in shared memory and no divergent barrier in this run.";
            rows.push(badged(Tone::Good, "None", words.into()));
        }
        Some(Section::new("Findings", paragraphs(rows)))
    }
}

/// Bank conflicts, and then accesses that waste sectors, each with the worst first.
fn costly_accesses(monitor: &Monitor) -> Vec<(Site, Traffic, &Cost)> {
    let mut costly = Vec::from_iter(monitor.costs.iter().filter_map(|(&site, cost)| {
        Some((site, cost.traffic.filter(|&it| cost_tone(Some(it)) != Tone::Plain)?, cost))
    }));
    costly.sort_by_key(|&(_, traffic, _)| {
        (cost_tone(Some(traffic)) != Tone::Bad, std::cmp::Reverse(traffic.excess()))
    });
    costly
}

fn cost_badge(traffic: Traffic) -> &'static str {
    match traffic {
        Traffic::Banks { .. } => "Bank conflict",
        Traffic::Sectors { .. } => "Uncoalesced",
    }
}
