//! Where in the source each instruction comes from, as `.file` and `.loc` say.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::statement::Statement;
use super::words::{WordKind, unquoted, words};
use crate::ir::SourcePosition;

/// The source files, by their numbers.
#[derive(Default)]
pub struct Files {
    names: FxHashMap<u32, Rc<str>>,
    /// The folder of the first file, which is the compiler's own.
    home: Option<Box<str>>,
}

impl Files {
    /// Takes in `.file 1 "a.c"` or `.file 1 "folder" "a.c"`.
    pub fn declare(&mut self, text: &str, directive: &Statement) {
        let mut words = words(text, directive.arguments());
        let Some(number) = words.next().and_then(|word| word.span.of(text).parse().ok()) else {
            return;
        };
        let mut strings = (words.take_while(|word| word.kind == WordKind::String))
            .map(|word| unescaped(unquoted(text, word.span).of(text)));
        let Some(first) = strings.next() else { return };
        // After its file's name, `.cv_file` has a checksum.
        let name = match strings.next().filter(|_| directive.head.of(text) == ".file") {
            Some(name) => {
                let is_home = **self.home.get_or_insert_with(|| first.as_str().into()) == first;
                if is_home || first == "." || name.starts_with('/') {
                    name
                } else {
                    format!("{first}/{name}")
                }
            }
            None => first,
        };
        self.names.insert(number, name.into());
    }

    /// What a `.loc` or a `.cv_loc` says: the place, then each call that it was inlined through.
    /// Line 0 stands for no place.
    pub fn positions(&self, text: &str, directive: &Statement) -> Vec<SourcePosition> {
        let function_ids = usize::from(directive.head.of(text) == ".cv_loc");
        let arguments = directive.arguments().of(text);
        let Some(own) = self.position(arguments, function_ids) else { return Vec::new() };
        // LLVM repeats the place in a comment, and adds the calls: `v.h:9:9 @[ a.c:4:5 ]`.
        let comment = directive.comment.of(text).split_once(' ').map_or("", |it| it.1);
        let mut chain: Vec<_> = comment.split(" @[ ").map_while(spelled_out).collect();
        if chain.first().is_none_or(|first| first.line != own.line) {
            let call = arguments.split_once("inlined_at").and_then(|it| self.position(it.1, 0));
            chain = [own].into_iter().chain(call).collect();
        }
        chain.retain(|position| position.line > 0);
        chain
    }

    /// Reads `FILE LINE COLUMN`, after so many other numbers.
    fn position(&self, arguments: &str, skipped: usize) -> Option<SourcePosition> {
        let words = arguments.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let mut numbers = words.skip(skipped).map_while(|word| word.parse().ok());
        let file = Rc::clone(self.names.get(&numbers.next()?)?);
        Some(SourcePosition { file, line: numbers.next()?, column: numbers.next().unwrap_or(0) })
    }
}

/// Reads `a.c:4:5` or `a.c:4`.
pub fn spelled_out(place: &str) -> Option<SourcePosition> {
    let (rest, last) = place.trim_end_matches([' ', ']']).rsplit_once(':')?;
    let last = last.parse().ok()?;
    let with_column =
        rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?, last)));
    let (file, line, column) = with_column.unwrap_or((rest, last, 0));
    Some(SourcePosition { file: file.into(), line, column })
}

/// A file's name, in which the assembler's strings have `\\` and octal bytes.
fn unescaped(string: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), string.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', escaped, ..] => (escaped, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
