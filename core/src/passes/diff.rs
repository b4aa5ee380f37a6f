//! The lines that differ between two texts, apart from renumbering.

use serde::{Deserialize, Serialize};

use super::hash;
use super::numbers::{NumberedLines, Renumbering};
use super::pairing::{Key, Pairing, unmoved};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// A line of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Line {
    /// It is in both texts, and is spelled as in the new one.
    Same(String),
    /// It is only in the old text.
    Removed(String),
    /// It is only in the new one.
    Added(String),
    /// This many lines that are in both.
    Skipped(usize),
    /// The diff goes on for this many lines, which are too many to show.
    Cut(usize),
}

/// The changes, each with a few lines around it.
pub fn lines(old: &str, new: &str) -> Vec<Line> {
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    around(&old, &new, &shared(&old, &new))
}

/// The lines of IR that two texts share apart from renumbering, by their places in each, from 0.
pub fn shared(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let [old_code, new_code] = [old, new].map(|it| Vec::from_iter(it.iter().map(|it| code(it))));
    let numbered = NumberedLines::new(old_code.into_iter());
    let renumbering =
        Renumbering::between(&numbered, &NumberedLines::new(new_code.iter().copied()));
    let renumbered = renumbering.apply_to_all(&numbered);
    let old_keys = Vec::from_iter(renumbered.split_terminator('\n').map(|line| Some(hash(line))));
    let new_keys: Vec<Key> = new_code.iter().map(|line| Some(hash(line))).collect();
    unmoved(&Vec::from_iter(Pairing::of_lines(&old_keys, &new_keys).pairs()))
}

/// The same for lines that have to be equal.
pub fn common(old: &[String], new: &[String]) -> Vec<(usize, usize)> {
    let keys = |lines: &[String]| Vec::from_iter(lines.iter().map(|line| Some(hash(line))));
    unmoved(&Vec::from_iter(Pairing::of_lines(&keys(old), &keys(new)).pairs()))
}

/// The lines that are not `common`, each run of them with a few of those around it.
pub fn around(old: &[&str], new: &[&str], common: &[(usize, usize)]) -> Vec<Line> {
    let (mut diff, mut a, mut b) = (Vec::new(), 0, 0);
    let end = [(old.len(), new.len())];
    let runs = common.chunk_by(|x, y| (x.0 + 1, x.1 + 1) == *y).map(|run| (run[0], run.len()));
    for ((next_a, next_b), length) in runs.chain(end.map(|end| (end, 0))) {
        diff.extend(old[a..next_a].iter().map(|&line| Line::Removed(line.into())));
        diff.extend(new[b..next_b].iter().map(|&line| Line::Added(line.into())));
        (a, b) = (next_a + length, next_b + length);
        let head = if diff.is_empty() { 0 } else { CONTEXT };
        let tail = if (a, b) == end[0] { 0 } else { CONTEXT };
        push_common(&new[next_b..b], head, tail, &mut diff);
    }
    diff
}

/// The lines of a source that another version of it has too, by their places in each, from 0.
/// Indentation does not count.
pub fn common_lines(old: &str, new: &str) -> Vec<[usize; 2]> {
    let keys = |text: &str| Vec::from_iter(text.lines().map(|line| Some(hash(line.trim()))));
    let pairs = Vec::from_iter(Pairing::of_lines(&keys(old), &keys(new)).pairs());
    unmoved(&pairs).into_iter().map(Into::into).collect()
}

/// A line without what the printer works out for itself: a block's predecessors, and a machine
/// instruction's slot index.
fn code(line: &str) -> &str {
    let line = line.split_once("; preds = ").map_or(line, |(label, _)| label);
    let indexed = line.split_once("B\t").filter(|(index, _)| index.parse::<u32>().is_ok());
    indexed.map_or(line, |(_, rest)| rest).trim()
}

fn push_common(lines: &[&str], head: usize, tail: usize, diff: &mut Vec<Line>) {
    let same = |&line: &&str| Line::Same(line.into());
    if lines.len() <= head + tail + 1 {
        return diff.extend(lines.iter().map(same));
    }
    diff.extend(lines[..head].iter().map(same));
    diff.push(Line::Skipped(lines.len() - head - tail));
    diff.extend(lines[lines.len() - tail..].iter().map(same));
}
