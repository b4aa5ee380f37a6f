//! Changes of a source and its flags that the compiler has been tried on.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Sentence;
use crate::text::Span;
use crate::workspace::{Input, Subject};

/// What came of trying fixes, for one subject or for every loop of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trials {
    /// One entry for each subject that had edits to try.
    pub tried: Vec<Tried>,
}

impl Trials {
    /// Applies `change` to each text for the user that may name a function.
    pub fn rewrite(&mut self, change: &dyn Fn(&mut String)) {
        for Tried { fixes, failures, .. } in &mut self.tried {
            let of_fixes = fixes.iter_mut().flat_map(|it| [&mut it.title, &mut it.promise]);
            let of_failures = failures.iter_mut().flat_map(|it| [&mut it.title, &mut it.result]);
            of_fixes.chain(of_failures).for_each(|sentence| sentence.rewrite(change));
        }
    }
    /// What was tried for a subject.
    pub fn of(&self, subject: &Subject) -> Option<&Tried> {
        self.tried.iter().find(|tried| tried.subject == *subject)
    }
}

/// The trials for one subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tried {
    /// What was to be improved.
    pub subject: Subject,
    /// The edits that worked, the narrowest first.
    pub fixes: Vec<Fix>,
    /// Those that did not.
    pub failures: Vec<Attempt>,
    /// Whether time ran out before every edit was tried. Asked for alone, it gets all the time.
    pub is_cut_short: bool,
}

/// An edit after which the compiler did what was wanted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// What to do, such as "Mark `count` as restrict".
    pub title: Sentence,
    /// What the user would be promising, or that nothing is promised. Whole sentences.
    pub promise: Sentence,
    /// What the compiler then did, in a few words, such as "vectorised, 8 wide".
    pub outcome: String,
    /// The edit.
    pub patch: Patch,
}

/// An edit that had no effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    /// What was done.
    pub title: Sentence,
    /// What the compiler did instead, as a sentence.
    pub result: Sentence,
}

/// A change of an input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Patch {
    /// The changes of its files. Those of one file do not overlap.
    pub replacements: Vec<Replacement>,
    /// The flags to add after the user's. None has a space or a quote.
    pub flags: Vec<String>,
}

/// New text for some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Replacement {
    /// The file's name.
    pub file: String,
    /// The bytes to replace. If there are none, the text is inserted there.
    pub span: Span,
    /// What takes their place.
    pub text: String,
}

impl Patch {
    /// The names of the files that it changes.
    pub fn files(&self) -> BTreeSet<&str> {
        self.replacements.iter().map(|it| &*it.file).collect()
    }

    /// A file's text after it, unless it does not fit that text. Insertions at one place keep their
    /// order.
    pub fn applied_to(&self, file: &str, text: &str) -> Option<String> {
        let mut own = Vec::from_iter(self.replacements.iter().filter(|it| it.file == file));
        own.sort_by_key(|it| it.span);
        let (mut patched, mut done) = (String::new(), 0);
        for Replacement { span, text: new, .. } in own {
            text.get(span.range())?;
            patched.extend([text.get(done..span.start as usize)?, new]);
            done = span.end as usize;
        }
        Some(patched + text.get(done..)?)
    }

    /// Where the text at an offset of a file is after it. Text that it replaces has moved to the
    /// start of its replacement.
    pub fn moved(&self, file: &str, offset: u32) -> u32 {
        let mut moved = offset as usize;
        let own = || self.replacements.iter().filter(|it| it.file == file);
        moved += own().filter(|it| it.span.end <= offset).map(|it| it.text.len()).sum::<usize>();
        let removed = own().map(|it| it.span.end.min(offset).saturating_sub(it.span.start));
        (moved as u32).saturating_sub(removed.sum())
    }

    /// An input after it, unless it changes a file that the input lacks or that it does not fit.
    pub fn apply(&self, input: &Input) -> Option<Input> {
        let mut patched = input.clone();
        for name in self.files() {
            let file = patched.files.iter_mut().find(|file| file.name == name)?;
            file.text = self.applied_to(name, &file.text)?;
        }
        if !self.flags.is_empty() {
            patched.flags = format!("{} {}", input.flags, self.flags.join(" ")).trim().to_owned();
        }
        Some(patched)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patch(changes: &[(usize, usize, &str)]) -> Patch {
        let replacement = |&(start, end, text): &(usize, usize, &str)| Replacement {
            file: "a.c".into(),
            span: Span::new(start, end),
            text: text.into(),
        };
        Patch { replacements: changes.iter().map(replacement).collect(), flags: Vec::new() }
    }

    #[test]
    fn text_moves_with_what_is_put_before_it() {
        let patch = patch(&[(4, 6, "x"), (0, 0, "<"), (0, 0, "["), (2, 2, "--")]);
        assert_eq!(patch.applied_to("a.c", "abcdefg").unwrap(), "<[ab--cdxg");
        assert_eq!([0, 2, 4, 5, 6].map(|at| patch.moved("a.c", at)), [2, 6, 8, 8, 9]);
        assert_eq!(patch.applied_to("b.c", "abcdefg").unwrap(), "abcdefg");
    }

    #[test]
    fn a_patch_that_does_not_fit_is_refused() {
        for changes in [&[(1, 9, "")][..], &[(0, 1, "")], &[(0, 3, ""), (2, 3, "")], &[(3, 2, "")]]
        {
            assert_eq!(patch(changes).applied_to("a.c", "éab"), None);
        }
    }
}
