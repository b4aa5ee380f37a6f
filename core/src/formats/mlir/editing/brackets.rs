//! Lists as they are written, whose elements may hold brackets and strings.

use crate::formats::editing::point;
use crate::text::Span;

/// A list in brackets: where it is written with them, and its text without.
pub type List<'a> = (Span, &'a str);

/// The list that this bracket opens at an offset. One that is not there is empty.
pub fn list_at(text: &str, at: u32, bracket: char) -> List<'_> {
    let inside = text[at as usize..].strip_prefix(bracket).and_then(|rest| {
        let closes =
            |&(at, mark): &(usize, char)| ")]>".contains(mark) && !rest[..at].ends_with('-');
        outermost(rest).find(closes).map(|(length, _)| &rest[..length])
    });
    inside
        .map_or((point(at), ""), |list| (Span { start: at, end: at + list.len() as u32 + 2 }, list))
}

/// Where the marks of `text` are that stand outside all brackets and strings. A bracket that closes
/// nothing is one of them, and so is one that opens.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quoted, mut previous) = (0_usize, false, ' ');
    text.char_indices().filter(move |&(_, mark)| {
        let is_outside = depth == 0 && !quoted;
        match (mark, std::mem::replace(&mut previous, mark)) {
            ('"', before) if before != '\\' => quoted = !quoted,
            _ if quoted => {}
            ('(' | '[' | '{' | '<', _) => depth += 1,
            ('>', '-') => {}
            (')' | ']' | '}' | '>', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outside
    })
}

/// The parts of `text` between the separators that stand outside all brackets.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let ends = outermost(text).filter(|found| found.1 == separator).map(|found| found.0);
    let mut start = 0;
    let part = |end: usize| text[std::mem::replace(&mut start, end + 1)..end].trim();
    ends.chain([text.len()]).map(part).filter(|part| !part.is_empty()).collect()
}
