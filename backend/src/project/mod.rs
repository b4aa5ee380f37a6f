//! The user's own files, as far as `cutaway open` lets a compile have them.
//!
//! No folder of the project is ever opened to a compiler. The user's own build says which headers
//! it needs, and each job gets copies of those, at the same places around the source. So every path
//! in the flags and in the outputs is relative to the source's folder.

mod dependencies;
mod flags;

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use cutaway_core::workspace::File;
use serde::{Deserialize, Serialize};

use self::flags::Flags;

/// The most headers that a compile is given beyond those that the build needs.
const MAX_NEIGHBOURS: usize = 500;
/// The largest of those, in bytes.
const MAX_NEIGHBOUR: u64 = 1 << 20;

/// A source file, and how its user compiles it.
pub struct Project {
    /// The source's folder, with no link in its path.
    folder: PathBuf,
    flags: Flags,
    /// The clang that can say what the source includes, if it is in one of clang's languages.
    clang: Option<PathBuf>,
    /// Whatever else may be read, this may not.
    database: Option<PathBuf>,
}

/// What a job is given of a project.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LocalFiles {
    /// The source's folder.
    pub folder: PathBuf,
    /// The files to copy, by their paths from `folder`.
    pub copied: BTreeSet<PathBuf>,
    /// What is outside the project, and is read where it is: a library's headers, an SDK.
    pub readable: BTreeSet<PathBuf>,
    /// The copied files that the build needs, and that are watched for changes.
    pub needed: Vec<PathBuf>,
}

impl Project {
    /// `flags` are those that the user typed in the folder `here`.
    pub fn new(
        folder: &Path,
        here: &Path,
        flags: &[String],
        clang: Option<PathBuf>,
        database: Option<PathBuf>,
    ) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        let flags = Flags::read(flags, here, &folder)?;
        let database = database.map(|path| real(&path));
        Ok(Self { folder, flags, clang, database })
    }

    /// The flags, as they would be typed in the source's folder.
    pub fn flags(&self) -> &[String] {
        &self.flags.words
    }

    /// Finds what a compile of this source needs now.
    pub fn local_files(&self, source: &[u8], language: &str) -> LocalFiles {
        let included = match &self.clang {
            Some(clang) => dependencies::of(source, language, clang, self.flags(), &self.folder),
            None => Vec::new(),
        };
        let mut files = LocalFiles { folder: self.folder.clone(), ..LocalFiles::default() };
        for path in included.into_iter().filter(|path| self.may_give(path)) {
            if path.is_relative() {
                files.needed.push(path.clone());
            }
            files.add(path);
        }
        // Other flags, or an edit in the page, may include the headers beside those.
        let mut folders = Vec::from([PathBuf::new()]);
        folders.extend(self.flags.searched.iter().cloned());
        folders.extend(files.needed.iter().filter_map(|path| path.parent()).map(Path::to_owned));
        self.headers_in(folders).into_iter().for_each(|path| files.add(path));
        for sdk in self.flags.sdks.iter().filter(|sdk| !holds_home(sdk)) {
            let parts = self.entries(sdk).into_iter();
            files.readable.extend(parts.filter(|part| self.may_give(part) && !holds_home(part)));
        }
        files
    }

    /// Without a list of what is included, the folders that the flags name are searched in depth.
    fn headers_in(&self, mut folders: Vec<PathBuf>) -> Vec<PathBuf> {
        let (mut headers, mut seen, mut next) = (Vec::new(), BTreeSet::new(), 0);
        while let Some(folder) = folders.get(next).cloned() {
            next += 1;
            let place = real(&self.folder.join(&folder));
            if holds_home(&place) || seen.len() == MAX_NEIGHBOURS || !seen.insert(place) {
                continue;
            }
            let is_named = self.flags.searched.iter().any(|named| folder.starts_with(named));
            for path in self.entries(&folder).into_iter().filter(|path| self.may_give(path)) {
                let Ok(metadata) = self.folder.join(&path).metadata() else { continue };
                let extension = path.extension().and_then(|extension| extension.to_str());
                let is_header = extension.is_some_and(File::is_include_extension);
                if metadata.is_dir() && is_named && self.clang.is_none() {
                    folders.push(path);
                } else if metadata.is_file() && is_header && metadata.len() <= MAX_NEIGHBOUR {
                    headers.push(path);
                }
            }
        }
        headers.truncate(MAX_NEIGHBOURS);
        headers
    }

    fn entries(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let entries = fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect()
    }

    /// Whether something exists, is not the database, and is not hidden. A hidden folder does not
    /// count if the source is in it, or if the flags name it.
    fn may_give(&self, path: &Path) -> bool {
        let Ok(path) = self.folder.join(path).canonicalize() else { return false };
        let named = self.flags.searched.iter().chain(&self.flags.sdks);
        let named = named.map(|folder| real(&self.folder.join(folder)));
        let is_plain_below = |anchor: PathBuf| {
            let shared = anchor.components().zip(path.components()).take_while(|(a, b)| a == b);
            !path.components().skip(shared.count()).any(is_hidden)
        };
        // The database's journal is named after it.
        let is_database = self.database.as_ref().is_some_and(|database| {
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

    /// The last parts of the source's folder: as many as the copies' paths lead up through.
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
        let tidy = |path: &Path| -> PathBuf {
            path.components().filter(|it| *it != Component::CurDir).collect()
        };
        let is_local = |path: &PathBuf| {
            path.is_relative() && self.folder.join(path).is_file() || self.readable.contains(path)
        };
        let read = listing.lines().map(PathBuf::from).chain(dependencies::prerequisites(rules));
        let used = read.map(|path| tidy(&path)).filter(is_local);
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

fn is_hidden(part: Component) -> bool {
    matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a folder is the home folder, or above it.
fn holds_home(folder: &Path) -> bool {
    real(&env::home_dir().unwrap_or_else(|| "/".into())).starts_with(folder)
}

/// A path without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let from = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(from).unwrap_or_else(|| path.to_owned()).components().collect()
}
