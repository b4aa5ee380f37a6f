//! The user's files, and how the places that a compiler names lie in them.

use cutaway_core::advice::Patch;
use cutaway_core::ir::SourcePosition;
use cutaway_core::text::{Lines, Span};
use cutaway_core::view::function::is_source;
use cutaway_core::workspace::{Encoding, File, Language, Position};

use crate::remarks::Location;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// What rustc calls a source that it reads from standard input, as that of a trial is.
const STANDARD_INPUT: &str = "<anon>";

/// A byte of one of the user's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Its place among the [`Sources`].
    pub file: usize,
    pub offset: u32,
}

/// Some bytes of one of the user's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extent {
    pub file: usize,
    pub span: Span,
}

impl Extent {
    pub fn start(self) -> Point {
        Point { file: self.file, offset: self.span.start }
    }

    pub fn end(self) -> Point {
        Point { file: self.file, offset: self.span.end }
    }

    pub fn contains(self, point: Point) -> bool {
        self.file == point.file && self.span.contains(point.offset)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start() < other.end() && other.start() < self.end()
    }
}

impl From<Point> for Extent {
    fn from(Point { file, offset }: Point) -> Self {
        Self { file, span: Span { start: offset, end: offset + 1 } }
    }
}

#[derive(Clone)]
pub struct Sources {
    pub language: Language,
    /// The unit comes first.
    pub files: Vec<SourceFile>,
}

#[derive(Clone)]
pub struct SourceFile {
    pub name: String,
    /// In a file that is not UTF-8, a question mark stands for each byte outside ASCII.
    pub text: String,
    pub lines: Lines,
    /// Whether `text` is the file itself, so that an edit of it loses nothing.
    pub is_editable: bool,
    pub has_crlf: bool,
    /// Its `#line` directives, in order.
    renumberings: Vec<Renumbering>,
}

/// From the line after a `#line` directive on, a compiler counts from `number`.
#[derive(Clone)]
struct Renumbering {
    next_line: u32,
    number: u32,
    /// What the compiler calls the file from there on.
    name: String,
}

impl Sources {
    pub fn new(language: Language, files: &[File]) -> Self {
        Self { language, files: files.iter().map(|file| SourceFile::new(language, file)).collect() }
    }

    /// The file that a compiler's path names, if it is one of these.
    pub fn file(&self, path: &str) -> Option<usize> {
        let exact = self.files.iter().position(|file| is_same_path(&file.name, path));
        // A prefix map may have changed the unit's folder.
        let unit = self.files.first().map(|file| &*file.name);
        exact.or((path == STANDARD_INPUT || is_source(unit, path)).then_some(0))
    }

    /// Where debug information puts an operation, if that is in one of these files.
    pub fn locate(&self, position: &SourcePosition) -> Option<Point> {
        self.point(&position.file, position.line, position.column)
    }

    /// The same for a remark.
    pub fn locate_remark(&self, location: &Location) -> Option<Point> {
        self.point(&location.file, location.line, location.column)
    }

    fn point(&self, path: &str, line: u32, column: u32) -> Option<Point> {
        let renumbered = self
            .files
            .iter()
            .enumerate()
            .find_map(|(file, source)| Some((file, source.renumbered_line(path, line)?)));
        let (file, line) = renumbered.or_else(|| Some((self.file(path)?, line)))?;
        let source = &self.files[file];
        let span = source.lines.span(line)?;
        let is_after_mark = self.language == Language::Rust
            && line == 1
            && source.text.starts_with(BYTE_ORDER_MARK);
        let skipped = if is_after_mark { BYTE_ORDER_MARK.len_utf8() as u32 } else { 0 };
        let offset = span.start.checked_add(column.saturating_sub(1))?.checked_add(skipped)?;
        (offset < span.end).then_some(Point { file, offset })
    }

    /// A point as a report names it.
    pub fn position(&self, point: Point) -> Position {
        let source = &self.files[point.file];
        let (line, column) = source.lines.position(point.offset);
        Position { file: source.name.clone(), line, column }
    }

    pub fn line(&self, point: Point) -> u32 {
        self.files[point.file].lines.position(point.offset).0
    }

    pub fn text(&self, extent: Extent) -> &str {
        extent.span.of(&self.files[extent.file].text)
    }

    /// The files that a patch changes, as they are after it, unless it does not fit them.
    pub fn patched_files(&self, patch: &Patch) -> Option<Vec<File>> {
        let patched = |name: &str| {
            let file = self.files.iter().find(|file| file.name == name && file.is_editable)?;
            Some(File::new(name, patch.applied_to(name, &file.text)?))
        };
        patch.files().into_iter().map(patched).collect()
    }

    /// The same files, with these in place of those of their names.
    pub fn with(&self, changed: &[File]) -> Self {
        let choose = |own: &SourceFile| match changed.iter().find(|it| it.name == own.name) {
            Some(file) => SourceFile::new(self.language, file),
            None => own.clone(),
        };
        Self { language: self.language, files: self.files.iter().map(choose).collect() }
    }
}

impl SourceFile {
    fn new(language: Language, file: &File) -> Self {
        let ascii = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { '?' };
        let mut text = match file.encoding == Encoding::Utf8 {
            true => file.text.clone(),
            false => file.bytes().unwrap_or_default().iter().map(ascii).collect(),
        };
        if language != Language::Rust {
            // For clang, a carriage return on its own ends a line.
            let lines = text.split("\r\n").map(|part| part.replace('\r', "\n"));
            text = Vec::from_iter(lines).join("\r\n");
        }
        let is_editable = text == file.text;
        let (lines, renumberings) = (Lines::new(&text), renumberings(&file.name, &text));
        Self {
            name: file.name.clone(),
            has_crlf: text.contains("\r\n"),
            text,
            lines,
            is_editable,
            renumberings,
        }
    }

    /// The line that a `#line` directive has given this name and number.
    fn renumbered_line(&self, path: &str, number: u32) -> Option<u32> {
        let ends = self.renumberings.iter().skip(1).map(|next| next.next_line - 1);
        self.renumberings.iter().zip(ends.chain([u32::MAX])).find_map(|(part, end)| {
            let line = part.next_line.checked_add(number.checked_sub(part.number)?)?;
            let exists = line < end && self.lines.span(line).is_some();
            (exists && is_same_path(&part.name, path)).then_some(line)
        })
    }
}

/// Both `#line 12 "a.y"` and the `# 12 "a.c"` of preprocessed text.
fn renumberings(name: &str, text: &str) -> Vec<Renumbering> {
    let mut all: Vec<Renumbering> = Vec::new();
    for (line, next_line) in text.lines().zip(2..) {
        let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
        let directive = directive.trim_start().trim_start_matches("line");
        if let Some(Ok(number)) = directive.split_whitespace().next().map(str::parse) {
            let before = all.last().map_or(name, |last| &last.name);
            let name = directive.split('"').nth(1).unwrap_or(before).to_owned();
            all.push(Renumbering { next_line, number, name });
        }
    }
    all
}

/// Whether two paths are one, apart from steps of `.` and `..`.
fn is_same_path(a: &str, b: &str) -> bool {
    fn steps(path: &str) -> Vec<&str> {
        let mut steps = Vec::new();
        for step in path.split('/').filter(|&step| step != ".") {
            match steps.last() {
                Some(&last) if step == ".." && last != ".." => drop(steps.pop()),
                _ => steps.push(step),
            }
        }
        steps
    }
    a == b || (a.rsplit('/').next() == b.rsplit('/').next() && steps(a) == steps(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_at(text: &str, path: &str, line: u32) -> Option<u32> {
        let sources = Sources::new(Language::C, &[File::new("a.c", text), File::new("s.h", "x")]);
        Some(sources.line(sources.point(path, line, 1)?))
    }

    #[test]
    fn a_header_of_the_system_is_not_the_users_of_that_name() {
        assert_eq!(line_at("", "./lib/../s.h", 1), Some(1));
        assert_eq!(line_at("", "/usr/include/s.h", 1), None);
    }

    #[test]
    fn line_directives_are_undone() {
        let text = "a\n#line 70 \"p.y\"\nb\nc\n# 20 \"a.c\" 2\nd\n";
        let lines = [("a.c", 1), ("p.y", 71), ("a.c", 20), ("p.y", 72)];
        assert_eq!(lines.map(|it| line_at(text, it.0, it.1)), [Some(1), Some(4), Some(6), None]);
    }
}
