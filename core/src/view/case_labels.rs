//! What a source calls the cases of its switches. IR keeps only their values.

use serde::{Deserialize, Serialize};

use crate::workspace::File;

/// The labels that start the lines of some files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseLabels(Vec<FileLabels>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct FileLabels {
    name: String,
    written: Vec<Case>,
    /// The macros that are called with a constant first, any of which may hide a label.
    in_macros: Vec<Case>,
}

/// Labels with no statement between them, which therefore lead to the same code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The line of the first.
    pub line: u32,
    /// What each is called. One may be `default`.
    pub names: Vec<String>,
}

impl CaseLabels {
    /// Finds `case NAME:`, `default:`, and the macros of interpreters, such as `vmcase(NAME)`.
    pub fn of(files: &[File]) -> Self {
        let labels = |File { name, text, .. }: &File| FileLabels {
            name: name.clone(),
            written: cases(text),
            in_macros: text.lines().zip(1..).filter_map(macro_call).collect(),
        };
        Self(files.iter().map(labels).collect())
    }

    /// The case in which a line of the file that `is_file` names is, if its switch is on line `switch`.
    /// With no label between the two, a macro on that line has to hold one, as in `READ(STATE, x)`.
    pub fn around(&self, is_file: impl Fn(&str) -> bool, switch: u32, line: u32) -> Option<&Case> {
        let file = self.0.iter().find(|file| is_file(&file.name))?;
        let above = file.written[..file.written.partition_point(|case| case.line <= line)].last();
        let in_macro = || {
            Some(
                &file.in_macros
                    [file.in_macros.binary_search_by_key(&line, |case| case.line).ok()?],
            )
        };
        above.filter(|case| case.line >= switch).or_else(in_macro)
    }
}

fn macro_call((text, line): (&str, u32)) -> Option<Case> {
    let is_constant = |word: &str| {
        word.starts_with(|it: char| it.is_ascii_uppercase())
            && word.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    let (name, arguments) = text.split_once('(')?;
    let first = arguments.split([',', ')']).next()?.trim();
    (is_constant(name.trim()) && is_constant(first))
        .then(|| Case { line, names: vec![first.to_owned()] })
}

fn cases(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut follows_label = false;
    for (text, line) in text.lines().zip(1..) {
        let mut rest = text.trim_start();
        while let Some((name, after)) = label(rest) {
            match cases.last_mut().filter(|_| follows_label) {
                Some(case) => case.names.push(name.to_owned()),
                None => cases.push(Case { line, names: vec![name.to_owned()] }),
            }
            (rest, follows_label) = (after.trim_start(), true);
        }
        follows_label &= rest.is_empty() || rest.starts_with("//") || rest.starts_with("/*");
    }
    cases
}

/// The name in the label that a text starts with, and what follows the label.
fn label(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_')?);
    match word {
        "default" => Some((word, rest.trim_start().strip_prefix(':')?)),
        "case" => {
            let ends = |&(at, _): &(usize, &str)| {
                let (before, after) = (&rest[..at], &rest[at + 1..]);
                !before.ends_with(':') && !after.starts_with([':', '\''])
            };
            let (end, _) = rest.match_indices(':').find(ends)?;
            Some((rest[..end].trim(), &rest[end + 1..]))
        }
        _ if word.ends_with("case") || word.ends_with("CASE") => {
            let (name, after) = rest.trim_start().strip_prefix('(')?.split_once(')')?;
            let is_label = after.trim_start().starts_with([':', '{']);
            is_label.then(|| (name.trim(), after.trim_start().trim_start_matches(':')))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_with_nothing_between_them_are_one_case() {
        let text = "case A: /* a */\r\n\tcase n::B: f();\ncase ':': default : {\n\
                    testcase(x);\nvmcase(OP) {\nlowercase = 1;";
        let found = cases(text).into_iter().map(|case| (case.line, case.names.join(" ")));
        let expected = [(1, "A n::B"), (3, "':' default"), (5, "OP")];
        assert_eq!(Vec::from_iter(found), expected.map(|(line, names)| (line, names.to_owned())));
    }
}
