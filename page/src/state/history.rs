//! Where the document on screen is kept.
//!
//! Each entry of the browser's history holds a position, and names where the rest is: in a draft, or
//! at the entry's own address. A link is never written to; the first edit starts a draft in a new
//! entry. A draft is opened as a copy, unless by its own entry, so two tabs do not write to one.

use cutaway_core::workspace::{Compilation, Focus, Input, OpenLesson};
use serde::{Deserialize, Serialize};

use super::Document;
use crate::shared::Shared;

/// An entry of the browser's history, as JSON. Every later release must read this.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct HistoryEntry {
    pub draft: Option<String>,
    pub focus: Focus,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Home {
    /// The key of a draft.
    Draft(String),
    /// An address from which the document can be had again.
    Address(String),
}

pub(crate) struct History {
    pub home: Home,
    /// What was last written to the browser's current entry, and to the draft.
    pub written_entry: Option<HistoryEntry>,
    written_draft: Option<Version>,
    pub is_save_scheduled: bool,
    /// Whether the browser's current entry is the one on screen, so that it may be written to.
    pub has_arrived: bool,
    last_key: u64,
}

/// What tells one version of a draft from the next. The position is in the history's entry.
#[derive(PartialEq)]
struct Version {
    home: Home,
    input: Shared<Input>,
    compilation: Option<Shared<Compilation>>,
    lesson: Option<Shared<OpenLesson>>,
    edits: Option<String>,
    reads_local_files: bool,
}

impl History {
    pub fn new(seed: u64) -> Self {
        Self {
            home: Home::Address(String::new()),
            written_entry: None,
            written_draft: None,
            is_save_scheduled: false,
            has_arrived: false,
            last_key: seed,
        }
    }

    pub fn draft(&self) -> Option<&str> {
        match &self.home {
            Home::Draft(key) => Some(key),
            Home::Address(_) => None,
        }
    }

    /// All keys are equally long, so that none starts with another.
    pub fn new_draft(&mut self) -> Home {
        self.last_key = self.last_key.wrapping_add(1);
        Home::Draft(format!("{:016x}", self.last_key))
    }

    pub fn entry(&self, document: &Document) -> HistoryEntry {
        HistoryEntry { draft: self.draft().map(str::to_owned), focus: document.position.to_focus() }
    }

    /// Whether the document is a draft, and has changed since it was written.
    pub fn has_unsaved(&self, document: &Document) -> bool {
        self.draft().is_some() && self.written_draft != Some(self.version(document))
    }

    pub fn note_saved(&mut self, document: &Document) {
        self.written_draft = Some(self.version(document));
    }

    /// Makes the next save write the draft, with the position as it is then.
    pub fn note_unsaved(&mut self) {
        self.written_draft = None;
    }

    fn version(&self, document: &Document) -> Version {
        Version {
            home: self.home.clone(),
            input: document.input.clone(),
            compilation: document.compilation.clone(),
            lesson: document.lesson.as_ref().map(|lesson| lesson.open.clone()),
            edits: document.position.settings.edits().map(str::to_owned),
            reads_local_files: document.reads_local_files,
        }
    }
}
