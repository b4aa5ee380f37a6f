//! An action's real command and output, which the page asks of a server.

use crate::driver::action::ActionId;
use crate::view::panel::{Item, Section, code};
use crate::workspace::{
    ACTION_OPTION, ACTION_OUTPUT, Compilation, CompileRequest, Input, Output, OutputKind, Want,
};

/// The option that adds one action's outputs to a compile's. Its value is the action's number.
pub const ACTION: &str = ACTION_OPTION;

/// The name of the output that holds what the action made, or a description of it if it is binary.
pub const OUTPUT: &str = ACTION_OUTPUT;
/// The name of the output that holds the commands of the action's job.
pub const COMMAND: &str = "action:command";
/// The name of the output that says what is missing, and how to get it.
pub const NOTE: &str = "action:note";

/// How much of an output the inspector shows.
const PREVIEW_LINES: usize = 8;

/// The request for one action's outputs and nothing else.
pub fn request(input: Input, action: ActionId) -> CompileRequest {
    CompileRequest::new(input, Want::Action(action))
}

/// What the inspector says of an action's output.
pub fn output_section(answer: &Compilation) -> Option<Section> {
    let made = answer.output(OUTPUT).into_iter().flat_map(|output| {
        [Item::Line(code(&output.label).into()), Item::Listing(preview(output))]
    });
    let note = answer.output(NOTE).map(|note| Item::Line(note.text.as_str().into()));
    let said =
        answer.diagnostics.last().map(|last| &last.message).filter(|_| answer.log.is_empty());
    let log = (!answer.succeeded).then(|| Item::Listing(said.unwrap_or(&answer.log).clone()));
    Some(Section::new("Output", made.chain(note).chain(log))).filter(|it| !it.items.is_empty())
}

/// The lines that say most: the first function of IR, and the end of preprocessed source, which is
/// where the user's own code is.
fn preview(output: &Output) -> String {
    let start = output.text.find("\ndefine ").filter(|_| output.kind == OutputKind::Ir);
    let is_noise =
        |line: &&str| line.trim().is_empty() || line.trim_start().starts_with(['#', ';', '/']);
    let lines: Vec<_> =
        output.text[start.unwrap_or(0)..].lines().filter(|it| !is_noise(it)).collect();
    let skipped =
        if output.text.starts_with("# 1 ") { lines.len().saturating_sub(PREVIEW_LINES) } else { 0 };
    lines[skipped..lines.len().min(skipped + PREVIEW_LINES)].join("\n")
}

/// What the inspector says of the command of an action's job.
pub fn command_section(answer: &Compilation) -> Option<Section> {
    let command = answer.output(COMMAND)?;
    Some(Section::new("Real command", [Item::Listing(command.text.clone())]))
}

/// What an output is called on the button that opens it.
pub fn noun(output: &Output) -> &'static str {
    match output.kind {
        OutputKind::Ir => "IR",
        OutputKind::Assembly if output.text.contains("\n.target sm_") => "PTX",
        OutputKind::Assembly => "assembly",
        _ => "text",
    }
}
