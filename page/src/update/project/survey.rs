//! Asking for the surveys of the project's units, for as long as the screen has a use for them.

use cutaway_core::protocol::project::{SurveyProgress, SurveyRequest};
use cutaway_core::protocol::route;

use crate::state::{Missing, Outcome, ProjectCall, State, SurveyStatus};
use crate::update::editing::TYPING_PAUSE;

pub fn advance(state: &mut State) {
    let is_searching = state.project.search.as_ref().is_some_and(|words| !words.trim().is_empty());
    // The first unit has the cores to itself.
    let may_start = state.project.survey.round > 0 || !state.document.freshness.is_compiling();
    let is_wanted = is_searching || (state.shows_project_loops() && may_start);
    let survey = &mut state.project.survey;
    if is_wanted && !survey.is_wanted {
        survey.recheck();
    }
    survey.is_wanted = is_wanted;
    match ask(state) {
        None | Some(Err(Missing::Pending)) => return,
        Some(Err(Missing::Failed(why))) => state.project.survey.status = SurveyStatus::Failed(why),
        Some(Ok(progress)) => take(state, progress),
    }
    state.project.survey.round += 1;
    ask(state);
}

/// Stops a survey that is running, as a part of all the work in progress.
pub fn cancel(state: &mut State) {
    let survey = &mut state.project.survey;
    if survey.is_wanted && survey.status != SurveyStatus::Finished {
        survey.status = SurveyStatus::Cancelled;
    }
}

fn ask(state: &mut State) -> Option<Outcome<SurveyProgress>> {
    let survey = &state.project.survey;
    let is_due = matches!(survey.status, SurveyStatus::Starting | SurveyStatus::Running { .. });
    if !(survey.is_wanted && is_due) {
        return None;
    }
    let delay = if survey.request.first_for.is_empty() { 0 } else { TYPING_PAUSE };
    let call = ProjectCall::post(route::PROJECT_SURVEY, &survey.request, survey.round);
    Some(state.resources.ask_project(delay, call))
}

fn take(state: &mut State, SurveyProgress { serial, units, total, remaining }: SurveyProgress) {
    let survey = &mut state.project.survey;
    survey.request = SurveyRequest { after: serial, ..SurveyRequest::default() };
    survey.status = match remaining {
        0 => SurveyStatus::Finished,
        _ => SurveyStatus::Running { done: total.saturating_sub(remaining), total },
    };
    if !units.is_empty() {
        survey.units.extend(units.into_iter().map(|unit| (unit.name.clone(), unit)));
        survey.rank_loops();
        state.project.list_entries();
    }
}
