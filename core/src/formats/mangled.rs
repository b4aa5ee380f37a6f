//! IR that was mangled on its way here, so that no function is found in it.
//!
//! A cause is named only if undoing it brings a function to light. The mended text is a guess, and
//! is not shown.

use super::{Format, read_text};
use crate::text::{Diagnostic, Span};

/// Undoes one kind of damage. Gives the text without it, and the first place that shows it.
type Repair = fn(&str) -> Option<(String, Span)>;

const CAUSES: [(Repair, &str); 6] = [
    (without_line_numbers, "the lines start with line numbers; copy the text without them"),
    (without_marks, "the lines start with the marks of a diff or a quotation; take them out"),
    (without_nuls, "the text has NUL bytes, as UTF-16 does; save it as UTF-8"),
    (with_line_feeds, "the lines end in CR alone; save the text with LF or CRLF"),
    (unescaped, "the line breaks are written as `\\n`; replace them with real ones"),
    (
        from_first_function,
        "the text is one line, so this comment hides the rest; restore its line breaks",
    ),
];

/// Why a text holds no function as it stands.
pub struct Mangled {
    /// The format that it has when it is mended.
    pub format: Format,
    /// The damage, at the first place that shows it.
    pub cause: Diagnostic,
}

impl Mangled {
    /// Finds why a text in which no function was found has none.
    pub fn diagnose(text: &str) -> Option<Self> {
        CAUSES.iter().find_map(|(repair, cause)| {
            let (repaired, span) = repair(text)?;
            let module = read_text(repaired);
            let cause = Diagnostic::error(span, format!("no function was found: {cause}"));
            module.is_ir().then(|| Self { format: module.format(), cause })
        })
    }
}

/// As `cat -n`, `grep -n` and compilers' messages write them: `12`, `12:` or `12 |`.
fn without_line_numbers(text: &str) -> Option<(String, Span)> {
    without_margin(text, |line| {
        let rest = line.strip_prefix(|first: char| first.is_ascii_digit())?;
        let rest = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
        Some(
            rest.trim_start_matches(' ')
                .strip_prefix([':', '.', '-', '|', '│', '→'])
                .unwrap_or(rest),
        )
    })
}

fn without_marks(text: &str) -> Option<(String, Span)> {
    without_margin(text, |line| line.strip_prefix(['+', '-', '>', '<', '|']))
}

/// Keeps of each line what `after_margin` leaves of it. Most lines must have such a margin.
fn without_margin(text: &str, after_margin: fn(&str) -> Option<&str>) -> Option<(String, Span)> {
    let (mut repaired, mut first, mut majority, mut end) = (String::new(), None, 0, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let start = line.trim_start_matches([' ', '\t', '\u{feff}']);
        if let Some(rest) = after_margin(start) {
            first.get_or_insert(Span::new(end - start.len(), end - rest.len()));
            repaired.push_str(rest);
            majority += 1;
        } else {
            repaired.push_str(line);
            majority -= i64::from(!line.trim().is_empty());
        }
    }
    Some((repaired, first.filter(|_| majority >= 0)?))
}

fn without_nuls(text: &str) -> Option<(String, Span)> {
    replaced(text, "\0", "")
}

fn with_line_feeds(text: &str) -> Option<(String, Span)> {
    replaced(text, "\r", "\n")
}

/// As in a string of JSON or of a program.
fn unescaped(text: &str) -> Option<(String, Span)> {
    let (repaired, span) = replaced(text, "\\n", "\n")?;
    let repaired = repaired.replace("\\r", "").replace("\\t", " ").replace("\\\"", "\"");
    Some((repaired.trim_start_matches('"').to_owned(), span))
}

fn replaced(text: &str, old: &str, new: &str) -> Option<(String, Span)> {
    let first = text.find(old)?;
    Some((text.replace(old, new), Span::new(first, first + old.len())))
}

/// Where the line breaks are lost, the first comment never ends.
fn from_first_function(text: &str) -> Option<(String, Span)> {
    if text.trim().contains('\n') {
        return None;
    }
    let comment = [";", "//"].iter().filter_map(|marker| text.find(marker)).min()?;
    let hidden = &text[comment..];
    let keyword =
        ["OpCapability ", ".func ", ".func\"", "define "].iter().find_map(|it| hidden.find(it))?;
    let start = hidden[..keyword].rfind(' ').unwrap_or(keyword);
    Some((hidden[start..].to_owned(), Span::new(comment, comment + start)))
}
