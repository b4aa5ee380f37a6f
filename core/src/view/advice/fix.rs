//! What a fix changes, as lines to read.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::advice::Patch;
use crate::passes::diff::Line;
use crate::workspace::Input;

/// The changed lines of one file, or the flags that are added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// Where they are, as `line 4`, `a.h, line 4` or `flags`.
    pub place: String,
    /// Without the indentation that they share. A line that is only added is shown with the next.
    pub lines: Vec<Line>,
}

/// The input after a patch, unless that does not fit. A file whose lines all end in CRLF stays so.
pub fn patched(input: &Input, patch: &Patch) -> Option<Input> {
    let mut patched = patch.apply(input)?;
    for (old, new) in input.files.iter().zip(&mut patched.files) {
        let line_ends = old.text.matches('\n').count();
        if line_ends > 0 && old.text.matches("\r\n").count() == line_ends {
            new.text = new.text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
    }
    Some(patched)
}

/// All that a patch changes in an input, unless it does not fit.
pub fn hunks(input: &Input, patch: &Patch) -> Option<Vec<Hunk>> {
    let (patched, mut hunks) = (patched(input, patch)?, Vec::new());
    for (old, new) in input.files.iter().zip(&patched.files).filter(|(old, new)| old != new) {
        let file = if input.files.len() > 1 { format!("{}, ", old.name) } else { String::new() };
        let (old, new) = (Vec::from_iter(old.text.lines()), Vec::from_iter(new.text.lines()));
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (removed, added) = (change.old_range(), change.new_range());
            let following = match change {
                DiffOp::Equal { .. } => continue,
                DiffOp::Insert { .. } => new.get(added.end..=added.end).unwrap_or_default(),
                DiffOp::Delete { .. } | DiffOp::Replace { .. } => &[],
            };
            let place = format!("{file}line {}", removed.start + 1);
            hunks.push(Hunk { place, lines: dedented(&old[removed], &new[added], following) });
        }
    }
    if !patch.flags.is_empty() {
        hunks.push(Hunk { place: "flags".into(), lines: vec![Line::Added(patch.flags.join(" "))] });
    }
    Some(hunks)
}

fn dedented(removed: &[&str], added: &[&str], same: &[&str]) -> Vec<Line> {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let written = [removed, added, same].concat().into_iter().filter(|it| !it.trim().is_empty());
    let shared = written.map(indentation).min().unwrap_or(0);
    let text = |line: &&str| line[shared.min(indentation(line))..].to_owned();
    let removed = removed.iter().map(text).map(Line::Removed);
    let added = added.iter().map(text).map(Line::Added);
    removed.chain(added).chain(same.iter().map(text).map(Line::Same)).collect()
}
