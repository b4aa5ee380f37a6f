//! What the server and a job's process say to each other.
//!
//! The server leaves an [`Order`] in the scratch folder. The process prints the answer, which the
//! server passes on unread. If the process is stopped first, the server answers in its place.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use cutaway_core::text::Severity;
use cutaway_core::workspace::{Compilation, CompileRequest, Message};
use serde::{Deserialize, Serialize};

use super::explorer::Form;
use super::runner::Finished;
use super::{Compiler, Job, JobError, answer, lacking, linking, timeline};
use crate::project::LocalFiles;
use crate::sandbox::Ran;

/// All that a job's process needs to know.
#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub(super) request: CompileRequest,
    /// The input's flags, as words.
    pub(super) flags: Vec<String>,
    pub(super) compiler: Compiler,
    /// Other programs, by name, for where there is none beside the compiler.
    pub(super) helpers: BTreeMap<String, PathBuf>,
    pub(super) local_files: Option<LocalFiles>,
    pub(super) form: Option<Form>,
    /// Whether to leave a program in the folder, in place of giving outputs.
    pub(super) links: bool,
    pub(super) scratch: PathBuf,
    /// In bytes.
    pub(super) output_limit: u64,
    pub(super) time_limit: Duration,
}

impl Order {
    /// Where it is left.
    pub const FILE: &str = ".cutaway-order";

    /// The exit status of a process whose answer tells of a limit.
    pub const REACHED_A_LIMIT: i32 = 3;
    /// The exit status of one that met a fault of the server's, such as a full disk.
    const BROKEN: i32 = 1;

    /// Does the job, in this process.
    pub fn carry_out(&self) -> io::Result<Finished> {
        let (mut compilation, mut repeatable) = self.compile()?;
        // A project's flags may be for another compiler than this one.
        let of_build = self.local_files.as_ref().map_or(&[][..], |local| &local.build_flags);
        let (mut flags, mut dropped) = (self.flags.clone(), Vec::new());
        while !compilation.succeeded && !of_build.is_empty() {
            let may_drop = |flag: &str| of_build.iter().any(|it| it == flag);
            let lacking = lacking::take(&mut flags, &compilation.log, may_drop);
            if lacking.is_empty() {
                break;
            }
            dropped.extend(lacking);
            (compilation, repeatable) = Self { flags: flags.clone(), ..self.clone() }.compile()?;
        }
        if !dropped.is_empty() {
            let message = lacking::describe(&self.compiler.identity.name, &dropped);
            compilation.diagnostics.push(Message {
                severity: Severity::Note,
                message,
                position: None,
            });
        }
        Ok(Finished { answer: self.answer(&compilation)?, repeatable })
    }

    /// The result, and whether no limit was reached.
    fn compile(&self) -> io::Result<(Compilation, bool)> {
        let family =
            self.compiler.family(self.request.input.language).ok_or(io::ErrorKind::InvalidInput)?;
        let mut job = Job::new(self, family)?;
        let outcome = match &self.form {
            Some(form) if form.is_executor => Ok(()),
            _ if self.links => linking::make(&mut job),
            _ => answer::make(&mut job),
        };
        let repeatable = !matches!(outcome, Err(JobError::Breach(_)));
        Ok((job.finish(outcome)?, repeatable))
    }

    /// What became of it, given how its process ended.
    pub(super) fn result(&self, ran: Ran) -> io::Result<Finished> {
        let reason = match (ran.breach, ran.status.code()) {
            (Some(breach), _) => breach.to_string(),
            (None, Some(code @ (0 | Self::REACHED_A_LIMIT))) => {
                return Ok(Finished { answer: ran.stdout, repeatable: code == 0 });
            }
            (None, Some(Self::BROKEN)) => {
                return Err(io::Error::other(ran.stderr.lines().last().unwrap_or_default()));
            }
            (None, _) => format!("Cutaway crashed while it read this compile ({})", ran.status),
        };
        let mut compilation = self.empty_compilation();
        match timeline::salvage(&ran.stderr, &self.request, &reason) {
            Some(output) => {
                compilation.succeeded = true;
                compilation.commands.push(output.command.clone());
                compilation.outputs.push(output);
            }
            None => {
                let error = Message { severity: Severity::Error, message: reason, position: None };
                compilation.diagnostics.push(error);
            }
        }
        Ok(Finished { answer: self.answer(&compilation)?, repeatable: false })
    }

    pub(super) fn empty_compilation(&self) -> Compilation {
        Compilation {
            compiler: self.compiler.identity.clone(),
            succeeded: false,
            outputs: Vec::new(),
            diagnostics: Vec::new(),
            log: String::new(),
            commands: Vec::new(),
            local_files: Vec::new(),
        }
    }

    fn answer(&self, compilation: &Compilation) -> serde_json::Result<Vec<u8>> {
        match &self.form {
            Some(form) => form.body(compilation, &self.request.input.files[0].name),
            None => serde_json::to_vec(compilation),
        }
    }
}
