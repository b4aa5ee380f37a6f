//! Where the page came from, and what that place has.

use std::collections::BTreeMap;

use cutaway_core::lesson::Progress;
use cutaway_core::protocol::{Compiler, Server};
use cutaway_core::workspace::Language;

use super::Example;
use crate::shared::Shared;

#[derive(Clone, Default)]
pub struct Site {
    /// The address of the app itself, with no link in it.
    pub address: String,
    /// Whether that is on the browser's own machine.
    pub is_local: bool,
    /// Whether the page is a read-only part of another.
    pub is_embedded: bool,
    /// The workspace's document, if the page was saved as one file.
    pub saved_workspace: Option<String>,
    /// Whether the browser has the secret of `cutaway open`.
    pub has_secret: bool,
    /// A random number, from which the keys of drafts are made.
    pub seed: u64,
    /// What has been answered in this browser, by [`Progress::key`].
    pub progress: BTreeMap<String, Progress>,

    /// Whether the two below have been asked for.
    pub is_described: bool,
    /// What the server can do; nothing, on a static host.
    pub server: Option<Server>,
    pub examples: Shared<Vec<Example>>,
    /// The revision of `cutaway open`'s file that was last seen; 0 before the first.
    pub revision: u32,
}

impl Site {
    /// The server's compilers for a language, its default first.
    pub fn compilers_for(&self, language: Language) -> impl Iterator<Item = &Compiler> {
        let all = self.server.iter().flat_map(|server| &server.compilers);
        all.filter(move |compiler| compiler.languages.contains(&language))
    }

    pub fn can_compile(&self, language: Language) -> bool {
        self.compilers_for(language).next().is_some()
    }

    /// Whether `cutaway open` started the server, on a project.
    pub fn has_project(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.project)
    }

    /// Whether it started the server on a single file.
    pub fn has_opened_file(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.opened)
    }

    /// A lesson is known by its title, however it was opened.
    pub fn progress_in(&self, title: &str) -> Progress {
        self.progress.get(&Progress::key(title)).cloned().unwrap_or_default()
    }
}
