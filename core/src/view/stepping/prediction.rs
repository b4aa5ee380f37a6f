//! What a learner can be asked to foresee of a run.

use serde::{Deserialize, Serialize};

use super::memory::element_of;
use super::{Direction, StepContext, Stops, Stride};
use crate::interpreter::gpu::Traffic;
use crate::interpreter::{Machine, Outcome, Replay, Step};
use crate::text::{Lines, Span};
use crate::view::ending::Narrator;

/// A question about the rest of a run. A span is that of an operation or a block on screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prediction {
    /// The next value that the operation with this result gives, as its row writes it.
    Value(String),
    /// The name of the block that the next branch goes to.
    NextBlock,
    /// What the first function returns, or [`UNDEFINED`](Self::UNDEFINED).
    Result,
    /// What the object with this name holds at this index when the run ends.
    Element(String, u64),
    /// How often this is run in all.
    Executions(Span),
    /// The most turns that this access of shared memory takes for a warp.
    Ways(Span),
    /// How many sectors this access of global memory touches for the warp that it costs most.
    Sectors(Span),
    /// Whether the run stops here with undefined behaviour. There is no answer if it does not.
    Fault(Span),
}

impl Prediction {
    /// The result of a run that has none because of what it did.
    pub const UNDEFINED: &str = "undefined behaviour";
}

impl Stops<'_> {
    /// The right answer for someone who is at `step`, and the step that shows it.
    pub fn predict(
        self,
        lines: &Lines,
        replay: &mut Replay,
        step: Step,
        prediction: &Prediction,
    ) -> Option<(String, Step)> {
        let end = replay.end();
        let cost = |span| {
            let costs = replay.monitor().costs.iter();
            let own = costs.filter(|&(&site, _)| end.program().span(site) == span);
            own.filter_map(|(_, it)| Some((it.traffic?, it.step))).max_by_key(|it| it.0.excess())
        };
        match *prediction {
            Prediction::Value(ref name) => {
                let step = self.next_definition(replay, step, name)?;
                Some((StepContext::new(self, lines, replay, step).value(name)?, step))
            }
            Prediction::NextBlock => {
                let step = self.seek(replay, step, Direction::Forward, Stride::Block, None);
                Some((StepContext::new(self, lines, replay, step).block_entered()?.into(), step))
            }
            Prediction::Result => {
                let result = match end.ending()?.outcome {
                    Outcome::Returned => Narrator { machine: end, text: "" }.result()?,
                    Outcome::Undefined(_) => Prediction::UNDEFINED.into(),
                    _ => return None,
                };
                Some((result, end.step()))
            }
            // A run that the interpreter could not finish has no last state.
            Prediction::Element(..) | Prediction::Executions(_) if stops_early(end) => None,
            Prediction::Element(ref name, index) => Some((element(end, name, index)?, end.step())),
            Prediction::Executions(span) => {
                Some((end.executions(*self.sites_at(span).first()?).to_string(), end.step()))
            }
            Prediction::Ways(span) => match cost(span)? {
                (Traffic::Banks { ways }, step) => Some((ways.to_string(), step)),
                (Traffic::Sectors { .. }, _) => None,
            },
            Prediction::Sectors(span) => match cost(span)? {
                (Traffic::Sectors { touched, .. }, step) => Some((touched.to_string(), step)),
                (Traffic::Banks { .. }, _) => None,
            },
            Prediction::Fault(span) => {
                let ending = end.ending().filter(|it| end.program().span(it.site) == span)?;
                matches!(ending.outcome, Outcome::Undefined(_))
                    .then(|| (Prediction::UNDEFINED.into(), end.step()))
            }
        }
    }
}

fn stops_early(machine: &Machine) -> bool {
    machine.ending().is_none_or(|ending| {
        matches!(ending.outcome, Outcome::Unsupported(_) | Outcome::Missing(_) | Outcome::Limit(_))
    })
}

fn element(machine: &Machine, name: &str, index: u64) -> Option<String> {
    let bare = |name: &str| name.trim_start_matches(['%', '@']).to_owned();
    let mut objects = machine.memory().live();
    let (_, object) = objects.find(|&(id, _)| bare(&machine.object_name(id)) == bare(name))?;
    let (element, stride) = element_of(object, None);
    let offset = index.checked_mul(stride).filter(|&offset| offset < object.bytes)?;
    Some(machine.write_value(&element, &object.value(offset, &element)?))
}
