//! Choosing a textbook algorithm, and moving through its steps.

use cutaway_core::settings as key;
use cutaway_core::view::selection::Selection;

use crate::event::{AlgorithmSetting, Move};
use crate::state::{State, Switch};

pub fn set(state: &mut State, change: AlgorithmSetting) {
    let settings = &mut state.document.position.settings;
    match change {
        AlgorithmSetting::Choose(algorithm) => {
            settings.choose_algorithm(algorithm);
            settings.turn(&Switch::INTERPRETER, false);
            // The steps are drawn on the control flow, and a selection would draw the eye from them.
            if algorithm.is_some() {
                settings.unset(key::GRAPH_PICTURE);
                state.document.position.selection = Selection::default();
            }
        }
        AlgorithmSetting::Order(order) => {
            settings.set(key::ALGORITHM_ORDER, Some(order.name()));
            settings.unset(key::ALGORITHM_STEP);
        }
        AlgorithmSetting::Registers(number) => settings.set(key::ALGORITHM_REGISTERS, Some(number)),
    }
}

/// Moves from the step that was last asked for, which may not be on screen yet.
pub fn go(state: &mut State, to: Move) {
    let Some(last) = state.algorithm_step().map(|shown| shown.last) else { return };
    let from = state.settings().algorithm_step().min(last);
    let step = match to {
        Move::First => 0,
        Move::Back => from.saturating_sub(1),
        Move::Forward => from + 1,
        Move::Last => u32::MAX,
        Move::To(step) => step,
    };
    state.document.position.settings.set_step(key::ALGORITHM_STEP, step, last);
}
