//! Diagnostics as an editor wants them, whether they come from a compiler or from a reader.

use serde::{Deserialize, Serialize};

use crate::text::{Diagnostic, Lines, Severity};
use crate::workspace::Message;

/// How many are shown. A text of the wrong kind has one on every line.
pub const MOST: usize = 200;

/// A message about a place in one text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// What it says.
    pub message: String,
    /// The line, from 1; or 0 if it is about no line of this text.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
    /// How many bytes it is about; 0 if only the start is known.
    pub length: u32,
}

impl Problem {
    /// A reader's diagnostic about the text that has these lines.
    pub fn read(diagnostic: &Diagnostic, lines: &Lines) -> Self {
        let Diagnostic { severity, span, message } = diagnostic.clone();
        let (line, column) = lines.position(span.start);
        Self { severity, message, line, column, length: span.range().len() as u32 }
    }

    /// A compiler's message, as the editor of `file` shows it.
    pub fn compiled(message: &Message, file: &str) -> Self {
        let Message { severity, message, position } = message.clone();
        let nowhere = |message| Self { severity, message, line: 0, column: 0, length: 0 };
        match position {
            Some(at) if at.file == file => {
                Self { line: at.line, column: at.column, ..nowhere(message) }
            }
            Some(at) => nowhere(format!("{}:{}: {message}", at.file, at.line)),
            None => nowhere(message),
        }
    }
}
