//! `cutaway lessons`: checks lessons with the real compilers, and records their outputs.

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cutaway_core::lesson::{self, Lesson, LessonError};
use cutaway_core::workspace::{Compilation, CompileRequest, Recorded, Want};

use super::settings::Settings;
use super::source::Source;
use crate::compilers::Runner;
use crate::{course, server};

/// Checks lessons, and records their outputs.
#[derive(clap::Args)]
pub struct Lessons {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compiles each step, and checks its names, its claims, and that its question can be answered.
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<Source>,
    },
    /// Checks a folder's lessons, and writes the files that let them be read with no compiler.
    Record { folder: PathBuf },
}

impl Lessons {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let runner = server::runner(&self.settings.load()?)?;
        match self.action {
            Action::Check { files } => {
                let outcomes = files.iter().map(|file| check(&runner, file, out));
                let errors: Vec<_> =
                    outcomes.filter_map(|it| Some(format!("{:#}", it.err()?))).collect();
                ensure!(errors.is_empty(), errors.join("\n"));
                Ok(())
            }
            Action::Record { folder } => record(&runner, &folder, out),
        }
    }
}

/// Compiles and audits a lesson, and returns its outputs if it has no error.
fn check(runner: &Runner, file: &Source, out: &mut dyn Write) -> Result<Vec<Recorded>> {
    let text = String::from_utf8(file.read()?).with_context(|| format!("{file} is not UTF-8"))?;
    let lesson = Lesson::read(&text).map_err(|error| anyhow!(located(file, &error)))?;
    let outputs = compile_scenes(runner, &lesson).with_context(|| file.to_string())?;
    let errors: Vec<_> = lesson.audit(&outputs).iter().map(|error| located(file, error)).collect();
    ensure!(errors.is_empty(), errors.join("\n"));
    let claims: usize = lesson.scenes().map(|scene| scene.claims.len()).sum();
    let (steps, questions) = (lesson.steps.len(), lesson.questions().count());
    writeln!(out, "{file}: sound (steps: {steps}, claims: {claims}, questions: {questions})")?;
    Ok(outputs)
}

fn located(file: &Source, error: &LessonError<impl Display>) -> String {
    format!("{file}:{}: {}", error.line, error.cause)
}

fn compile_scenes(runner: &Runner, lesson: &Lesson) -> Result<Vec<Recorded>> {
    let compile = |request: CompileRequest| -> Result<Compilation> {
        Ok(runner.run(&runner.prepare(request)?, Arc::default())?.compilation()?)
    };
    let mut outputs = Vec::new();
    for scene in lesson.scenes().filter(|scene| scene.input.needs_compiler()) {
        let mut compilation = match Recorded::find(&outputs, &scene.input) {
            Some(known) => known.clone(),
            None => compile(CompileRequest::new(scene.input.clone(), Want::Compile))?,
        };
        for extra in scene.missing(&compilation) {
            compilation.outputs.extend(compile(extra.request(&scene.input))?.take_extras());
        }
        Recorded::keep(&mut outputs, &scene.input, compilation);
    }
    Ok(outputs)
}

fn record(runner: &Runner, folder: &Path, out: &mut dyn Write) -> Result<()> {
    let files =
        course::files(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    ensure!(!files.is_empty(), "{} has no lesson, which is a file NAME.md", folder.display());
    let write = |name: &str, json: String| {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder));
        written
            .and_then(|()| fs::write(&path, json + "\n"))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    for (name, path) in files {
        let outputs = check(runner, &Source::Path(path), out)?;
        if !outputs.is_empty() {
            write(&lesson::outputs_file(&name), serde_json::to_string(&outputs)?)?;
        }
    }
    write(lesson::INDEX, serde_json::to_string_pretty(&course::index(folder)?)?)
}
