//! The lines in which the assembly of two functions differs, apart from how labels are numbered.
//!
//! The lines are paired twice. With every local label blanked, the pairs tell which of B's labels
//! is which of A's. With B's labels then renamed, a jump that leads elsewhere is a change.

use rustc_hash::FxHashMap;

use super::text::ListedCode;
use crate::passes::diff::{self, Line};

/// The changes from A to B, each with a few lines around it.
pub fn lines([a, b]: [&ListedCode; 2]) -> Vec<Line> {
    let [a, b] = [a, b].map(|code| Vec::from_iter(code.text.lines()));
    let blanked = |lines: &[&str]| Vec::from_iter(lines.iter().map(|it| key(it, |_| ".L")));
    let mut pairs = diff::common(&blanked(&a), &blanked(&b));
    // Where a label stands counts for more than what jumps to it.
    pairs.sort_by_key(|&(in_a, _)| !a[in_a].ends_with(':'));
    let mut names = FxHashMap::default();
    for (in_a, in_b) in pairs {
        for (ours, theirs) in labels(a[in_a]).zip(labels(b[in_b])) {
            names.entry(theirs).or_insert(ours);
        }
    }
    let ours = Vec::from_iter(a.iter().map(|line| key(line, |label| label)));
    let renamed = |label| names.get(label).copied().unwrap_or("?");
    let theirs = Vec::from_iter(b.iter().map(|line| key(line, renamed)));
    diff::around(&a, &b, &diff::common(&ours, &theirs))
}

/// A line without its spaces, and with each local label renamed.
fn key<'a>(line: &'a str, rename: impl Fn(&'a str) -> &'a str) -> String {
    if line.contains('"') {
        return line.to_owned();
    }
    let pieces = line.split_inclusive(|it| !is_in_label(it)).flat_map(|piece| {
        let word = piece.trim_end_matches(|it| !is_in_label(it));
        let spelled = match word {
            // clang writes a suffix on these, and GCC does not.
            "retq" | "callq" | "jmpq" | "leaveq" => word.trim_end_matches('q'),
            _ if is_local(word) => rename(word),
            _ => word,
        };
        [spelled, piece[word.len()..].trim()]
    });
    pieces.collect()
}

fn labels(line: &str) -> impl Iterator<Item = &str> {
    line.split(|it| !is_in_label(it)).filter(|word| is_local(word))
}

fn is_in_label(character: char) -> bool {
    character.is_alphanumeric() || "_.$".contains(character)
}

fn is_local(word: &str) -> bool {
    let is_numbered = word.ends_with(|last: char| last.is_ascii_digit());
    is_numbered && [".L", "$L", "LBB", "LCPI", "LJTI", "Ltmp"].iter().any(|it| word.starts_with(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(a: &str, b: &str, expected: &[&str]) {
        let [a, b] = [a, b].map(|text| ListedCode { text: text.into(), lines: Vec::new() });
        let change = |line| match line {
            Line::Removed(text) => Some(format!("-{text}")),
            Line::Added(text) => Some(format!("+{text}")),
            _ => None,
        };
        assert_eq!(Vec::from_iter(lines([&a, &b]).into_iter().filter_map(change)), expected);
    }

    #[test]
    fn labels_may_have_other_names() {
        check(".LBB0_1:\ndec %eax\njne .LBB0_1\nretq", ".L3:\ndec  %eax\njne .L3\nret", &[]);
    }

    #[test]
    fn a_jump_to_another_place_is_a_change() {
        let text = |to| format!(".L1:\nnop\n.L2:\ndec %eax\njne {to}\nret");
        check(&text(".L1"), &text(".L2"), &["-jne .L1", "+jne .L2"]);
    }
}
