//! `cutaway passes`: the runs of passes that changed the IR.
//!
//! The compiler runs as the user would run it: here, with their rights, and with no flag of ours
//! but those that ask for dumps and find another target's headers. Dumps are read as they come, one
//! at a time.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cutaway_core::formats;
use cutaway_core::passes::log::{Entry, Event, Header};
use cutaway_core::workspace::Language;

use super::settings::Settings;
use super::source::Source;
use crate::compilers::dumping::{self, Scope};
use crate::compilers::sysroot::Headers;
use crate::compilers::{Installed, rustc};

/// Prints each pass run that changed the IR: the pass, a tab, and what it ran on.
#[derive(clap::Args)]
pub struct Passes {
    /// Source code or IR.
    file: Source,
    /// The compiler's flags; for IR, the pipeline.
    #[arg(last = true)]
    flags: Vec<String>,
    #[command(flatten)]
    settings: Settings,
}

impl Passes {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let bytes = self.file.read()?;
        let path = match &self.file {
            Source::Path(path) => path.clone(),
            Source::Stdin => "-".into(),
        };
        let (program, output) = tool(&path.to_string_lossy(), &bytes);
        let config = self.settings.load()?;
        let found = Installed::first(program, &config.toolchains, &config.compilers);
        let mut command = Command::new(found.with_context(|| {
            format!("`{program}` is not installed; `cutaway doctor` says how to get it")
        })?);
        if program == "clang" {
            let clang = command.get_program().as_ref();
            command.args(Headers::find(clang, &self.flags, &[&path.to_string_lossy()]).flags());
        }
        if program == "rustc" {
            rustc::add_defaults(&mut command, &path, &String::from_utf8_lossy(&bytes), &self.flags);
        }
        command
            .args(&self.flags)
            .args(output)
            .args(dumping::flags(program, Scope::Headers).unwrap_or_default());
        command.arg(path).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;

        let (mut input, log) = child.stdin.take().zip(child.stderr.take()).context("no pipes")?;
        // A compiler that reads a file closes this pipe unread.
        std::thread::spawn(move || input.write_all(&bytes));
        let mut listing = Listing::default();
        let listed = dumping::read(log, |entry| listing.take(entry, out));
        let status = child.wait()?;
        match listed?.join("\n") {
            complaints if complaints.is_empty() => ensure!(status.success(), "{program}: {status}"),
            complaints if !status.success() => bail!("{program} failed:\n{complaints}"),
            _ => {}
        }
        Ok(())
    }
}

/// The program that runs a file's passes, and the flags that stop it after them. What is neither IR
/// nor named for a language is left to clang, which knows many more.
fn tool(name: &str, bytes: &[u8]) -> (&'static str, &'static [&'static str]) {
    let by_content = || match formats::open(bytes.to_vec()) {
        Ok(module) if !module.symbols().is_empty() => Some(module.format().into()),
        Err(formats::OpenError::Bitcode) => Some(Language::Llvm),
        _ => None,
    };
    match Language::of_file(name).or_else(by_content) {
        Some(Language::Llvm) => ("opt", &["-disable-output"]),
        Some(Language::Mlir) => ("mlir-opt", &["--mlir-disable-threading"]),
        Some(Language::Spirv) => ("spirv-opt", &["-o", "-"]),
        Some(Language::Rust) => ("rustc", &["-Ccodegen-units=1", "--emit=llvm-ir", "-o", "-"]),
        _ => ("clang", &["-S", "-emit-llvm", "-o", "-"]),
    }
}

/// Picks the runs that changed the IR out of a log.
#[derive(Default)]
struct Listing {
    /// What the pass that is running runs on. One that invalidates its unit cannot name it later.
    unit: String,
    /// `spirv-opt` dumps before every pass, so what one changed shows in the next dump.
    announced: Option<(String, String)>,
}

impl Listing {
    fn take(&mut self, Entry { header, body }: Entry, out: &mut dyn Write) -> io::Result<()> {
        let Header { pass, unit, .. } = header;
        match header.event {
            Event::Running => unit.clone_into(&mut self.unit),
            Event::After | Event::Deleted => writeln!(out, "{pass}\t{unit}")?,
            Event::Invalidated => writeln!(out, "{pass}\t{}", self.unit)?,
            Event::Before => {
                let earlier = self.announced.replace((pass.to_owned(), body.to_owned()));
                if let Some((pass, _)) = earlier.filter(|(_, given)| given.trim() != body.trim()) {
                    writeln!(out, "{pass}\t[module]")?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
