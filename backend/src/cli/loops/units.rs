//! What there is to compile: one source, or the entries of a compilation database.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cutaway_core::driver::database;
use cutaway_core::workspace::{File, Language};

use crate::cli::source::Source;
use crate::project::{Database, Flags, Unit, find_database, language_of};

/// What `FILE` stands for.
pub enum Work {
    Source(Compile),
    /// The flags follow each unit's own.
    Project(Database, Flags),
}

/// One source, and how to compile it.
pub struct Compile {
    /// What the output calls it.
    pub name: String,
    /// The folder to compile in, and its path from there.
    pub folder: PathBuf,
    pub path: String,
    pub language: Language,
    pub flags: Vec<String>,
}

impl Compile {
    /// A project's unit, with those of its flags that clang takes.
    pub fn of_unit(unit: Unit, root: &Path, flags: Vec<String>) -> Self {
        let Unit { name, language, .. } = unit;
        Self { path: name.clone(), name, folder: root.to_owned(), language, flags }
    }

    pub fn read(&self) -> Result<File> {
        Ok(File::from_bytes(&self.path, Source::Path(self.folder.join(&self.path)).read()?))
    }
}

/// Standard input is put into the folder `scratch`.
pub fn read(source: &Source, flags: &[String], scratch: &Path) -> Result<Work> {
    let here = env::current_dir()?;
    let project = |database: Database| {
        let flags = Flags::read(flags, &here, &database.root)?;
        Ok(Work::Project(database, flags))
    };
    let file = match source {
        Source::Path(folder) if folder.is_dir() => {
            let found = find_database(&folder.canonicalize()?);
            return project(
                found.with_context(|| format!("{source} has no {}", Database::FILE))?.1,
            );
        }
        Source::Path(file) => here.join(file),
        Source::Stdin => here.join("-"),
    };
    let (bytes, name) = (source.read()?, source.to_string());
    let text = String::from_utf8_lossy(&bytes);
    if database::is_in(&text) {
        return project(Database::read(&text, &name, file.parent().unwrap_or(&here))?);
    }
    let mut flags = flags.to_vec();
    let language = language_of(&name, &flags).unwrap_or(Language::C);
    ensure!(
        matches!(language, Language::C | Language::Cpp | Language::Rust),
        "{source} is {}; loops are found in C, C++ and Rust",
        language.label()
    );
    let path = match source {
        Source::Path(_) => name.clone(),
        Source::Stdin => {
            let path = scratch.join(language.file_name());
            fs::write(&path, &bytes)?;
            flags.extend(["-iquote", "."].map(String::from));
            path.to_string_lossy().into_owned()
        }
    };
    ensure!(
        Language::of_file(&path).is_some() || flags.iter().any(|flag| flag.starts_with("-x")),
        "the language of {source} is not known; name it, as with `-- -xc`"
    );
    Ok(Work::Source(Compile { name, folder: here, path, language, flags }))
}
