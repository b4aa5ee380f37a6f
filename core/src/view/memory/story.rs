//! The record of a query, as steps to read and to follow on the graph.

use super::words::{Words, verb, verdict_word};
use crate::analysis::alias::{Alias, Touch};
use crate::analysis::memdep::{Dependence, Event, Why};
use crate::ir::meaning::Effect;
use crate::ir::{Block, Op};
use crate::prose;
use crate::view::panel::{Prose, Step, Tone, code, commas, count};

/// In a story with more steps than this, the later ones in which nothing is found are left out.
const LONG: usize = 300;
/// After this many steps, so is all the rest.
const LONGEST: usize = 600;
/// How many blocks one step names.
const NAMED: usize = 6;

pub(super) fn tell(words: Words<'_>, asker: Op, events: &[Event]) -> Vec<Step> {
    let mut writer =
        StoryWriter { words, asker, steps: Vec::new(), transparent: Vec::new(), left_out: 0 };
    let mut told = 0;
    while told < events.len() && writer.steps.len() < LONGEST {
        writer.take(events[told], &events[..told]);
        told += 1;
    }
    writer.flush();
    let what = if told < events.len() {
        Some("and more steps, which are too many to list".to_owned())
    } else if writer.left_out > 0 {
        Some(format!("and {} in which nothing was found", count(writer.left_out, "more step")))
    } else {
        None
    };
    writer.steps.extend(what.map(|what| Step { what: what.into(), ..Step::default() }));
    writer.steps
}

struct StoryWriter<'a> {
    words: Words<'a>,
    asker: Op,
    steps: Vec<Step>,
    /// The latest blocks, if nothing in them touches memory. They make one step.
    transparent: Vec<Block>,
    left_out: usize,
}

impl StoryWriter<'_> {
    fn take(&mut self, event: Event, earlier: &[Event]) {
        let (words, ir) = (self.words, self.words.body.ir);
        let step = match event {
            Event::Entered(..) => return,
            Event::ReachedTop(block) if let Some(Event::Entered(..)) = earlier.last() => {
                self.transparent.push(block);
                if self.is_entry(block) {
                    self.flush();
                }
                return;
            }
            Event::Passed(..)
            | Event::ReachedTop(_)
            | Event::Translated { .. }
            | Event::TookBackEdge { .. }
                if self.steps.len() >= LONG =>
            {
                self.left_out += 1;
                return;
            }
            Event::ReachedTop(block) => self.top(block, earlier),
            Event::Translated { from, to, before, after } => Step {
                tone: Tone::Plain,
                what: prose![
                    "Coming from ",
                    words.block(to),
                    ", the address ",
                    code(words.ir_name(before)),
                    " is ",
                    code(words.ir_name(after))
                ],
                why: prose!["it depends on a phi of ", words.block(from)],
                places: vec![ir.block_span(to), ir.block_span(from)],
            },
            Event::TookBackEdge { header, to_previous } => Step {
                tone: Tone::Plain,
                what: prose![
                    "Around the loop at ",
                    words.block(header),
                    if to_previous {
                        ", into the previous iteration"
                    } else {
                        " again, into all before that"
                    }
                ],
                why: "the address changes from one iteration to the next".into(),
                places: vec![ir.block_span(header)],
            },
            Event::Passed(op, why) => {
                self.at(op, Tone::Plain, prose!["Passes ", words.op(op)], why)
            }
            Event::Stopped(op, dependence, why) => self.at(
                op,
                verdict_word(dependence).0,
                prose![words.op(op), " ", self.outcome(op, dependence, why)],
                why,
            ),
            Event::GaveUp(block, obstacle) => Step {
                tone: Tone::Unsure,
                what: prose!["No answer in ", words.block(block)],
                why: words.obstacle(obstacle),
                places: vec![ir.block_span(block)],
            },
        };
        self.flush();
        self.steps.push(step);
    }

    fn is_entry(&self, block: Block) -> bool {
        self.words.body.cfg.node(block) == Some(0)
    }

    fn at(&self, op: Op, tone: Tone, what: Prose, why: Why) -> Step {
        Step { tone, what, why: self.words.why(why), places: vec![self.words.body.ir.op_span(op)] }
    }

    /// What the operation at which a scan stopped does to the one that asks.
    fn outcome(&self, op: Op, dependence: Dependence, why: Why) -> Prose {
        let body = self.words.body;
        let is_load = matches!(body.effect(op), Effect::Load(_));
        let asks_to_write = body.effect(self.asker).mod_ref().writes();
        match why {
            Why::Access(verdict) => match (verdict.alias, is_load) {
                (Alias::Must, true) if asks_to_write => "reads what this overwrites",
                (Alias::Must, true) => "reads the same address",
                (Alias::Must, false) => "writes the same address",
                (Alias::Partial, _) => "overlaps it in part",
                (_, true) => "may read what this overwrites",
                (_, false) => "may write the same memory",
            }
            .into(),
            Why::Touches(Touch { access, .. }) => format!("may {} it", verb(access)).into(),
            Why::Conflicts(_) => "may touch the same memory".into(),
            Why::Partly => "writes part of it".into(),
            Why::Unrepeatable => "may have given another value".into(),
            Why::Coherent => "is not sure to give the value".into(),
            Why::Allocates => "allocates it".into(),
            Why::StartsLifetime => "starts its lifetime".into(),
            Why::ChoosesAddress => "chooses the address".into(),
            _ if matches!(dependence, Dependence::Def(_)) => "gives the same value".into(),
            _ => "stands in the way".into(),
        }
    }

    fn top(&self, block: Block, earlier: &[Event]) -> Step {
        let is_own_block = earlier.iter().all(|event| matches!(event, Event::Passed(..)));
        let name = self.words.block(block);
        let what = match (earlier.is_empty(), is_own_block) {
            (true, _) => prose!["Nothing above it in ", name, " touches memory"],
            (false, true) => prose!["Nothing else is above it in ", name],
            (false, false) => prose!["Nothing in ", name, " stops the search"],
        };
        Step {
            tone: Tone::Plain,
            what,
            why: self.onward(block),
            places: vec![self.words.body.ir.block_span(block)],
        }
    }

    /// Where the search goes from the top of a block.
    fn onward(&self, block: Block) -> Prose {
        let mut predecessors: Vec<Block> = self.words.body.ir.predecessors(block).collect();
        predecessors.sort_unstable();
        predecessors.dedup();
        match *predecessors {
            _ if self.is_entry(block) => "reached the start of the function".into(),
            _ if !self.is_followed() => {
                "only plain reads, writes and calls are followed into other blocks".into()
            }
            [] => "no path leads here".into(),
            [only] => prose!["so go on into ", self.words.block(only)],
            [_, _] => "so look at both predecessors".into(),
            _ => format!("so look at all {} predecessors", predecessors.len()).into(),
        }
    }

    fn is_followed(&self) -> bool {
        matches!(
            self.words.body.effect(self.asker),
            Effect::Load(_) | Effect::Store(_) | Effect::Advance(_) | Effect::Call(_)
        )
    }

    fn flush(&mut self) {
        let blocks = std::mem::take(&mut self.transparent);
        let Some(&last) = blocks.last() else { return };
        if self.steps.len() >= LONG && !self.is_entry(last) {
            self.left_out += 1;
            return;
        }
        let names = commas(blocks.iter().map(|&block| self.words.block(block)), NAMED);
        self.steps.push(Step {
            tone: Tone::Plain,
            what: prose![names, ": transparent"],
            why: self.onward(last),
            places: blocks.iter().map(|&block| self.words.body.ir.block_span(block)).collect(),
        });
    }
}
