//! Which files a project has, and which unit to show for one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use cutaway_core::protocol::project::Listing;
use cutaway_core::view::function::base_name;
use cutaway_core::workspace::File;

use super::{Project, ProjectError, Scan, Start};
use crate::compilers::Runner;
use crate::project::Flags;
use crate::project::paths::{descends, is_shared, shared_depth};

/// How many files and folders are looked at in the search for headers.
const MAX_VISITED: usize = 200_000;

/// How many units are asked whether they include a header.
const MAX_ASKED: usize = 4;

impl Project {
    pub fn listing(&self) -> Listing {
        let root = &self.database.root;
        let mut files = BTreeSet::from_iter(self.units().map(str::to_owned));
        let (mut folders, mut visited) = (VecDeque::from([PathBuf::new()]), 0);
        while let Some(folder) = folders.pop_front().filter(|_| visited < MAX_VISITED) {
            for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
                visited += 1;
                let path = folder.join(entry.file_name());
                let Some(name) = path.to_str().filter(|_| descends(&path)) else { continue };
                if entry.file_type().is_ok_and(|it| it.is_dir()) {
                    folders.extend((!is_shared(root)).then_some(path));
                } else if is_header(name) {
                    files.insert(name.to_owned());
                }
            }
        }
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Listing { name, files: files.into_iter().collect() }
    }

    /// The units that a page can hold: those below the root, and in no hidden folder.
    pub(super) fn units(&self) -> impl Iterator<Item = &str> {
        self.database.names().filter(|name| descends(name.as_ref()))
    }

    /// The unit that stands for the folder that was opened. The build may have yet to generate some.
    pub(super) fn first_unit(&self) -> Option<String> {
        let folder = match &self.start {
            Start::Folder(folder) => folder.as_path(),
            Start::File(_) => Path::new(""),
        };
        let mut units = Vec::from_iter(self.units());
        units.sort_by_cached_key(|it| (!Path::new(it).starts_with(folder), it.contains("build")));
        let exists = |name: &&str| self.database.root.join(name).is_file();
        units.iter().copied().find(exists).or(units.first().copied()).map(str::to_owned)
    }

    /// A unit that includes a header, or else the nearest.
    pub(super) fn unit_for(&self, runner: &Runner, header: &str) -> Option<String> {
        let (mut units, path) = (Vec::from_iter(self.units()), Path::new(header));
        units.sort_by_cached_key(|&unit| {
            let unit = Path::new(unit);
            (unit.file_stem() != path.file_stem(), Reverse(shared_depth(unit, path)))
        });
        let includes = |unit: &&str| {
            self.scan(runner, unit).is_ok_and(|scan| scan.included().any(|it| it == header))
        };
        let naming = units.iter().copied().filter(|unit| self.mentions(unit, base_name(header)));
        let mut asked = naming.take(MAX_ASKED).chain(units.iter().copied().take(MAX_ASKED));
        asked.find(includes).or(units.first().copied()).map(str::to_owned)
    }

    /// Whether a unit's text has these words, in either case.
    pub(super) fn mentions(&self, unit: &str, words: &str) -> bool {
        let bytes = fs::read(self.database.root.join(unit)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).to_ascii_lowercase().contains(&words.to_ascii_lowercase())
    }

    /// Refuses a name unless it is the unit's, a header's, or that of a file that the unit includes.
    pub(super) fn check_name(&self, scan: &Scan, name: &str) -> Result<(), ProjectError> {
        let is_known = is_header(name)
            || name == scan.input.files[0].name
            || scan.included().any(|included| included == name);
        let path = Path::new(name);
        match is_known && descends(path) && self.access(Flags::default()).may_give(path) {
            true => Ok(()),
            false => Err(ProjectError::NoFile { name: name.to_owned() }),
        }
    }
}

fn is_header(name: &str) -> bool {
    File::new(name, "").is_header()
}
