//! What the real clang plans for a pasted command line.
//!
//! The line's files are on another machine, and clang refuses inputs that do not exist. So an empty
//! file stands in for each, and its name is changed back in what clang prints.

use cutaway_core::driver::DEFAULT_TARGET;
use cutaway_core::driver::action::ActionId;
use cutaway_core::driver::args::{CommandLine, Mode};
use cutaway_core::view::driver::real;
use cutaway_core::workspace::{Language, OutputKind};

use super::{Call, Family, Job, JobError, action, sdk};

const MOST_INPUTS: usize = 200;

pub const FAMILY: Family = Family {
    package: Some("clangxx"),
    action: Some(|job, action| ask(job, Some(action))),
    ..Family::new("clang", &[Language::Command], |job| ask(job, None))
};

/// Gives the job the commands of an action, or else the phases.
fn ask(job: &mut Job, action: Option<ActionId>) -> Result<(), JobError> {
    let line = CommandLine::read(&job.input().files[0].text);
    let line = line.map_err(|refusal| JobError::Refused(refusal.message))?;
    let (driver, stand_ins) = driver(job, &line)?;
    let (name, kind, printed) = match action {
        Some(action) => {
            let call = driver.clone().args(sdk::excuses(&driver));
            (real::COMMAND, OutputKind::Text, action::commands(job, &call, action)?)
        }
        None => {
            let ran = job.try_run(&driver.clone().arg("-ccc-print-phases"))?;
            ran.status.code().ok_or_else(|| JobError::Refused("clang crashed".into()))?;
            ("phases", OutputKind::Phases, ran.stderr)
        }
    };
    let restored =
        stand_ins.iter().fold(printed, |text, (ours, theirs)| text.replace(ours, theirs));
    job.output(name, name, kind, restored.into(), &driver)
}

/// The call of clang, and the name of each stand-in with the name that it stands for.
fn driver(job: &Job, line: &CommandLine) -> Result<(Call, Vec<(String, String)>), JobError> {
    let mode = match line.program.mode {
        Mode::C => "--driver-mode=gcc",
        Mode::Cxx => "--driver-mode=g++",
        Mode::Preprocessor => "--driver-mode=cpp",
    };
    let target = format!("--target={}", line.program.target.as_deref().unwrap_or(DEFAULT_TARGET));
    let mut call =
        job.compiler().args(["--no-default-config", "-fno-crash-diagnostics", mode, &target]);
    let mut files =
        line.args.iter().filter(|arg| arg.option().is_none()).map(|arg| arg.span).peekable();
    let mut stand_ins = Vec::new();
    for word in line.words.iter().filter(|word| word.text != "--") {
        let is_file = files.next_if_eq(&word.span).is_some() && word.text != "-";
        if !is_file {
            call = call.arg(&word.text);
        } else if stand_ins.len() == MOST_INPUTS {
            return Err(JobError::Refused(format!(
                "clang is asked about {MOST_INPUTS} inputs at most"
            )));
        } else if !word.text.starts_with('@') {
            let name = stand_in(stand_ins.len(), &word.text);
            job.write(&name, "")?;
            call = call.arg(&name);
            stand_ins.push((name, word.text.clone()));
        }
    }
    Ok((call.arg("-fno-color-diagnostics"), stand_ins))
}

/// A path inside the scratch folder that ends as `path` does, since that decides its type.
fn stand_in(number: usize, path: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._+-".contains(c);
    let file = path.rsplit(|c| !is_plain(c)).next().unwrap_or_default();
    let file = &file[file.len().saturating_sub(100)..];
    format!(".input-{number}/{}", if file.trim_matches('.').is_empty() { "file" } else { file })
}
