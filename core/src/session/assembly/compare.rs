//! The assembly of the function on screen, against that of side B.

use serde::{Deserialize, Serialize};

use super::{AssemblyError, namesake, open};
use crate::formats::Module;
use crate::formats::assembly::{AssemblyModule, Filters, Syntax};
use crate::passes::diff::Line;
use crate::session::Session;
use crate::session::passes::{abridged, counterpart};
use crate::view::assembly::{self, text::ListedCode};
use crate::view::function::FunctionState;
use crate::view::graph::FunctionContext;
use crate::view::names::short_name;
use crate::view::panel::count;

/// How the assembly of two sides differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssemblyDiff {
    /// The lines that differ, from A to B.
    pub lines: Vec<Line>,
    /// How much differs, in words.
    pub summary: String,
    /// How A is written.
    pub syntax: Syntax,
}

/// Compares the function on screen in the assembly of A and of B. Without a text for A, that is the
/// session's own module. An error comes with its side: 0 or 1.
pub fn diff(
    session: &Session,
    a: Option<&str>,
    b: &str,
) -> Result<AssemblyDiff, (usize, AssemblyError)> {
    let shown = session.shown().ok_or((0, AssemblyError::NotAssembly))?;
    let name = &shown.module.symbols()[shown.state.index].name;
    let side = |side, text: &str| {
        let module = open(text.to_owned()).map_err(|error| (side, error))?;
        let absent = || (side, AssemblyError::NoFunction { name: short_name(name).into_owned() });
        let (code, size) = list(&module, name).ok_or_else(absent)?;
        Ok((code, size, module.target().syntax))
    };
    let (a, size_of_a, syntax) = side(0, a.unwrap_or(shown.module.text()))?;
    let (b, size_of_b, _) = side(1, b)?;
    let lines = assembly::diff::lines([&a, &b]);
    let differs = lines.iter().any(|line| matches!(line, Line::Removed(_) | Line::Added(_)));
    let summary = match differs {
        true => format!("{} in A (−) · {size_of_b} in B (+)", count(size_of_a, "instruction")),
        false => format!("The assembly is the same: {}", count(size_of_a, "instruction")),
    };
    Ok(AssemblyDiff { lines: abridged(lines), summary, syntax })
}

/// A function's text, and the number of its instructions.
fn list(module: &AssemblyModule, name: &str) -> Option<(ListedCode, usize)> {
    let index = namesake(module.symbols(), name).or_else(|| counterpart(name, module).ok())?;
    let state = &FunctionState::read(module, index, None)?;
    let size = state.ops().filter(|&op| !state.function.code.ir.op_span(op).is_empty()).count();
    let listing = module.listing(Filters::ALL);
    Some((ListedCode::of_function(module, &listing, FunctionContext { module, state }), size))
}
