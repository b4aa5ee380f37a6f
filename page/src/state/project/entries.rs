//! What the project's menu lists: the tree of its files, or the files and functions that match.

use std::collections::BTreeSet;

use cutaway_core::view::function::base_name;

use super::{Destination, Project, Target};

/// The most entries that are listed.
const MAX_ENTRIES: usize = 400;

#[derive(Default)]
pub struct ProjectEntries {
    pub listed: Vec<ProjectEntry>,
    /// How many there are in all.
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ProjectEntry {
    Folder {
        path: String,
        depth: usize,
        is_open: bool,
    },
    /// `detail` says where it is, unless the tree shows that.
    Place {
        label: String,
        detail: String,
        depth: usize,
        destination: Destination,
    },
}

impl Project {
    /// Brings the entries up to date with the words, the open folders and the survey.
    pub(crate) fn list_entries(&mut self) {
        let files = self.listing.as_ref().map_or(&[][..], |listing| &listing.files);
        let mut listed = Vec::new();
        match self.search.as_deref().map(str::trim) {
            None => {}
            Some("") => self.add_folder("", files, &mut listed),
            Some(words) => listed = self.matches(&words.to_lowercase(), files),
        }
        let total = listed.len();
        listed.truncate(MAX_ENTRIES);
        self.entries = ProjectEntries { listed, total }.into();
    }

    /// Adds what a folder holds, its own folders first. Its path is empty, or ends with a slash.
    fn add_folder(&self, folder: &str, files: &[String], entries: &mut Vec<ProjectEntry>) {
        let depth = folder.matches('/').count();
        let inner =
            |file: &str| Some(file[..=folder.len() + file[folder.len()..].find('/')?].to_owned());
        let mut own = Vec::new();
        for group in files.chunk_by(|a, b| inner(a) == inner(b)) {
            let Some(path) = inner(&group[0]) else {
                own.extend(group.iter().map(|file| file_entry(file, depth, "")));
                continue;
            };
            let is_open = self.open_folders.contains(&path);
            entries.push(ProjectEntry::Folder { path: path.clone(), depth, is_open });
            if is_open {
                self.add_folder(&path, group, entries);
            }
        }
        entries.extend(own);
    }

    /// The names that are just the words come first, and then those that start with them.
    fn matches(&self, words: &str, files: &[String]) -> Vec<ProjectEntry> {
        let rank = |name: &str, whole: &str| {
            let (name, whole) = (name.to_lowercase(), whole.to_lowercase());
            let has_all = words.split_whitespace().all(|word| whole.contains(word));
            has_all.then_some((name != words, !name.starts_with(words), name.len()))
        };
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        for unit in self.survey.units.values() {
            for function in &unit.survey.functions {
                let (name, file, line) = (&function.name, &function.file, function.line);
                let own_name = name.rsplit("::").next().unwrap_or(name);
                let Some(rank) = rank(own_name, name).filter(|_| seen.insert((file, line))) else {
                    continue;
                };
                let target = Target::Function { host: function.host.clone(), line };
                let destination =
                    Destination { file: file.clone(), unit: Some(unit.name.clone()), target };
                let (label, detail) = (name.clone(), format!("{file}:{line}"));
                found.push((rank, ProjectEntry::Place { label, detail, depth: 0, destination }));
            }
        }
        for file in files {
            let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
            found.extend(
                rank(base_name(file), file).map(|rank| (rank, file_entry(file, 0, folder))),
            );
        }
        found.sort_by_key(|&(rank, _)| rank);
        found.into_iter().map(|(_, entry)| entry).collect()
    }
}

fn file_entry(file: &str, depth: usize, detail: &str) -> ProjectEntry {
    let destination = Destination { file: file.to_owned(), unit: None, target: Target::File };
    ProjectEntry::Place {
        label: base_name(file).to_owned(),
        detail: detail.to_owned(),
        depth,
        destination,
    }
}
