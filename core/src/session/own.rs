//! Tells the functions that the user wrote from those that a library brought into the module.

use super::Document;
use crate::view::function::is_source;
use crate::view::names::demangle;
use crate::workspace::Language;

impl Document {
    /// The functions that are defined in the editor's file, the one to show first.
    pub(super) fn own_functions(&self) -> Vec<usize> {
        let Some(source) = self.source.as_deref() else { return Vec::new() };
        let symbols = self.module.symbols();
        let placed = (0..symbols.len()).filter_map(|it| Some((it, self.module.defined_at(it)?)));
        let mut own = Vec::from_iter(placed.filter(|(_, at)| is_source(Some(source), &at.file)));
        // rustc orders functions by their symbols, where other compilers follow the source.
        if Language::of_file(source) == Some(Language::Rust) {
            own.sort_by_cached_key(|(index, at)| {
                let is_closure_or_of_trait = demangle(&symbols[*index].name).contains(['{', '<']);
                (is_closure_or_of_trait, at.line)
            });
        }
        own.into_iter().map(|(index, _)| index).collect()
    }
}
