//! Stepping a textbook algorithm over the function on screen.

use serde::{Deserialize, Serialize};

use super::{Request, Session};
use crate::text::Span;
use crate::textbook::{Order, VariableKind};
use crate::view::graph::FunctionContext;
use crate::view::textbook::{
    Answer, Demonstration, Illustration, Prediction, Refusal, Setup, Specimen,
};

/// An algorithm that has been run. It is kept while only the step changes.
pub(super) struct Recording {
    /// The serial number of the function, and what was run on it.
    key: (u32, Setup),
    demonstration: Result<Box<dyn Demonstration>, Refusal>,
    orders: Vec<(Order, Option<u32>)>,
    has_slots: bool,
}

impl Recording {
    fn new(function: FunctionContext, key @ (_, setup): (u32, Setup)) -> Self {
        let variables =
            if setup.algorithm.has_variables() { setup.variables } else { VariableKind::Slots };
        let specimen = Specimen::new(function, variables);
        let run = |setup| specimen.as_ref().map_err(Refusal::clone)?.demonstrate(setup);
        let demonstration = run(setup);
        let steps =
            |run: &Result<Box<dyn Demonstration>, _>| run.as_ref().ok().map(|it| it.steps() as u32);
        let count = |&order: &Order| match setup.order() == Some(order) {
            true => (order, steps(&demonstration)),
            false => (order, steps(&run(Setup { order: Some(order), ..setup }))),
        };
        let orders = setup.algorithm.orders().iter().map(count).collect();
        let has_slots = specimen.is_ok_and(|it| it.procedure.has_slots);
        Self { key, demonstration, orders, has_slots }
    }
}

impl Session {
    fn recording(&mut self, setup: Setup) -> Option<&Recording> {
        let key = (self.serial, setup);
        if self.textbook.as_ref().is_none_or(|recording| recording.key != key) {
            self.textbook = self.shown().map(|function| Recording::new(function, key));
        }
        self.textbook.as_ref()
    }
}

/// Shows one step of an algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepAlgorithm {
    /// What is run.
    pub setup: Setup,
    /// The step. One past the end stands for the last.
    pub step: u32,
    /// The span of the selected block or operation.
    pub selected: Option<Span>,
}

/// The answer to [`StepAlgorithm`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmStep {
    /// What was run.
    pub setup: Setup,
    /// The step that is shown.
    pub step: u32,
    /// The last step.
    pub last: u32,
    /// Each order, with the number of steps that it takes, unless that is past the limit.
    pub orders: Vec<(Order, Option<u32>)>,
    /// Whether its variables can be either stack slots or values.
    pub offers_variables: bool,
    /// What is shown, or why the algorithm is not run, as a sentence.
    pub shown: Result<Illustration, String>,
}

impl Request for StepAlgorithm {
    type Reply = Option<AlgorithmStep>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let Recording { demonstration, orders, has_slots, .. } = session.recording(self.setup)?;
        let last = demonstration.as_ref().map_or(0, |it| it.steps() as u32);
        let step = self.step.min(last);
        let shown = demonstration.as_ref().map(|it| it.illustrate(step as usize, self.selected));
        Some(AlgorithmStep {
            setup: self.setup,
            step,
            last,
            orders: orders.clone(),
            offers_variables: *has_slots && self.setup.algorithm.has_variables(),
            shown: shown.map_err(Refusal::to_string),
        })
    }
}

/// Asks for the right answer to a question about how things stand after a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predict {
    /// What is run.
    pub setup: Setup,
    /// The step. One past the end stands for the last.
    pub step: u32,
    /// The question.
    pub prediction: Prediction,
}

impl Request for Predict {
    /// The answer, and what it or its members might have been.
    type Reply = Option<(Answer, Vec<String>)>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let demonstration = session.recording(self.setup)?.demonstration.as_ref().ok()?;
        let step = demonstration.steps().min(self.step as usize);
        Some((
            demonstration.answer(step, &self.prediction)?,
            demonstration.candidates(&self.prediction),
        ))
    }
}
