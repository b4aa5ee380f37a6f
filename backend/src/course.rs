//! A folder of lessons: `NAME.md` for each, and perhaps the outputs that were recorded for them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cutaway_core::lesson::{self, Entry, Lesson, MAX_BYTES};

/// What a lesson's file is called in an address, if it can be served.
pub fn name_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_suffix(".md").filter(|name| lesson::is_name(name))
}

/// The lessons' names and files, by name. A `README.md` is no lesson.
pub fn files(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = name_of(&path).filter(|&name| name != "README").map(str::to_owned);
        files.extend(name.map(|name| (name, path)));
    }
    files.sort();
    Ok(files)
}

/// The list of the lessons, in which one that cannot be read says why.
pub fn index(folder: &Path) -> io::Result<Vec<Entry>> {
    let entry = |(name, path): (String, PathBuf)| match read(&path) {
        Ok(lesson) => lesson.entry(&name),
        Err(why) => {
            let summary = format!("This cannot be read: {why}.");
            Entry { title: format!("{name}.md"), name, summary, ..Entry::default() }
        }
    };
    Ok(files(folder)?.into_iter().map(entry).collect())
}

fn read(path: &Path) -> Result<Lesson> {
    let text = io::read_to_string(File::open(path)?.take(MAX_BYTES as u64 + 1))?;
    Ok(Lesson::read(&text)?)
}
