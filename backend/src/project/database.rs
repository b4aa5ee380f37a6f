//! A `compile_commands.json`, with each of its sources under its path from the project's root.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use cutaway_core::driver::database::{self, Entry};
use cutaway_core::text::Lines;
use cutaway_core::workspace::Language;

use super::Unit;
use super::paths::{is_shared, real, relative, shared_depth};

#[derive(Debug, thiserror::Error)]
#[error("{name}:{line}: {message}")]
pub struct DatabaseError {
    name: String,
    line: u32,
    message: String,
}

pub struct Database {
    /// The folder that holds the sources, with no link in its path.
    pub root: PathBuf,
    /// A command is read only when its unit is wanted. Of several for one source, the first counts.
    entries: BTreeMap<String, Entry>,
}

impl Database {
    pub const FILE: &str = "compile_commands.json";

    /// Reads the text of the database of this `name`, which is in `folder`. It leaves out the
    /// entries for other languages than C and C++.
    pub fn read(text: &str, name: &str, folder: &Path) -> Result<Self, DatabaseError> {
        let mut entries = database::read(text).map_err(|fault| DatabaseError {
            name: name.to_owned(),
            line: Lines::new(text).position(fault.span.start).0,
            message: fault.message,
        })?;
        entries.retain(is_unit);
        let folder = real(folder);
        let mut sources = Vec::new();
        for entry in &mut entries {
            let directory = folder.join(&entry.directory);
            sources.push(real(&directory.join(&entry.file)));
            entry.directory = directory.to_string_lossy().into_owned();
        }
        let root = root_of(&folder, &sources);
        let names = sources.iter().map(|it| relative(it, &root).to_string_lossy().into_owned());
        let entries = names.zip(entries).rev().fold(BTreeMap::new(), |mut all, (name, entry)| {
            all.insert(name, entry);
            all
        });
        Ok(Self { root, entries })
    }

    /// The paths of its units, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn unit(&self, name: &str) -> io::Result<Unit> {
        let entry = self.entries.get(name).ok_or(io::ErrorKind::NotFound)?;
        Unit::read(name, &entry.command, &real(entry.directory.as_ref()), &self.root)
    }
}

/// A precompiled header has an entry of its own, and Bear may record what clang's driver starts.
fn is_unit(Entry { file, command, .. }: &Entry) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| command.contains(word));
    let is_source = matches!(Language::of_file(file), Some(Language::C | Language::Cpp))
        || has(&[" -x c ", " -xc ", " -x c++ ", " -xc++ "]);
    is_source && !has(&["-x c-header", "-x c++-header", " -cc1 "])
}

/// The deepest folder around the database and all of its sources. Where a build is far from them, or
/// compiles a library from elsewhere, it is the one around those that belong together.
fn root_of(folder: &Path, sources: &[PathBuf]) -> PathBuf {
    let folders = || sources.iter().filter_map(|source| source.parent());
    let beside = folder.parent().unwrap_or(folder);
    let choices = [
        common_folder(folders().chain([folder])),
        common_folder(folders().filter(|it| !it.starts_with(folder))),
        common_folder(folders().filter(|it| it.starts_with(beside)).chain([folder])),
    ];
    // A root that has only a stray library in it is of no use.
    let holds_most =
        |root: &Path| 2 * folders().filter(|it| it.starts_with(root)).count() >= sources.len();
    let fits = |root: &PathBuf| root.parent().is_some() && !is_shared(root) && holds_most(root);
    let widest = choices[0].clone().unwrap_or_else(|| folder.to_owned());
    choices.into_iter().flatten().find(fits).unwrap_or(widest)
}

fn common_folder<'a>(folders: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
    let around = |a: PathBuf, b: PathBuf| a.components().take(shared_depth(&a, &b)).collect();
    folders.map(Path::to_owned).reduce(around)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_around_the_sources_that_belong_together() {
        for (folder, sources, root) in [
            ("/none/p/build", &["/none/p/src/a.c", "/none/p/src/b.c"][..], "/none/p"),
            ("/none/p/lib", &["/none/p/lib/a.c"], "/none/p/lib"),
            ("/tmp/build", &["/none/p/src/a.c", "/none/p/test/b.c", "/tmp/build/c.c"], "/none/p"),
            ("/none/p/build", &["/none/p/a.c", "/none/p/b.c", "/usr/src/gtest/c.cc"], "/none/p"),
        ] {
            let sources = Vec::from_iter(sources.iter().map(PathBuf::from));
            assert_eq!(root_of(folder.as_ref(), &sources), Path::new(root));
        }
    }
}
