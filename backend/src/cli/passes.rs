//! `cutaway passes`: the runs of passes that changed the IR.
//!
//! The compiler runs as the user would run it: here, with their rights, and with no flag of ours
//! but those that ask for dumps and find the headers of another target or of a GPU. Dumps are read
//! as they come, one at a time.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cutaway_core::formats;
use cutaway_core::passes::log::{Entry, Event, Header};
use cutaway_core::workspace::Language;

use super::settings::Settings;
use super::source::Source;
use super::spirv;
use crate::compilers::dumping::{self, Scope};
use crate::compilers::sysroot::Headers;
use crate::compilers::{Installed, Pipeline, clang, mlir_opt, opt, rustc, sdk, shaders};

const CHOOSING_AN_SDK: [&str; 5] =
    ["--cuda-path", "--rocm-path", "--hip-path", "-nocudainc", "-nogpuinc"];
const CHOOSING_A_SIDE: [&str; 4] =
    ["--cuda-device-only", "--cuda-host-only", "--offload-device-only", "--offload-host-only"];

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
        let mut bytes = self.file.read()?;
        let mut path = match &self.file {
            Source::Path(path) => path.clone(),
            Source::Stdin => "-".into(),
        };
        let language = language(&path.to_string_lossy(), &bytes);
        let (&Pipeline { program, dump_flags, .. }, output) =
            tool(language).with_context(|| {
                format!(
                    "{}: a shader's passes are spirv-opt's; compile it to SPIR-V first",
                    self.file
                )
            })?;
        let config = self.settings.load()?;
        let found = Installed::first(program, &config.toolchains, &config.compilers);
        let found = found.with_context(|| {
            format!("`{program}` is not installed; `cutaway doctor` says how to get it")
        })?;
        if language == Language::Spirv {
            (bytes, path) = (spirv::binary(&self.file, bytes)?, "-".into());
        }

        let stand_ins = tempfile::tempdir()?;
        for side in sides(language, &self.flags) {
            let mut command = Command::new(&found);
            if program == "clang" {
                let clang = command.get_program().as_ref();
                command.args(Headers::find(clang, &self.flags, &[&path.to_string_lossy()]).flags());
            }
            if !has_any(&self.flags, &CHOOSING_AN_SDK) {
                command.args(sdk::provide(language, stand_ins.path())?);
            }
            if program == "rustc" {
                rustc::add_defaults(
                    &mut command,
                    &path,
                    &String::from_utf8_lossy(&bytes),
                    &self.flags,
                );
            }
            command.args(side).args(&self.flags).args(output);
            command.args(dump_flags(Scope::Headers)).arg(&path);
            let has_dumped = list(program, command, bytes.clone(), out)?;
            // To clang, a file with an unknown ending is for the linker.
            ensure!(
                has_dumped || program != "clang",
                "clang ran no pass on {}; if it is source code, name its language, as with `-- -xc`",
                self.file
            );
        }
        Ok(())
    }
}

/// The flag of each run. In a single run, CUDA's host would wait for NVIDIA's assembler.
fn sides(language: Language, flags: &[String]) -> Vec<Option<&'static str>> {
    if language == Language::Cuda && !has_any(flags, &CHOOSING_A_SIDE) {
        return vec![Some("--offload-device-only"), Some("--offload-host-only")];
    }
    vec![None]
}

fn has_any(flags: &[String], options: &[&str]) -> bool {
    flags.iter().any(|flag| options.iter().any(|option| flag.starts_with(option)))
}

/// What has no name of a language and is not IR counts as C, and is left to clang, which knows many
/// more.
fn language(name: &str, bytes: &[u8]) -> Language {
    let by_content = || match formats::open(bytes.to_vec()) {
        Ok(module) if !module.symbols().is_empty() => Language::of_format(module.format()),
        Err(formats::OpenError::Bitcode) => Some(Language::Llvm),
        _ => None,
    };
    Language::of_file(name).or_else(by_content).unwrap_or(Language::C)
}

/// The program that runs a language's passes, and the flags that stop it after them.
fn tool(language: Language) -> Option<(&'static Pipeline, &'static [&'static str])> {
    Some(match language {
        Language::Glsl | Language::Wgsl => return None,
        Language::Llvm => (&opt::PIPELINE, &["-disable-output"]),
        Language::Mlir => (&mlir_opt::PIPELINE, &["--mlir-disable-threading"]),
        Language::Spirv => (&shaders::tools::PIPELINE, &["-o", "-"]),
        Language::Rust => (&rustc::PIPELINE, &["-Ccodegen-units=1", "--emit=llvm-ir", "-o", "-"]),
        _ => (&clang::PIPELINE, &["-S", "-emit-llvm", "-o", "-"]),
    })
}

/// Runs a compiler and lists its changes. Says whether its log told of any pass.
fn list(program: &str, mut command: Command, bytes: Vec<u8>, out: &mut dyn Write) -> Result<bool> {
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;
    let (mut input, log) = child.stdin.take().zip(child.stderr.take()).context("no pipes")?;
    // A compiler that reads a file closes this pipe unread.
    std::thread::spawn(move || input.write_all(&bytes));

    let (mut listing, mut has_dumped) = (Listing::default(), false);
    let listed = dumping::read(log, |text| {
        cutaway_core::passes::log::entries(&text).try_for_each(|entry| {
            has_dumped = true;
            listing.take(entry, out)
        })
    });
    let status = child.wait()?;
    match listed?.join("\n") {
        complaints if complaints.is_empty() => ensure!(status.success(), "{program}: {status}"),
        complaints if !status.success() => bail!("{program} failed:\n{complaints}"),
        _ => {}
    }
    Ok(has_dumped)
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
