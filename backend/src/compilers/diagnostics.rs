//! Reads diagnostics in the form that clang, LLVM's tools and MLIR's share.

use cutaway_core::text::Severity;
use cutaway_core::workspace::{Message, Position};

const MARKS: &[(&str, Severity)] = &[
    ("fatal error: ", Severity::Error),
    ("error: ", Severity::Error),
    ("warning: ", Severity::Warning),
    ("note: ", Severity::Note),
    ("remark: ", Severity::Note),
];

const MAX_MESSAGE: usize = 4 << 10;

/// The diagnostics in a tool's standard error. Quoted source lines, which are indented, are skipped.
pub fn read(log: &str) -> impl Iterator<Item = Message> {
    log.lines().filter(|line| !line.starts_with(' ') && !quotes_source(line)).filter_map(message)
}

/// From line 10,000 on, the number in clang's margin leaves no room for an indent.
fn quotes_source(line: &str) -> bool {
    line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(" | ")
}

/// Reads `[PLACE: ]SEVERITY: MESSAGE`, where the place is a position or a program's name.
fn message(line: &str) -> Option<Message> {
    let mut starts = std::iter::once(0).chain(line.match_indices(": ").map(|(at, _)| at + 2));
    starts.find_map(|start| {
        let (place, rest) = line.split_at(start);
        let (text, severity) = MARKS
            .iter()
            .find_map(|&(mark, severity)| Some((rest.strip_prefix(mark)?, severity)))
            // rustc puts a code before the colon.
            .or_else(|| {
                Some((rest.strip_prefix("error[")?.split_once("]: ")?.1, Severity::Error))
            })?;
        let message = text[..text.floor_char_boundary(MAX_MESSAGE)].to_owned();
        Some(Message { severity, message, position: position(place.trim_end_matches(": ")) })
    })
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
