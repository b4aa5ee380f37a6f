//! Showing what the browser's current entry stands for: at the start, and after Back or Forward.

use cutaway_core::lesson;
use cutaway_core::protocol::route;
use cutaway_core::workspace::{FRAGMENT_PREFIX, Focus, Workspace};

use super::{history, lessons, opening, project};
use crate::state::{
    Document, HistoryEntry, Home, Missing, Outcome, Position, Provenance, State, Visit, optional,
};

pub fn arrive(state: &mut State, visit: &Visit) -> Outcome<()> {
    let entry = read_entry(visit.entry.as_deref());
    let here = Home::Address(visit.address.clone());
    if let Some(HistoryEntry { draft, focus }) = entry.clone() {
        let home = draft.clone().map_or(here.clone(), Home::Draft);
        if home == state.history.home {
            return_to(state, focus.into());
            return Ok(());
        }
        if let Some(key) = draft
            && let Some(document) = optional(opening::draft(state, &key))?
        {
            history::load(state, Document { position: focus.into(), ..document }, home);
            state.history.note_saved(&state.document);
            return Ok(());
        }
    }
    match (linked(state, &visit.address), entry) {
        (Ok(Some(mut document)), entry) => {
            document.position = entry.map_or(document.position, |entry| entry.focus.into());
            history::load(state, document, here);
            Ok(())
        }
        (Ok(None), Some(HistoryEntry { draft: None, focus })) => {
            first_example(state, visit, Some(focus))
        }
        (Ok(None), _) => resume(state, visit),
        (Err(Missing::Pending), _) => Err(Missing::Pending),
        (Err(failure), _) => {
            if !state.site.is_embedded && state.history.draft().is_none() {
                resume(state, visit)?;
            }
            Err(failure)
        }
    }
}

fn read_entry(json: Option<&str>) -> Option<HistoryEntry> {
    serde_json::from_str(json?).ok()
}

/// Goes to another position in the same document.
fn return_to(state: &mut State, position: Position) {
    let before = std::mem::replace(&mut state.document.position, position);
    let now = &state.document.position;
    let is_same_place = (&before.output, &before.function, before.stop, before.selection)
        == (&now.output, &now.function, now.stop, now.selection);
    let is_same_text = (before.settings.naming(), before.settings.edits())
        == (now.settings.naming(), now.settings.edits());
    if !(is_same_place && is_same_text) {
        history::change_lineage(state);
    }
}

/// Continues in a copy of the latest draft, or else shows the first example.
fn resume(state: &mut State, visit: &Visit) -> Outcome<()> {
    let latest = read_entry(visit.latest.as_deref()).filter(|_| !state.site.is_embedded);
    if let Some(HistoryEntry { draft: Some(key), focus }) = latest
        && let Some(document) = optional(opening::copy_of_draft(state, &key))?
    {
        let home = state.history.new_draft();
        history::load(state, Document { position: focus.into(), ..document }, home);
        return Ok(());
    }
    first_example(state, visit, None)
}

/// This is what the app's own address stands for. `focus` is where the user was in it before.
fn first_example(state: &mut State, visit: &Visit, focus: Option<Focus>) -> Outcome<()> {
    let Some(mut example) = state.site.examples.first().cloned() else { return Ok(()) };
    if let Some(focus) = focus {
        (example.focus, example.select) = (focus, None);
    }
    let document = opening::example(state, &example)?;
    history::load(state, document, Home::Address(visit.address.clone()));
    opening::point_into(state, &example);
    Ok(())
}

/// The document that an address or the page itself holds, if it holds one.
fn linked(state: &mut State, address: &str) -> Outcome<Option<Document>> {
    let (rest, fragment) = address.split_once('#').unwrap_or((address, ""));
    let path = rest.split('?').next().and_then(|it| it.strip_prefix(&state.site.address));
    let foreign = |workspace| Some(from_link(workspace, Provenance::Foreign));
    if fragment.starts_with(FRAGMENT_PREFIX) {
        Workspace::from_fragment(fragment).map(foreign).map_err(Missing::because)
    } else if let Some(name) = fragment.strip_prefix(lesson::FRAGMENT_PREFIX) {
        lessons::named(state, name).map(Some)
    } else if let Some(document) = &state.site.saved_workspace {
        Workspace::from_json(document).map(foreign).map_err(Missing::because)
    } else if let Some(id) = path.and_then(route::short_link_id) {
        short_link(state, id).map(Some)
    } else if state.site.has_project() {
        project::first_document(state).map(Some)
    } else if state.site.has_opened_file() {
        let input = state.resources.revisions.want(0)?.input;
        let document = Document::new(Workspace::new(input), Provenance::Here);
        Ok(Some(Document { reads_local_files: true, ..document }))
    } else {
        Ok(None)
    }
}

fn short_link(state: &mut State, id: &str) -> Outcome<Document> {
    if id.is_empty() || id.contains('/') {
        return Err("this server has no such link".into());
    }
    let response = state.resources.files.want(format!("{}/{id}", route::LINKS))?;
    let workspace = Workspace::from_json(&response.body).map_err(Missing::because)?;
    let provenance = if response.made_here { Provenance::Stored } else { Provenance::Foreign };
    Ok(from_link(workspace, provenance))
}

fn from_link(workspace: Workspace, provenance: Provenance) -> Document {
    let mut document = Document::new(workspace, provenance);
    document.position.read_from_link();
    document
}
