//! The project of `cutaway open`: its files, its loops, and the unit that is on screen.
//!
//! None of this is in the document, so a link holds one unit and shows no project.

mod entries;
mod loops;

use std::collections::{BTreeSet, VecDeque};

use cutaway_core::protocol::project::{Listing, OpenedUnit, UnitRequest, WriteRequest};
use cutaway_core::workspace::{File, Position};

pub use self::entries::{ProjectEntries, ProjectEntry};
pub(crate) use self::loops::ProjectSurvey;
pub(crate) use self::loops::SurveyHeat;
pub use self::loops::{ProjectLoop, SurveyStatus};
use super::{OfferedFix, State};
use crate::shared::Shared;

#[derive(Default)]
pub struct Project {
    pub listing: Option<Shared<Listing>>,
    /// The words in the project's menu, while it is open, and what that lists for them.
    pub search: Option<String>,
    pub entries: Shared<ProjectEntries>,
    pub(crate) open_folders: BTreeSet<String>,
    pub(crate) survey: ProjectSurvey,
    /// The document's files as they are on disk, once the server has said.
    pub(crate) on_disk: Option<OpenedUnit>,
    /// How many answers about them have been taken in.
    pub(crate) disk_round: u32,
    /// The loop that was last chosen among the project's, and whether its unit's report is awaited.
    pub(crate) chosen_loop: Option<Position>,
    pub(crate) awaits_loop: bool,
    /// The fixes that have yet to be written, oldest first.
    pub(crate) writes: VecDeque<WriteRequest>,
}

/// A file of the project, and what to show in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub file: String,
    /// The unit to compile. Without one, it is the file itself, or a unit that includes it.
    pub unit: Option<String>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    File,
    Loop {
        line: u32,
        column: u32,
    },
    /// `host` is the symbol of a function that has its code.
    Function {
        host: String,
        line: u32,
    },
}

impl Project {
    /// Forgets what is about the document, which another is taking the place of.
    pub(crate) fn leave_document(&mut self) {
        (self.on_disk, self.chosen_loop, self.awaits_loop) = (None, None, false);
    }
}

impl State {
    /// Whether the server has a project, and this page may see it.
    pub fn has_project(&self) -> bool {
        self.site.has_project() && self.site.has_secret && !self.site.is_embedded
    }

    /// The request for the document's files, if it is one of the project's units.
    pub(crate) fn unit_request(&self) -> Option<UnitRequest> {
        let listing = self.project.listing.as_ref().filter(|_| self.document.reads_local_files)?;
        let is_listed = |name: &String| listing.files.binary_search(name).is_ok();
        let (unit, others) = self.document.input.files.split_first()?;
        let names = others.iter().map(|file| file.name.clone());
        let headers = names.filter(|name| is_listed(name) || self.includes(name)).collect();
        is_listed(&unit.name).then(|| UnitRequest {
            unit: Some(unit.name.clone()),
            headers,
            after: None,
        })
    }

    /// Whether the unit on screen includes one of the project's files.
    pub(crate) fn includes(&self, name: &str) -> bool {
        self.project.on_disk.iter().flat_map(|unit| &unit.included).any(|it| it == name)
    }

    /// The flags of the build that the unit on screen is compiled without.
    pub fn dropped_flags(&self) -> &[String] {
        self.project.on_disk.as_ref().map_or(&[], |unit| &unit.dropped_flags)
    }

    /// What applying a fix does to the project's files, as a sentence, if it changes any of them.
    pub fn writes_of(&self, offered: &OfferedFix) -> Option<String> {
        let on_disk = self.project.on_disk.iter().flat_map(|unit| &unit.input.files);
        let patched = offered.fix.patch.files();
        let changed = Vec::from_iter(on_disk.filter(|file| patched.contains(&*file.name)));
        let edited = changed.iter().find(|&&file| offered.input.file(&file.name) != Some(file));
        if let Some(File { name, .. }) = edited {
            return Some(format!("Apply changes only this page, since {name} differs on disk."));
        }
        let names = Vec::from_iter(changed.iter().map(|file| file.name.as_str()));
        (!names.is_empty()).then(|| format!("Apply writes to {}.", names.join(", ")))
    }
}
