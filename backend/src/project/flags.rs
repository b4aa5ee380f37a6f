//! The user's flags, moved from the folder that they were typed in to the one that paths start from.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use cutaway_core::driver::args::LONGEST;
use serde::{Deserialize, Serialize};

use super::paths::{real, relative};

/// How deep response files may name others.
const MAX_NESTING: usize = 8;
/// The most words that they may come to.
const MAX_WORDS: usize = 100_000;

/// What a flag's value is the path of.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    /// A folder that is searched for headers.
    Headers,
    File,
    /// An installation, of which the compiler reads more than headers.
    Sdk,
}

/// The flags whose value is a path, joined to them or in the next word.
const PATH_FLAGS: [(&str, Operand); 21] = [
    ("-I", Operand::Headers),
    ("-idirafter", Operand::Headers),
    ("-iquote", Operand::Headers),
    ("-isystem", Operand::Headers),
    ("--include-directory=", Operand::Headers),
    ("--embed-dir=", Operand::Headers),
    ("-cxx-isystem", Operand::Headers),
    ("-fprofile-instr-use=", Operand::File),
    ("-fprofile-list=", Operand::File),
    ("-fprofile-sample-use=", Operand::File),
    ("-fprofile-use=", Operand::File),
    ("-fsanitize-ignorelist=", Operand::File),
    ("--include=", Operand::File),
    ("-imacros", Operand::File),
    ("-include", Operand::File),
    ("-isysroot", Operand::Sdk),
    ("--sysroot=", Operand::Sdk),
    ("--sysroot", Operand::Sdk),
    ("--cuda-path=", Operand::Sdk),
    ("--rocm-path=", Operand::Sdk),
    ("--gcc-toolchain=", Operand::Sdk),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Flags {
    pub words: Vec<String>,
    /// The folders of headers, as `words` has them.
    pub searched: Vec<PathBuf>,
    /// The files that they name, likewise.
    pub files: Vec<PathBuf>,
    /// The installations, by their absolute paths.
    pub sdks: Vec<PathBuf>,
}

impl Flags {
    /// Reads flags that were typed in `here`. A path becomes relative to `folder`,
    /// unless it was absolute and is neither in the project nor in the home folder.
    pub fn read(typed: &[String], here: &Path, folder: &Path) -> io::Result<Self> {
        let (mut flags, mut awaited) = (Self::default(), None);
        for mut word in without_response_files(typed, here)? {
            let joined = || PATH_FLAGS.into_iter().find(|(flag, _)| word.starts_with(flag));
            match awaited.take().map(|operand| ("", operand)).or_else(joined) {
                Some((flag, operand)) if word == flag => awaited = Some(operand),
                Some((flag, operand)) => {
                    if let Some(path) = moved(word[flag.len()..].as_ref(), operand, here, folder) {
                        word = format!("{flag}{}", path.display());
                        match operand {
                            Operand::Headers => flags.searched.push(path),
                            Operand::File => flags.files.push(path),
                            Operand::Sdk => flags.sdks.push(path),
                        }
                    }
                }
                None => {}
            }
            flags.words.push(word);
        }
        Ok(flags)
    }

    /// These flags, and then some more.
    pub fn followed_by(mut self, more: &Self) -> Self {
        self.words.extend_from_slice(&more.words);
        self.searched.extend_from_slice(&more.searched);
        self.files.extend_from_slice(&more.files);
        self.sdks.extend_from_slice(&more.sdks);
        self
    }
}

/// The words, with those of each response file in the place of its `@FILE`.
pub fn without_response_files(typed: &[String], here: &Path) -> io::Result<Vec<String>> {
    expanded(typed, here, MAX_NESTING)
}

fn expanded(typed: &[String], here: &Path, nesting: usize) -> io::Result<Vec<String>> {
    let mut words = Vec::new();
    for word in typed {
        let Some(file) = word.strip_prefix('@') else {
            words.push(word.clone());
            continue;
        };
        let failed = |why: String| io::Error::other(format!("cannot read {word}: {why}"));
        let inner = nesting.checked_sub(1).ok_or_else(|| failed("it names itself".into()))?;
        let path = here.join(file);
        let metadata = path.metadata().map_err(|it| failed(it.to_string()))?;
        if metadata.len() > LONGEST as u64 || words.len() > MAX_WORDS || !metadata.is_file() {
            return Err(failed("it is too long, or is no file".into()));
        }
        let text = fs::read_to_string(path).map_err(|it| failed(it.to_string()))?;
        let held = shlex::split(&text.trim_start_matches('\u{feff}').replace('\r', ""));
        let held = held.ok_or_else(|| failed("a quote is not closed".into()))?;
        words.extend(expanded(&held, here, inner)?);
    }
    Ok(words)
}

/// A folder of headers may be one that the build has yet to make.
fn moved(typed: &Path, operand: Operand, here: &Path, folder: &Path) -> Option<PathBuf> {
    let path = real(&here.join(typed));
    let is_plain_folder = operand == Operand::Headers && !typed.to_str()?.starts_with(['=', '-']);
    if !(is_plain_folder || path.exists()) {
        return None;
    }
    let tree = folder.ancestors().find(|above| above.join(".git").exists());
    let own = [env::home_dir(), Some(here.into()), Some(folder.into()), tree.map(Into::into)];
    let mut own = own.into_iter().flatten().filter_map(|it| it.canonicalize().ok());
    let is_own = typed.is_relative() || own.any(|it| it.parent().is_some() && path.starts_with(it));
    Some(if is_own && operand != Operand::Sdk { relative(&path, folder) } else { path })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_exist_start_from_the_sources_folder() {
        let here = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
        let absolute = format!("-I{}", here.join("src/cli").display());
        let typed =
            ["-Isrc", "-isystem", "tests", &absolute, "-include", "vector", "-Dsrc", "-I/usr"];
        let flags = Flags::read(&typed.map(String::from), &here, &here.join("src")).unwrap();
        assert_eq!(
            flags.words.join(" "),
            "-I. -isystem ../tests -Icli -include vector -Dsrc -I/usr"
        );
    }
}
