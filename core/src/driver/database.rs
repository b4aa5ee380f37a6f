//! `compile_commands.json`, in which build systems list how each file is compiled.

use serde::Deserialize;

use super::args::words;
use crate::text::{Diagnostic, Lines, Span};

/// How one file is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The source file.
    pub file: String,
    /// Its command line, as a shell would take it.
    pub command: String,
}

#[derive(Deserialize)]
struct Written {
    file: String,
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
    let entry = |Written { file, command, arguments }| {
        let joined = arguments.map(|arguments| words::join(arguments.iter().map(String::as_str)));
        let Some(command) = joined.or(command) else {
            let why = format!("the entry for '{file}' has neither 'command' nor 'arguments'");
            return Err(Diagnostic::error(Span::default(), why));
        };
        Ok(Entry { file, command })
    };
    written.into_iter().map(entry).collect()
}
