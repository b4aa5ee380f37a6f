//! The list of remarks, as far as a filter lets them through.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Places, Remarks};
use crate::passes::{Remark, RemarkKind};
use crate::session::{Request, Session};
use crate::view::function::base_name;

use crate::view::panel::Prose;

/// Which remarks are listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemarkFilter {
    /// Those of every function, and not only of the one on screen.
    pub whole_file: bool,
    /// Only those of this kind.
    pub kind: Option<RemarkKind>,
    /// Only those of this pass.
    pub pass: Option<String>,
    /// Only those that have each of these words, in either case.
    pub words: String,
}

/// Asks for the first remarks that a filter lets through.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListRemarks {
    /// Which.
    pub filter: RemarkFilter,
    /// How many, at most.
    pub length: usize,
}

/// The answer to [`ListRemarks`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemarkList {
    /// Those of the editor's file in its order, and then those of other files.
    pub entries: Vec<Prose>,
    /// How many the filter lets through.
    pub matches: usize,
    /// The passes that have remarks in the function or the file, and the one that is chosen.
    pub passes: BTreeSet<String>,
}

impl ListRemarks {
    /// How many are listed at first.
    pub const FIRST: usize = 20;

    /// The start of a list.
    pub fn new(filter: RemarkFilter) -> Self {
        Self { filter, length: Self::FIRST }
    }

    /// The same list, further down.
    pub fn longer(self) -> Self {
        Self { length: self.length.saturating_mul(4), ..self }
    }
}

impl Request for ListRemarks {
    type Reply = RemarkList;

    fn answer(self, session: &mut Session) -> RemarkList {
        let Some(remarks) = Remarks::of(session) else { return RemarkList::default() };
        let RemarkFilter { whole_file, kind, pass, words } = self.filter;
        let mut chosen =
            Vec::from_iter(remarks.all().filter(|it| whole_file || remarks.is_of_function(it)));
        let passes = chosen.iter().map(|remark| &remark.pass).chain(&pass);
        let passes = BTreeSet::from_iter(passes).into_iter().cloned().collect();

        let (words, places) = (words.to_lowercase(), Places::new(remarks));
        chosen.retain(|remark| {
            kind.is_none_or(|kind| RemarkKind::of(remark) == kind)
                && pass.as_ref().is_none_or(|pass| remark.pass == *pass)
                && (words.trim().is_empty()
                    || has_words(remark, &places.function_name(remark), &words))
        });

        chosen.sort_by_cached_key(|&it| (!places.is_in_editor(it), &it.file, it.line, it.column));
        let entries = chosen.iter().take(self.length).map(|remark| places.entry(remark)).collect();
        RemarkList { entries, matches: chosen.len(), passes }
    }
}

/// All that an entry shows is searched, and LLVM's name for the remark too.
fn has_words(remark: &Remark, function: &str, words: &str) -> bool {
    let Remark { pass, name, message, line, column, .. } = remark;
    let (file, kind) = (base_name(&remark.file), RemarkKind::of(remark).verb());
    let text = format!("{pass} {kind} {message} {file}:{line}:{column} {function} {name}");
    let text = text.to_lowercase();
    words.split_whitespace().all(|word| text.contains(word))
}
