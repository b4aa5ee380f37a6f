//! Writing drafts, and the entries of the browser's history.

use crate::effect::Effect;
use crate::state::{Check, Dialog, Document, Home, Moves, Screen, State};

/// How long changes gather before they are written, in milliseconds.
const GATHER: u32 = 100;

/// Writing a large draft holds up the page, so it waits until the picture has been drawn.
const BYTES_PER_EXTRA_MILLISECOND: usize = 8000;

/// Makes the place on screen one that Back returns to.
pub fn add_step(state: &mut State) {
    save(state);
    push(state, None);
}

/// Goes on in a copy of the document, so that Back returns to it as it is.
pub fn add_draft(state: &mut State) {
    save(state);
    state.document.is_pristine = true;
    state.history.home = state.history.new_draft();
    push(state, Some(state.site.address.clone()));
}

/// Makes sure that the document is a draft, before it is changed.
pub fn begin_draft(state: &mut State) {
    if state.history.draft().is_none() {
        add_draft(state);
    }
}

/// The same, for a change that would be lost with the draft.
pub fn begin_edit(state: &mut State) {
    begin_draft(state);
    state.document.is_pristine = false;
}

/// Starts an entry for a document that can be fetched again from the app's own address.
pub fn leave_draft(state: &mut State) {
    if state.history.draft().is_some() {
        save(state);
        state.document.is_pristine = true;
        state.history.home = Home::Address(state.site.address.clone());
        push(state, Some(state.site.address.clone()));
    }
}

/// Puts another document on screen, as a draft in a new entry.
pub fn open(state: &mut State, document: Document) {
    save(state);
    let home = state.history.new_draft();
    load(state, document, home);
    push(state, Some(state.site.address.clone()));
}

/// Replaces all that is on screen.
pub fn load(state: &mut State, mut document: Document, home: Home) {
    save_draft(state);
    if let Some((new, old)) = document.lesson.as_mut().zip(state.document.lesson.as_ref())
        && new.open.text == old.open.text
        && old.outline.is_ok()
    {
        new.outline.clone_from(&old.outline);
    }
    if document.reads_local_files || state.document.reads_local_files {
        state.resources.compiles.clear(&mut state.effects);
    }
    (state.document, state.history.home) = (document, home);
    state.source_version.workspace += 1;
    state.screen = Screen::default();
    (state.driver, state.notice, state.paste, state.last_edited) = (None, None, None, None);
    (state.advice, state.check) = (None, Check::Idle);
    state.graph_search.clear();
    state.remark_list = None;
    state.run = None;
    state.project.leave_document();
    state.traces_slowly = false;
    change_lineage(state);
}

/// Notes that the position is now in another text than the one that the worker holds.
pub fn change_lineage(state: &mut State) {
    state.lineage += 1;
    state.moves = Moves::default();
}

pub fn schedule_save(state: &mut State) {
    let (history, document) = (&state.history, &state.document);
    let has_moved = history.has_arrived && history.written_entry != Some(history.entry(document));
    let has_changed = has_moved || history.has_unsaved(document);
    if has_changed && !history.is_save_scheduled && !state.site.is_embedded {
        let size: usize = document.input.files.iter().map(|file| file.text.len()).sum();
        let delay = GATHER + (size / BYTES_PER_EXTRA_MILLISECOND) as u32;
        state.history.is_save_scheduled = true;
        state.effects.push(Effect::ScheduleSave(delay));
    }
}

pub fn save(state: &mut State) {
    save_draft(state);
    let entry = state.history.entry(&state.document);
    if state.site.is_embedded
        || !state.history.has_arrived
        || state.history.written_entry.as_ref() == Some(&entry)
    {
        return;
    }
    let json = serde_json::to_string(&entry).unwrap_or_default();
    if entry.draft.is_some() {
        state.effects.push(Effect::StoreLatest(json.clone()));
    }
    state.effects.push(Effect::ReplaceEntry(json));
    state.history.written_entry = Some(entry);
}

fn save_draft(state: &mut State) {
    if state.site.is_embedded || !state.history.has_unsaved(&state.document) {
        return;
    }
    let key = state.history.draft().unwrap_or_default().to_owned();
    let (text, is_pristine) = (state.document.to_draft(), state.document.is_pristine);
    state.effects.push(Effect::SaveDraft { key, text, is_pristine });
    state.history.note_saved(&state.document);
    // The draft that was changed last is the latest, even if the position in it is the same.
    state.history.written_entry = None;
}

fn push(state: &mut State, address: Option<String>) {
    if !state.history.has_arrived {
        // The entry that was being visited is left before it has come on screen.
        state.opening = None;
    }
    (state.history.has_arrived, state.history.written_entry) = (true, None);
    if !state.site.is_embedded {
        let entry = serde_json::to_string(&state.history.entry(&state.document));
        state.effects.push(Effect::PushEntry { entry: entry.unwrap_or_default(), address });
    }
}

pub fn list_drafts(state: &mut State) {
    if state.dialog == Some(Dialog::Drafts) && state.drafts.is_none() {
        state.drafts = state.resources.draft_list.want(()).ok();
    }
}

pub fn delete_draft(state: &mut State, key: String) {
    if let Some(drafts) = &mut state.drafts {
        *drafts = Vec::from_iter(drafts.iter().filter(|draft| draft.key != key).cloned()).into();
    }
    if state.history.draft() == Some(&key) {
        // It stays on screen, and is listed again only if it is edited.
        state.document.is_pristine = true;
    }
    state.effects.push(Effect::DeleteDraft(key));
}
