//! Whether compiles may read the user's own files, under `cutaway open`.
//!
//! Only the opened file and the edits of it may from the start. Code from anywhere else, such as a
//! link, may once the user agrees. The server knows by the secret that goes with a request.

use leptos::prelude::*;

use super::App;
use crate::host;

impl App {
    pub(super) fn set_local_access(self, granted: bool) {
        host::allow_local_files(granted);
        self.local_access.set(granted);
    }

    /// Whether the user could let what is on screen read the project's headers, and has not.
    pub fn can_grant_local_access(self) -> bool {
        self.has_opened_file() && host::has_secret() && !self.local_access.get()
    }

    pub fn grant_local_access(self) {
        self.begin_draft();
        self.set_local_access(true);
        self.recompile();
    }

    /// The user's files whose text a link to what is on screen may carry.
    pub async fn local_files(self) -> Vec<String> {
        if !self.local_access.get_untracked() {
            return Vec::new();
        }
        self.until_idle().await;
        let mut files =
            self.input.with(|it| Vec::from_iter(it.files.iter().map(|it| it.name.clone())));
        files.extend(self.compilation.get().iter().flat_map(|made| made.local_files.clone()));
        files
    }
}
