//! One compile, as a family sees it: the input, a way to run commands, and a place for outputs.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use cutaway_core::text::Severity;
use cutaway_core::workspace::{Compilation, Encoding, File, Input, Message, Output, OutputKind};

use super::paths::Toolchain;
use super::{Call, Compiler, Finished, Runner, Task, diagnostics, installed};
use crate::digest::Digest;
use crate::sandbox::{Breach, Cell, Ran};

const MAX_LOG: usize = 256 << 10;

/// Where clang lists each header that it reads, in a job that has local files.
const HEADERS_READ: &str = ".cutaway-headers";

/// Why a job ended early. The outputs that it had by then are kept.
#[derive(Debug)]
pub enum Stop {
    /// A command failed, and has said why.
    Failed,
    /// It cannot go on, for a reason that the user is shown.
    Refused(String),
    /// A command reached a limit.
    Breach(Breach),
    /// The server is at fault.
    Broken(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

/// A compile in progress. Its commands share one scratch folder, which holds the input's files.
pub struct Job<'a> {
    runner: &'a Runner,
    compiler: &'a Compiler,
    task: &'a Task,
    cell: Cell<'a>,
    result: Compilation,
    /// The command that made each of its outputs.
    makers: Vec<Call>,
    pub toolchain: Toolchain,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        runner: &'a Runner,
        compiler: &'a Compiler,
        task: &'a Task,
        mut cell: Cell<'a>,
    ) -> io::Result<Self> {
        if let Some(local) = &task.local_files {
            cell.scratch_mut().furnish(&local.working_folder(), local.copies())?;
        }
        write_files(&cell, &task.input.files)?;
        let result = Compilation {
            compiler: compiler.identity.clone(),
            succeeded: false,
            outputs: Vec::new(),
            diagnostics: Vec::new(),
            log: String::new(),
            commands: Vec::new(),
            local_files: Vec::new(),
        };
        let toolchain = Toolchain::of(&compiler.path);
        Ok(Self { runner, compiler, task, cell, result, makers: Vec::new(), toolchain })
    }

    pub fn input(&self) -> &'a Input {
        &self.task.input
    }

    /// The name of the file to compile.
    pub fn source(&self) -> &'a str {
        &self.task.input.files[0].name
    }

    /// The user's flags, as words.
    pub fn flags(&self) -> &'a [String] {
        &self.task.flags
    }

    /// One of the input's options.
    pub fn option(&self, key: &str) -> Option<&'a str> {
        self.task.input.options.get(key).map(String::as_str)
    }

    /// Where the compiler is.
    pub fn program(&self) -> &'a Path {
        &self.compiler.path
    }

    /// The start of a command line for the compiler.
    pub fn compiler(&self) -> Call {
        Call::new(self.compiler.path.clone()).args(installed::subcommand(self.compiler.program))
    }

    /// The start of a command line for another program, by its bare name.
    pub fn tool(&self, name: &str) -> Result<Call, Stop> {
        let found = self.runner.installed.tool(self.compiler, name).filter(|_| !name.contains('/'));
        let missing = || Stop::Refused(format!("`{name}` is not installed on this server"));
        Ok(Call::new(found.ok_or_else(missing)?))
    }

    /// Writes a file into the scratch folder.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), Stop> {
        Ok(self.cell.scratch().write(name, bytes.as_ref())?)
    }

    /// Reads a file that a command wrote.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Stop> {
        let missing = |_| Stop::Refused(format!("the compiler did not write `{name}`"));
        self.cell.scratch().read(name).map_err(missing)
    }

    /// Runs a command that must succeed, and returns its standard output. Its standard error goes
    /// to the log, and is read for diagnostics of the form `file:line:column: error: message`.
    pub fn run(&mut self, call: &Call) -> Result<Vec<u8>, Stop> {
        let ran = self.try_run(call)?;
        self.log(&ran.stderr);
        diagnostics::read(&ran.stderr).take(diagnostics::MOST).for_each(|found| self.report(found));
        Self::stdout_of(call, ran)
    }

    /// The standard output of a command that had to succeed.
    pub fn stdout_of(call: &Call, ran: Ran) -> Result<Vec<u8>, Stop> {
        match ran.status.signal() {
            _ if ran.succeeded() => Ok(ran.stdout),
            Some(signal) => {
                Err(Stop::Refused(format!("{} crashed (signal {signal})", call.name())))
            }
            None => Err(Stop::Failed),
        }
    }

    /// Runs a command, and leaves its status and its streams to the caller.
    pub fn try_run(&mut self, call: &Call) -> Result<Ran, Stop> {
        self.result.commands.push(call.line());
        self.run_in(&self.cell, call)
    }

    /// Like [`Self::try_run`], for a command that only helps to choose flags. It is not listed.
    pub fn probe(&self, call: &Call) -> Result<Ran, Stop> {
        self.run_in(&self.cell, call)
    }

    /// Like [`Self::try_run`], for a command that does not look inside the sources. It sees
    /// empty files in their place, so its answer can be kept while the user types.
    pub fn plan(&mut self, call: &Call) -> Result<Ran, Stop> {
        self.result.commands.push(call.line());
        let (units, mut files) = (self.input().units(), self.input().files.clone());
        for file in files.iter_mut().filter(|file| units.contains(&&*file.name)) {
            file.text.clear();
        }
        let key = Digest::of(&(call, &files));
        if let Some(ran) = self.runner.plans.get(&key) {
            return Ok(ran);
        }
        let cell = self.cell.sibling()?;
        write_files(&cell, &files)?;
        let ran = self.run_in(&cell, call)?;
        self.runner.plans.insert(key, ran.clone());
        Ok(ran)
    }

    /// Has a hidden command of Cutaway's own run `call` and read what it prints, so that the reading
    /// too is in the sandbox. What it wrote before it reached a limit is not lost.
    pub fn run_under(&mut self, command: &[&str], call: &Call) -> Result<Ran, Stop> {
        self.result.commands.push(call.line());
        let own = &self.runner.own_program;
        let mut args = Vec::from_iter(command.iter().map(|&word| word.to_owned()));
        args.extend(["--".to_owned(), call.program.to_string_lossy().into_owned()]);
        args.extend_from_slice(call.words());
        let mut readable = self.readable_by(call);
        readable.push(own.clone());
        Ok(self.cell.run(own, &args, &call.environment, &readable)?)
    }

    fn run_in(&self, cell: &Cell, call: &Call) -> Result<Ran, Stop> {
        let mut environment = call.environment.clone();
        if self.task.local_files.is_some() {
            environment
                .extend([("CC_PRINT_HEADERS", "1"), ("CC_PRINT_HEADERS_FILE", HEADERS_READ)]);
        }
        let ran = cell.run(&call.program, call.words(), &environment, &self.readable_by(call))?;
        ran.breach.map_or(Ok(ran), |breach| Err(Stop::Breach(breach)))
    }

    fn readable_by(&self, call: &Call) -> Vec<PathBuf> {
        let mut readable = installed::needs(&self.compiler.path);
        if call.program != self.compiler.path {
            readable.extend(installed::needs(&call.program));
        }
        readable.extend_from_slice(&self.runner.readable);
        readable.extend(self.task.local_files.iter().flat_map(|local| local.readable.clone()));
        readable
    }

    /// Adds to the log, unless an earlier command said just the same.
    pub fn log(&mut self, text: &str) {
        let (log, text) = (&mut self.result.log, self.toolchain.hidden_in(text));
        if !log.ends_with(&text) {
            log.push_str(&text[..text.floor_char_boundary(MAX_LOG - log.len())]);
        }
    }

    /// Adds a diagnostic, unless it is there already: host and device compile the same source.
    pub fn report(&mut self, mut message: Message) {
        let file = message.position.as_mut().map(|at| &mut at.file);
        for text in file.into_iter().chain([&mut message.message]) {
            *text = self.toolchain.hidden_in(text);
        }
        let known = &mut self.result.diagnostics;
        if known.len() < diagnostics::MOST && !known.contains(&message) {
            known.push(message);
        }
    }

    /// The diagnostics so far.
    pub fn said(&self) -> &[Message] {
        &self.result.diagnostics
    }

    /// Adds an output that `call` made. All of them together are held to the limit on output.
    pub fn output(
        &mut self,
        name: &str,
        label: &str,
        kind: OutputKind,
        bytes: Vec<u8>,
        call: &Call,
    ) -> Result<(), Stop> {
        let limit = self.runner.sandbox.limits().output;
        let held: usize = self.result.outputs.iter().map(|output| output.text.len()).sum();
        if (held + bytes.len()) as u64 > limit {
            return Err(Stop::Breach(Breach::Output(limit)));
        }
        self.makers.push(call.clone());
        let (text, encoding) = Encoding::encode(bytes);
        let (name, label) = (name.to_owned(), label.to_owned());
        self.result.outputs.push(Output {
            name,
            label,
            kind,
            text,
            encoding,
            command: call.line(),
        });
        Ok(())
    }

    /// Drops the outputs so far, and returns the one of this name with the command that made it.
    pub fn forget_outputs(&mut self, name: &str) -> Option<(Output, Call)> {
        let mut made = self.result.outputs.drain(..).zip(self.makers.drain(..));
        made.find(|(output, _)| output.name == name)
    }

    /// Whether a command runs the compiler itself, rather than a tool.
    pub fn is_compiler(&self, call: &Call) -> bool {
        call.program == self.compiler.path
    }

    /// A text with `.` for the scratch folder, whose name differs from one run to the next.
    pub fn without_folder(&self, text: &str) -> String {
        text.replace(&*self.cell.scratch().path().to_string_lossy(), ".")
    }

    pub(super) fn finish(mut self, outcome: Result<(), Stop>) -> io::Result<Finished> {
        self.result.succeeded = outcome.is_ok();
        if let Some(local) = &self.task.local_files {
            let listing = self.read(HEADERS_READ).unwrap_or_default();
            self.result.local_files = local.among(&String::from_utf8_lossy(&listing));
        }
        let repeatable = !matches!(outcome, Err(Stop::Breach(_)));
        let explained = self.result.diagnostics.iter().any(|said| said.severity == Severity::Error);
        let reason = match outcome {
            Ok(()) => None,
            Err(Stop::Failed) if explained => None,
            Err(Stop::Failed) => {
                let said = self.result.log.lines().find(|line| !line.trim().is_empty());
                Some(said.unwrap_or("the compiler failed without saying why").to_owned())
            }
            Err(Stop::Refused(reason)) => Some(self.toolchain.hidden_in(&reason)),
            Err(Stop::Breach(breach)) => Some(format!("the compiler was stopped: {breach}")),
            Err(Stop::Broken(error)) => return Err(error),
        };
        let error = |message| Message { severity: Severity::Error, message, position: None };
        self.result.diagnostics.extend(reason.map(error));
        Ok(Finished { compilation: self.result, repeatable })
    }
}

fn write_files(cell: &Cell, files: &[File]) -> io::Result<()> {
    let write = |file: &File| cell.scratch().write(&file.name, &file.bytes().unwrap_or_default());
    files.iter().try_for_each(write)
}
