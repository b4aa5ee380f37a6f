//! The project of `cutaway open`: going to its files, and gathering its loops and functions.

mod disk;
mod going;
mod survey;

use cutaway_core::protocol::route;

pub use self::disk::write;
pub use self::going::{first_document, open};
pub use self::survey::cancel as cancel_survey;
use crate::event::ProjectEvent;
use crate::shared::Shared;
use crate::state::{ProjectCall, State, SurveyStatus};

pub fn apply(state: &mut State, event: ProjectEvent) {
    let (shown, project) = (&state.document.edited_file().name, &mut state.project);
    match event {
        ProjectEvent::Search(words) => {
            if project.search.is_none() {
                let folders = shown.match_indices('/').map(|(end, _)| shown[..=end].to_owned());
                project.open_folders.extend(folders);
            }
            let name =
                words.iter().flat_map(|words| words.split([' ', ':'])).max_by_key(|it| it.len());
            project.survey.request.first_for = name.unwrap_or_default().to_owned();
            project.search = words;
        }
        ProjectEvent::ToggleFolder(path) => {
            if !project.open_folders.remove(&path) {
                project.open_folders.insert(path);
            }
        }
        ProjectEvent::CancelSurvey => project.survey.status = SurveyStatus::Cancelled,
        ProjectEvent::ResumeSurvey => {
            project.survey.status = SurveyStatus::Starting;
            project.survey.recheck();
        }
    }
    project.list_entries();
}

/// Takes in the project's files, and each change to those on screen.
pub fn follow(state: &mut State) {
    if !state.has_project() {
        return;
    }
    if state.project.listing.is_none() {
        let call = ProjectCall { path: route::PROJECT, body: None, round: 0 };
        if let Ok(listing) = state.resources.ask_project::<Shared<_>>(0, call) {
            state.project.listing = Some(listing);
            state.project.list_entries();
        }
    }
    disk::synchronise(state);
}

/// Asks for what the project's loops and its search need. The report has been read by now.
pub fn serve(state: &mut State) {
    if state.has_project() {
        going::select_chosen_loop(state);
        survey::advance(state);
    }
}
