//! Splits a line of a build log into words as a shell would, keeping each word's place.
//!
//! Nothing is expanded. Beyond the shell's rules, a `^` also continues a line, and a backslash
//! before a letter or digit stays, so that lines from Windows keep their paths.

use std::iter::Peekable;
use std::str::CharIndices;

use crate::text::{Diagnostic, Span};

/// A word without its quotes, and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// What the program receives.
    pub text: String,
    /// Where it is, quotes included.
    pub span: Span,
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// The commands of `text`: its lines, and the parts between `&&`, `||`, `;` and `|`. Comments,
/// redirections and a compiler's diagnostics are left out.
pub fn commands(text: &str) -> Result<Vec<Vec<Word>>, Diagnostic> {
    let mut reader = Reader { text, rest: text.char_indices().peekable() };
    let mut commands = Vec::new();
    let mut words: Vec<Word> = Vec::new();
    let mut redirected = false;
    while let Some(&(at, next)) = reader.rest.peek() {
        if reader.skip_continuation() {
            continue;
        }
        let starts_line = words.is_empty() && (at == 0 || text[..at].ends_with('\n'));
        if starts_line && text[at..].lines().next().is_some_and(is_diagnostic) {
            reader.rest.find(|&(_, next)| next == '\n');
            continue;
        }
        match next {
            '\n' | ';' | '|' | '&' if !(redirected && next == '&') => {
                commands.push(std::mem::take(&mut words));
                redirected = false;
            }
            '<' | '>' | '&' => {
                words.pop_if(|word| word.span.end as usize == at && is_descriptor(word));
                redirected = true;
            }
            '#' => {
                while reader.rest.next_if(|&(_, next)| next != '\n').is_some() {}
                continue;
            }
            _ if is_blank(next) => {}
            _ => {
                let word = reader.word(at)?;
                if !std::mem::take(&mut redirected) {
                    words.push(word);
                }
                continue;
            }
        }
        reader.rest.next();
    }
    commands.push(words);
    commands.retain(|words| !words.is_empty());
    Ok(commands)
}

/// Whether a line is a compiler's message about a place, as `a.c:3:5: error: …` is, or the source
/// that it quotes, as `  3 | int x;` is.
pub fn is_diagnostic(line: &str) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let mut words = line.split(is_blank).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let place = first.strip_suffix(':').and_then(|place| place.rsplit_once(':'));
    place.is_some_and(|(file, number)| !file.starts_with('-') && is_number(number))
        || is_number(first) && words.next() == Some("|")
}

/// Writes words so that [`commands`] and a shell read them back as they are.
pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=+,.:/@%".contains(c);
    let quote = |word: &str| {
        if !word.is_empty() && word.chars().all(is_plain) {
            word.to_owned()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// The `2` of `2>&1`.
fn is_descriptor(word: &Word) -> bool {
    matches!(word.text.as_str(), "0" | "1" | "2")
}

struct Reader<'a> {
    text: &'a str,
    rest: Peekable<CharIndices<'a>>,
}

impl Reader<'_> {
    fn position(&mut self) -> usize {
        self.rest.peek().map_or(self.text.len(), |&(at, _)| at)
    }

    /// Steps over a backslash that ends a line, and the line's end.
    fn skip_continuation(&mut self) -> bool {
        let Some(after) = self.text[self.position()..].strip_prefix(['\\', '^']) else {
            return false;
        };
        let after = after.trim_start_matches([' ', '\t', '\r']);
        let continues = after.is_empty() || after.starts_with('\n');
        if continues {
            self.rest.find(|&(_, c)| c == '\n');
        }
        continues
    }

    fn word(&mut self, start: usize) -> Result<Word, Diagnostic> {
        let mut text = String::new();
        let mut end = start;
        loop {
            if self.skip_continuation() {
                continue;
            }
            match self.rest.next_if(|&(_, c)| !is_blank(c) && !";|&<>".contains(c)) {
                None => return Ok(Word { text, span: Span::new(start, end) }),
                Some((at, quote @ ('\'' | '"'))) if !self.is_in_prose(at, quote) => {
                    self.quoted(at, quote, &mut text)?;
                }
                Some((_, '\\')) => {
                    let escaped = self.rest.next_if(|&(_, c)| !c.is_alphanumeric() && c != '.');
                    text.push(escaped.map_or('\\', |(_, c)| c));
                }
                Some((_, c)) => text.push(c),
            }
            end = self.position();
        }
    }

    /// Whether a quote is a lone apostrophe in one of a log's messages, which have no options.
    fn is_in_prose(&self, at: usize, quote: char) -> bool {
        let after = self.text[at + 1..].split(['\n', quote]).next().unwrap_or_default();
        if self.text[at + 1 + after.len()..].starts_with(quote) {
            return false;
        }
        let before = self.text[..at].rsplit('\n').next().unwrap_or_default();
        !before.starts_with('-') && !before.contains(" -") && self.text.contains('\n')
    }

    fn quoted(&mut self, start: usize, quote: char, text: &mut String) -> Result<(), Diagnostic> {
        while let Some((_, c)) = self.rest.next() {
            if c == quote {
                return Ok(());
            }
            let escapes = c == '\\' && quote == '"';
            match self.rest.next_if(|&(_, next)| escapes && "\"\\$`\n".contains(next)) {
                Some((_, '\n')) => {}
                Some((_, escaped)) => text.push(escaped),
                None => text.push(c),
            }
        }
        Err(Diagnostic::error(Span::new(start, start + 1), "this quote is never closed"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&[&str]]) {
        let texts = |words: Vec<Word>| words.into_iter().map(|word| word.text).collect();
        let found: Vec<Vec<String>> = commands(text).unwrap().into_iter().map(texts).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn quotes_and_escapes() {
        check(
            r#"-DA="b c" '-DS="x"' a\ b.c -DQ=\"q\""#,
            &[&["-DA=b c", "-DS=\"x\"", "a b.c", "-DQ=\"q\""]],
        );
        check(r"C:\llvm\clang.exe ..\a.c", &[&[r"C:\llvm\clang.exe", r"..\a.c"]]);
    }

    #[test]
    fn lines_continue() {
        check("\u{feff}cc \\\r\n\t-c \\ \n a.c ^\n-g\\", &[&["cc", "-c", "a.c", "-g"]]);
    }

    #[test]
    fn operators_separate_commands() {
        check(
            "cd x&&cc a.c 2>&1 >log | tee l # done\nls",
            &[&["cd", "x"], &["cc", "a.c"], &["tee", "l"], &["ls"]],
        );
    }

    #[test]
    fn an_open_quote_is_pointed_at() {
        assert_eq!(commands("cc 'a.c").unwrap_err().span, Span::new(3, 4));
    }

    #[test]
    fn joined_words_read_back() {
        let words = ["cc", "", "it's", "a b", r"x\", "#", "$HOME;"];
        check(&join(words), &[&words]);
    }
}
