//! A document as the browser stores it: a workspace's JSON, and on a second line what a link leaves
//! out. Every later release must read this, so fields are only added, with defaults.

use std::collections::BTreeMap;

use cutaway_core::workspace::{Compilation, Input, LinkError, Workspace};
use serde::{Deserialize, Serialize};

use super::{Document, Drawable, Provenance, Setup};
use crate::shared::Shared;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Surroundings {
    provenance: Provenance,
    /// The compile that the picture is of, if that is stale, and what it was given.
    last_good: Option<Shared<Compilation>>,
    last_good_input: Option<Shared<Input>>,
    reads_local_files: bool,
    setups: Vec<Setup>,
    edited_steps: BTreeMap<usize, String>,
    is_pristine: bool,
}

impl Document {
    pub(crate) fn to_draft(&self) -> String {
        let stale = self.drawable.as_ref().filter(|_| self.is_stale());
        let surroundings = Surroundings {
            provenance: self.provenance,
            last_good: stale.map(|drawable| drawable.compilation.clone()),
            last_good_input: stale.and_then(|drawable| drawable.input.clone()),
            reads_local_files: self.reads_local_files,
            setups: self.setups.clone(),
            edited_steps: self.lesson.iter().flat_map(|it| it.edited_steps.clone()).collect(),
            is_pristine: self.is_pristine,
        };
        let surroundings = serde_json::to_string(&surroundings).unwrap_or_default();
        self.to_workspace(|_, _| true).to_json() + "\n" + &surroundings
    }

    pub(crate) fn from_draft(draft: &str) -> Result<Self, LinkError> {
        let (workspace, surroundings) = draft.split_once('\n').unwrap_or((draft, ""));
        let surroundings: Surroundings = serde_json::from_str(surroundings).unwrap_or_default();
        let mut document = Self::new(Workspace::from_json(workspace)?, surroundings.provenance);
        let input = surroundings.last_good_input;
        let stale = surroundings.last_good.map(|compilation| Drawable { compilation, input });
        document.drawable = document.drawable.or(stale);
        document.reads_local_files = surroundings.reads_local_files;
        document.setups = surroundings.setups;
        document.is_pristine = surroundings.is_pristine;
        if let Some(lesson) = &mut document.lesson {
            lesson.edited_steps = surroundings.edited_steps;
        }
        Ok(document)
    }
}

/// A draft in the list of drafts.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct DraftSummary {
    pub key: String,
    /// When it was last changed, in the user's own way of writing dates.
    pub date: String,
    /// Its files, and its flags.
    pub names: Vec<String>,
    pub flags: String,
    /// The start of its files' text.
    pub text: String,
}

impl DraftSummary {
    /// Its first line that is not blank, a comment or a directive.
    pub fn first_line(&self) -> &str {
        let mut lines = self.text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.clone().next();
        let line = lines.find(|line| !line.starts_with(['#', ';', '/', '*'])).or(first);
        line.map_or("", |line| &line[..line.floor_char_boundary(120)])
    }

    /// Whether its names, flags or text have each of these words, in either case.
    pub fn matches(&self, words: &str) -> bool {
        let all = [&self.names.join(" "), &self.flags, &self.text].map(|it| it.to_lowercase());
        words.to_lowercase().split_whitespace().all(|word| all.iter().any(|it| it.contains(word)))
    }
}
