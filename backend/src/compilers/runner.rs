//! Checks an input, chooses its compiler, and starts its job in the sandbox.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::slice::from_ref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{env, fs, io};

use cutaway_core::protocol::{self, RunRequest, RunResult};
use cutaway_core::workspace::{Compilation, CompileRequest, File, Input, Want};

use super::explorer::Form;
use super::{Compiler, Depth, FAMILIES, Family, Findings, Inspection, Installed, Launch, Order};
use crate::digest::Digest;
use crate::project::{LocalFiles, Unit};
use crate::sandbox::{Cell, Sandbox};

pub const MAX_FILES: usize = 64;
const MAX_NAME: usize = 200;
const MAX_FLAGS: usize = 32 << 10;

/// The variables by which a job's process finds toolchains and SDKs. Its compilers get none.
const SETTINGS: [&str; 4] = ["CUDA_PATH", "HOME", "ROCM_PATH", "XDG_CACHE_HOME"];

/// Why an input cannot be given to a compiler.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Invalid {
    #[error("{0}")]
    NoCompiler(String),
    #[error("an input has from 1 to {MAX_FILES} files")]
    FileCount,
    #[error(
        "`{0}` cannot be a file's name here: it must be a short, plain, relative path, and the only one of that name"
    )]
    FileName(String),
    #[error("`{0}` is not valid Base64")]
    Encoding(String),
    #[error("`{0}` is native code, which is not accepted as a source file")]
    NativeCode(String),
    #[error("the {what} have a quote that is not closed")]
    Quote { what: &'static str },
    #[error("the {what} are longer than {} KB, or have a NUL in them", MAX_FLAGS >> 10)]
    Words { what: &'static str },
    #[error("this server does not run programs")]
    RunningIsOff,
    #[error("{language} cannot be run; C, C++ and Rust can")]
    NotRunnable { language: &'static str },
}

/// Runs compilers in a sandbox.
pub struct Runner {
    pub installed: Installed,
    pub sandbox: Sandbox,
    /// Whether users' programs are run. They never are outside the sandbox.
    pub runs_programs: bool,
    /// For each compiler, all that its jobs may read.
    readable: Vec<Vec<PathBuf>>,
    /// Cutaway itself, which is what a job's process runs.
    own_program: PathBuf,
}

/// A request that has been checked, and has a compiler.
pub struct Task {
    /// Its input names its compiler, so that equal tasks have equal requests.
    request: CompileRequest,
    /// What it may read of the user's project.
    pub local_files: Option<Arc<LocalFiles>>,
    /// Set if the answer is for Compiler Explorer's API, rather than a [`Compilation`].
    pub form: Option<Form>,
    flags: Vec<String>,
    compiler: usize,
}

/// A job's result.
pub struct Finished {
    /// The body of the answer.
    pub answer: Vec<u8>,
    /// Whether no limit was reached, so that another run would give the same.
    pub repeatable: bool,
}

impl Task {
    /// Equal tasks have equal keys.
    pub fn key(&self) -> Digest {
        Digest::of(&(&self.request, self.local_files.as_ref().map(|it| it.version), &self.form))
    }
}

impl Finished {
    /// The answer of a task that has no [`Task::form`].
    pub fn compilation(&self) -> serde_json::Result<Compilation> {
        serde_json::from_slice(&self.answer)
    }
}

impl Runner {
    /// Every compiler may read the setting `readable`, besides its own installation.
    pub fn new(
        installed: Installed,
        sandbox: Sandbox,
        readable: &[PathBuf],
        may_run_programs: bool,
    ) -> io::Result<Self> {
        let runs_programs = may_run_programs && sandbox.is_confined();
        let own_program = env::current_exe()?;
        let needs =
            |compiler| [&installed.needs(compiler), readable, from_ref(&own_program)].concat();
        let readable = installed.compilers.iter().map(needs).collect();
        Ok(Self { installed, sandbox, runs_programs, readable, own_program })
    }

    /// What a client is told of the compilers.
    pub fn describe(&self) -> Vec<protocol::Compiler> {
        self.installed.describe(self.runs_programs)
    }

    /// Everything that some compiler may read.
    pub fn readable(&self) -> Vec<PathBuf> {
        self.readable.concat()
    }

    /// Does the quick part, which needs no place in the queue.
    pub fn prepare(&self, mut request: CompileRequest) -> Result<Task, Invalid> {
        let input = &mut request.input;
        check_files(&input.files)?;
        // They are for another request, and would only keep this one from being found in the cache.
        input.take_variants();
        let flags = words(&input.flags, "flags")?;
        let is_wanted = |compiler: &Compiler| {
            input.compiler.as_ref().is_none_or(|id| *id == compiler.identity.id)
                && compiler.family(input.language).is_some()
        };
        let compiler = self.installed.compilers.iter().position(is_wanted);
        let compiler = compiler.ok_or_else(|| no_compiler(input))?;
        input.compiler = Some(self.installed.compilers[compiler].identity.id.clone());
        Ok(Task { request, local_files: None, form: None, flags, compiler })
    }

    /// Likewise, for a program that is to be built and run.
    pub fn prepare_run(&self, request: RunRequest) -> Result<(Task, Launch), Invalid> {
        if !self.runs_programs {
            return Err(Invalid::RunningIsOff);
        }
        let RunRequest { input, arguments, stdin } = request;
        let language = input.language;
        let task = self.prepare(CompileRequest::new(input, Want::Compile))?;
        if !self.installed.compilers[task.compiler].linked_languages().any(|it| it == language) {
            return Err(Invalid::NotRunnable { language: language.label() });
        }
        Ok((task, Launch { arguments: words(&arguments, "arguments")?, stdin }))
    }

    /// Runs a job's process to its end. It fails only if the server itself is at fault.
    pub fn run(&self, task: &Task, cancelled: Arc<AtomicBool>) -> io::Result<Finished> {
        self.run_in(&mut self.sandbox.cell(cancelled)?, task, false)
    }

    /// Has a job build the task's program. Once nothing of that job is left, it runs the program,
    /// which so has no way to the job's process, to its answer or to the user's local files.
    pub fn build_and_run(
        &self,
        task: &Task,
        launch: &Launch,
        cancelled: Arc<AtomicBool>,
    ) -> io::Result<RunResult> {
        let mut cell = self.sandbox.cell(cancelled)?;
        let build = self.run_in(&mut cell, task, true)?.compilation()?;
        let (files, readable) = (&task.request.input.files, &self.readable[task.compiler]);
        let execution = build.succeeded.then(|| launch.run(cell, files, readable)).transpose()?;
        Ok(RunResult { build, execution })
    }

    fn run_in(&self, cell: &mut Cell, task: &Task, links: bool) -> io::Result<Finished> {
        let mut readable = self.readable[task.compiler].clone();
        if let Some(local) = &task.local_files {
            cell.scratch_mut().furnish(&local.working_folder(), local.copies())?;
            readable.extend(local.readable.iter().cloned());
        }
        let order = Order {
            request: task.request.clone(),
            flags: task.flags.clone(),
            compiler: self.installed.compilers[task.compiler].clone(),
            helpers: self.installed.helpers.clone(),
            local_files: task.local_files.as_deref().cloned(),
            form: task.form.clone(),
            links,
            scratch: cell.scratch().path().to_owned(),
            output_limit: self.sandbox.limits().output,
            time_limit: self.sandbox.limits().time,
        };
        fs::write(cell.scratch().working_folder().join(Order::FILE), serde_json::to_vec(&order)?)?;
        order.result(cell.run(self.job_command(&[]), &readable)?)
    }

    /// Has a job inspect a project's unit with the default clang. It may read the `granted` paths.
    pub fn inspect(
        &self,
        root: &Path,
        unit: Unit,
        granted: &[PathBuf],
        depth: Depth,
    ) -> io::Result<Findings> {
        let compilers = &self.installed.compilers;
        let place = compilers.iter().position(|compiler| compiler.program == "clang");
        let place = place.ok_or_else(|| io::Error::other("clang is not installed"))?;
        let (clang, flags) = (&compilers[place], unit.flags.words.clone());
        let inspection = Inspection {
            clang: clang.path.clone(),
            opt: clang.neighbour("opt").or_else(|| self.installed.helpers.get("opt").cloned()),
            root: root.to_owned(),
            unit,
            depth,
        };
        let cell = self.sandbox.cell(Arc::default())?;
        fs::write(cell.scratch().path().join(Order::FILE), serde_json::to_vec(&inspection)?)?;
        let readable = [&self.readable[place], granted].concat();
        let ran = cell.run(self.job_command(&["--inspection"]), &readable)?;
        let failure = match ran.breach {
            None if ran.succeeded() => return Ok(serde_json::from_slice(&ran.stdout)?),
            None => ran.stderr.lines().last().unwrap_or("its job crashed").to_owned(),
            Some(breach) => breach.to_string(),
        };
        Ok(Findings { flags, failure: Some(failure), ..Findings::default() })
    }

    fn job_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.own_program);
        let settings = SETTINGS.iter().filter_map(|name| Some((name, env::var_os(name)?)));
        command.arg("job").args(arguments).env_clear().envs(settings);
        command
    }
}

/// Splits a line as a POSIX shell would.
fn words(line: &str, what: &'static str) -> Result<Vec<String>, Invalid> {
    if line.len() > MAX_FLAGS || line.contains('\0') {
        return Err(Invalid::Words { what });
    }
    shlex::split(&line.replace('\r', "")).ok_or(Invalid::Quote { what })
}

fn check_files(files: &[File]) -> Result<(), Invalid> {
    if !(1..=MAX_FILES).contains(&files.len()) {
        return Err(Invalid::FileCount);
    }
    let mut names = HashSet::new();
    for file in files {
        let name = &file.name;
        let inside =
            |other: &File| other.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
        if !is_plain(name) || !names.insert(name) || files.iter().any(inside) {
            return Err(Invalid::FileName(name.chars().take(MAX_NAME).collect()));
        }
        if file.bytes().ok_or_else(|| Invalid::Encoding(name.clone()))?.starts_with(b"\x7fELF") {
            return Err(Invalid::NativeCode(name.clone()));
        }
    }
    Ok(())
}

/// Whether a name stays in its folder, and cannot be taken for a flag or a response file.
fn is_plain(name: &str) -> bool {
    name.len() <= MAX_NAME
        && !name.starts_with(['-', '@'])
        && !name.contains(char::is_control)
        && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
}

fn no_compiler(input: &Input) -> Invalid {
    let language = input.language.label();
    let family = FAMILIES.iter().find(|family| family.languages.contains(&input.language));
    Invalid::NoCompiler(match (&input.compiler, family) {
        (Some(id), _) => format!("this server has no compiler `{id}` for {language}"),
        (None, Some(Family { program, .. })) => format!(
            "{language} needs `{program}`, which this server does not have; `cutaway doctor` says how to get it"
        ),
        (None, None) => format!("no compiler takes {language}"),
    })
}
