//! One text as its difference from another. Links hold deltas, so their form never changes.
//!
//! A delta is a script with one command on each line:
//!
//! | Command | Does |
//! | --- | --- |
//! | `~% 7 5 30` | From here on, copies turn the 30 numbers from `%7` into those from `%5` |
//! | `=12 4` | Copies 4 lines of the old text, from line 12, counted from 0 |
//! | `+text` | Writes this line |

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::numbers::{NumberedLines, Renumbering, SEQUENCES};

/// The longest text that a delta may stand for, in bytes.
pub const MAX_TEXT: usize = 32 << 20;
const MAX_NUMBERS: usize = 1 << 21;

/// Turns each of a series of texts into its delta from the one before. The first starts from nothing.
#[derive(Default)]
pub struct Encoder {
    last: NumberedLines,
}

impl Encoder {
    /// The delta that makes `text`, with every line ended by a line feed.
    pub fn encode(&mut self, text: &str) -> String {
        let old = std::mem::replace(&mut self.last, NumberedLines::new(text.lines()));
        between(&old, &self.last)
    }
}

fn between(old: &NumberedLines, new: &NumberedLines) -> String {
    let renumbering = Renumbering::between(old, new);
    let mut script = String::new();
    write_renumbering(&renumbering, &mut script);

    let renumbered = renumbering.apply_to_all(old);
    let old = Vec::from_iter(renumbered.split_terminator('\n'));
    let places: FxHashMap<&str, usize> = old.iter().copied().zip(0..).collect();
    let mut copy = 0..0;
    for line in new.lines() {
        if old.get(copy.end) == Some(&line) {
            copy.end += 1;
            continue;
        }
        write_copy(&copy, &mut script);
        copy = match places.get(line) {
            Some(&at) => at..at + 1,
            None => {
                _ = writeln!(script, "+{line}");
                copy.end..copy.end
            }
        };
    }
    write_copy(&copy, &mut script);
    script
}

fn write_copy(lines: &std::ops::Range<usize>, script: &mut String) {
    if !lines.is_empty() {
        _ = writeln!(script, "={} {}", lines.start, lines.len());
    }
}

fn write_renumbering(renumbering: &Renumbering, script: &mut String) {
    let moved = renumbering.0.iter().filter(|(from, to)| from.1 != **to);
    let mut moved: Vec<_> = moved.map(|(&(sequence, from), &to)| (sequence, from, to)).collect();
    moved.sort_unstable();
    let follows = |a: u32, b: u32| a.checked_add(1) == Some(b);
    for run in moved.chunk_by(|a, b| a.0 == b.0 && follows(a.1, b.1) && follows(a.2, b.2)) {
        let (sequence, from, to) = run[0];
        _ = writeln!(script, "~{} {from} {to} {}", SEQUENCES[sequence], run.len());
    }
}

/// The text that a delta makes of `old`, unless the delta is damaged.
pub fn apply(old: &str, script: &str) -> Option<String> {
    let lines = Vec::from_iter(old.lines());
    let (mut new, mut renumbering) = (String::with_capacity(old.len()), Renumbering::default());
    let mut allowance = MAX_NUMBERS;
    for command in script.lines() {
        let (verb, rest) = command.split_at_checked(1)?;
        let mut numbers = rest.split(' ').filter_map(|word| word.parse::<u32>().ok());
        match verb {
            "+" => new.extend([rest, "\n"]),
            "=" => {
                let (start, count) = (numbers.next()? as usize, numbers.next()? as usize);
                for line in lines.get(start..)?.get(..count)? {
                    renumbering.apply(line, &mut new);
                    new.push('\n');
                }
            }
            "~" => {
                let sequence =
                    SEQUENCES.iter().position(|it| rest.split(' ').next() == Some(it))?;
                let (from, to, count) = (numbers.next()?, numbers.next()?, numbers.next()?);
                allowance = allowance.checked_sub(count as usize)?;
                for step in 0..count {
                    renumbering
                        .0
                        .insert((sequence, from.checked_add(step)?), to.checked_add(step)?);
                }
            }
            _ => return None,
        }
        if new.len() > MAX_TEXT {
            return None;
        }
    }
    Some(new)
}
