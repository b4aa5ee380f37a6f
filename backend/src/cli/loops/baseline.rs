//! Compares a listing with an earlier one, to find the loops that are no longer vectorised.
//!
//! Lines play no part. A loop is known again by its text, its function and its file, each of which
//! may have changed while the others have not.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use cutaway_core::text::{Lines, without_c_comments};
use cutaway_core::view::panel::count;
use serde::Deserialize;
use similar::{Algorithm, capture_diff_slices, diff_ratio};

use crate::cli::source::Source;

/// How many bytes of a loop's source are read, and how many characters of that are kept.
const READ: usize = 4000;
const KEPT: usize = 400;

/// What `cutaway loops --format json` prints, as far as it is needed here.
#[derive(Deserialize)]
pub struct Listing {
    loops: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
struct Entry {
    file: String,
    line: u32,
    function: String,
    vectorized: bool,
    #[serde(default)]
    text: String,
    #[serde(default)]
    headline: String,
}

/// One round of matching, among the loops that earlier rounds have left.
struct Round {
    /// Loops are paired only if they agree in this.
    key: fn(&Entry) -> [&str; 3],
    /// How alike their texts must be, from 0 to 1. At 0, both sides must have equally many left.
    likeness: f32,
}

const ROUNDS: [Round; 5] = [
    // It has only moved.
    Round { key: |it| [&it.file, it.own_name(), &it.text], likeness: 1.0 },
    // Its function has another name, or is in another file.
    Round {
        key: |it| ["", if it.text.is_empty() { it.own_name() } else { "" }, &it.text],
        likeness: 1.0,
    },
    // It was edited.
    Round { key: |it| [&it.file, it.own_name(), ""], likeness: 0.5 },
    // It was edited, and its function was renamed.
    Round { key: |it| [&it.file, "", ""], likeness: 0.85 },
    // It was written anew.
    Round { key: |it| [&it.file, it.own_name(), ""], likeness: 0.0 },
];

impl Entry {
    /// Debug information gives a function that was inlined without its class.
    fn own_name(&self) -> &str {
        let plain = self.function.split('<').next().unwrap_or_default();
        plain.rsplit("::").next().unwrap_or_default()
    }

    /// The words and the signs of its text, however they are spaced.
    fn tokens(&self) -> Vec<&str> {
        let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
        let pieces = self.text.split_inclusive(|it| !is_in_word(it));
        let split = pieces.flat_map(|it| {
            <[&str; 2]>::from(it.split_at(it.trim_end_matches(|it| !is_in_word(it)).len()))
        });
        split.filter(|token| !token.trim().is_empty()).collect()
    }
}

impl Listing {
    pub fn read(source: &Source) -> Result<Self> {
        let text = String::from_utf8_lossy(&source.read()?).into_owned();
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("{source} is not what `cutaway loops --format json` prints"))
    }

    /// Reports each loop that was vectorised here and is not in `new`, and fails if there is one. A
    /// loop that has been deleted is only mentioned.
    pub fn check(&self, new: &Self) -> Result<()> {
        let mut regressions = 0;
        for (old, successor) in self.loops.iter().zip(successors(&self.loops, &new.loops)) {
            let Entry { file, line, function, .. } = old;
            match successor.map(|place| &new.loops[place]) {
                _ if !old.vectorized => {}
                Some(now) if now.vectorized => {}
                Some(now) => {
                    regressions += 1;
                    eprintln!(
                        "{}:{}: in {}: this loop was vectorised, at {file}:{line}. {}",
                        now.file, now.line, now.function, now.headline
                    );
                }
                None => {
                    eprintln!("cutaway: the vectorised loop of {function} at {file}:{line} is gone")
                }
            }
        }
        let verb = if regressions == 1 { "is" } else { "are" };
        ensure!(regressions == 0, "{} {verb} no longer vectorised", count(regressions, "loop"));
        Ok(())
    }
}

/// For each old loop, the place of the new one that it has become.
fn successors(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let (mut successors, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for Round { key, likeness } in ROUNDS {
        let mut groups = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for place in (0..old.len()).filter(|&it| successors[it].is_none()) {
            groups.entry(key(&old[place])).or_default()[0].push(place);
        }
        for place in (0..new.len()).filter(|&it| !is_taken[it]) {
            groups.entry(key(&new[place])).or_default()[1].push(place);
        }
        for [before, after] in groups.into_values() {
            let pairs = if likeness == 1.0 || (likeness == 0.0 && before.len() == after.len()) {
                before.into_iter().zip(after).collect()
            } else if likeness > 0.0 {
                alike(old, new, &before, &after, likeness)
            } else {
                Vec::new()
            };
            for (from, to) in pairs {
                if successors[from].is_none() && !is_taken[to] {
                    (successors[from], is_taken[to]) = (Some(to), true);
                }
            }
        }
    }
    successors
}

/// The pairs of these old and new loops that are at least so alike, the best first.
fn alike(
    old: &[Entry],
    new: &[Entry],
    before: &[usize],
    after: &[usize],
    least: f32,
) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (&from, &to) in before.iter().flat_map(|from| after.iter().map(move |to| (from, to))) {
        let (a, b) = (old[from].tokens(), new[to].tokens());
        let likeness = diff_ratio(&capture_diff_slices(Algorithm::Myers, &a, &b), a.len(), b.len());
        if likeness >= least {
            pairs.push((likeness, from, to));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs.into_iter().map(|(_, from, to)| (from, to)).collect()
}

/// The statement that starts at a place of a source, on one line and without its comments.
pub fn statement_at(text: &str, lines: &Lines, line: u32, column: u32) -> String {
    let start =
        lines.span(line).map_or(text.len(), |it| (it.start + column.saturating_sub(1)) as usize);
    let rest = &text[text.floor_char_boundary(start)..];
    let (rest, mut depth) = (without_c_comments(&rest[..rest.floor_char_boundary(READ)]), 0);
    let mut statement = rest.split_inclusive(|sign| {
        depth += i32::from("([{".contains(sign)) - i32::from(")]}".contains(sign));
        depth <= 0 && ";}".contains(sign)
    });
    let words = Vec::from_iter(statement.next().unwrap_or_default().split_whitespace());
    words.join(" ").chars().take(KEPT).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADD: &str = "for (int i = 0; i < n; i++) a[i] += b[i];";
    const SCALE: &str = "for (int i = 0; i < n; i++) out[i] = gain * in[i] - bias;";
    const WALK: &str = "while (node) { node = node->next; }";

    /// Each loop is a file, a function and a text.
    fn check(old: &[[&str; 3]], new: &[[&str; 3]], expected: &[Option<usize>]) {
        let entry = |loop_: &[&str; 3]| {
            let [file, function, text] = loop_.map(String::from);
            Entry { file, line: 1, function, vectorized: true, text, headline: String::new() }
        };
        let [old, new] = [old, new].map(|all| Vec::from_iter(all.iter().map(entry)));
        assert_eq!(successors(&old, &new), expected, "{old:?} {new:?}");
    }

    #[test]
    fn a_loop_is_known_again_after_any_one_change() {
        let old = [["a.c", "f", ADD], ["a.c", "f", SCALE]];
        check(
            &old,
            &[["a.c", "f", WALK], ["a.c", "f", SCALE], ["a.c", "f", ADD]],
            &[Some(2), Some(1)],
        );
        check(&old, &[["b.c", "g", SCALE], ["a.c", "ns::f", ADD]], &[Some(1), Some(0)]);
        let edited = "for(int i=0;i<n;i++) { out[i] = gain * in[i] - bias; log(i); }";
        check(
            &old,
            &[["a.c", "f", WALK], ["a.c", "f", edited], ["a.c", "f", ADD]],
            &[Some(2), Some(1)],
        );
        check(&old, &[["a.c", "f", WALK], ["a.c", "f", SCALE]], &[Some(0), Some(1)]);
    }

    #[test]
    fn a_deleted_loop_is_not_taken_for_its_neighbour() {
        check(&[["a.c", "f", ADD], ["a.c", "f", SCALE]], &[["a.c", "f", SCALE]], &[None, Some(0)]);
        check(&[["a.c", "f", ADD], ["b.c", "f", ADD]], &[["b.c", "f", ADD]], &[None, Some(0)]);
    }

    #[test]
    fn a_statement_ends_with_its_body() {
        let text = "x;\r\n  for (;;) { // }\r\n\ta; }\r\n  while (b) c; d;";
        let at = |line| statement_at(text, &Lines::new(text), line, 3);
        assert_eq!([2, 4, 9].map(at), ["for (;;) { a; }", "while (b) c;", ""]);
    }
}
