//! Asks `llvm-cxxfilt` for the names that our libraries cannot demangle, such as those with C++20's
//! constraints. They go into comments at the end of the module, so a link keeps them.

use std::collections::BTreeSet;

use cutaway_core::advice::{Report, Trials};
use cutaway_core::view::names::{self, Demangler, is_in_symbol};
use cutaway_core::workspace::OutputKind;

use super::Job;

pub const PROGRAM: &str = "llvm-cxxfilt";
const SYMBOLS: &str = ".cutaway-symbols";

/// Runs the program on some symbols, and gives a line for each.
type Ask<'a> = &'a dyn Fn(&[&str]) -> Option<String>;

/// The lines to add to an output. Without the tool there are none, and the names stay mangled.
pub fn comments(job: &Job, kind: OutputKind, text: &str) -> String {
    let mark = match kind {
        OutputKind::Ir if text.starts_with("; ModuleID") => ";",
        OutputKind::Assembly if text.starts_with("//") => "//",
        OutputKind::Assembly => "#",
        _ => return String::new(),
    };
    lines(&|symbols| ask(job, symbols), mark, text)
}

/// Names the functions that a report and its trials still give by their symbols.
pub fn supply(ask: Ask, report: &mut Report, trials: &mut Trials) {
    let names = lines(ask, "", &serde_json::to_string(&(&report, &trials)).unwrap_or_default());
    let demangler = Demangler::of(&names);
    report.rewrite(&|text| demangler.supply(text));
    trials.rewrite(&|text| demangler.supply(text));
    report.names = names;
}

/// A comment for each symbol of a text that needs one.
fn lines(ask: Ask, mark: &str, text: &str) -> String {
    let symbols = unknown_symbols(text);
    let names = if symbols.is_empty() { None } else { ask(&symbols) };
    let pairs = symbols.into_iter().zip(names.iter().flat_map(|names| names.lines()));
    pairs.filter_map(|(symbol, name)| Demangler::comment(mark, symbol, name)).collect()
}

/// The C++ symbols that are still mangled after our own try. Debug information has many more, which
/// are never shown.
fn unknown_symbols(text: &str) -> Vec<&str> {
    let is_debug = |line: &&str| {
        line.starts_with('!') || line.starts_with("\t.asci") || line.starts_with("\t.string")
    };
    let lines = text.lines().filter(|line| line.contains("_Z") && !is_debug(line));
    let words = lines
        .flat_map(|line| line.split(|it| !is_in_symbol(it)))
        .map(|it| it.trim_start_matches('$'));
    let symbols: BTreeSet<&str> =
        words.filter(|it| it.starts_with("_Z") || it.starts_with("__Z")).collect();
    symbols.into_iter().filter(|&symbol| names::demangle(symbol) == symbol).collect()
}

/// Runs the program in a job.
pub fn ask(job: &Job, symbols: &[&str]) -> Option<String> {
    job.write(SYMBOLS, symbols.join("\n")).ok()?;
    let ran = job.probe(&job.tool(PROGRAM).ok()?.args([format!("@{SYMBOLS}")])).ok()?;
    ran.succeeded().then(|| String::from_utf8_lossy(&ran.stdout).into_owned())
}
