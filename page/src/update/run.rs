//! Running the program, once for each time that the user asks.

use cutaway_core::workspace::View;

use super::history;
use crate::state::{Missing, Run, State};

/// Gives up the run before, and shows this one.
pub fn start(state: &mut State) {
    if !state.can_run() {
        return;
    }
    state.run = Some(Run { request: state.run_request().into(), result: Err(Missing::Pending) });
    if state.view() != View::Run {
        history::add_step(state);
    }
    state.document.position.view = Some(View::Run);
}

/// Changes the program's arguments or its input, which are the user's own work.
pub fn set_input(state: &mut State, key: &str, text: String) {
    history::begin_edit(state);
    state.document.position.settings.set(key, Some(text).filter(|text| !text.is_empty()));
}

pub fn await_result(state: &mut State) {
    if let Some(run) = state.run.as_mut().filter(|run| run.result == Err(Missing::Pending)) {
        run.result = state.resources.runs.want(run.request.clone());
    }
}
