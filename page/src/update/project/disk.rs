//! Keeps the unit on screen and its files on disk in step.
//!
//! A change on disk comes into the page. The page's own changes go to disk only when they are a fix.

use cutaway_core::protocol::project::{FileChange, OpenedUnit, UnitRequest, WriteRequest};
use cutaway_core::protocol::route;
use cutaway_core::workspace::{File, Input};

use crate::state::{Missing, ProjectCall, State};
use crate::update::{compiles, history};

/// How long to wait for a server that has stopped answering, in milliseconds.
const PATIENCE: u32 = 2000;

/// Has the project's files that differ between two inputs written.
pub fn write(state: &mut State, before: &Input, after: &Input) {
    let Some(unit) = state.unit_request() else { return };
    let names = unit.unit.iter().chain(&unit.headers);
    let changes = Vec::from_iter(names.filter_map(|name| {
        let [before, after] = [before.file(name)?, after.file(name)?].map(|it| it.text.clone());
        (before != after).then(|| FileChange { name: name.clone(), before, after })
    }));
    if !changes.is_empty() {
        state.project.writes.push_back(WriteRequest { unit, changes });
    }
}

pub fn synchronise(state: &mut State) {
    while let Some(request) = state.project.writes.front() {
        let call = ProjectCall::post(route::PROJECT_WRITE, request, state.project.disk_round);
        match state.resources.ask_project::<OpenedUnit>(0, call) {
            Err(Missing::Pending) => return,
            Err(Missing::Failed(reason)) => {
                state.complain(format!("The change is in this page only, because {reason}."));
            }
            Ok(written) => {
                if state
                    .project
                    .on_disk
                    .as_ref()
                    .is_some_and(|it| it.input.files[0].name == written.input.files[0].name)
                {
                    state.project.on_disk = Some(written);
                }
                state.project.survey.recheck();
            }
        }
        state.project.writes.pop_front();
        state.project.disk_round += 1;
    }
    let pause = match ask(state, 0) {
        None | Some(Err(Missing::Pending)) => return,
        Some(Err(Missing::Failed(_))) => PATIENCE,
        Some(Ok(opened)) => {
            take_revision(state, opened);
            0
        }
    };
    state.project.disk_round += 1;
    ask(state, pause);
}

/// Waits for the files on screen to be other than the page knows them.
fn ask(state: &mut State, delay: u32) -> Option<Result<OpenedUnit, Missing>> {
    let after = state.project.on_disk.as_ref().map(|known| known.revision);
    let request =
        UnitRequest { after, ..state.unit_request().filter(|_| state.history.has_arrived)? };
    let call = ProjectCall::post(route::PROJECT_UNIT, &request, state.project.disk_round);
    Some(state.resources.ask_project(delay, call))
}

/// A file that has changed on disk takes the place of the page's, whose edits are then one step Back.
/// The flags stay as the user has set them.
fn take_revision(state: &mut State, opened: OpenedUnit) {
    let known = state.project.on_disk.replace(opened.clone());
    if known.as_ref().is_some_and(|known| known.revision == opened.revision) {
        return;
    }
    let (mut input, mut loses_edits) = (Input::clone(&state.document.input), false);
    for own in &mut input.files {
        let Some(now) = opened.input.file(&own.name).filter(|&now| now != own) else { continue };
        match known.as_ref().and_then(|known| known.input.file(&own.name)) {
            Some(before) if before == now => continue,
            Some(before) => loses_edits |= before != own,
            // After a reload, the user's edits count for more than a file that may be as it was.
            None if !state.document.is_pristine => continue,
            None => {}
        }
        *own = File::clone(now);
    }
    let has_changed = input != *state.document.input;
    if loses_edits {
        history::add_draft(state);
    }
    if has_changed {
        state.document.input = input.into();
        state.source_version.revision += 1;
    }
    // Even with the same texts a header may have changed, also while a draft lay stored.
    let is_new_to_page =
        known.is_none_or(|known| known.input.files.len() != opened.input.files.len());
    if has_changed || !(is_new_to_page && state.document.freshness.is_compiling()) {
        compiles::start_anew(state);
    }
    if has_changed || !is_new_to_page {
        state.project.survey.recheck();
    }
}
