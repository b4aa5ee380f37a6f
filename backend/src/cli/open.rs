//! `cutaway open`: the app on one of the user's files, with the user's headers.
//!
//! Compilers still run in the sandbox, in a scratch folder. So the paths in the flags are made
//! absolute, and they and the file's project are added to what compilers may read.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result};
use cutaway_core::lesson;
use cutaway_core::view::session::{Identify, Request, Session};
use cutaway_core::workspace::{Encoding, File, Input, Language};

use super::serve::{address, announce};
use super::settings::Settings;
use super::source::Source;
use super::usage_error;
use crate::config::Config;
use crate::course;
use crate::server::{self, Followed};

/// The flags whose value is a path, joined to them or in the next word.
const PATH_FLAGS: &[&str] = &[
    "-I",
    "-idirafter",
    "-imacros",
    "-include",
    "-iquote",
    "-isysroot",
    "-isystem",
    "--sysroot=",
    "--sysroot",
    "--cuda-path=",
    "--rocm-path=",
    "--gcc-toolchain=",
    "@",
];

/// Serves the app to this machine, and opens the browser on a file, following changes to it.
#[derive(clap::Args)]
pub struct Open {
    /// Source code, IR or a lesson.
    file: Source,
    /// The compiler's flags.
    #[arg(last = true)]
    flags: Vec<String>,
    /// A loopback address to listen on.
    #[arg(long, value_name = "ADDR", value_parser = address, default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    #[command(flatten)]
    settings: Settings,
}

impl Open {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        if !self.listen.ip().is_loopback() {
            return Err(usage_error(
                "`open` lets compilers read your files, so it listens only on loopback",
            ));
        }
        let mut config = self.settings.load()?;
        (config.listen, config.public_url) = (self.listen, None);
        let (bytes, here) = (self.file.read()?, env::current_dir()?);
        let path = match &self.file {
            Source::Path(path) => Some(here.join(path)),
            Source::Stdin => None,
        };
        let name = path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
        if let Some(path) =
            path.as_deref().filter(|_| name.as_deref().is_some_and(lesson::is_file_name))
        {
            return open_lesson(config, path, out);
        }
        let language = name
            .as_deref()
            .and_then(|name| Language::of_source(name, &String::from_utf8_lossy(&bytes)))
            .or_else(|| language_of(&bytes));
        let language =
            language.with_context(|| format!("cannot tell the language of {}", self.file))?;
        let name =
            name.as_deref().unwrap_or(language.file_name()).trim_start_matches(['-', '@', '.']);

        let folder = path.as_deref().and_then(Path::parent).unwrap_or(&here).canonicalize()?;
        let (mut flags, named) = with_absolute_paths(self.flags, &here);
        if matches!(language, Language::C | Language::Cpp | Language::Cuda | Language::Hip) {
            flags.extend(["-iquote".into(), folder.display().to_string()]);
        }
        let flags = crate::compilers::quoted(flags.iter().map(String::as_str));
        let input =
            Input { files: vec![File::from_bytes(name, bytes)], ..Input::new(language, "", flags) };

        config.readable.extend(named.into_iter().chain([project(&folder, &here).to_owned()]));
        // A header may have changed since the same source was last compiled.
        config.cache_mb = 0;
        server::run(config, Some(Followed::start(path, input)), |url| {
            launch_browser(url);
            announce(out, url)
        })
    }
}

/// Serves the lesson's folder, which the page reads anew each time that the lesson is opened.
fn open_lesson(config: Config, path: &Path, out: &mut dyn Write) -> Result<()> {
    let name = course::name_of(path);
    let name =
        name.context("a lesson's name may have letters, digits, `-` and `_`, before `.md`")?;
    let config = Config { lessons: path.parent().map(Path::to_owned), ..config };
    server::run(config, None, |url| {
        let url = format!("{url}#{}course/{name}", lesson::FRAGMENT_PREFIX);
        launch_browser(&url);
        announce(out, &url)
    })
}

/// The language of IR, which is known from its content.
fn language_of(bytes: &[u8]) -> Option<Language> {
    let (text, encoding) = Encoding::encode(bytes.to_vec());
    Identify { text, encoding }.answer(&mut Session::default())
}

/// The git work tree around `folder`, or else the current folder if that is around it. Neither
/// counts if it holds the whole home folder.
fn project<'a>(folder: &'a Path, here: &Path) -> &'a Path {
    let home = env::home_dir().unwrap_or_else(|| "/".into());
    let around = || folder.ancestors().take_while(|above| !home.starts_with(above));
    let tree = around().find(|above| above.join(".git").exists());
    tree.or_else(|| around().find(|&above| above == here)).unwrap_or(folder)
}

/// The flags, with each path that exists made absolute; and those paths.
fn with_absolute_paths(mut flags: Vec<String>, here: &Path) -> (Vec<String>, Vec<PathBuf>) {
    let (mut paths, mut is_value) = (Vec::new(), false);
    for word in &mut flags {
        let flag = if is_value {
            Some(&"")
        } else {
            PATH_FLAGS.iter().find(|flag| word.starts_with(**flag))
        };
        is_value = flag.is_some_and(|flag| flag == word);
        if let Some(flag) = flag
            && !is_value
            && let Ok(path) = here.join(&word[flag.len()..]).canonicalize()
        {
            *word = format!("{flag}{}", path.display());
            paths.push(path);
        }
    }
    (flags, paths)
}

/// Starts `$BROWSER`, or the desktop's choice. If there is none, the address is printed anyway.
fn launch_browser(url: &str) {
    let mut browser = Command::new(env::var_os("BROWSER").unwrap_or("xdg-open".into()));
    browser.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    thread::spawn(move || browser.status());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_exist_are_made_absolute() {
        let flags = ["-Isrc", "-isystem", "src", "-include", "vector", "-Dsrc", "src"];
        let here = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
        let (flags, paths) = with_absolute_paths(flags.map(String::from).into(), &here);
        let src = here.join("src");
        let expected = format!("-I{0} -isystem {0} -include vector -Dsrc src", src.display());
        assert_eq!((flags.join(" "), paths), (expected, vec![src.clone(), src]));
    }
}
