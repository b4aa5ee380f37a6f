//! Command lines: as they are run here, and as a user would run them.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::paths::Toolchain;

/// A command line.
#[derive(Clone, Debug)]
pub struct Call {
    pub(super) program: PathBuf,
    args: Vec<String>,
    /// Those of the arguments that only say where things are on this server.
    local: Vec<String>,
    /// The line that makes its input, unless the user has that already.
    preparation: Option<String>,
    /// The variables that it needs, beyond those that the sandbox sets.
    pub(super) environment: Vec<(&'static str, &'static str)>,
    /// Whether it takes the flags of its family's [`Pipeline`](super::Pipeline).
    pub(super) runs_pipeline: bool,
    /// The folder to run in, from the current one. It may be empty.
    folder: PathBuf,
    /// The file that is its standard input.
    input: Option<PathBuf>,
}

impl Call {
    pub fn new(program: PathBuf) -> Self {
        let (args, local, preparation, environment, folder, input) = Default::default();
        Self { program, args, local, preparation, environment, runs_pipeline: false, folder, input }
    }

    pub fn env(mut self, variable: (&'static str, &'static str)) -> Self {
        self.environment.push(variable);
        self
    }

    pub fn arg(self, arg: impl Into<String>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Adds an argument that says where something is on this server. Users are not shown it.
    pub fn local_arg(mut self, arg: Option<String>) -> Self {
        self.local.extend(arg.clone());
        self.args(arg)
    }

    /// Notes the line that a user has to run first.
    pub fn after(self, preparation: String) -> Self {
        Self { preparation: Some(preparation), ..self }
    }

    /// Notes that it runs its family's pipeline, so that the module that it makes has timelines.
    pub fn running_pipeline(self) -> Self {
        Self { runs_pipeline: true, ..self }
    }

    /// Runs it in a folder below its own.
    pub fn inside(self, folder: PathBuf) -> Self {
        Self { folder: self.folder.join(folder), ..self }
    }

    pub fn reading(self, input: PathBuf) -> Self {
        Self { input: Some(input), ..self }
    }

    /// With another argument in place of the last that reads `old`, if one does.
    pub fn replacing(mut self, old: &str, new: &str) -> Option<Self> {
        new.clone_into(self.args.iter_mut().rfind(|arg| *arg == old)?);
        Some(self)
    }

    /// The program with its arguments, in this process's environment.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args).envs(self.environment.iter().copied());
        command
    }

    /// Gives its command the folder and the standard input that it has.
    pub(super) fn redirect(&self, mut command: Command) -> io::Result<Command> {
        if let Some(input) = &self.input {
            command.stdin(File::open(input)?);
        }
        command.current_dir(PathBuf::from(".").join(&self.folder));
        Ok(command)
    }

    /// The same call for any machine.
    pub fn portable(&self) -> Self {
        let args = self.args.iter().filter(|arg| !self.local.contains(arg)).cloned().collect();
        Self { args, local: Vec::new(), ..self.clone() }
    }

    /// The arguments, without the program.
    pub fn words(&self) -> &[String] {
        &self.args
    }

    pub fn name(&self) -> &str {
        self.program.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// As one would type it, in a folder that holds the input's files.
    pub fn line(&self) -> String {
        let args = self.portable().args;
        let toolchain = Toolchain::of(&self.program);
        let variables = self.environment.iter().map(|(name, value)| format!("{name}={value} "));
        let own = variables.chain([toolchain.command(self.name(), &args)]).collect::<String>();
        let first = self.preparation.as_deref().into_iter().chain(toolchain.definition_for(&args));
        Vec::from_iter(first.chain([&*own])).join(" && ")
    }
}

/// Words as a line for a POSIX shell. Unlike `shlex::join`, it leaves `--flag=value` bare.
pub fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=+./:,@%".contains(c);
    let quote = |word: &str| match shlex::try_quote(word) {
        Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    };
    words.map(quote).collect::<Vec<_>>().join(" ")
}
