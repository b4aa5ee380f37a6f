//! Setting up a run of the interpreter, and moving through it.

use cutaway_core::session::interpreter::{Run, Seek};
use cutaway_core::settings as key;
use cutaway_core::view::stepping::{Direction, Stride};

use super::history;
use crate::event::{InterpreterEvent, Move};
use crate::protocol::Request;
use crate::state::{Asked, Limit, State, Switch};

pub fn apply(state: &mut State, event: InterpreterEvent) {
    match event {
        InterpreterEvent::Toggle => toggle(state),
        InterpreterEvent::StartAt(function) => start_at(state, Some(function)),
        InterpreterEvent::Argument(index, text) => set_argument(state, index, &text),
        InterpreterEvent::Block(sizes) => {
            begin_input(state);
            set(state, key::INTERPRETER_BLOCK, Some(sizes.trim()).filter(|it| !it.is_empty()));
        }
        InterpreterEvent::Thread(thread) => {
            set(state, key::INTERPRETER_THREAD, (thread > 0).then_some(thread))
        }
        InterpreterEvent::Expand(object) => set(state, key::INTERPRETER_EXPANDED, object),
        InterpreterEvent::Stride(stride) => {
            set(
                state,
                key::INTERPRETER_STRIDE,
                (stride != Stride::default()).then(|| stride.name()),
            );
        }
    }
}

/// The worker knows where a stride ends, so strides gather until it is free.
pub fn go(state: &mut State, to: Move) {
    if !state.wants_interpreter() {
        return;
    }
    let (stride, strides) = (state.settings().stride(), &mut state.moves.strides);
    let step = match to {
        Move::Back => return strides.push((Direction::Back, stride)),
        Move::Forward => return strides.push((Direction::Forward, stride)),
        Move::First => 0,
        Move::Last => u32::MAX,
        Move::To(step) => step,
    };
    strides.clear();
    set_step(state, step);
}

fn set(state: &mut State, key: &str, value: Option<impl ToString>) {
    state.document.position.settings.set(key, value);
}

fn set_step(state: &mut State, step: u32) {
    let last = state.placed_step().map_or(u32::MAX, |shown| shown.last);
    state.document.position.settings.set_step(key::INTERPRETER_STEP, step, last);
}

/// The run starts at the function on screen, and stays that run when another function is chosen.
fn toggle(state: &mut State) {
    let is_on = !state.settings().steps_through_run();
    state.document.position.settings.turn(&Switch::INTERPRETER, is_on);
    state.moves.strides.clear();
    state.worker.setback.take_if(|it| it.was_cancelled && it.limit == Limit::Picture);
    if is_on {
        state.document.position.settings.choose_algorithm(None);
        start_at(state, state.document.position.function.clone());
    }
}

fn start_at(state: &mut State, function: Option<String>) {
    let named = state.settings().get(key::INTERPRETER_FUNCTION);
    if named.or(state.document.position.function.as_deref()) != function.as_deref() {
        state.document.position.settings.forget_run();
        state.moves.strides.clear();
    }
    set(state, key::INTERPRETER_FUNCTION, function);
}

/// What is typed is the user's own work, and is for the function that the form shows.
fn begin_input(state: &mut State) {
    history::begin_edit(state);
    if let Some(function) = state.interpreted().map(|it| it.form.function.clone()) {
        start_at(state, Some(function));
    }
}

fn set_argument(state: &mut State, index: usize, text: &str) {
    begin_input(state);
    let mut arguments = state.settings().interpreted_run().input.arguments;
    arguments.resize(arguments.len().max(index + 1), String::new());
    arguments[index] = text.trim().replace('\n', " ");
    let lines = arguments.join("\n");
    set(state, key::INTERPRETER_ARGUMENTS, Some(lines.trim_end()).filter(|it| !it.is_empty()));
}

/// Asks where the moves that have gathered lead.
pub fn seek(state: &mut State) -> Option<(Asked, Request)> {
    let moves = std::mem::take(&mut state.moves.strides);
    if moves.is_empty() || !state.wants_interpreter() {
        return None;
    }
    let (run, selected) = (state.settings().interpreted_run(), state.held_selection().first);
    Some((Asked::Seek(run.clone()), Request::Seek(Seek { run, moves, selected })))
}

/// Goes to the step that was sought, unless the user has gone elsewhere meanwhile.
pub fn arrive(state: &mut State, from: &Run, step: u32) {
    if state.settings().interpreted_run() == *from {
        set_step(state, step);
    }
}
