//! `cutaway loops`: a verdict for each loop, with the fixes that were tried.
//!
//! The compiler runs as the user would run it: here, with their rights. An edit is tried on a copy,
//! so their files are never written to.

mod listing;
mod units;

use std::io::Write;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use cutaway_advisor::{Budget, Simulator, ToolError};
use cutaway_core::cost::{Costs, Cpu};
use cutaway_core::workspace::{FixScope, Language};

use self::listing::Listed;
use self::units::Unit;
use super::settings::Settings;
use super::source::Source;
use crate::compilers::advice::Workbench;
use crate::compilers::mca::{self, Mca};
use crate::compilers::sysroot::Headers;
use crate::compilers::{Call, Installed, clang, rustc};
use crate::config::Config;

/// Says of each loop whether it is vectorised, why not, and which edits make it so.
#[derive(clap::Args)]
pub struct Loops {
    /// A source file of C, C++ or Rust, or a compile_commands.json.
    file: Source,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Gives the verdicts and their reasons, and tries no edit.
    #[arg(long)]
    no_fixes: bool,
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
        let units = units::read(&self.file, &self.flags, scratch.path())?;
        let wanted = if self.no_fixes { FixScope::Nothing } else { FixScope::EveryLoop };
        let (mut listed, mut failures) = (Vec::new(), 0);
        for unit in &units {
            match advise(unit, &config, &wanted, self.cpu.as_deref()) {
                Ok(own) => listed.push(own),
                Err(error) if units.len() == 1 => return Err(error),
                Err(error) => {
                    eprintln!("cutaway: {error:#}");
                    failures += 1;
                }
            }
        }
        match self.format {
            Format::Text => listing::write_text(&listed, out)?,
            Format::Json => listing::write_json(&listed, out)?,
        }
        ensure!(failures == 0, "{failures} of {} units are missing", units.len());
        Ok(())
    }
}

fn advise(unit: &Unit, config: &Config, wanted: &FixScope, cpu: Option<&str>) -> Result<Listed> {
    let pipeline =
        if unit.language == Language::Rust { &rustc::PIPELINE } else { &clang::PIPELINE };
    let installed = |program| Installed::first(program, &config.toolchains, &config.compilers);
    let program = installed(pipeline.program).with_context(|| {
        format!("`{}` is not installed; `cutaway doctor` says how to get it", pipeline.program)
    })?;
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
    let beside = program.canonicalize()?.with_file_name("opt");
    let workbench = Workbench {
        advising,
        call: call.inside(unit.folder.clone()),
        opt: (advising.own_opt)(&program)
            .or(beside.is_file().then_some(beside))
            .or_else(|| installed("opt")),
        language: unit.language,
        flags: unit.flags.clone(),
        files: vec![file.clone()],
        scratch: std::path::absolute(env::temp_dir())?,
        command: Call::command,
    };
    let parallelism = thread::available_parallelism().map_or(1, usize::from);
    let budget = Budget { deadline: None, parallelism };
    let mca = Mca {
        program: installed(mca::PROGRAM),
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
    match cutaway_advisor::advise(&workbench, wanted, budget).and_then(|it| Ok((it, estimate()?))) {
        Ok(((report, trials), costs)) => {
            report.caveats.iter().for_each(|caveat| eprintln!("cutaway: {}: {caveat}", unit.name));
            Ok(Listed { name: unit.name.clone(), file, report, trials, costs })
        }
        Err(ToolError::Failed { log }) => {
            bail!("{} failed on {}:\n{log}", pipeline.program, unit.name)
        }
        Err(error) => Err(error).context(unit.name.clone()),
    }
}
