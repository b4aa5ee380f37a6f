//! Choosing a textbook algorithm, and moving through its steps.

use cutaway_core::settings as key;
use cutaway_core::textbook::Algorithm;

use crate::event::AlgorithmSetting;
use crate::state::State;

pub fn set(state: &mut State, change: AlgorithmSetting) {
    let settings = &mut state.document.position.settings;
    match change {
        AlgorithmSetting::Choose(algorithm) => {
            settings.set(key::ALGORITHM, algorithm.map(Algorithm::name));
            settings.unset(key::ALGORITHM_STEP);
            settings.unset(key::ALGORITHM_ORDER);
            // The steps are drawn on the control flow.
            if algorithm.is_some() {
                settings.unset(key::GRAPH_PICTURE);
            }
        }
        AlgorithmSetting::Step(step) => {
            settings.set(key::ALGORITHM_STEP, Some(step).filter(|&step| step > 0))
        }
        AlgorithmSetting::Order(order) => {
            settings.set(key::ALGORITHM_ORDER, Some(order.name()));
            settings.unset(key::ALGORITHM_STEP);
        }
        AlgorithmSetting::Registers(number) => settings.set(key::ALGORITHM_REGISTERS, Some(number)),
    }
}
