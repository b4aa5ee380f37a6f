//! Asking for the estimates of loops' costs, and reading them once they have come.

use cutaway_core::workspace::{Extra, FixScope, Language, Question, View, Want};

use super::compiles;
use crate::state::{Missing, State};

/// It needs the report on the present input.
pub fn serve(state: &mut State) {
    let can_ask = state.site.can_compile(Language::Assembly);
    for extra in wanted(state) {
        if can_ask || state.document.extra(&extra).is_ok() {
            _ = compiles::extra(state, extra);
        }
    }
    let (Some(advice), extras) = (&mut state.advice, &state.document.extras) else { return };
    advice.costs.retain(|(known, _)| extras.iter().any(|(extra, _)| extra == known));
    for (extra, output) in extras.iter().filter(|it| matches!(it.0.want, Want::Cost { .. })) {
        if let Ok(output) = output
            && advice.costs.iter().all(|(known, _)| known != extra)
        {
            advice
                .costs
                .push((extra.clone(), serde_json::from_str(&output.text).unwrap_or_default()));
        }
    }
}

/// The estimates for fixes repeat their trials, so they are asked for once those have found any.
fn wanted(state: &State) -> Vec<Extra> {
    let (Ok(report), Some(advice)) = (state.report(), &state.advice) else { return Vec::new() };
    if report.loops.is_empty() {
        return Vec::new();
    }
    if state.view() == View::Compare {
        let sides = state.cost_of_b().zip(state.cost_extra(FixScope::Nothing));
        return sides.map_or(Vec::new(), |(b, a)| vec![a, b]);
    }
    let selected = state.subject().filter(|it| it.question() == Some(Question::Loop));
    let mut asked = Vec::from_iter(selected.iter().map(|subject| state.trials_for(subject)));
    if state.shows_own_loops() {
        asked.insert(0, None);
    }
    let scope = |asked| {
        let tried = advice.trials(asked).and_then(|parsed| parsed.tried.as_ref().ok());
        match tried.is_some_and(|all| all.values().any(|it| !it.fixes.is_empty())) {
            true => asked.cloned().into(),
            false => FixScope::Nothing,
        }
    };
    let mut scopes = Vec::from_iter(asked.into_iter().map(scope));
    scopes.dedup();
    if scopes.len() > 1 {
        scopes.retain(|scope| *scope != FixScope::Nothing);
    }
    scopes.into_iter().filter_map(|scope| state.cost_extra(scope)).collect()
}

/// Whether trials are running, from which a plain estimate would take the processor.
pub fn should_wait(state: &State) -> bool {
    state.shows_own_loops() && state.missing_trials(None) == Some(Missing::Pending)
}
