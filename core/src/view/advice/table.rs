//! The Loops view: a row for each loop of the source.

use super::iterations::Iterations;
use crate::advice::{Report, SourceLoop, Verdict};
use crate::view::panel::{Piece, Prose, Tone, count};
use crate::workspace::{Position, Subject};

/// One loop. Its verdict is a [`verdict_badge`], which changes as fixes are found.
#[derive(Clone, Debug, PartialEq)]
pub struct LoopRow {
    /// Its function and its line, as `dot:8`.
    pub name: String,
    /// The name of its file.
    pub file: String,
    /// How many loops are around it.
    pub depth: u32,
    /// What became of it.
    pub verdict: Verdict,
    /// Why, in a few words.
    pub summary: Prose,
    /// How often its body runs, if that is known.
    pub trip_count: Option<Prose>,
    /// The dependence that it carries: the shortest obstacle, or else the shortest.
    pub iterations: Option<Iterations>,
}

/// A row for each of the report's loops, in their order.
pub fn rows(report: &Report) -> Vec<LoopRow> {
    let row = |source_loop: &SourceLoop| {
        let SourceLoop { answer, depth, verdict, trip_count, carried, .. } = source_loop;
        let start = answer.subject.position();
        let carried = carried.iter().min_by_key(|it| (!it.is_obstacle, it.distance));
        LoopRow {
            name: format!("{}:{}", answer.function, start.map_or(0, |start| start.line)),
            file: start.map(|start| start.file.clone()).unwrap_or_default(),
            depth: *depth,
            verdict: verdict.clone(),
            summary: Prose::from(&answer.summary).without_links(),
            trip_count: trip_count.as_ref().map(|it| Prose::from(it).without_links()),
            iterations: carried.and_then(|it| Iterations::new(it.distance, it.is_obstacle)),
        }
    };
    report.loops.iter().map(row).collect()
}

/// The verdict, or how many fixes would change it.
pub fn verdict_badge(verdict: &Verdict, fixes: usize) -> Piece {
    match fixes {
        _ if verdict.is_vectorized() => Piece::Badge(Tone::Good, format!("✓ {}", verdict.label())),
        0 => Piece::Badge(Tone::Plain, verdict.label()),
        1 => Piece::Badge(Tone::Bad, "! 1 fix".into()),
        _ => Piece::Badge(Tone::Bad, format!("! {fixes} fixes")),
    }
}

/// How many loops are vectorised, and how many others have a fix.
pub fn headline(report: &Report, has_fix: impl Fn(&Subject) -> bool) -> String {
    let others = || report.loops.iter().filter(|it| !it.verdict.is_vectorized());
    let (all, fixable) = (report.loops.len(), others().filter(|it| has_fix(&it.answer.subject)));
    let vectorized = all - others().count();
    let outcome = tally(vectorized, all);
    match fixable.count() {
        0 => outcome,
        _ if all == 1 => format!("{outcome} It can be."),
        fixable if vectorized == 0 => format!("{outcome} {fixable} can be."),
        fixable => format!("{outcome} {fixable} more can be."),
    }
}

/// How many of some loops are vectorised, as a sentence.
pub fn tally(vectorized: usize, all: usize) -> String {
    match (vectorized, all) {
        (_, 0) => "There are no loops here.".into(),
        (0, 1) => "The loop is not vectorised.".into(),
        (1, 1) => "The loop is vectorised.".into(),
        (0, _) => format!("None of {} is vectorised.", count(all, "loop")),
        (1, _) => format!("1 of {all} loops is vectorised."),
        _ => format!("{vectorized} of {all} loops are vectorised."),
    }
}

/// The innermost loop that is written around a place. All of a loop's first line counts as its own.
pub fn loop_at<'a>(report: &'a Report, place: &Position) -> Option<&'a SourceLoop> {
    let around = report.loops.iter().filter_map(|source_loop| {
        let start = source_loop.answer.subject.position()?;
        let has_line = (start.line..=source_loop.last_line.max(start.line)).contains(&place.line);
        (start.file == place.file && has_line).then_some((start, source_loop))
    });
    let around = Vec::from_iter(around);
    let innermost_line = around.last()?.0.line;
    let mut starting_there = around.iter().filter(|(start, _)| start.line == innermost_line);
    let begun = starting_there.clone().rfind(|(start, _)| *start <= place);
    Some(begun.or(starting_there.next())?.1)
}

/// What a loop of the `old` report has become in the `new` one. `line` is where its first line is
/// now, if that has not been edited. Otherwise it is known by its place among its function's loops.
pub fn successor<'a>(
    old: &Report,
    subject: &Subject,
    line: Option<u32>,
    new: &'a Report,
) -> Option<&'a SourceLoop> {
    let (before, start) = (old.source_loop(subject)?, subject.position()?);
    let moved = line.map(|line| Position { line, ..start.clone() });
    if let Some(same) = new.loops.iter().find(|it| it.answer.subject.position() == moved.as_ref()) {
        return Some(same);
    }
    let is_sibling = |other: &&SourceLoop| other.answer.function == before.answer.function;
    let old_siblings = Vec::from_iter(old.loops.iter().filter(is_sibling));
    let new_siblings = Vec::from_iter(new.loops.iter().filter(is_sibling));
    if new_siblings.len() < old_siblings.len() {
        return None;
    }
    new_siblings.get(old_siblings.iter().position(|it| it.answer.subject == *subject)?).copied()
}
