//! A file that the compiler has read and the input lacks, such as a library's header. It is shown
//! read-only, over the editor.

use cutaway_core::settings as key;
use cutaway_core::view::function::{direct_path, is_source};
use cutaway_core::workspace::{Extra, File, Output, Want};

use super::{Outcome, State};
use crate::shared::Shared;

#[derive(Clone, PartialEq)]
pub struct IncludedFile {
    pub path: String,
    /// The line that is marked.
    pub line: Option<u32>,
    pub content: Outcome<Shared<Output>>,
}

impl State {
    /// The one that is on screen.
    pub fn included_file(&self) -> Option<IncludedFile> {
        let settings = self.settings();
        Some(IncludedFile {
            path: settings.get(key::SOURCE_INCLUDED)?.to_owned(),
            line: settings.get(key::SOURCE_INCLUDED_LINE).and_then(|line| line.parse().ok()),
            content: self.document.extra(&self.included_extra()?),
        })
    }

    pub(crate) fn included_extra(&self) -> Option<Extra> {
        Some(Extra::new(Want::File(self.settings().get(key::SOURCE_INCLUDED)?.to_owned())))
    }

    /// The input's file that a compiler's path names.
    pub(crate) fn own_file(&self, path: &str) -> Option<&File> {
        let input = &self.document.input;
        input.file(path).or_else(|| input.files.iter().find(|it| is_source(Some(&it.name), path)))
    }

    /// Whether `Go::Source` can show a place in the file that a compiler's path names.
    pub fn can_show_file(&self, path: &str) -> bool {
        let extra = Extra::new(Want::File(direct_path(path).into_owned()));
        // The sources of Rust's library are not installed with rustc.
        let can_be_fetched = self.can_compile()
            && self.document.input.language.needs_compiler()
            && !path.is_empty()
            && !path.ends_with(".rs");
        self.own_file(path).is_some() || can_be_fetched || self.document.extra(&extra).is_ok()
    }
}
