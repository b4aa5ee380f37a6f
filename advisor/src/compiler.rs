//! What the advisor needs of the real tools. It starts no process and opens no file itself.

use std::io::BufRead;

use cutaway_core::workspace::{File, Language};

/// The tools, set up for one unit with the user's flags. Several compiles may run at once.
pub trait Compiler: Sync {
    fn language(&self) -> Language;

    /// The user's flags.
    fn flags(&self) -> &[String];

    /// The files whose loops are listed, and which may be edited. The unit comes first.
    fn files(&self) -> &[File];

    /// Compiles the unit to LLVM IR.
    fn compile(&self, run: &Run) -> Result<Compiled, ToolError>;

    /// Compiles it to assembly, whose comments name the blocks of that IR.
    fn assemble(&self, run: &Run) -> Result<Printed, ToolError>;

    /// Hands `read` what clang's `-ast-dump=json` prints for the unit, as it comes.
    fn dump_syntax(&self, read: &mut dyn FnMut(&mut dyn BufRead)) -> Result<(), ToolError>;

    /// Runs the `opt` of the compiler's own version of LLVM on a module.
    fn opt(&self, module: &str, arguments: &[&str]) -> Result<Printed, ToolError>;
}

/// How one compile differs from the user's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The files that have another text.
    pub files: Vec<File>,
    /// The flags that follow the user's.
    pub flags: Vec<String>,
    /// The passes whose remarks are wanted.
    pub passes: &'static [&'static str],
    /// The module pass after which the module is wanted too.
    pub dump_after: Option<&'static str>,
}

/// What a compile gave.
pub struct Compiled {
    pub module: String,
    /// The optimisation record, as YAML.
    pub remarks: String,
    /// The module after [`Run::dump_after`], if that pass ran.
    pub dump: Option<String>,
    /// As a user would type it.
    pub command: String,
}

/// What a tool wrote.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
    /// As a user would type it.
    pub command: String,
}

/// Why a tool gave nothing.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("`{program}` is not installed")]
    Missing { program: &'static str },
    #[error("{}", first_error(log))]
    Failed { log: String },
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

fn first_error(log: &str) -> &str {
    let error = log.lines().find(|line| line.contains("error"));
    error.or(log.lines().next()).unwrap_or("it failed without saying why")
}
