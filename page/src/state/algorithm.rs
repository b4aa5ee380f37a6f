//! The textbook algorithm that is stepped on the graph.

use cutaway_core::session::textbook::{AlgorithmStep, StepAlgorithm};
use cutaway_core::settings as key;
use cutaway_core::textbook::Algorithm;
use cutaway_core::view::panel::Item;
use cutaway_core::view::selection::Selection;
use cutaway_core::view::textbook::{Illustration, Setup};
use cutaway_core::workspace::{Output, View};

use super::{Limit, Missing, Outcome, Settings, State};
use crate::shared::Shared;

impl Settings {
    /// The algorithm that has been chosen, with its options.
    pub fn algorithm(&self) -> Option<Setup> {
        key::algorithm(&self.0)
    }

    /// The step that has been asked for. It may be past the end.
    pub fn algorithm_step(&self) -> u32 {
        key::algorithm_step(&self.0)
    }

    /// Starts an algorithm from its first step, or with `None` closes it.
    pub(crate) fn choose_algorithm(&mut self, algorithm: Option<Algorithm>) {
        self.set(key::ALGORITHM, algorithm.map(Algorithm::name));
        self.unset(key::ALGORITHM_STEP);
        self.unset(key::ALGORITHM_ORDER);
    }
}

impl State {
    /// The algorithm that the view on screen shows.
    fn shown_algorithm(&self) -> Option<Setup> {
        self.settings().algorithm().filter(|_| self.view() == View::Graph)
    }

    pub(crate) fn algorithm_question(&self, selection: Selection) -> Option<StepAlgorithm> {
        let setup = self.shown_algorithm().filter(|_| self.limit() == Limit::Everything)?;
        Some(StepAlgorithm {
            setup,
            step: self.settings().algorithm_step(),
            selected: selection.first,
        })
    }

    /// The step that is on screen.
    pub fn algorithm_step(&self) -> Option<&AlgorithmStep> {
        self.screen.answers.algorithm.as_deref()?.as_ref()
    }

    /// What that step draws and says.
    pub fn illustration(&self) -> Option<&Illustration> {
        self.algorithm_step()?.shown.as_ref().ok()
    }

    /// Whether the compiler's registers are shown beside those of the textbook allocator.
    pub(crate) fn shows_allocation(&self) -> bool {
        self.shown_algorithm().is_some_and(|setup| setup.algorithm == Algorithm::Colouring)
            && !self.is_machine_code()
    }

    /// The assembly that those are read from.
    pub(crate) fn allocated_assembly(&self) -> Option<Outcome<Shared<Output>>> {
        let lacking = || Err("no compiler here makes assembly of this input".into());
        self.shows_allocation().then(|| self.assembly().unwrap_or_else(lacking))
    }

    /// What is said of them.
    pub fn real_allocation(&self) -> Option<Outcome<Vec<Item>>> {
        Some(self.allocated_assembly()?.and_then(|_| {
            let answer = self.screen.answers.allocation.as_deref().ok_or(Missing::Pending)?;
            answer.clone().map_err(Missing::because)
        }))
    }
}
