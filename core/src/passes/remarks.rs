//! LLVM's optimisation remarks, from the YAML that `-fsave-optimization-record` writes.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// The most that are kept for one function.
const MAX_REMARKS: usize = 5000;

/// What a pass said about a place in the source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    /// `Passed` for what was done, `Missed` for what was not, and otherwise an explanation.
    pub kind: String,
    /// The pass's short name, such as `licm`.
    pub pass: String,
    /// What it said.
    pub message: String,
    /// The file, as the debug information spells it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

/// The remarks about one function that have a place, each once.
pub fn read(yaml: &str, function: &str) -> Vec<Remark> {
    let mut seen = FxHashSet::default();
    let remarks = yaml.split("--- !").filter_map(|document| remark(document, function));
    remarks.filter(|remark| seen.insert(super::hash(remark))).take(MAX_REMARKS).collect()
}

fn remark(document: &str, function: &str) -> Option<Remark> {
    let field = |name| Some(document.split_once(name)?.1.lines().next()?.trim());
    // Every call of a function from elsewhere has a remark that it cannot be inlined.
    if unquoted(field("\nFunction:")?) != function || field("\nName:") == Some("NoDefinition") {
        return None;
    }
    let (head, arguments) = document.split_once("\nArgs:")?;
    let (file, line, column) = place(head.split_once("\nDebugLoc:")?.1)?;
    let (kind, pass) = (head.lines().next()?.to_owned(), unquoted(field("\nPass:")?));
    let message = arguments.split("\n  - ").filter_map(argument).collect();
    Some(Remark { kind, pass, message, file, line, column })
}

/// The words of one argument. An instruction is named by its opcode alone, so its line is added.
fn argument(text: &str) -> Option<String> {
    let (key, value) = text.lines().next()?.split_once(':')?;
    let value = unquoted(value.trim());
    Some(match (key, place(text)) {
        ("Callee" | "Caller", _) => crate::view::names::short_name(&value).into_owned(),
        ("ClobberedBy" | "OtherAccess", Some((_, line, _))) => format!("{value} on line {line}"),
        _ => value,
    })
}

/// Reads the first `{ File: a.c, Line: 3, Column: 15 }`, which may be wrapped.
fn place(text: &str) -> Option<(String, u32, u32)> {
    let (file, rest) = text.split_once("{ File:")?.1.split_once("Line:")?;
    let (line, rest) = rest.split_once(',')?;
    let (column, _) = rest.split_once("Column:")?.1.split_once('}')?;
    let file = unquoted(file.trim().trim_end_matches(','));
    Some((file, line.trim().parse().ok()?, column.trim().parse().ok()?))
}

fn unquoted(scalar: &str) -> String {
    let inside = |quote| scalar.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').map_or_else(|| inside('"').unwrap_or(scalar).into(), |it| it.replace("''", "'"))
}
