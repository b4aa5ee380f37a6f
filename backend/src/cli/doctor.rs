//! `cutaway doctor`: what works on this machine, and how to get the rest.

use std::io::Write;

use anyhow::{Result, ensure};
use cutaway_core::text::Severity;
use cutaway_core::view::targets::{self, TARGETS};
use cutaway_core::workspace::{CompileRequest, Input, Language, Want};

use super::settings::Settings;
use crate::assets::{Assets, NO_WEB_APP};
use crate::compilers::{Compiler, FAMILIES, Family, Installed, Runner, sdk};
use crate::config::Config;
use crate::links::{Location, Store};
use crate::sandbox::{self, Sandbox};

/// The toolchain's pins, so that the advice names the versions that are tested.
const ENVIRONMENT: &str = include_str!("../../../environment.yml");

/// Says what is missing on this machine, and how to get it.
#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    settings: Settings,
}

enum Finding {
    Good(String),
    /// Not installed, and not expected to be.
    Optional(String),
    Bad(String),
}

impl Doctor {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let config = self.settings.load()?;
        let confinable = sandbox::check();
        let sandbox = Sandbox::new(config.limits(), config.scratch.clone(), confinable.is_ok());
        let installed = Installed::discover(&config.toolchains, &config.compilers)?;
        let runner = Runner::new(installed, sandbox, &config.readable, config.run_programs)?;

        let mut findings = vec![
            ("web app".to_owned(), web_app(&config)),
            ("sandbox".to_owned(), confinement(confinable)),
            ("database".to_owned(), database(&config)),
        ];
        let mut packages = Vec::new();
        for family in FAMILIES {
            let languages: Vec<_> = family.languages.iter().map(|it| it.label()).collect();
            let finding = compilers(&runner.installed, family);
            packages.extend(family.package.filter(|_| matches!(finding, Finding::Bad(_))));
            findings.push((languages.join(", "), finding));
        }
        if runner.installed.taking(Language::Cpp).next().is_some() {
            findings.push(("a trial compile".to_owned(), trial(&runner)));
            findings.push(("other targets".to_owned(), other_targets(&runner)));
            findings.extend(sdk::all().map(|sdk| (sdk.name.to_owned(), vendor_sdk(sdk))));
        }

        for (subject, finding) in &findings {
            let (mark, text) = match finding {
                Finding::Good(text) => ("ok", text),
                Finding::Optional(text) => ("optional", text),
                Finding::Bad(text) => ("MISSING", text),
            };
            writeln!(out, "{mark:<9}{subject}: {text}")?;
        }
        if !packages.is_empty() {
            writeln!(
                out,
                "\nTo get the compilers, without root:\n\n    {}",
                install_command(packages)
            )?;
        }
        out.flush()?;
        ensure!(
            !findings.iter().any(|(_, it)| matches!(it, Finding::Bad(_))),
            "something is missing"
        );
        Ok(())
    }
}

fn web_app(config: &Config) -> Finding {
    match Assets::new(config.web.clone()) {
        assets if !assets.has_app() => Finding::Bad(NO_WEB_APP.into()),
        Assets::Embedded => Finding::Good("built in".into()),
        Assets::Folder(folder) => Finding::Good(folder.display().to_string()),
    }
}

fn confinement(checked: std::io::Result<()>) -> Finding {
    match checked {
        Ok(()) => Finding::Good("Landlock and seccomp".into()),
        Err(why) => Finding::Bad(format!(
            "{why}. It needs Linux 5.13 or later, with `landlock` in the kernel's `lsm=` list"
        )),
    }
}

fn database(config: &Config) -> Finding {
    let check = async {
        let location = Location::parse(config.database.as_deref())?;
        let name = match &location {
            Location::Sqlite(path) if !path.exists() => {
                return Ok(format!("{} will be made when it is needed", path.display()));
            }
            Location::Sqlite(path) => path.display().to_string(),
            Location::Postgres(_) => "PostgreSQL".to_owned(),
        };
        let store = Store::new(location)?;
        store.ready().await?;
        store.close().await;
        anyhow::Ok(name)
    };
    let checked =
        tokio::runtime::Runtime::new().map_err(Into::into).and_then(|it| it.block_on(check));
    checked.map_or_else(|error| Finding::Bad(format!("{error:#}")), Finding::Good)
}

fn compilers(installed: &Installed, family: &Family) -> Finding {
    let found = installed.compilers.iter().filter(|found| found.program == family.program);
    let describe = |compiler: &Compiler| {
        let lacking = family.languages.iter().filter(|it| !compiler.languages.contains(it));
        let lacking = String::from_iter(lacking.map(|it| format!(" (without {})", it.label())));
        format!("{} at {}{lacking}", compiler.identity.name, compiler.path.display())
    };
    let found = Vec::from_iter(found.map(describe));
    match family.package {
        _ if !found.is_empty() => Finding::Good(found.join(", ")),
        Some(_) => Finding::Bad(format!("`{}` is not installed", family.program)),
        None => Finding::Optional(format!("`{}` is used if it is on PATH", family.program)),
    }
}

/// The first error that the default clang gives for some C++.
fn first_error(runner: &Runner, source: &str, flags: &str) -> Result<Option<String>> {
    let task = runner
        .prepare(CompileRequest::new(Input::new(Language::Cpp, source, flags), Want::Compile))?;
    let said = runner.run(&task, Default::default())?.compilation()?.diagnostics;
    Ok(said.into_iter().find(|it| it.severity == Severity::Error).map(|it| it.message))
}

/// Shows that the default clang runs in the sandbox, and finds the standard headers there.
fn trial(runner: &Runner) -> Finding {
    match first_error(runner, "#include <cstdio>", "") {
        Ok(None) => Finding::Good("C++ with a standard header".into()),
        Ok(Some(error)) => Finding::Bad(format!(
            "{error}. If clang needs files in an unusual place, add it to the setting `readable`"
        )),
        Err(error) => Finding::Bad(format!("{error:#}")),
    }
}

fn other_targets(runner: &Runner) -> Finding {
    let with_libraries = TARGETS.iter().filter(|target| !target.triple().is_gpu());
    let (found, lacking): (Vec<_>, Vec<_>) = with_libraries.map(|it| it.label).partition(|label| {
        matches!(first_error(runner, "#include <cstdio>", &targets::choose("", label)), Ok(None))
    });
    if lacking.is_empty() {
        return Finding::Good(format!("C and C++ headers for {}", found.join(", ")));
    }
    Finding::Optional(format!(
        "`scripts/install-toolchain --compilers` adds the headers for {}",
        lacking.join(", ")
    ))
}

fn vendor_sdk(sdk: &sdk::Sdk) -> Finding {
    match &sdk.installation {
        Ok(installation) => Finding::Good(installation.folder.display().to_string()),
        Err(why) => Finding::Optional(format!("{why}, so Cutaway's own headers stand in")),
    }
}

fn install_command(mut packages: Vec<&str>) -> String {
    packages.sort_unstable();
    packages.dedup();
    let pins = || ENVIRONMENT.lines().filter_map(|line| line.trim().strip_prefix("- "));
    let pinned =
        |package| pins().find(|pin| pin.split('=').next() == Some(package)).unwrap_or(package);
    let prefix = crate::folders::toolchain().unwrap_or_else(|| "toolchain".into());
    let verb = if prefix.exists() { "install" } else { "create" };
    let prefix = prefix.to_string_lossy();
    let start = ["micromamba", verb, "-y", "-c", "conda-forge", "-p", &prefix];
    crate::compilers::quoted(start.into_iter().chain(packages.into_iter().map(pinned)))
}
