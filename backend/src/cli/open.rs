//! `cutaway open`: the app on one of the user's files, with the user's headers.

use std::io::Write;
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result};
use cutaway_core::lesson;
use cutaway_core::session::{Identify, Request, Session};
use cutaway_core::workspace::{Encoding, File, Input, Language};

use super::serve::{address, announce};
use super::settings::Settings;
use super::source::Source;
use super::usage_error;
use crate::compilers::{Installed, quoted};
use crate::config::Config;
use crate::course;
use crate::links::Location;
use crate::project::Project;
use crate::routes;
use crate::server::{self, Followed, Secret};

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

        let is_for_clang =
            matches!(language, Language::C | Language::Cpp | Language::Cuda | Language::Hip);
        let clang = Installed::first("clang", &config.toolchains, &config.compilers);
        let database = match Location::parse(config.database.as_deref())? {
            Location::Sqlite(file) => Some(file),
            Location::Postgres(_) => None,
        };
        let folder = path.as_deref().and_then(Path::parent).unwrap_or(&here);
        let project =
            Project::new(folder, &here, &self.flags, clang.filter(|_| is_for_clang), database)?;
        let flags = quoted(project.flags().iter().map(String::as_str));
        let input =
            Input { files: vec![File::from_bytes(name, bytes)], ..Input::new(language, "", flags) };

        // A header may have changed since the same source was last compiled.
        config.cache_mb = 0;
        serve(config, Some(Followed::start(path, input, project)), "", out)
    }
}

/// Serves with a new secret, and opens the browser on the address that has it.
fn serve(
    config: Config,
    followed: Option<Followed>,
    fragment: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let secret = Secret::new()?;
    server::run(config, followed, Some(secret.clone()), routes::service, |url| {
        let url = secret.address(url) + fragment;
        launch_browser(&url);
        announce(out, &url)
    })
}

/// Serves the lesson's folder, which the page reads anew each time that the lesson is opened.
fn open_lesson(config: Config, path: &Path, out: &mut dyn Write) -> Result<()> {
    let name = course::name_of(path);
    let name =
        name.context("a lesson's name may have letters, digits, `-` and `_`, before `.md`")?;
    let config = Config { lessons: path.parent().map(Path::to_owned), ..config };
    serve(config, None, &format!("#{}course/{name}", lesson::FRAGMENT_PREFIX), out)
}

/// The language of IR, which is known from its content.
fn language_of(bytes: &[u8]) -> Option<Language> {
    let (text, encoding) = Encoding::encode(bytes.to_vec());
    Identify { text, encoding }.answer(&mut Session::default())
}

/// Starts `$BROWSER`, or the desktop's choice. If there is none, the address is printed anyway.
fn launch_browser(url: &str) {
    let mut browser = Command::new(env::var_os("BROWSER").unwrap_or("xdg-open".into()));
    browser.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    thread::spawn(move || browser.status());
}
