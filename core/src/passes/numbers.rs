//! The numbers that a printer hands out in sequence, such as `%7` and `!12`. One instruction less
//! shifts all that follow, so two dumps share few lines until that shift is undone.

use std::fmt::Write;
use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};

use super::pairing::{Key, Pairing};

/// What comes before the digits, in each sequence. A block's `7:` counts as `%7`.
pub const SEQUENCES: [&str; 6] = ["%", "!", "#", "^bb", "%arg", "#loc"];

/// A place in [`SEQUENCES`], and a number.
pub type Number = (usize, u32);

/// The numbers of a line, each with the place of its digits.
fn numbers(line: &str) -> impl Iterator<Item = (Number, Range<usize>)> {
    let bytes = line.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(u8::is_ascii_digit)?;
            at = start + bytes[start..].iter().take_while(|it| it.is_ascii_digit()).count();
            let sequence = match (bytes[..start].last(), bytes.get(at)) {
                (_, Some(next)) if next.is_ascii_alphabetic() || b"._".contains(next) => None,
                (None, Some(b':')) => Some(0),
                (Some(b'%' | b'!' | b'#' | b'b' | b'g' | b'c'), _) => {
                    SEQUENCES.iter().position(|it| line[..start].ends_with(it))
                }
                _ => None,
            };
            if let Some(sequence) = sequence
                && let Ok(number) = line[start..at].parse()
            {
                return Some(((sequence, number), start..at));
            }
        }
    })
}

/// A hash of a line without its numbers.
pub fn skeleton(line: &str) -> u64 {
    let (mut hasher, mut at) = (FxHasher::default(), 0);
    for (_, digits) in numbers(line) {
        hasher.write(&line.as_bytes()[at..digits.start]);
        at = digits.end;
    }
    hasher.write(&line.as_bytes()[at..]);
    hasher.finish()
}

/// What the numbers of one text are in the next. One that is not listed stays.
#[derive(Default)]
pub struct Renumbering(pub FxHashMap<Number, u32>);

impl Renumbering {
    /// Learns it from the lines that differ in nothing else. A line that defines a number knows
    /// better than one that uses it, since a pass may have put another value there.
    pub fn between(old: &[&str], new: &[&str]) -> Self {
        let keys =
            |lines: &[&str]| Vec::<Key>::from_iter(lines.iter().map(|it| Some(skeleton(it))));
        let mut map = FxHashMap::default();
        for (a, b) in Pairing::of_lines(&keys(old), &keys(new)).pairs() {
            let indent = old[a].len() - old[a].trim_start().len();
            for ((from, digits), ((_, to), _)) in numbers(old[a]).zip(numbers(new[b])) {
                let known = map.entry(from).or_insert(to);
                if digits.start <= indent + 1 {
                    *known = to;
                }
            }
        }
        Self(map)
    }

    /// Appends a line of the old text, with the new text's numbers.
    pub fn apply(&self, line: &str, out: &mut String) {
        let mut at = 0;
        for (number, digits) in numbers(line) {
            if let Some(new) = self.0.get(&number).filter(|&&new| new != number.1) {
                out.push_str(&line[at..digits.start]);
                _ = write!(out, "{new}");
                at = digits.end;
            }
        }
        out.push_str(&line[at..]);
    }

    /// A hash of each line of the old text, with the new text's numbers.
    pub fn hashes(&self, lines: &[&str]) -> Vec<Key> {
        let mut buffer = String::new();
        let key = |line: &&str| {
            buffer.clear();
            self.apply(line, &mut buffer);
            Some(super::hash(buffer.as_str()))
        };
        lines.iter().map(key).collect()
    }
}
