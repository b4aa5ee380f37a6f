//! Which of the user's files a compile gets.
//!
//! No folder of the project is opened to a compile that a request asks for. The user's own build
//! says which headers it needs, and each job gets copies of those, at the same places around its
//! working folder. So every path in the flags and in the outputs is relative to that folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use cutaway_core::view::function::direct_path;
use cutaway_core::workspace::File;
use serde::{Deserialize, Serialize};

use super::dependencies;
use super::flags::Flags;
use super::paths::{holds_home, is_hidden, real};

/// The most headers that a compile is given beyond those that the build needs.
const MAX_NEIGHBOURS: usize = 500;
/// The largest of those, in bytes.
const MAX_NEIGHBOUR: u64 = 1 << 20;

/// The rules by which files are given to the compiles of one source.
pub struct Access {
    /// The folder that paths start from, with no link in its path.
    pub folder: PathBuf,
    pub flags: Flags,
    /// Whatever else may be read, the database of links may not.
    pub links: Option<PathBuf>,
}

/// What a job is given of a project.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LocalFiles {
    /// The folder that paths start from.
    pub folder: PathBuf,
    /// The files to copy, by their paths from `folder`.
    pub copied: BTreeSet<PathBuf>,
    /// What is outside the project, and is read where it is: a library's headers, an SDK.
    pub readable: BTreeSet<PathBuf>,
    /// The copied files that the build needs, and that are watched for changes.
    pub needed: Vec<PathBuf>,
    /// The flags that come from a compilation database. A job leaves out those that its compiler
    /// lacks.
    pub build_flags: Vec<String>,
    /// Differs whenever the files that a compile depends on do, so that its result can be cached.
    pub version: [u8; 32],
}

impl Access {
    /// What a compile of the source at this path needs, given the files that clang says it includes.
    /// Other compilers give no such list.
    pub fn local_files(&self, source: &Path, included: Option<Vec<PathBuf>>) -> LocalFiles {
        let is_listed = included.is_some();
        let included = included.into_iter().flatten().chain(self.flags.files.iter().cloned());
        let mut files = LocalFiles { folder: self.folder.clone(), ..LocalFiles::default() };
        for path in included.filter(|path| path != source && self.may_give(path)) {
            if path.is_relative() {
                files.needed.push(path.clone());
            }
            files.add(path);
        }
        // Other flags, or an edit in the page, may include the headers beside those.
        let mut folders = Vec::from_iter(source.parent().map(Path::to_owned));
        folders.extend(self.flags.searched.iter().cloned());
        folders.extend(files.needed.iter().filter_map(|path| path.parent()).map(Path::to_owned));
        self.headers_in(folders, is_listed).into_iter().for_each(|path| files.add(path));
        for sdk in self.flags.sdks.iter().filter(|sdk| !holds_home(sdk)) {
            let parts = self.entries(sdk).into_iter();
            files.readable.extend(parts.filter(|part| self.may_give(part) && !holds_home(part)));
        }
        files
    }

    /// Without a list of what is included, the folders that the flags name are searched in depth.
    fn headers_in(&self, mut folders: Vec<PathBuf>, is_listed: bool) -> Vec<PathBuf> {
        let (mut headers, mut seen, mut next) = (Vec::new(), BTreeSet::new(), 0);
        while let Some(folder) = folders.get(next).cloned() {
            next += 1;
            let place = real(&self.folder.join(&folder));
            if holds_home(&place) || seen.len() == MAX_NEIGHBOURS || !seen.insert(place) {
                continue;
            }
            let is_named = self.flags.searched.iter().any(|named| folder.starts_with(named));
            let descends = is_named && !is_listed;
            for path in self.entries(&folder) {
                let extension = path.extension().and_then(|extension| extension.to_str());
                let is_header = extension.is_some_and(File::is_include_extension);
                if headers.len() == MAX_NEIGHBOURS {
                    return headers;
                }
                if !(is_header || descends) || !self.may_give(&path) {
                    continue;
                }
                let Ok(metadata) = self.folder.join(&path).metadata() else { continue };
                if metadata.is_dir() && descends {
                    folders.push(path);
                } else if metadata.is_file() && is_header && metadata.len() <= MAX_NEIGHBOUR {
                    headers.push(path);
                }
            }
        }
        headers
    }

    /// What a build may read of a folder: all of it, or else its parts that may be given.
    pub fn readable_parts(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = real(&self.folder.join(folder));
        if !holds_home(&folder) && self.may_give(&folder) {
            return vec![folder];
        }
        let parts = self.entries(&folder).into_iter();
        parts.filter(|part| self.may_give(part) && !holds_home(part)).collect()
    }

    fn entries(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let entries = fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect()
    }

    /// Whether something exists, is not the database, and is not hidden. A hidden folder does not
    /// count if paths start inside it, or if the flags name it.
    pub fn may_give(&self, path: &Path) -> bool {
        let Ok(path) = self.folder.join(path).canonicalize() else { return false };
        let named = self.flags.searched.iter().chain(&self.flags.sdks);
        let named = named.map(|folder| real(&self.folder.join(folder)));
        let is_plain_below = |anchor: PathBuf| {
            let shared = anchor.components().zip(path.components()).take_while(|(a, b)| a == b);
            !path.components().skip(shared.count()).any(is_hidden)
        };
        // The database's journal is named after it.
        let is_database = self.links.as_ref().is_some_and(|database| {
            database.starts_with(&path)
                || path
                    .as_os_str()
                    .as_encoded_bytes()
                    .starts_with(database.as_os_str().as_encoded_bytes())
        });
        !is_database && named.chain([self.folder.clone()]).any(is_plain_below)
    }
}

impl LocalFiles {
    fn add(&mut self, path: PathBuf) {
        if path.is_relative() { &mut self.copied } else { &mut self.readable }.insert(path);
    }

    /// The last parts of its folder: as many as the copies' paths lead up through.
    pub fn working_folder(&self) -> PathBuf {
        let depth = self.copied.iter().map(|path| height(path)).max().unwrap_or(0);
        let names = Vec::from_iter(self.folder.components().filter(|it| *it != Component::RootDir));
        names[names.len().saturating_sub(depth)..].iter().collect()
    }

    /// Each copy's path from the working folder, and where its original is.
    pub fn copies(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        let depth = self.folder.components().count() - 1;
        let inside = self.copied.iter().filter(move |path| height(path) <= depth);
        inside.map(|path| (path.as_path(), self.folder.join(path)))
    }

    /// The local files among the headers that a compiler has read. clang lists them one on each
    /// line, and GCC as rules for `make`.
    pub fn among(&self, listing: &str, rules: &str) -> Vec<String> {
        let tidy = |path: &Path| PathBuf::from(&*direct_path(&path.to_string_lossy()));
        let is_local = |path: &PathBuf| {
            path.is_relative() && self.folder.join(path).is_file() || self.readable.contains(path)
        };
        let read = listing.lines().map(PathBuf::from).chain(dependencies::prerequisites(rules));
        let used = read.filter(is_local).map(|path| tidy(&path));
        BTreeSet::from_iter(used).iter().map(|path| path.display().to_string()).collect()
    }
}

/// How many folders a relative path leads up, at its highest.
fn height(path: &Path) -> usize {
    let (mut level, mut highest) = (0_isize, 0);
    for part in path.components() {
        level += isize::from(part == Component::ParentDir);
        level -= isize::from(matches!(part, Component::Normal(_)));
        highest = highest.max(level);
    }
    highest.unsigned_abs()
}
