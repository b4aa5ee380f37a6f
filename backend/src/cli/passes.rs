//! `cutaway passes`: the runs of passes that changed the IR.
//!
//! The compiler runs as the user would run it: here, with their rights, and with no flag of ours
//! but those that ask for dumps. Dumps are read as they come, and only their headers are kept.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cutaway_core::formats;
use cutaway_core::passes::log::Header;
use cutaway_core::workspace::Language;

use super::settings::Settings;
use super::source::Source;
use crate::compilers::{Installed, dumping, rustc};

/// How many of a failed compiler's complaints are passed on.
const MAX_COMPLAINTS: usize = 20;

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
        if program == "rustc" {
            rustc::add_defaults(&mut command, &path, &String::from_utf8_lossy(&bytes), &self.flags);
        }
        command
            .args(&self.flags)
            .args(output)
            .args(dumping::flags(program, None).unwrap_or_default());
        command.arg(path).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;

        let (input, log) = child.stdin.take().zip(child.stderr.take()).context("no pipes")?;
        // A compiler that reads a file closes this pipe unread.
        std::thread::spawn(move || { input }.write_all(&bytes));
        let listed = list(BufReader::new(log), out);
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

/// Writes the runs in a log, and returns the errors in it.
fn list(log: impl BufRead, out: &mut dyn Write) -> Result<Vec<String>> {
    let (mut complaints, mut announced) = (Vec::new(), Announced::default());
    for line in log.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        match Header::read(&line) {
            Some(Header { pass, unit, after: true }) => writeln!(out, "{pass}\t{unit}")?,
            Some(header) => announced.next(header.pass, out)?,
            None if is_complaint(&line) && complaints.len() < MAX_COMPLAINTS => {
                complaints.push(line)
            }
            None if announced.pass.is_some() => announced.dump.push_str(&line),
            None => {}
        }
    }
    announced.next("", out)?;
    Ok(complaints)
}

fn is_complaint(line: &str) -> bool {
    line.starts_with("error") || line.starts_with("opt: ") || line.contains(": error")
}

/// `spirv-opt` dumps before every pass, so whether one changed anything shows in the next dump.
#[derive(Default)]
struct Announced {
    /// The pass whose input is being read, and that input so far.
    pass: Option<String>,
    dump: String,
    /// The pass before it, and its input.
    earlier: Option<(String, String)>,
}

impl Announced {
    fn next(&mut self, pass: &str, out: &mut dyn Write) -> Result<()> {
        let dump = std::mem::take(&mut self.dump);
        if let Some((pass, _)) = self.earlier.take().filter(|(_, given)| *given != dump) {
            writeln!(out, "{pass}\t[module]")?;
        }
        self.earlier = self.pass.replace(pass.to_owned()).map(|pass| (pass, dump));
        Ok(())
    }
}
