//! What a step puts on the graph: the path so far, and a tag for each row.

use std::collections::BTreeMap;

use super::StepContext;
use super::warp::{cost_tone, cost_words};
use crate::interpreter::{Activation, Outcome, Replay};
use crate::program::{Definition, Site};
use crate::text::Span;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{Traversal, shorten};
use crate::view::panel::Tone;

/// The most characters of a value in a tag.
pub(super) const VALUE_COLUMNS: usize = 32;
/// The most values in one tag, such as those of a function's parameters.
const MOST_VALUES: usize = 6;

impl StepContext<'_> {
    /// Of two shades in one place the later shows, and a tag keeps the shade under it.
    pub(super) fn marks(&self, replay: &Replay) -> Vec<Mark> {
        let mut marks = Vec::from_iter(self.blocks_run().map(|span| Mark::new(span, Shade::Ran)));
        let (mut tags, mut faults) = (self.value_tags(), Vec::new());
        for (span, tone, words) in self.remarks(replay) {
            let tag = tags.entry(span).or_default();
            if !tag.contains(&words) {
                tag.push(words);
            }
            faults.extend((tone != Tone::Plain).then(|| Mark::new(span, Shade::Toned(tone))));
        }
        marks.extend(self.current().map(|span| Mark::new(span, Shade::Current)));
        marks.extend(faults);
        marks.extend(tags.into_iter().map(|(span, parts)| Mark {
            span,
            shade: Shade::Tagged,
            tag: parts.join(" · "),
        }));
        marks
    }

    fn blocks_run(&self) -> impl Iterator<Item = Span> {
        let run =
            self.stops.operations.iter().filter(|&&(site, _)| self.after.executions(site) > 0);
        let mut blocks = Vec::from_iter(run.filter_map(|&(_, span)| self.function.block_at(span)));
        blocks.dedup();
        blocks.into_iter().map(|block| self.function.ir().block_span(block))
    }

    fn value_tags(&self) -> BTreeMap<Span, Vec<String>> {
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        let Some(activation) = self.activation() else { return tags };
        for together in self.definitions().chunk_by(|a, b| a.span == b.span) {
            let span = together[0].span;
            let is_named = together.len() > 1 || self.function.op_at(span).is_none();
            let written = |definition: &Definition| {
                let value =
                    self.after.write_value(&definition.operand.ty, activation.value(definition)?);
                // A parameter or an allocation that gives an object its name would only repeat that.
                if value.strip_prefix('&') == Some(&definition.name) {
                    return None;
                }
                let name = if is_named { format!("{} ", definition.name) } else { String::new() };
                Some(format!("{name}= {}", shorten(&value, VALUE_COLUMNS)))
            };
            let mut values = Vec::from_iter(together.iter().filter_map(written));
            if values.len() > MOST_VALUES {
                values.splice(MOST_VALUES.., ["…".to_owned()]);
            }
            if !values.is_empty() {
                let way = self
                    .came_from(activation, &together[0])
                    .map(|(_, name)| format!(" from {name}"));
                tags.entry(span).or_default().push(values.join(", ") + &way.unwrap_or_default());
            }
        }
        tags
    }

    /// The span and the name of the block from which a phi or a block's argument got its value.
    pub(super) fn came_from(
        &self,
        activation: Activation,
        definition: &Definition,
    ) -> Option<(Span, &str)> {
        let jump = self.program().jumps.get(activation.came_by(definition)?)?;
        let block =
            self.function.block_at(self.program().span(jump.block.and(Some(jump.from))?))?;
        Some((self.function.ir().block_span(block), self.function.block_name(block)))
    }

    /// What is known of rows from the whole run, the gravest last.
    fn remarks(&self, replay: &Replay) -> Vec<(Span, Tone, String)> {
        if self.conceals_outcome {
            return Vec::new();
        }
        let (monitor, end) = (replay.monitor(), replay.end());
        let costs = monitor.costs.iter().map(|(&site, cost)| {
            (site, cost_tone(cost.traffic), cost_words(cost.space, cost.traffic))
        });
        let mut remarks = Vec::from_iter(costs);
        let mut complain =
            |site: Site, tone, words: &str| remarks.push((site, tone, words.to_owned()));
        for race in &monitor.races {
            [race.earlier, race.later].iter().for_each(|it| complain(it.site, Tone::Bad, "race"));
        }
        for barrier in end.block().iter().flat_map(|block| &block.divergent_barriers) {
            complain(barrier.site, Tone::Bad, "divergent barrier");
        }
        if let Some(ending) = end.ending().filter(|_| end.step() > 0) {
            match ending.outcome {
                Outcome::Undefined(_) => complain(ending.site, Tone::Bad, "undefined behaviour"),
                Outcome::Unsupported(_) | Outcome::Missing(_) => {
                    complain(ending.site, Tone::Unsure, "cannot be run")
                }
                Outcome::Returned
                | Outcome::Exited(_)
                | Outcome::Aborted(_)
                | Outcome::Limit(_) => {}
            }
        }
        let placed =
            remarks.into_iter().map(|(site, tone, words)| (self.program().span(site), tone, words));
        placed.filter(|remark| self.stops.is_on_screen(remark.0)).collect()
    }

    pub(super) fn traversals(&self) -> Vec<Traversal> {
        let program = self.program();
        let taken = program.jumps.iter().filter(|&(id, _)| self.after.traversals(id) > 0);
        let traversals = taken.filter_map(|(id, jump)| {
            let count = self.after.traversals(id);
            let is_latest = count > self.before.traversals(id);
            Some(Traversal { ends: (program.span(jump.from), jump.block?), count, is_latest })
        });
        traversals.filter(|edge| self.stops.is_on_screen(edge.ends.0)).collect()
    }
}
