//! What there is to compile: one source, or the entries of a compilation database.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use cutaway_core::driver::database::{self, Entry};
use cutaway_core::text::Lines;
use cutaway_core::workspace::{File, Language};

use crate::cli::source::Source;

/// The options of a build that write files, with how many words follow each.
const WRITING: [(&str, usize); 11] = [
    ("-c", 0),
    ("-o", 1),
    ("-MD", 0),
    ("-MMD", 0),
    ("-MP", 0),
    ("-MF", 1),
    ("-MT", 1),
    ("-MQ", 1),
    ("-MJ", 1),
    ("-save-temps", 0),
    ("--serialize-diagnostics", 1),
];

/// The programs that a build may put before its compiler.
const LAUNCHERS: [&str; 3] = ["ccache", "sccache", "distcc"];

pub struct Unit {
    /// What the output calls it.
    pub name: String,
    /// The folder to compile in, and its path from there.
    pub folder: PathBuf,
    pub path: String,
    pub language: Language,
    pub flags: Vec<String>,
}

impl Unit {
    pub fn read(&self) -> Result<File> {
        Ok(File::from_bytes(&self.path, Source::Path(self.folder.join(&self.path)).read()?))
    }
}

/// The units that `FILE` stands for. Standard input is put into the folder `scratch`.
pub fn read(source: &Source, flags: &[String], scratch: &Path) -> Result<Vec<Unit>> {
    let (bytes, here) = (source.read()?, env::current_dir()?);
    let text = String::from_utf8_lossy(&bytes);
    if database::is_in(&text) {
        let entries = database::read(&text).map_err(|fault| {
            anyhow!(
                "{source}:{}: {}",
                Lines::new(&text).position(fault.span.start).0,
                fault.message
            )
        })?;
        let units = entries.into_iter().map(|entry| of_entry(entry, flags, &here));
        return units.filter_map(Result::transpose).collect();
    }
    let (mut flags, name) = (flags.to_vec(), source.to_string());
    let language = language(&name, &flags).unwrap_or(Language::C);
    ensure!(
        is_covered(language),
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
    Ok(vec![Unit { name, folder: here, path, language, flags }])
}

/// An entry for another language, such as assembly, has no unit.
fn of_entry(entry: Entry, more: &[String], here: &Path) -> Result<Option<Unit>> {
    let Entry { file, command, directory } = entry;
    let words = shlex::split(&command);
    let words = words.with_context(|| format!("the command for {file} has an open quote"))?;
    let folder = here.join(directory);
    let is_launcher = |word: &String| LAUNCHERS.iter().any(|it| Path::new(word).ends_with(it));
    let mut words = words.into_iter().skip_while(is_launcher);
    let is_for_cpp = words.next().is_some_and(|compiler| compiler.contains("++"));
    let is_source = |word: &str| {
        let real = |path: &str| folder.join(path).canonicalize().ok();
        word == file
            || (!word.starts_with('-') && real(word).is_some_and(|it| Some(it) == real(&file)))
    };
    let mut flags = Vec::from_iter(is_for_cpp.then(|| "--driver-mode=g++".to_owned()));
    while let Some(word) = words.next() {
        match WRITING.iter().find(|(option, _)| *option == word) {
            Some(&(_, operands)) => words.by_ref().take(operands).for_each(drop),
            None if word == "--" || is_source(&word) || word.starts_with("-Wp,-M") => {}
            None => flags.push(word),
        }
    }
    flags.extend_from_slice(more);
    let language = match language(&file, &flags) {
        Some(Language::C) if is_for_cpp => Language::Cpp,
        Some(language @ (Language::C | Language::Cpp)) => language,
        _ => return Ok(None),
    };
    Ok(Some(Unit { name: file.clone(), folder, path: file, language, flags }))
}

fn language(name: &str, flags: &[String]) -> Option<Language> {
    let joined = flags.iter().filter_map(|flag| flag.strip_prefix("-x"));
    let apart = flags.windows(2).filter(|pair| pair[0] == "-x").map(|pair| &*pair[1]);
    match joined.chain(apart).rfind(|named| !named.is_empty()) {
        Some("c") => Some(Language::C),
        Some("c++") => Some(Language::Cpp),
        _ => Language::of_file(name),
    }
}

fn is_covered(language: Language) -> bool {
    matches!(language, Language::C | Language::Cpp | Language::Rust)
}
