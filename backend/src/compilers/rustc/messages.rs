//! rustc's diagnostics, as `--error-format=json` gives them: one on each line.

use cutaway_core::text::Severity;
use cutaway_core::workspace::{Input, Message, Position};
use serde::Deserialize;

use crate::compilers::Job;
use crate::compilers::diagnostics::{self, ColumnUnit};

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    level: String,
    spans: Vec<Span>,
    /// As a terminal would show it.
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: u32,
    /// In characters.
    column_start: u32,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

/// The macro that a span is in.
#[derive(Deserialize)]
struct Expansion {
    /// Where it was called.
    span: Span,
}

/// Gives a job the diagnostics in rustc's standard error, and their usual form as its log.
pub fn report(job: &mut Job, stderr: &str) {
    let (mut log, mut messages) = (String::new(), Vec::new());
    for line in stderr.lines() {
        if let Ok(diagnostic) = serde_json::from_str::<Diagnostic>(line) {
            log += diagnostic.rendered.as_deref().unwrap_or_default();
            messages.extend(diagnostic.into_message(job.input()));
        } else {
            // LLVM writes for itself, and so does rustc until it has read its flags.
            log.extend([line, "\n"]);
            messages.extend(diagnostics::read(line));
        }
    }
    job.log(&log);
    for mut message in messages.into_iter().take(diagnostics::MOST) {
        diagnostics::recount_column(&mut message, ColumnUnit::Characters, job.input());
        job.report(message);
    }
}

impl Diagnostic {
    fn into_message(self, input: &Input) -> Option<Message> {
        let severity = match self.level.as_str() {
            "warning" => Severity::Warning,
            "note" | "help" => Severity::Note,
            level if level.starts_with("error") => Severity::Error,
            _ => return None,
        };
        let Some(primary) = self.spans.iter().find(|span| span.is_primary) else {
            let is_count =
                self.message.starts_with("aborting due to") || self.message.ends_with(" emitted");
            return (!is_count).then(|| diagnostics::message_of(severity, &self.message, None));
        };
        let mut callers =
            std::iter::successors(Some(primary), |span| Some(&span.expansion.as_ref()?.span));
        let span = callers.find(|span| input.file(&span.file_name).is_some()).unwrap_or(primary);
        let position = Position {
            file: span.file_name.clone(),
            line: span.line_start,
            column: span.column_start,
        };
        let text = match primary.label.as_deref() {
            Some(label) if !self.message.contains(label) => format!("{}: {label}", self.message),
            _ => self.message.clone(),
        };
        Some(diagnostics::message_of(severity, &text, Some(position)))
    }
}
