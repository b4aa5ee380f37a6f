//! `cutaway open`: the page follows a file on disk.

use cutaway_core::protocol::{Opened, route};
use cutaway_core::workspace::Input;
use leptos::prelude::*;

use super::timer::sleep;
use super::{App, server};
use crate::host;

/// How long to wait for a server that has stopped answering, in milliseconds.
const PATIENCE: u32 = 2000;

async fn revision_after(revision: u32) -> Result<Opened, String> {
    server::get(&format!("{}?after={revision}", route::OPENED)).await.map_err(|it| it.reason)
}

impl App {
    pub(super) fn has_opened_file(self) -> bool {
        self.server.read().as_ref().is_some_and(|server| server.opened)
    }

    /// The file as it is now, if the server has one.
    pub(super) async fn read_opened_file(self) -> Option<Result<Input, String>> {
        if !self.has_opened_file() {
            return None;
        }
        Some(revision_after(0).await.map(|opened| opened.input))
    }

    /// Takes in each change to the file, for as long as the page lives.
    pub(super) async fn follow_opened_file(self) {
        let mut seen = 0;
        while self.has_opened_file() && host::has_secret() {
            match revision_after(seen).await {
                Ok(Opened { revision, input }) => {
                    // After a reload, the user's edits count for more than an unchanged file.
                    if revision != seen && (seen > 0 || !self.has_draft()) {
                        self.take_revision(input, seen > 0);
                    }
                    seen = revision;
                }
                Err(_) => sleep(PATIENCE).await,
            }
        }
    }

    /// Edits made in the page are one step Back. The flags stay as the user has set them. Even with
    /// the same text, a header may have `changed`.
    fn take_revision(self, input: Input, changed: bool) {
        let is_on_screen = input.files.first().is_some_and(|file| file.name == self.file_name());
        if is_on_screen && (changed || self.input.read().files != input.files) {
            self.leave_draft();
            self.input.write().files = input.files;
            self.replaced.set(false);
            self.refresh(0);
        }
    }
}
