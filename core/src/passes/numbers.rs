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

/// A number, and the place of its digits in their line.
type Placed = (Number, Range<usize>);

fn numbers(line: &str) -> impl Iterator<Item = Placed> {
    let bytes = line.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(u8::is_ascii_digit)?;
            at = start + bytes[start..].iter().take_while(|it| it.is_ascii_digit()).count();
            let sequence = match (&bytes[..start], bytes.get(at)) {
                (_, Some(b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'_')) => None,
                ([], Some(b':')) | ([.., b'%'], _) => Some(0),
                ([.., b'!'], _) => Some(1),
                ([.., b'#' | b'b' | b'g' | b'c'], _) => {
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
    skeleton_around(line, numbers(line))
}

fn skeleton_around(line: &str, numbers: impl Iterator<Item = Placed>) -> u64 {
    let (mut hasher, mut at) = (FxHasher::default(), 0);
    for (_, digits) in numbers {
        hasher.write(&line.as_bytes()[at..digits.start]);
        at = digits.end;
    }
    hasher.write(&line.as_bytes()[at..]);
    hasher.finish()
}

/// Lines with their numbers, which are looked for only once.
#[derive(Default)]
pub struct NumberedLines {
    text: String,
    skeletons: Vec<Key>,
    numbers: Vec<Placed>,
    /// Each line's part of `text`, and of `numbers`.
    parts: Vec<(Range<usize>, Range<usize>)>,
}

impl NumberedLines {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let Self { mut text, mut skeletons, numbers: mut all, mut parts } = Self::default();
        for line in lines {
            let (start, first) = (text.len(), all.len());
            text.push_str(line);
            all.extend(numbers(line));
            skeletons.push(Some(skeleton_around(line, all[first..].iter().cloned())));
            parts.push((start..text.len(), first..all.len()));
        }
        Self { text, skeletons, numbers: all, parts }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        (0..self.parts.len()).map(|index| self.line(index))
    }

    fn line(&self, index: usize) -> &str {
        &self.text[self.parts[index].0.clone()]
    }

    fn numbers(&self, line: usize) -> impl Iterator<Item = Placed> {
        self.numbers[self.parts[line].1.clone()].iter().cloned()
    }
}

/// What the numbers of one text are in the next. One that is not listed stays.
#[derive(Default)]
pub struct Renumbering(pub FxHashMap<Number, u32>);

impl Renumbering {
    /// Learns it from the lines that differ in nothing else. A line that defines a number knows
    /// better than one that uses it, since a pass may have put another value there.
    pub fn between(old: &NumberedLines, new: &NumberedLines) -> Self {
        let mut map = FxHashMap::default();
        for (a, b) in Pairing::of_lines(&old.skeletons, &new.skeletons).pairs() {
            let indent = old.line(a).len() - old.line(a).trim_start().len();
            for ((from, digits), ((_, to), _)) in old.numbers(a).zip(new.numbers(b)) {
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
        self.replace(line, numbers(line), out);
    }

    /// Every line of the old text, with the new text's numbers and a line feed.
    pub fn apply_to_all(&self, old: &NumberedLines) -> String {
        let mut text = String::with_capacity(old.text.len() + old.parts.len());
        for (index, line) in old.lines().enumerate() {
            self.replace(line, old.numbers(index), &mut text);
            text.push('\n');
        }
        text
    }

    fn replace(&self, line: &str, numbers: impl Iterator<Item = Placed>, out: &mut String) {
        let mut at = 0;
        for (number, digits) in numbers {
            if let Some(new) = self.0.get(&number).filter(|&&new| new != number.1) {
                out.push_str(&line[at..digits.start]);
                _ = write!(out, "{new}");
                at = digits.end;
            }
        }
        out.push_str(&line[at..]);
    }
}
