//! Questions about a run of the interpreter, as the function on screen sees it.
//!
//! Each question states its whole [`Run`]. The session keeps the last run that it recorded, so a
//! question about another step of that one replays only a short stretch.

mod recording;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(super) use self::recording::Recording;
use super::{Request, Session};
use crate::interpreter::{Replay, Step};
use crate::text::{Lines, Span};
use crate::view::graph::FunctionContext;
use crate::view::panel::Prose;
use crate::view::stepping::{
    Attention, Direction, Prediction, StepContext, StepView, Stops, Stride,
};

/// What decides the course of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunInput {
    /// The symbol of its first function. Without one, that is the function on screen.
    pub function: Option<String>,
    /// The text of each argument. One that is missing or blank is filled in.
    pub arguments: Vec<String>,
    /// The sizes of a kernel's block, such as `32,8`. If it is blank, they are filled in.
    pub block: String,
}

/// A run, and a place in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// What is run.
    pub input: RunInput,
    /// The thread that is shown, by its index in the block.
    pub thread: u32,
    /// The step that is shown. One past the end stands for the last.
    pub step: Step,
}

/// Asks for all that is shown of a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interpret {
    /// The step.
    pub run: Run,
    /// What is looked at more closely.
    pub attention: Attention,
    /// Whether to leave out what only later steps tell, because a lesson asks about them.
    pub conceals_outcome: bool,
}

/// The answer to [`Interpret`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interpreted {
    /// What the run was given.
    pub form: RunForm,
    /// Whether the "What if" edits change the result, if there are any.
    pub comparison: Option<Prose>,
    /// The step, or the sentence that says why nothing was run.
    pub step: Result<StepView, String>,
}

/// What a run was given, with all that was filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunForm {
    /// The symbol of its first function.
    pub function: String,
    /// The symbol and the name of each function that is offered as the first.
    pub functions: Vec<(String, String)>,
    /// The name of each parameter, and the text of its argument.
    pub arguments: Vec<(String, String)>,
    /// The sizes of a kernel's block.
    pub block: Option<String>,
    /// Whether the kernel itself says those.
    pub is_block_fixed: bool,
    /// The number of threads.
    pub threads: u32,
    /// Why it is not run as it was asked for, or what else limits it.
    pub notes: Vec<Prose>,
}

impl Request for Interpret {
    type Reply = Option<Interpreted>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let (Self { run, attention, conceals_outcome }, is_snapshot) =
            (self, session.passes.parked.is_some());
        let (recording, function, lines) = session.recorded_run(&run.input)?;
        let step = recording.replay.as_mut().map_err(|reason| reason.clone()).map(|replay| {
            let stops = Stops::new(function, replay, run.thread);
            let mut context = StepContext::new(stops, lines, replay, run.step);
            context.conceals_outcome = conceals_outcome && run.step < replay.end().step();
            context.view(replay, &recording.layouts, &attention)
        });
        let form = recording.form(function, is_snapshot);
        Some(Interpreted { form, comparison: recording.comparison.clone(), step })
    }
}

/// Asks for the step that some moves lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seek {
    /// Where they start.
    pub run: Run,
    /// The moves, in order.
    pub moves: Vec<(Direction, Stride)>,
    /// The span of the selected block or operation.
    pub selected: Option<Span>,
}

impl Request for Seek {
    type Reply = Option<Step>;

    fn answer(self, session: &mut Session) -> Option<Step> {
        let sought = session.with_run(&self.run, |stops, _, replay| {
            let next = |step, &(direction, stride)| {
                stops.seek(replay, step, direction, stride, self.selected)
            };
            self.moves.iter().fold(self.run.step, next)
        });
        sought?.ok()
    }
}

/// Asks what a run will do, so that a prediction can be checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predict(pub Run, pub Prediction);

impl Request for Predict {
    /// The right answer and the step that shows it, unless the run never does that.
    type Reply = Option<(String, Step)>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let Self(run, prediction) = self;
        let answer = session.with_run(&run, |stops, lines, replay| {
            stops.predict(lines, replay, run.step, &prediction)
        });
        answer?.ok()?
    }
}

impl Session {
    /// A run, which is recorded unless it is the last one, with the function on screen and the
    /// lines of its module.
    fn recorded_run(
        &mut self,
        input: &RunInput,
    ) -> Option<(&mut Recording, FunctionContext<'_>, &Lines)> {
        let (document, state) = (self.document.as_ref()?, self.function.as_ref()?);
        self.recording.take_if(|it| !it.serves(&document.module, state.index, input));
        let last = self.passes.parked.as_ref().map(|parked| &*parked.module);
        let recording = self.recording.get_or_insert_with(|| {
            self.linked = self.passes.with_callees(document);
            Recording::new(document, self.linked.as_ref(), last, state.index, input)
        });
        let document = self.linked.as_ref().unwrap_or(document);
        Some((recording, FunctionContext { module: &*document.module, state }, document.lines()))
    }

    /// Looks at a run, or gives the sentence that says why there is none.
    fn with_run<T>(
        &mut self,
        run: &Run,
        look: impl FnOnce(Stops, &Lines, &mut Replay) -> T,
    ) -> Option<Result<T, String>> {
        let (recording, function, lines) = self.recorded_run(&run.input)?;
        let replay = recording.replay.as_mut().map_err(|reason| reason.clone());
        Some(replay.map(|replay| look(Stops::new(function, replay, run.thread), lines, replay)))
    }
}
