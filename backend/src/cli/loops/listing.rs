//! The verdicts as text, and as the JSON of `docs/reference/cli.md`.

use std::io::{self, Write};

use cutaway_core::advice::{Fix, Report, Sentence, SourceLoop, Trials, Verdict};
use cutaway_core::cost::{Costs, LoopCost};
use cutaway_core::heat::percent;
use cutaway_core::text::Lines;
use cutaway_core::view::advice::cost;
use cutaway_core::view::panel::count;
use cutaway_core::workspace::File;
use serde_json::{Value, json};
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use super::baseline::statement_at;
use super::heat::{Code, Measured};

/// All that was found of one unit.
pub struct Listed {
    pub name: String,
    pub file: File,
    pub report: Report,
    pub trials: Trials,
    pub costs: Costs,
    /// Empty without a profile.
    pub code: Code,
}

impl Listed {
    fn fixes(&self, source_loop: &SourceLoop) -> &[Fix] {
        self.trials.of(&source_loop.answer.subject).map_or(&[], |tried| &tried.fixes)
    }

    fn edited(&self, fix: &Fix) -> String {
        fix.patch.applied_to(&self.file.name, &self.text()).unwrap_or_default()
    }

    /// A file that is not UTF-8 gets no fix but flags.
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.file.bytes().unwrap_or_default()).into_owned()
    }
}

fn loops(units: &[Listed]) -> impl Iterator<Item = (&Listed, &SourceLoop)> {
    units.iter().flat_map(|unit| unit.report.loops.iter().map(move |it| (unit, it)))
}

fn line_and_column(source_loop: &SourceLoop) -> (u32, u32) {
    source_loop.answer.subject.position().map_or((0, 0), |at| (at.line, at.column))
}

/// Where clang's remarks put a loop. That is its first line, unless a pass has lost track of that.
fn remarked_line(unit: &Listed, source_loop: &SourceLoop) -> Option<u32> {
    let remarks = source_loop.remarks.iter().map(|&place| &unit.report.remarks[place]);
    let verdicts = remarks
        .filter(|it| it.pass == "loop-vectorize" && ["Passed", "Missed"].contains(&&*it.kind));
    let is_clangs = !unit.file.name.ends_with(".rs");
    let lines = verdicts.filter(|it| is_clangs && it.file == unit.file.name).map(|it| it.line);
    lines.min_by_key(|&line| line != line_and_column(source_loop).0)
}

pub fn entries(units: &[Listed]) -> Vec<Value> {
    let mut entries = Vec::new();
    for unit in units {
        let text = unit.text();
        let lines = Lines::new(&text);
        entries.extend(unit.report.loops.iter().map(|it| entry(unit, it, &text, &lines)));
    }
    entries
}

pub fn kind_and_width(verdict: &Verdict) -> (&'static str, Option<&u32>) {
    match verdict {
        Verdict::Vectorized { width, .. } => ("vectorized", Some(width)),
        Verdict::Unrolled => ("unrolled", None),
        Verdict::Call(_) => ("call", None),
        Verdict::Formula => ("formula", None),
        Verdict::Removed => ("removed", None),
        Verdict::Outer => ("outer", None),
        Verdict::Scalar => ("scalar", None),
        Verdict::NotCompiled => ("not_compiled", None),
    }
}

fn entry(unit: &Listed, source_loop: &SourceLoop, text: &str, lines: &Lines) -> Value {
    let SourceLoop { answer, verdict, trip_count, carried, .. } = source_loop;
    let (line, column) = line_and_column(source_loop);
    let fix = |fix: &Fix| {
        json!({
            "title": fix.title.to_string(),
            "promise": fix.promise.to_string(),
            "outcome": fix.outcome,
            "source": unit.edited(fix),
            "flags": fix.patch.flags,
            "cost": unit.costs.of(&answer.subject, Some(&fix.title.to_string())).map(|it| cost_entry(unit, it)),
        })
    };
    let (kind, width) = kind_and_width(verdict);
    json!({
        "file": unit.name,
        "line": remarked_line(unit, source_loop).unwrap_or(line),
        "start": { "line": line, "column": column },
        "function": answer.function,
        "text": statement_at(text, lines, line, column),
        "vectorized": verdict.is_vectorized(),
        "verdict": kind,
        "width": width,
        "headline": answer.headline.to_string(),
        "summary": answer.summary.to_string(),
        "trip_count": trip_count.as_ref().map(Sentence::to_string),
        "reasons": Vec::from_iter(answer.reasons.iter().map(Sentence::to_string)),
        "cost": unit.costs.of(&answer.subject, None).map(|it| cost_entry(unit, it)),
        "carried": Vec::from_iter(carried.iter().map(|it| json!({ "distance": it.distance }))),
        "fixes": Vec::from_iter(unit.fixes(source_loop).iter().map(fix)),
    })
}

fn cost_entry(unit: &Listed, cost: &LoopCost) -> Value {
    json!({
        "cpu": unit.costs.cpu,
        "label": cost.label,
        "cycles_per_iteration": cost.per_iteration().map(|it| it.0),
        "elements": cost.elements,
        "cycles_per_element": cost.per_element().map(|it| it.0),
        "explanation": cost.explanation.to_string(),
    })
}

/// With a profile, the hottest loops come first.
pub fn write_text(
    units: &[Listed],
    measured: Option<&Measured>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let share =
        |it: &SourceLoop| measured.map_or(0.0, |all| all.share(it.answer.subject.position()));
    let mut ranked = Vec::from_iter(loops(units));
    ranked.sort_by(|a, b| share(b.1).total_cmp(&share(a.1)));
    measured.iter().try_for_each(|measured| measured.write_functions(out))?;
    for (unit, source_loop) in ranked {
        let (answer, (line, _)) = (&source_loop.answer, line_and_column(source_loop));
        writeln!(out, "{}:{line}: in {}: {}", unit.name, answer.function, answer.headline)?;
        if measured.is_some() {
            writeln!(out, "  Heat: {}", percent(share(source_loop)))?;
        }
        if let Some(trips) = &source_loop.trip_count {
            writeln!(out, "  Iterations: {trips}")?;
        }
        answer.reasons.iter().try_for_each(|reason| writeln!(out, "  {reason}"))?;
        cost::of_loop(&unit.costs, &answer.subject)
            .iter()
            .try_for_each(|it| writeln!(out, "  {it}"))?;
        for fix in unit.fixes(source_loop) {
            write_fix(unit, fix, out)?;
            let estimate = cost::of_fix(&unit.costs, &answer.subject, fix);
            estimate.iter().try_for_each(|it| writeln!(out, "    {}", it.sentence))?;
        }
        for attempt in unit.trials.of(&answer.subject).iter().flat_map(|tried| &tried.failures) {
            writeln!(out, "  Tried without effect: {}. {}", attempt.title, attempt.result)?;
        }
        writeln!(out)?;
    }
    let vectorized = loops(units).filter(|(_, it)| it.verdict.is_vectorized()).count();
    write!(out, "Vectorised: {vectorized} of {}.", count(loops(units).count(), "loop"))?;
    match loops(units).filter(|(unit, it)| !unit.fixes(it).is_empty()).count() {
        0 => writeln!(out),
        fixable => writeln!(out, " {fixable} more can be."),
    }
}

fn write_fix(unit: &Listed, fix: &Fix, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "  Fix: {} ({})", fix.title, fix.outcome)?;
    let (text, edited) = (unit.text(), unit.edited(fix));
    let (old, new) = (Vec::from_iter(text.lines()), Vec::from_iter(edited.lines()));
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), 1).concat();
    for change in hunks.iter().flat_map(|op| op.iter_changes(&old, &new)) {
        writeln!(out, "    {} {}", change.tag(), change.value().trim_end())?;
    }
    writeln!(out, "    {}", fix.promise)
}
