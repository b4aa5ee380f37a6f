//! A project's verdicts from one compile of each unit, as text and as JSON.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use cutaway_core::advice::SurveyedLoop;
use cutaway_core::heat::percent;
use cutaway_core::text::Lines;
use cutaway_core::view::panel::count;
use serde_json::{Value, json};

use super::baseline::statement_at;
use super::heat::Measured;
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

/// One line for each loop, with the hottest first: by a profile, and else by LLVM's estimate.
pub fn write_text(
    loops: &[SurveyedLoop],
    measured: Option<&Measured>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let share = |it: &SurveyedLoop| measured.map_or(0.0, |all| all.share(Some(&it.position)));
    let mut ranked = Vec::from_iter(loops);
    ranked.sort_by(|a, b| share(b).total_cmp(&share(a)).then(b.weight.cmp(&a.weight)));
    measured.iter().try_for_each(|measured| measured.write_functions(out))?;
    for surveyed @ SurveyedLoop { position, function, .. } in ranked {
        let heat = measured.map(|_| format!(" ({})", percent(share(surveyed)))).unwrap_or_default();
        let (file, line, headline) = (&position.file, position.line, surveyed.headline());
        writeln!(out, "{file}:{line}: in {function}{heat}: {headline}")?;
    }
    let vectorized = loops.iter().filter(|it| it.verdict.is_vectorized()).count();
    let all = count(loops.len(), "loop");
    let basis = if measured.is_some() { "the profile" } else { "LLVM's estimate" };
    writeln!(out, "\nVectorised: {vectorized} of {all}. The hottest come first, by {basis}.")
}
