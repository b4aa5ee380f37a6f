//! Reads what `opt -passes='print<uniformity>'` prints.

use serde::Deserialize;

use crate::overlays::tool::lines_about;
use crate::view::graph::FunctionContext;
use crate::workspace::ToolReport;

/// How a line about something divergent starts. Any other instruction is indented as far.
const DIVERGENT: &str = "  DIVERGENT: ";
/// All that is printed of a function in which nothing is divergent.
const ALL_UNIFORM: &str = "ALL VALUES UNIFORM";

/// The verdicts on one function.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Uniformity {
    /// The parameters that are divergent.
    pub parameters: Vec<String>,
    /// The headers of the loops that threads may leave in different iterations.
    pub loops: Vec<String>,
    /// For each instruction in order, `d` if it is divergent and `u` if not. Empty if none is.
    pub instructions: String,
}

impl Uniformity {
    pub fn read(function: FunctionContext, report: &ToolReport) -> Option<Self> {
        // The report that a link's `graph.uniformity` setting becomes is this struct, as JSON.
        if report.key.module.is_none() {
            return serde_json::from_str(&report.text).ok();
        }
        let (mut found, mut part) = (Self::default(), "");
        for line in lines_about(function, &report.text, heading)? {
            let divergent = line.strip_prefix(DIVERGENT);
            match part {
                _ if line == ALL_UNIFORM => return Some(Self::default()),
                _ if !line.starts_with(' ') => part = line,
                "DIVERGENT ARGUMENTS:" => {
                    let name = divergent.and_then(|it| Some(&it[it.rfind(" %")? + 1..]));
                    found.parameters.extend(name.map(str::to_owned));
                }
                "CYCLES WITH DIVERGENT EXIT:" => {
                    let entries = line.split_once("entries(").and_then(|it| it.1.split_once(')'));
                    found.loops.extend(entries.map(|(header, _)| header.to_owned()));
                }
                "DEFINITIONS" | "TERMINATORS" if divergent.is_some() => {
                    found.instructions.push('d');
                }
                // The later lines of an instruction, such as a switch's cases, are indented less.
                "DEFINITIONS" | "TERMINATORS" if indent(line) >= DIVERGENT.len() => {
                    found.instructions.push('u');
                }
                _ => {}
            }
        }
        if found.instructions.is_empty() { None } else { Some(found) }
    }
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix("UniformityInfo for function '")?.strip_suffix("':")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
