//! Checks an input, chooses its compiler, and runs that compiler's family on it.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cutaway_core::workspace::{Compilation, Extra, File, Input};
use moka::sync::Cache;

use super::{Compiler, FAMILIES, Family, Installed, Job, extras, installed};
use crate::digest::Digest;
use crate::project::LocalFiles;
use crate::sandbox::{Ran, Sandbox};

pub const MAX_FILES: usize = 64;
const MAX_NAME: usize = 200;
const MAX_FLAGS: usize = 32 << 10;
const PLANS_BYTES: u64 = 4 << 20;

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
    #[error("the flags have a quote that is not closed")]
    Quote,
    #[error("the flags are longer than {} KB, or have a NUL in them", MAX_FLAGS >> 10)]
    Flags,
}

/// Runs compilers in a sandbox.
pub struct Runner {
    pub installed: Installed,
    pub sandbox: Sandbox,
    /// What every compiler may read besides its own installation.
    pub(super) readable: Vec<PathBuf>,
    /// Cutaway itself, for [`Job::run_under`].
    pub(super) own_program: PathBuf,
    /// See [`Job::plan`].
    pub(super) plans: Cache<Digest, Ran>,
}

/// An input that has been checked, and has a compiler.
pub struct Task {
    /// It names its compiler, so that equal tasks have equal inputs.
    pub input: Input,
    /// What it may read of the user's project.
    pub local_files: Option<Arc<LocalFiles>>,
    pub(super) flags: Vec<String>,
    compiler: usize,
    family: &'static Family,
}

/// A job's result.
pub struct Finished {
    pub compilation: Compilation,
    /// Whether no limit was reached, so that another run would give the same.
    pub repeatable: bool,
}

impl Runner {
    pub fn new(installed: Installed, sandbox: Sandbox, readable: Vec<PathBuf>) -> Self {
        let weigh = |_: &Digest, ran: &Ran| (256 + ran.stdout.len() + ran.stderr.len()) as u32;
        let plans = Cache::builder().max_capacity(PLANS_BYTES).weigher(weigh).build();
        let own_program = std::env::current_exe().unwrap_or_default();
        Self { installed, sandbox, readable, own_program, plans }
    }

    /// Everything that some compiler may read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let needs = |compiler: &Compiler| installed::needs(&compiler.path);
        self.installed.compilers.iter().flat_map(needs).chain(self.readable.clone()).collect()
    }

    /// Does the quick part, which needs no place in the queue.
    pub fn prepare(&self, mut input: Input) -> Result<Task, Invalid> {
        check_files(&input.files)?;
        // They are for another request, and would only keep this one from being found in the cache.
        input.take_variants();
        if input.flags.len() > MAX_FLAGS || input.flags.contains('\0') {
            return Err(Invalid::Flags);
        }
        let flags = shlex::split(&input.flags.replace('\r', "")).ok_or(Invalid::Quote)?;
        let mut compilers = self.installed.compilers.iter().enumerate();
        let chosen = compilers.find_map(|(index, compiler)| {
            let wanted = input.compiler.as_ref().is_none_or(|id| *id == compiler.identity.id);
            Some((index, compiler.family(input.language).filter(|_| wanted)?))
        });
        let (compiler, family) = chosen.ok_or_else(|| no_compiler(&input))?;
        input.compiler = Some(self.installed.compilers[compiler].identity.id.clone());
        Ok(Task { input, local_files: None, flags, compiler, family })
    }

    /// Compiles, on this thread. It fails only if the server itself is at fault.
    pub fn run(&self, task: &Task, cancelled: Arc<AtomicBool>) -> io::Result<Finished> {
        let compiler = &self.installed.compilers[task.compiler];
        let mut job = Job::new(self, compiler, task, self.sandbox.cell(cancelled)?)?;
        let outcome = match Extra::asked_by(&task.input) {
            Some(extra) => extras::make(&mut job, task.family, &extra),
            None => (task.family.compile)(&mut job),
        };
        job.finish(outcome)
    }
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
