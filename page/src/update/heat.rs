//! Loading a profile, and giving the worker what heat is worked out from.

use cutaway_core::heat::{ProfileError, ProfileFormat};
use cutaway_core::protocol::route;
use cutaway_core::session::Choose;
use cutaway_core::session::heat::{SetEstimate, SetProfile};
use cutaway_core::view::heat::HotFunction;
use cutaway_core::workspace::{
    CompileRequest, File, Input, Language, ModuleId, ToolAnalysis, View, Want,
};

use super::{compiles, going};
use crate::event::Go;
use crate::protocol::{Request, Task, TaskResult};
use crate::state::{
    Asked, Freshness, LoadedProfile, Missing, Opening, ProfileSource, State, SurveyHeat,
};

/// Whether a file that the user has opened or dropped is a profile, or is meant as one.
pub fn is_profile(file: &File) -> bool {
    Language::of_file(&file.name).is_none() && format_of(file) != Err(ProfileError::Unknown)
}

fn format_of(file: &File) -> Result<ProfileFormat, ProfileError> {
    ProfileFormat::of(&file.bytes().unwrap_or_default())
}

/// The worker says what is wrong with a file that is no profile.
pub fn load(state: &mut State, file: Option<File>) {
    state.document.profile = None;
    state.loaded_profile = file.map(|mut file| {
        let name = file.name.clone();
        let source = if format_of(&file) == Ok(ProfileFormat::Counters) {
            // The name is one that the server takes, whatever the user's was.
            let stem = name.trim_end_matches(ProfileFormat::COUNTERS_EXTENSION);
            let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            file.name = stem + ProfileFormat::COUNTERS_EXTENSION;
            ProfileSource::Counters(file.into(), None)
        } else {
            ProfileSource::Text(Some(file.into()))
        };
        LoadedProfile { name, source, profile: Err(Missing::Pending) }
    });
}

pub fn serve(state: &mut State) {
    fetch_opened(state);
    read(state);
    let heat = match &state.loaded_profile {
        Some(LoadedProfile { source: ProfileSource::Counters(file, _), .. }) => {
            SurveyHeat::Counters(file.clone())
        }
        Some(LoadedProfile { profile: Ok(samples), .. }) => SurveyHeat::Samples(samples.clone()),
        _ => SurveyHeat::Estimate,
    };
    state.project.survey.set_heat(heat);
}

/// Turns to one of the functions that the Loops view names as the hottest.
pub fn show_function(state: &mut State, function: &HotFunction) {
    if state.shows_project_loops() {
        let destination = state.project.survey.destination_of(function);
        state.opening = destination.map(Opening::Project);
    } else {
        state.moves.function = Some(Choose::Name(function.symbol.clone()));
        going::go(state, Go::View(View::Graph));
    }
}

fn read(state: &mut State) {
    let Some(mut loaded) = state.loaded_profile.take() else { return };
    match &mut loaded.source {
        ProfileSource::Text(None) => {}
        ProfileSource::Text(Some(file)) => {
            loaded.profile = match state.resources.tasks.want(Task::ReadProfile(file.clone())) {
                Ok(TaskResult::Profile(read)) => read.map_err(Missing::Failed),
                outcome => Err(outcome.err().unwrap_or(Missing::Pending)),
            };
            match &loaded.profile {
                Ok(_) => loaded.source = ProfileSource::Text(None),
                Err(Missing::Pending) => {}
                Err(Missing::Failed(why)) => {
                    return state.complain(format!("{} was not loaded: {why}.", loaded.name));
                }
            }
        }
        ProfileSource::Counters(..) => read_counters(state, &mut loaded),
    }
    state.loaded_profile = Some(loaded);
}

/// Loads the profile that `cutaway open` was given, once.
fn fetch_opened(state: &mut State) {
    let is_offered = state.site.server.as_ref().is_some_and(|server| server.profile);
    if !is_offered || !state.site.has_secret || state.has_fetched_profile {
        return;
    }
    match state.resources.json::<File>(route::PROFILE) {
        Err(Missing::Pending) => return,
        Err(Missing::Failed(why)) => state.complain(format!("The profile was not loaded: {why}.")),
        Ok(file) => load(state, Some(file)),
    }
    state.has_fetched_profile = true;
}

/// Counters mean something only for one source, so they are read again whenever that has compiled.
fn read_counters(state: &mut State, loaded: &mut LoadedProfile) {
    let ProfileSource::Counters(file, latest) = &mut loaded.source else { return };
    let document = &state.document;
    if document.freshness != Freshness::Fresh {
        return;
    }
    let mut input = Input::clone(&document.input);
    input.files.push(File::clone(file));
    let module = document.output().map(ModuleId::of).unwrap_or_default();
    let before = loaded.profile.clone();
    match state.resources.compiles.want(CompileRequest::new(input, Want::Profile(module))) {
        Ok(answer) if latest.as_ref() == Some(&answer) => {}
        Ok(answer) => {
            let output = compiles::only_output(&answer);
            loaded.profile =
                output.and_then(|it| serde_json::from_str(&it.text).map_err(Missing::because));
            *latest = Some(answer);
        }
        Err(missing) => (loaded.profile, *latest) = (Err(missing), None),
    }
    // The Loops view says so itself.
    if let Err(Missing::Failed(why)) = &loaded.profile
        && loaded.profile != before
        && state.view() != View::Loops
    {
        state.complain(format!("{} was not read: {why}.", loaded.name));
    }
}

/// The next thing about heat in which the worker differs from the page.
pub fn next(state: &State) -> Option<(Asked, Request)> {
    let (held, profile) = (&state.held()?.heat, state.profile());
    if held.profile != profile {
        let request = SetProfile(profile.as_deref().cloned());
        return Some((Asked::Profile(profile), Request::SetProfile(request)));
    }
    let mut reports = state.reports.iter().filter(|_| state.view() == View::Graph);
    let estimate = reports.find(|report| report.key.analysis == ToolAnalysis::BlockFrequency);
    let key = estimate.map(|report| report.key.clone());
    if held.estimate == key {
        return None;
    }
    Some((Asked::Estimate(key), Request::SetEstimate(SetEstimate(estimate.cloned()))))
}
