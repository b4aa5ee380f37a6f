//! A project's verdicts from one compile of each unit, as text and as JSON.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use cutaway_core::advice::SurveyedLoop;
use cutaway_core::text::Lines;
use cutaway_core::view::panel::count;
use serde_json::{Value, json};

use super::baseline::statement_at;
use super::listing::kind_and_width;

/// The loops come in source order, and their files are below `root`.
pub fn entries(loops: &[SurveyedLoop], root: &Path) -> Vec<Value> {
    let mut entries = Vec::new();
    for of_file in loops.chunk_by(|a, b| a.position.file == b.position.file) {
        let bytes = fs::read(root.join(&of_file[0].position.file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines = Lines::new(&text);
        entries.extend(of_file.iter().map(|it| entry(it, &text, &lines)));
    }
    entries
}

fn entry(surveyed: &SurveyedLoop, text: &str, lines: &Lines) -> Value {
    let SurveyedLoop { position, function, verdict, summary, weight, .. } = surveyed;
    let (kind, width) = kind_and_width(verdict);
    json!({
        "file": position.file,
        "line": position.line,
        "start": { "line": position.line, "column": position.column },
        "function": function,
        "text": statement_at(text, lines, position.line, position.column),
        "vectorized": verdict.is_vectorized(),
        "verdict": kind,
        "width": width,
        "headline": surveyed.headline(),
        "summary": summary,
        "weight": weight,
        "trip_count": null,
        "reasons": [format!("{summary}.")],
        "cost": null,
        "carried": [],
        "fixes": [],
    })
}

/// One line for each loop, with those that LLVM takes for the hottest first.
pub fn write_text(loops: &[SurveyedLoop], out: &mut dyn Write) -> io::Result<()> {
    let mut ranked = Vec::from_iter(loops);
    ranked.sort_by_key(|it| Reverse(it.weight));
    for surveyed @ SurveyedLoop { position, function, .. } in ranked {
        writeln!(
            out,
            "{}:{}: in {function}: {}",
            position.file,
            position.line,
            surveyed.headline()
        )?;
    }
    let vectorized = loops.iter().filter(|it| it.verdict.is_vectorized()).count();
    let all = count(loops.len(), "loop");
    writeln!(
        out,
        "\nVectorised: {vectorized} of {all}. The hottest come first, by LLVM's estimate."
    )
}
