//! Where the names of values and blocks are written, outside strings and comments.

use rustc_hash::FxHashMap;

use crate::formats::Module;
use crate::text::Span;

/// The places of each name, with its sigil, in the order of the text.
pub struct Mentions<'a>(FxHashMap<&'a str, Vec<Span>>);

/// The name that MLIR's results `%x#0` and `%x#1` share. Any other name is its own.
pub fn group_name(name: &str) -> &str {
    if name.ends_with('"') { name } else { name.split('#').next().unwrap_or(name) }
}

impl<'a> Mentions<'a> {
    /// Finds those within `scope`.
    pub fn new(module: &'a dyn Module, scope: Span) -> Self {
        let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for token in module.tokens(scope) {
            let name = group_name(token.span.of(module.text()));
            if name.starts_with(['%', '^']) {
                let end = token.span.start + name.len() as u32;
                places.entry(name).or_default().push(Span { end, ..token.span });
            }
        }
        Self(places)
    }

    /// Each place in `span` at which `name` is written.
    pub fn of(&self, name: &str, span: Span) -> &[Span] {
        let all = self.0.get(name).map_or(&[][..], Vec::as_slice);
        let before = |offset| all.partition_point(|place| place.start < offset);
        &all[before(span.start)..before(span.end)]
    }
}
