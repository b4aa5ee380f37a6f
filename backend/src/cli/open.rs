//! `cutaway open`: the app on the user's project, or on one of their files with its headers.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use cutaway_core::heat::ProfileFormat;
use cutaway_core::lesson;
use cutaway_core::session::{Identify, Request, Session};
use cutaway_core::view::panel::count;
use cutaway_core::workspace::{Encoding, File, Input, Language};

use super::serve::{address, announce};
use super::settings::Settings;
use super::source::Source;
use super::usage_error;
use crate::compilers::{Installed, quoted};
use crate::config::Config;
use crate::course;
use crate::links::Location;
use crate::project::paths::{descends, real, relative};
use crate::project::{Access, Database, Flags, find_database};
use crate::routes;
use crate::server::{self, Followed, Local, Project, Secret, Start, Surveyor};

/// Serves the app to this machine, and opens the browser on a project or a file, following changes to it.
#[derive(clap::Args)]
pub struct Open {
    /// A project's folder or any file in it, or else source code, IR or a lesson.
    #[arg(value_name = "PATH")]
    file: Source,
    /// The compiler's flags. They follow those of a project's compile_commands.json.
    #[arg(last = true)]
    flags: Vec<String>,
    /// A profile to show: what `perf script` or `perf report` prints with source lines, or a .profdata.
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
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
        let here = env::current_dir()?;
        if let Some(path) = &self.profile {
            let bytes = Source::Path(path.clone()).read()?;
            ProfileFormat::of(&bytes).with_context(|| format!("cannot load {}", path.display()))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            config.profile = Some(File::from_bytes(name, bytes).into());
        }
        let path = match &self.file {
            Source::Path(path) => Some(here.join(path)),
            Source::Stdin => None,
        };
        if let Some(target) = path.as_deref().and_then(|path| path.canonicalize().ok())
            && let Some(database) = self.find_project(&target, &here)?
        {
            let flags = Flags::read(&self.flags, &here, &database.root)?;
            return open_project(config.for_project(), database, &target, flags, out);
        }
        let bytes = self.file.read()?;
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
        let folder = path.as_deref().and_then(Path::parent).unwrap_or(&here).canonicalize()?;
        let flags = Flags::read(&self.flags, &here, &folder)?;
        let access = Access { folder, flags, links: links(&config)? };
        let flags = quoted(access.flags.words.iter().map(String::as_str));
        let input =
            Input { files: vec![File::from_bytes(name, bytes)], ..Input::new(language, "", flags) };

        // A header may have changed since the same source was last compiled.
        config.cache_mb = 0;
        let followed = Followed::start(path, input, access, clang.filter(|_| is_for_clang));
        serve(config, Some(Local::File(followed)), "", out)
    }

    /// The database that compiles the target. A folder must have one, and a file can do without.
    fn find_project(&self, target: &Path, here: &Path) -> Result<Option<Database>> {
        let name = target.to_string_lossy();
        let is_code = matches!(Language::of_file(&name), Some(Language::C | Language::Cpp))
            || File::new(&*name, "").is_header();
        let found = if is_code || target.is_dir() { find_database(target) } else { None };
        ensure!(
            found.is_some() || !target.is_dir(),
            "no {} for C or C++ was found in {}, above it or in a build folder. CMake writes one \
             with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always does, and `bear -- make` does \
             for any other build",
            Database::FILE,
            self.file,
        );
        let Some((path, database)) = found else { return Ok(None) };
        eprintln!("cutaway: using {}", relative(&path, &real(here)).display());
        let left_out = Vec::from_iter(database.names().filter(|name| !descends(name.as_ref())));
        if let Some(first) = left_out.first() {
            let (units, root) = (count(left_out.len(), "unit"), database.root.display());
            eprintln!(
                "cutaway: leaving out {units} in hidden folders or outside {root}, such as {first}"
            );
        }
        Ok(Some(database))
    }
}

/// The file that holds the links, if they are in one.
fn links(config: &Config) -> Result<Option<PathBuf>> {
    Ok(match Location::parse(config.database.as_deref())? {
        Location::Sqlite(file) => Some(real(&file)),
        Location::Postgres(_) => None,
    })
}

fn open_project(
    config: Config,
    database: Database,
    target: &Path,
    flags: Flags,
    out: &mut dyn Write,
) -> Result<()> {
    let path = relative(target, &database.root);
    let start = match target.is_dir() {
        true => Start::Folder(path),
        false => Start::File(path.to_string_lossy().into_owned()),
    };
    let project = Arc::new(Project::new(database, start, flags, links(&config)?));
    let surveyor = Surveyor::new(project.clone(), config.workers.get());
    serve(config, Some(Local::Project(project, surveyor.into())), "", out)
}

/// Serves with a new secret, and opens the browser on the address that has it.
fn serve(config: Config, local: Option<Local>, fragment: &str, out: &mut dyn Write) -> Result<()> {
    let secret = Secret::new()?;
    server::run(config, local, Some(secret.clone()), routes::service, |url| {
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
