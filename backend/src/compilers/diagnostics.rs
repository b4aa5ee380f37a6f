//! Reads diagnostics in the form that clang, GCC, LLVM's tools and MLIR's share.

use cutaway_core::text::Severity;
use cutaway_core::workspace::{Input, Message, Position};

const MARKS: &[(&str, Severity)] = &[
    ("fatal error", Severity::Error),
    ("error", Severity::Error),
    ("sorry, unimplemented", Severity::Error),
    ("internal compiler error", Severity::Error),
    ("warning", Severity::Warning),
    ("note", Severity::Note),
    ("remark", Severity::Note),
];

/// How many a compilation keeps.
pub const MOST: usize = 500;
const MAX_MESSAGE: usize = 4 << 10;

/// The diagnostics in a tool's standard error. Quoted source lines, which are indented, are skipped.
pub fn read(log: &str) -> impl Iterator<Item = Message> {
    log.lines().filter(|line| !line.starts_with(' ') && !quotes_source(line)).filter_map(message)
}

/// From line 10,000 on, the number in clang's margin leaves no room for an indent.
fn quotes_source(line: &str) -> bool {
    line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(" | ")
}

/// Reads `[PLACE: ]SEVERITY: MESSAGE`, where the place is a program's name, a position, or both.
fn message(line: &str) -> Option<Message> {
    let mut starts = std::iter::once(0).chain(line.match_indices(": ").map(|(at, _)| at + 2));
    starts.find_map(|start| {
        let (place, rest) = line.split_at(start);
        let (text, severity) =
            MARKS.iter().find_map(|&(mark, severity)| Some((after(mark, rest)?, severity)))?;
        let place = place.trim_end_matches(": ").rsplit(": ").next();
        Some(message_of(severity, text, place.and_then(position)))
    })
}

/// What follows `MARK: `, or `MARK[CODE]: ` as rustc has it.
fn after<'a>(mark: &str, text: &'a str) -> Option<&'a str> {
    let rest = text.strip_prefix(mark)?;
    match rest.strip_prefix('[') {
        Some(coded) => coded.trim_start_matches(char::is_alphanumeric).strip_prefix("]: "),
        None => rest.strip_prefix(": "),
    }
}

/// A message, cut to a length that a list can show.
pub fn message_of(severity: Severity, text: &str, position: Option<Position>) -> Message {
    let message = text[..text.floor_char_boundary(MAX_MESSAGE)].to_owned();
    Message { severity, message, position }
}

/// What a compiler counts a column in. One that needs this does not count a byte-order mark.
#[derive(Clone, Copy)]
pub enum ColumnUnit {
    Bytes,
    Characters,
}

/// Makes a message's column count the bytes of the file, as a [`Position`] does.
pub fn recount_column(message: &mut Message, unit: ColumnUnit, input: &Input) {
    let Some(at) = message.position.as_mut().filter(|at| at.line > 0 && at.column > 0) else {
        return;
    };
    let line = input.file(&at.file).and_then(|file| file.text.lines().nth(at.line as usize - 1));
    let Some(line) = line else { return };
    let (counted, before) = (line.trim_start_matches('\u{feff}'), at.column as usize - 1);
    let bytes = match unit {
        ColumnUnit::Bytes => before,
        ColumnUnit::Characters => counted.chars().take(before).map(char::len_utf8).sum(),
    };
    at.column = (line.len() - counted.len() + bytes + 1) as u32;
}

/// Reads `FILE:LINE[:COLUMN]`.
fn position(place: &str) -> Option<Position> {
    fn numbered(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    let (rest, last) = numbered(place)?;
    let (file, line, column) =
        numbered(rest).map_or((rest, last, 0), |(file, line)| (file, line, last));
    Some(Position { file: file.trim_start_matches("./").to_owned(), line, column })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(log: &str, expected: &[&str]) {
        let show = |Message { severity, message, position }| {
            let place =
                position.map(|at: Position| format!("{}|{}|{} ", at.file, at.line, at.column));
            format!("{}{severity}|{message}", place.unwrap_or_default())
        };
        assert_eq!(read(log).map(show).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn positions_are_read_with_and_without_a_column() {
        check("./a b.h:3:7: fatal error: x: y", &["a b.h|3|7 error|x: y"]);
        check("a.c:3: warning: error: no", &["a.c|3|0 warning|error: no"]);
    }

    #[test]
    fn a_programs_name_and_a_code_are_passed_over() {
        check("/bin/opt: a.ll:2:7: error: no", &["a.ll|2|7 error|no"]);
        check("a.rs:1:2: warning[E0133]: odd", &["a.rs|1|2 warning|odd"]);
    }

    #[test]
    fn the_drivers_complaints_have_no_position() {
        check(
            "clang: error: unknown argument\nerror: bad",
            &["error|unknown argument", "error|bad"],
        );
    }

    #[test]
    fn quoted_source_is_not_a_diagnostic() {
        check("    1 | a: error: b\n10001 | a: error: b\n1 error generated.", &[]);
    }
}
