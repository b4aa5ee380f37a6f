//! `cutaway loops`: a verdict for each loop, with the fixes that were tried.
//!
//! The compiler runs as the user would run it: here, with their rights. An edit is tried on a copy,
//! so their files are never written to.

mod baseline;
mod brief;
mod heat;
mod listing;
mod project;
mod units;

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use cutaway_advisor::{Budget, Simulator, ToolError};
use cutaway_core::advice::Survey;
use cutaway_core::cost::{Costs, Cpu};
use cutaway_core::view::panel::count;
use cutaway_core::workspace::{FixScope, Language, Position};
use serde_json::{Value, json};

use self::baseline::Listing;
use self::heat::{Code, Given, Measured};
use self::listing::Listed;
use self::project::Project;
use self::units::{Compile, Work};
use super::settings::Settings;
use super::source::Source;
use crate::compilers::advice::{self, Workbench};
use crate::compilers::mca::{self, Mca};
use crate::compilers::sysroot::Headers;
use crate::compilers::{Call, Depth, Installed, clang, demangling, rustc};
use crate::config::Config;

/// Says of each loop whether it is vectorised, why not, and which edits make it so.
#[derive(clap::Args)]
pub struct Loops {
    /// A source file of C, C++ or Rust, a compile_commands.json, or a project's folder.
    file: Source,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Gives the verdicts and their reasons, and tries no edit. A project is then compiled only once,
    /// and the reasons are clang's.
    #[arg(long)]
    no_fixes: bool,
    /// Exits with 1 if a loop is no longer vectorised that was in this earlier output of --format json.
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<Source>,
    /// Puts the hottest loops first, by what `perf script` or `perf report` prints with source lines,
    /// or by a .profdata.
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Adds what llvm-mca estimates for each loop and each fix on this processor.
    #[arg(long, value_parser = PossibleValuesParser::new(Cpu::all().map(|cpu| cpu.id)))]
    cpu: Option<String>,
    /// The compiler's flags. They follow those of a compile_commands.json.
    #[arg(last = true)]
    flags: Vec<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Loops {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (config, scratch) = (self.settings.load()?, tempfile::tempdir()?);
        let baseline = self.baseline.as_ref().map(Listing::read).transpose()?;
        let given = self.profile.as_deref().map(Given::read).transpose()?;
        let (listing, failures) = match units::read(&self.file, &self.flags, scratch.path())? {
            Work::Source(compile) => {
                let listed =
                    self.advise(&compile, &config, given.as_ref(), config.workers.get())?;
                (self.list(&[listed], given.as_ref(), out)?, 0)
            }
            Work::Project(database, flags) => {
                let clang = installed("clang", &config)?;
                let (opt, workers) = (opt_beside(&clang, &config), config.workers.get());
                let project = Project { database: &database, flags: &flags, clang, opt, workers };
                self.list_project(&project, &config, given.as_ref(), out)?
            }
        };
        if matches!(self.format, Format::Json) {
            serde_json::to_writer(&mut *out, &listing)?;
            writeln!(out)?;
        }
        out.flush()?;
        ensure!(failures == 0, "the loops of {} are missing", count(failures, "unit"));
        baseline.map_or(Ok(()), |old| old.check(&serde_json::from_value(listing)?))
    }

    /// Writes the text, if that is the format, and returns the JSON.
    fn list(&self, listed: &[Listed], given: Option<&Given>, out: &mut dyn Write) -> Result<Value> {
        let measured = given.map(|given| given.measure(listed.iter().map(|unit| &unit.code)));
        if matches!(self.format, Format::Text) {
            listing::write_text(listed, measured.as_ref(), out)?;
        }
        let starts = listed
            .iter()
            .flat_map(|unit| &unit.report.loops)
            .map(|it| it.answer.subject.position());
        Ok(document(listing::entries(listed), starts, measured.as_ref()))
    }

    /// Likewise for a project. It also returns how many units failed.
    fn list_project(
        &self,
        project: &Project,
        config: &Config,
        given: Option<&Given>,
        out: &mut dyn Write,
    ) -> Result<(Value, usize)> {
        let root = &project.database.root;
        if !self.no_fixes || self.cpu.is_some() || matches!(given, Some(Given::Counters { .. })) {
            let parallelism = (project.workers / project.database.names().len().max(1)).max(1);
            let (listed, failures) = project.map(&Depth::Headers, |unit, findings| {
                let headers = Headers::find(&project.clang, &findings.flags, &[&unit.name]);
                let flags =
                    [clang::including_sources(&findings.flags), headers.system_flags()].concat();
                self.advise(&Compile::of_unit(unit, root, flags), config, given, parallelism)
            });
            return Ok((self.list(&listed, given, out)?, failures));
        }
        let (surveys, failures) = project
            .map(&Depth::Survey { counters: None }, |unit, findings| {
                Ok((unit.name, findings.survey))
            });
        let merged = Survey::merged_loops(surveys.iter().map(|(name, survey)| (&**name, survey)));
        let loops = Vec::from_iter(merged.into_iter().map(|(_, surveyed)| surveyed));
        let measured = given.map(|given| {
            given.measure(&Vec::from_iter(surveys.iter().map(|(_, survey)| Code::from(survey))))
        });
        if matches!(self.format, Format::Text) {
            brief::write_text(&loops, measured.as_ref(), out)?;
        }
        let starts = loops.iter().map(|it| Some(&it.position));
        Ok((document(brief::entries(&loops, root), starts, measured.as_ref()), failures))
    }

    fn advise(
        &self,
        unit: &Compile,
        config: &Config,
        given: Option<&Given>,
        parallelism: usize,
    ) -> Result<Listed> {
        let wanted = if self.no_fixes { FixScope::Nothing } else { FixScope::EveryLoop };
        advise(unit, config, &wanted, self.cpu.as_deref(), given, parallelism)
    }
}

/// The JSON, from each loop's entry and where that loop starts.
fn document<'a>(
    mut entries: Vec<Value>,
    starts: impl Iterator<Item = Option<&'a Position>>,
    measured: Option<&Measured>,
) -> Value {
    let Some(measured) = measured else { return json!({ "loops": entries }) };
    entries
        .iter_mut()
        .zip(starts)
        .for_each(|(entry, start)| entry["heat"] = measured.share(start).into());
    json!({ "loops": entries, "profile": measured.entry() })
}

fn installed(program: &str, config: &Config) -> Result<PathBuf> {
    Installed::first(program, &config.toolchains, &config.compilers).with_context(|| {
        format!("`{program}` is not installed; `cutaway doctor` says how to get it")
    })
}

/// The `opt` of a compiler's installation, or else any.
fn opt_beside(compiler: &Path, config: &Config) -> Option<PathBuf> {
    let beside = compiler.canonicalize().ok().map(|path| path.with_file_name("opt"));
    beside.filter(|opt| opt.is_file()).or_else(|| installed("opt", config).ok())
}

fn demangle(symbols: &[&str], config: &Config) -> Option<String> {
    let call =
        Call::new(installed(demangling::PROGRAM, config).ok()?).args(symbols.iter().copied());
    advice::output(Call::command, &call).ok().map(|[names, _]| names)
}

fn advise(
    unit: &Compile,
    config: &Config,
    wanted: &FixScope,
    cpu: Option<&str>,
    given: Option<&Given>,
    parallelism: usize,
) -> Result<Listed> {
    let pipeline =
        if unit.language == Language::Rust { &rustc::PIPELINE } else { &clang::PIPELINE };
    let program = installed(pipeline.program, config)?;
    let advising = pipeline.advising.as_ref().context("this compiler makes no remarks")?;
    let file = unit.read()?;
    let call = match unit.language {
        Language::Rust => rustc::printing_ir(program.clone(), &file, &unit.flags),
        _ => Call::new(program.clone())
            .args(Headers::find(&program, &unit.flags, &[&unit.path]).flags())
            .args(&unit.flags)
            .args(["-fno-discard-value-names", "-fno-color-diagnostics", "-Qunused-arguments"])
            .args(["-S", "-emit-llvm", "-o", "-", &unit.path]),
    };
    let workbench = Workbench {
        advising,
        call: call.inside(unit.folder.clone()),
        opt: (advising.own_opt)(&program).or_else(|| opt_beside(&program, config)),
        language: unit.language,
        flags: unit.flags.clone(),
        files: vec![file.clone()],
        scratch: std::path::absolute(env::temp_dir())?,
        command: Call::command,
    };
    let budget = Budget { deadline: None, parallelism };
    let mca = Mca {
        program: installed(mca::PROGRAM, config).ok(),
        scratch: workbench.scratch.clone(),
        command: Call::command,
    };
    let run = |text: &str, flags: &[String]| mca.run(text, flags);
    let estimate = || match cpu {
        Some(cpu) => cutaway_advisor::estimate(
            &workbench,
            Simulator { run: &run, cpu, deadline: None },
            wanted,
            budget,
        ),
        None => Ok(Costs::default()),
    };
    let advice =
        cutaway_advisor::advise(&workbench, wanted, budget).and_then(|(report, trials)| {
            let code = given.map(|given| given.code_of(&workbench, &report)).transpose()?;
            Ok((report, trials, estimate()?, code.unwrap_or_default()))
        });
    match advice {
        Ok((mut report, mut trials, costs, code)) => {
            demangling::supply(&|symbols| demangle(symbols, config), &mut report, &mut trials);
            report.caveats.iter().for_each(|caveat| eprintln!("cutaway: {}: {caveat}", unit.name));
            Ok(Listed { name: unit.name.clone(), file, report, trials, costs, code })
        }
        Err(ToolError::Failed { log }) => {
            bail!("{} failed on {}:\n{log}", pipeline.program, unit.name)
        }
        Err(error) => Err(error).context(unit.name.clone()),
    }
}
