//! A module's words as people paste them: hexadecimal words or bytes, `xxd`'s dump, or an array in
//! C or a language like it. How the magic number is written tells how the rest is.

use super::binary::{Binary, Fault, MAGIC, Problem};
use crate::formats::decoration::is_fence;
use crate::text::without_c_comments;

/// The magic number is looked for only this far into a text.
const LOOKAHEAD: usize = 8 << 10;

/// How each number stands for bytes.
#[derive(Clone, Copy)]
enum Notation {
    /// A literal of a programming language, for this many bytes.
    Literal(usize),
    /// Pairs of hexadecimal digits, each a byte.
    Digits,
}

/// Reads `text` if it is a dump of a module.
pub fn read(text: &str) -> Option<Binary> {
    let head = &text[..text.floor_char_boundary(LOOKAHEAD)];
    let notations = [Notation::Literal(4), Notation::Literal(1), Notation::Digits];
    let notation = notations.into_iter().find(|&notation| {
        let (bytes, _) = bytes_of(numbers(&code_of(head)).take(4), notation);
        bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
    })?;
    let code = code_of(text);
    let (bytes, stray) = bytes_of(numbers(&code), notation);
    let mut binary = Binary::from_bytes(&bytes)?;
    if let Some(stray) = stray {
        let problem = Problem::NotAWord(stray.chars().take(20).collect());
        binary.fault = Some(Fault { offset: bytes.len() / 4, problem });
    }
    Some(binary)
}

/// The text without comments, fences and preprocessor lines, or without `xxd`'s offsets and
/// characters.
fn code_of(text: &str) -> String {
    if text.trim_start_matches('\u{feff}').starts_with("00000000: ") {
        let columns = text.lines().filter_map(|line| line.split_once(": ")?.1.split("  ").next());
        return columns.collect::<Vec<_>>().join(" ");
    }
    let code = without_c_comments(text);
    let lines = code.lines().filter(|line| !is_fence(line.as_bytes()));
    lines.filter_map(|line| line.split('#').next()).collect::<Vec<_>>().join("\n")
}

/// The elements of the first array, or else every word.
fn numbers(code: &str) -> impl Iterator<Item = &str> {
    let value = code.split_once('=').map_or(code, |(_, value)| value);
    let list = value.split_once('{').or_else(|| value.split_once('[')).map_or(value, |(_, l)| l);
    let list = list.split(['}', ']']).next().unwrap_or_default();
    list.split(|each: char| !each.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// The bytes that `numbers` stand for, up to the first that is none, and that one.
fn bytes_of<'a>(
    mut numbers: impl Iterator<Item = &'a str>,
    notation: Notation,
) -> (Vec<u8>, Option<&'a str>) {
    let mut bytes = Vec::new();
    let stray = numbers.find(|number| notation.append(number, &mut bytes).is_none());
    (bytes, stray)
}

impl Notation {
    fn append(self, number: &str, bytes: &mut Vec<u8>) -> Option<()> {
        let digits = ["0x", "0X", "x"].iter().find_map(|prefix| number.strip_prefix(prefix));
        match self {
            Self::Literal(size) => {
                let unsuffixed = digits.unwrap_or(number).split(['u', 'U']).next()?;
                let value = u64::from_str_radix(unsuffixed, digits.map_or(10, |_| 16)).ok()?;
                if value >> (8 * size) != 0 {
                    return None;
                }
                bytes.extend(&value.to_le_bytes()[..size]);
            }
            Self::Digits => {
                let digits = digits.unwrap_or(number);
                for at in (0..digits.len()).step_by(2) {
                    bytes.push(u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()?);
                }
            }
        }
        Some(())
    }
}
