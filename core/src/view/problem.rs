//! Diagnostics as an editor, the graph and the inspector want them, from a tool or a reader.

use serde::{Deserialize, Serialize};

pub use super::function::MAX_PROBLEMS as MOST;
use super::graph::FunctionContext;
use super::graph::overlay::{Mark, Shade};
use super::panel::{Item, Piece, Section, Tone, line};
use super::selection::Target;
use crate::prose;
use crate::text::{Diagnostic, Lines, Severity, Span};
use crate::view::function::FunctionState;
use crate::workspace::Message;

/// How many problems the inspector lists.
const LISTED: usize = 8;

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

fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Unsure,
        Severity::Note => Tone::Plain,
    }
}

/// A mark on each row that has a problem. The most severe come last, and so are the ones that show.
pub(crate) fn marks(state: &FunctionState) -> impl Iterator<Item = Mark> {
    [Severity::Note, Severity::Warning, Severity::Error].into_iter().flat_map(|severity| {
        let problems = state.problems.iter().filter(move |it| it.severity == severity);
        let shade = Shade::Toned(tone(severity));
        problems.map(move |it| Mark { span: it.span, shade, tag: severity.to_string() })
    })
}

/// The problems of what is selected. With no selection, those of any of the function's rows.
pub(crate) fn section(context: FunctionContext, selected: Option<Span>) -> Option<Section> {
    let mut items = Vec::new();
    for Diagnostic { severity, span, message } in &context.state.problems {
        let badge = Piece::Badge(tone(*severity), severity.to_string());
        let said = line(prose![badge, " ", message.as_str()]);
        if selected == Some(*span) {
            items.push(said);
        } else if let (None, Some(Target::Op(op))) = (selected, context.state.target(*span)) {
            let anchor = Piece::Anchor(*span, context.line(op, false).text().to_owned());
            items.extend([said, Item::Aside(anchor.into())]);
        }
        if items.len() >= 2 * LISTED {
            break;
        }
    }
    (!items.is_empty()).then(|| Section::new("Problems", items))
}
