//! The run of the interpreter that the Graph view steps through.

use cutaway_core::session::interpreter::{Interpret, Interpreted, Run};
use cutaway_core::settings as key;
use cutaway_core::text::Span;
use cutaway_core::view::stepping::{Attention, StepView, Stride};
use cutaway_core::workspace::View;

use super::{Limit, Missing, Outcome, Settings, State, Switch, sentence};
use crate::shared::Shared;

impl Settings {
    /// A run and an algorithm are never open together. Of both in one link, the algorithm is.
    pub(crate) fn steps_through_run(&self) -> bool {
        self.is_on(&Switch::INTERPRETER) && self.algorithm().is_none()
    }

    pub(crate) fn interpreted_run(&self) -> Run {
        key::interpreted_run(&self.0)
    }

    /// Asks for the step of that run, with this selected.
    pub(crate) fn run_question(&self, selected: Option<Span>) -> Interpret {
        let expanded = self.get(key::INTERPRETER_EXPANDED).map(str::to_owned);
        let attention = Attention { selected, aliasing: self.aliasing(), expanded };
        Interpret {
            run: self.interpreted_run(),
            attention,
            conceals_outcome: self.conceals(key::OUTCOME),
        }
    }

    /// How far a step forward or back goes.
    pub fn stride(&self) -> Stride {
        self.get(key::INTERPRETER_STRIDE).and_then(Stride::named).unwrap_or_default()
    }

    /// Forgets all that belongs to the first function.
    pub(crate) fn forget_run(&mut self) {
        self.unset(key::INTERPRETER_FUNCTION);
        self.unset(key::INTERPRETER_ARGUMENTS);
        self.unset(key::INTERPRETER_BLOCK);
        self.unset(key::INTERPRETER_THREAD);
        self.unset(key::INTERPRETER_STEP);
        self.unset(key::INTERPRETER_EXPANDED);
    }
}

impl State {
    /// Whether the Graph view shows a function of IR.
    pub fn offers_interpreter(&self) -> bool {
        self.view() == View::Graph
            && self.screen.function.as_ref().is_some_and(|it| !it.is_machine_code)
    }

    /// Whether it steps through a run of that.
    pub fn is_interpreting(&self) -> bool {
        self.offers_interpreter() && self.settings().steps_through_run()
    }

    /// Whether a run or an algorithm is open.
    pub fn is_stepping(&self) -> bool {
        self.is_interpreting() || self.algorithm_step().is_some()
    }

    /// Whether the worker is to be asked about a run of the function that it holds.
    pub(crate) fn wants_interpreter(&self) -> bool {
        let function = self.held().and_then(|held| held.function.as_ref());
        self.view() == View::Graph
            && self.settings().steps_through_run()
            && self.limit() == Limit::Everything
            && function.is_some_and(|it| !it.is_machine_code)
    }

    /// The latest answer. It may be about the text before, while the run of this one is on its way.
    pub fn interpreted(&self) -> Option<&Interpreted> {
        self.screen.answers.run.as_deref()?.as_ref().filter(|_| self.is_interpreting())
    }

    /// That answer, if its spans are those of the text on screen.
    pub fn placed_run(&self) -> Option<&Shared<Option<Interpreted>>> {
        let is_placed = self.is_interpreting()
            && self.is_screen_current()
            && self.held()?.answered.run.is_some();
        self.screen.answers.run.as_ref().filter(|_| is_placed)
    }

    /// The step on screen, unless it is of the text before.
    pub fn placed_step(&self) -> Option<&StepView> {
        Option::as_ref(self.placed_run()?)?.step.as_ref().ok()
    }

    /// The latest step that has come, or why there is none.
    pub fn run_step(&self) -> Outcome<&StepView> {
        if self.is_run_set_back() {
            return Err(Missing::Failed(sentence(self.setback_reason())));
        }
        let interpreted = self.interpreted().ok_or(Missing::Pending)?;
        interpreted.step.as_ref().map_err(|reason| Missing::Failed(reason.clone()))
    }

    /// Whether nothing is run until the user asks again.
    pub fn is_run_set_back(&self) -> bool {
        self.limit() != Limit::Everything
    }
}
