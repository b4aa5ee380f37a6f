//! `cutaway open`: the page follows a file on disk, and compiles may read the user's headers.
//!
//! Only the opened file and the edits of it may read them from the start. Code from anywhere else,
//! such as a link, may once the user agrees.

use cutaway_core::protocol::Opened;
use cutaway_core::workspace::Input;

use super::{compiles, history};
use crate::state::{Missing, State};

/// How long to wait for a server that has stopped answering, in milliseconds.
const PATIENCE: u32 = 2000;

pub fn allow(state: &mut State) {
    history::begin_draft(state);
    state.document.reads_local_files = true;
    compiles::start_anew(state);
}

/// Takes in each change to the file, for as long as the page lives.
pub fn follow_file(state: &mut State) {
    if !(state.site.has_opened_file() && state.site.has_secret && state.history.has_arrived) {
        return;
    }
    let seen = state.site.revision;
    let pause = match state.resources.revisions.want(seen) {
        Err(Missing::Pending) => return,
        Err(Missing::Failed(_)) => PATIENCE,
        Ok(Opened { revision, input }) => {
            // After a reload, the user's edits count for more than an unchanged file.
            if revision != seen && (seen > 0 || state.history.draft().is_none()) {
                take_revision(state, input, seen > 0);
            }
            state.site.revision = revision;
            0
        }
    };
    state.resources.revisions.clear(&mut state.effects);
    _ = state.resources.revisions.want_after(pause, state.site.revision);
}

/// Edits made in the page are one step Back. The flags stay as the user has set them. Even with the
/// same text, a header may have changed.
fn take_revision(state: &mut State, revised: Input, has_changed: bool) {
    let current = state.document.input.clone();
    let is_on_screen = revised.files.first().is_some_and(|it| it.name == current.files[0].name);
    if is_on_screen && (has_changed || current.files != revised.files) {
        history::leave_draft(state);
        state.document.input = Input { files: revised.files, ..Input::clone(&current) }.into();
        state.source_version.revision += 1;
        compiles::start_anew(state);
    }
}
