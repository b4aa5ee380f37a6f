//! One compile, as a family sees it: the input, a way to run commands, and a place for outputs.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::Instant;

use cutaway_core::text::Severity;
use cutaway_core::workspace::{
    Capabilities, Compilation, CompileRequest, Emit, Encoding, Input, Message, ModuleId, Output,
    OutputKind,
};

use super::paths::Toolchain;
use super::process::{self, Running};
use super::{Call, Family, Order, demangling, diagnostics, installed, llc};
use crate::sandbox::{Breach, Ran};

const MAX_LOG: usize = 256 << 10;

/// Where clang lists each header that it reads, in a job that has local files.
const HEADERS_READ: &str = ".cutaway-headers";

/// Where GCC does, as rules for `make`.
const DEPENDENCIES: &str = ".cutaway-dependencies";

/// Why a job ended early. The outputs that it had by then are kept.
#[derive(Debug)]
pub enum JobError {
    /// A command failed, and has said why.
    Failed,
    /// It cannot go on, for a reason that the user is shown.
    Refused(String),
    /// A command reached a limit.
    Breach(Breach),
    /// The server is at fault.
    Broken(io::Error),
}

impl JobError {
    /// The refusal of a request about a module that the input does not give.
    pub fn no_module(module: &ModuleId) -> Self {
        Self::Refused(format!("there is no module `{module}`"))
    }
}

impl From<io::Error> for JobError {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

/// A compile in progress, inside the sandbox. Its commands share one scratch folder, which holds the
/// input's files.
pub struct Job<'a> {
    order: &'a Order,
    family: &'static Family,
    result: Compilation,
    /// The command that made each of its outputs.
    makers: Vec<Call>,
    pub toolchain: Toolchain,
    started: Instant,
}

impl<'a> Job<'a> {
    pub(super) fn new(order: &'a Order, family: &'static Family) -> io::Result<Self> {
        for file in &order.request.input.files {
            process::write(&file.name, &file.bytes().unwrap_or_default())?;
        }
        let toolchain = Toolchain::of(&order.compiler.path);
        Ok(Self {
            order,
            family,
            result: order.empty_compilation(),
            makers: Vec::new(),
            toolchain,
            started: Instant::now(),
        })
    }

    pub fn family(&self) -> &'static Family {
        self.family
    }

    pub fn request(&self) -> &'a CompileRequest {
        &self.order.request
    }

    /// The form in which a compile is to give its modules.
    pub fn emit(&self) -> Emit {
        self.order.request.emit
    }

    pub fn input(&self) -> &'a Input {
        &self.order.request.input
    }

    /// The name of the file to compile.
    pub fn source(&self) -> &'a str {
        &self.order.request.input.files[0].name
    }

    /// The user's flags, as words.
    pub fn flags(&self) -> &'a [String] {
        &self.order.flags
    }

    /// Whether it compiles the user's own files, under `cutaway open`.
    pub fn has_local_files(&self) -> bool {
        self.order.local_files.is_some()
    }

    /// One of the input's options.
    pub fn option(&self, key: &str) -> Option<&'a str> {
        self.order.request.input.options.get(key).map(String::as_str)
    }

    /// When half of its time will be over. Work that can be left undone does not start after that.
    pub fn halfway(&self) -> Instant {
        self.started + self.order.time_limit / 2
    }

    /// Where the compiler is.
    pub fn program(&self) -> &'a Path {
        &self.order.compiler.path
    }

    /// Whether the compiler says that it has this version number.
    pub fn is_of_release(&self, number: &str) -> bool {
        self.order.compiler.identity.version.split(' ').any(|word| word == number)
    }

    /// The start of a command line for the compiler.
    pub fn compiler(&self) -> Call {
        Call::new(self.order.compiler.path.clone())
            .args(installed::subcommand(&self.order.compiler.program))
    }

    /// The start of a command line for another program, by its bare name.
    pub fn tool(&self, name: &str) -> Result<Call, JobError> {
        let found = self.order.compiler.neighbour(name).or(self.order.helpers.get(name).cloned());
        let missing = || JobError::Refused(format!("`{name}` is not installed on this server"));
        Ok(Call::new(found.ok_or_else(missing)?))
    }

    /// Writes a file into the scratch folder.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), JobError> {
        Ok(process::write(name, bytes.as_ref())?)
    }

    /// Reads a file that a command wrote.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, JobError> {
        let missing = |_| JobError::Refused(format!("the compiler did not write `{name}`"));
        process::read(name).map_err(missing)
    }

    /// Runs a command that must succeed, and returns its standard output. Its standard error goes
    /// to the log, and is read for diagnostics of the form `file:line:column: error: message`.
    pub fn run(&mut self, call: &Call) -> Result<Vec<u8>, JobError> {
        let ran = self.try_run(call)?;
        self.log(&ran.stderr);
        diagnostics::read(&ran.stderr).take(diagnostics::MOST).for_each(|found| self.report(found));
        Self::stdout_of(call, ran)
    }

    /// The standard output of a command that had to succeed.
    pub fn stdout_of(call: &Call, ran: Ran) -> Result<Vec<u8>, JobError> {
        match ran.status.signal() {
            _ if ran.succeeded() => Ok(ran.stdout),
            Some(signal) => {
                Err(JobError::Refused(format!("{} crashed (signal {signal})", call.name())))
            }
            None => Err(JobError::Failed),
        }
    }

    /// Runs a command, and leaves its status and its streams to the caller.
    pub fn try_run(&mut self, call: &Call) -> Result<Ran, JobError> {
        self.result.commands.push(call.line());
        self.probe(call)
    }

    /// Like [`Self::try_run`], for a command that only helps to choose flags. It is not listed.
    pub fn probe(&self, call: &Call) -> Result<Ran, JobError> {
        let mut call = call.clone();
        if self.order.local_files.is_some() {
            call = call.env(("CC_PRINT_HEADERS", "1")).env(("CC_PRINT_HEADERS_FILE", HEADERS_READ));
            call = call.env(("SUNPRO_DEPENDENCIES", DEPENDENCIES));
        }
        let ran = process::run(&call, self.order.output_limit)?;
        ran.breach.map_or(Ok(ran), |breach| Err(JobError::Breach(breach)))
    }

    /// Starts a command whose standard error is read as it comes, and so may be of any length.
    pub fn start(&mut self, call: &Call) -> Result<Running, JobError> {
        self.result.commands.push(call.line());
        Ok(process::start(call, self.order.output_limit)?)
    }

    /// Lists commands that were run by other means.
    pub fn note_commands(&mut self, lines: Vec<String>) {
        self.result.commands.extend(lines);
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

    /// The log so far.
    pub fn logged(&self) -> &str {
        &self.result.log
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
    ) -> Result<(), JobError> {
        let limit = self.order.output_limit;
        let held: usize = self.result.outputs.iter().map(|output| output.text.len()).sum();
        if (held + bytes.len()) as u64 > limit {
            return Err(JobError::Breach(Breach::Output(limit)));
        }
        self.makers.push(call.clone());
        let (text, encoding) = Encoding::encode(bytes);
        let text = if encoding == Encoding::Utf8 { self.portable(kind, text) } else { text };
        let names = demangling::comments(self, kind, &text);
        let text = text + &names;
        let capabilities = match kind {
            OutputKind::Ir => self.family.capabilities(call.runs_pipeline),
            _ => Capabilities::default(),
        };
        let (name, label) = (name.to_owned(), label.to_owned());
        self.result.outputs.push(Output {
            name,
            label,
            kind,
            text,
            encoding,
            command: call.line(),
            capabilities,
        });
        Ok(())
    }

    /// Says of the modules so far that `llc` can make their assembly, if it is installed.
    pub fn offer_llc(&mut self) {
        let has_llc = self.tool(llc::PROGRAM).is_ok();
        self.result.outputs.iter_mut().for_each(|output| output.capabilities.assembly = has_llc);
    }

    /// Adds the extra that the request wants, under its name.
    pub fn answer(
        &mut self,
        label: &str,
        kind: OutputKind,
        bytes: Vec<u8>,
        call: &Call,
    ) -> Result<(), JobError> {
        self.output(&self.request().output_name(), label, kind, bytes, call)
    }

    /// Drops the outputs so far, and returns the one of this name with the command that made it.
    pub fn forget_outputs(&mut self, name: &str) -> Option<(Output, Call)> {
        let mut made = self.result.outputs.drain(..).zip(self.makers.drain(..));
        made.find(|(output, _)| output.name == name)
    }

    /// A text with `.` for the scratch folder, whose name differs from one run to the next.
    pub fn without_folder(&self, text: &str) -> String {
        text.replace(&*self.order.scratch.to_string_lossy(), ".")
    }

    /// Some lines of IR, with no path of this machine in them.
    pub fn portable_ir(&self, text: &str) -> String {
        self.portable(OutputKind::Ir, self.without_folder(text))
    }

    /// An output with no path of this machine in it.
    fn portable(&self, kind: OutputKind, text: String) -> String {
        match kind {
            _ if !self.toolchain.is_in(&text) => text,
            OutputKind::Ir => self.toolchain.hidden_in_ir(&text),
            _ => self.toolchain.hidden_in(&text),
        }
    }

    pub(super) fn finish(mut self, outcome: Result<(), JobError>) -> io::Result<Compilation> {
        self.result.succeeded = outcome.is_ok();
        if let Some(local) = &self.order.local_files {
            let [listing, rules] = [HEADERS_READ, DEPENDENCIES].map(|name| {
                String::from_utf8_lossy(&self.read(name).unwrap_or_default()).into_owned()
            });
            self.result.local_files = local.among(&listing, &rules);
        }
        let explained = self.result.diagnostics.iter().any(|said| said.severity == Severity::Error);
        let reason = match outcome {
            Ok(()) => None,
            Err(JobError::Failed) if explained => None,
            Err(JobError::Failed) => {
                let said = self.result.log.lines().find(|line| !line.trim().is_empty());
                Some(said.unwrap_or("the compiler failed without saying why").to_owned())
            }
            Err(JobError::Refused(reason)) => Some(self.toolchain.hidden_in(&reason)),
            Err(JobError::Breach(breach)) => Some(breach.to_string()),
            Err(JobError::Broken(error)) => return Err(error),
        };
        let error = |message| Message { severity: Severity::Error, message, position: None };
        self.result.diagnostics.extend(reason.map(error));
        Ok(self.result)
    }
}
