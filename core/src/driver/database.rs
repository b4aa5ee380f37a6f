//! Many command lines in one text: `compile_commands.json`, or a build log.

use serde::Deserialize;

use super::args::{CommandLine, Program, words};
use crate::text::{Diagnostic, Lines, Span};

/// How one file is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The source file.
    pub file: String,
    /// Its command line, as a shell would take it.
    pub command: String,
    /// The folder that the command runs in. It is empty if that is not known.
    pub directory: String,
}

#[derive(Deserialize)]
struct Written {
    file: String,
    #[serde(default)]
    directory: String,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// Whether a text starts as a database does.
pub fn is_in(text: &str) -> bool {
    let inside = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('[');
    inside.is_some_and(|inside| inside.trim_start().starts_with(['{', ']']))
}

/// The entries of a database, in order.
pub fn read(text: &str) -> Result<Vec<Entry>, Diagnostic> {
    let json = text.trim_start_matches('\u{feff}');
    let written: Vec<Written> = serde_json::from_str(json).map_err(|error| {
        let line = Lines::new(text).span(error.line() as u32).unwrap_or_default();
        Diagnostic::error(line, format!("this is not a compilation database: {error}"))
    })?;
    let entry = |Written { file, directory, command, arguments }| {
        let joined = arguments.map(|arguments| words::join(arguments.iter().map(String::as_str)));
        let Some(command) = joined.or(command) else {
            let why = format!("the entry for '{file}' has neither 'command' nor 'arguments'");
            return Err(Diagnostic::error(Span::default(), why));
        };
        Ok(Entry { file, command, directory })
    };
    written.into_iter().map(entry).collect()
}

/// The commands of a build log that run a compiler, each under the name of its first input.
pub fn of_log(text: &str) -> Vec<Entry> {
    let entry = |words: &Vec<words::Word>| {
        let (program, rest) = Program::find(words)?;
        let is_command = rest.iter().any(|word| word.text.starts_with('-'));
        let command = program.span.to(rest.last().filter(|_| is_command)?.span).of(text);
        let args = CommandLine::read(command).map(|line| line.args).unwrap_or_default();
        let file =
            args.iter().find(|arg| arg.option().is_none()).map_or(command, |arg| arg.value());
        Some(Entry { file: file.to_owned(), command: command.to_owned(), directory: String::new() })
    };
    words::commands(text).unwrap_or_default().iter().filter_map(entry).collect()
}
