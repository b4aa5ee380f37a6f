//! Which function a line of the source stands for.
//!
//! Inlining puts a line's code into many functions. The one that defines the line is chosen. A
//! caller is chosen only if that one has no body.

use super::Caret;
use crate::session::Document;
use crate::view::function::{FunctionState, is_source};

/// How much IR is read in each search, in bytes. Each caret move may search.
const SEARCHED: usize = 2 << 20;

/// What a function has to do with a line, the closest tie first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// It has code of its own there, so far from the caret.
    Own((bool, u32)),
    /// The line is within it, but the code is that of a closure which was inlined.
    Encloses,
    /// It holds the code of a function that it calls.
    Calls,
}

/// The index of the function for the caret's line. Of equals, `current` stays.
pub fn choose(document: &Document, current: Option<&FunctionState>, caret: Caret) -> Option<usize> {
    let search = Search { document, current, caret };
    let mut best = current.and_then(|function| Some((search.tie(function)?, function.index)));
    let own = document.own_functions();
    let count = document.module.symbols().len();

    // Where the module does not say at which lines its functions start, any may define this one.
    let mut definers = if own.is_empty() { Vec::from_iter(0..count) } else { own.clone() };
    definers.retain(|&index| search.first_line(index) <= Some(caret.line));
    definers.sort_by_cached_key(|&index| std::cmp::Reverse(search.first_line(index)));
    for index in search.affordable(definers) {
        // A closure that starts on the line shares it with the function around it.
        let may_share = search.first_line(index) == Some(caret.line);
        if !may_share && own.is_empty() && matches!(best, Some((Tie::Own(_), _))) {
            break;
        }
        let Some(tie) = search.tie_at(index) else { continue };
        if best.is_none_or(|(closest, _)| tie < closest) {
            best = Some((tie, index));
        }
        if !may_share && tie < Tie::Calls {
            break;
        }
    }
    if let Some((_, index)) = best {
        return Some(index);
    }
    if own.is_empty() {
        return None;
    }
    // The user's own come first, although a library's may have the line too, by inlining.
    let later = own.into_iter().filter(|&index| search.first_line(index) > Some(caret.line));
    let others = (0..count).filter(|&index| search.first_line(index).is_none());
    search.affordable(later.chain(others)).find(|&index| search.tie_at(index).is_some())
}

struct Search<'a> {
    document: &'a Document,
    current: Option<&'a FunctionState>,
    caret: Caret,
}

impl Search<'_> {
    /// The line of the editor's file at which a function is defined.
    fn first_line(&self, index: usize) -> Option<u32> {
        let at = self.document.module.defined_at(index)?;
        is_source(self.document.source.as_deref(), &at.file).then_some(at.line)
    }

    /// The first of these functions, as many as there is time to read.
    fn affordable(&self, indices: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        let (symbols, mut read) = (self.document.module.symbols(), 0);
        indices.into_iter().take_while(move |&index| {
            let is_first = read == 0;
            read += symbols[index].span.range().len();
            is_first || read <= SEARCHED
        })
    }

    fn tie_at(&self, index: usize) -> Option<Tie> {
        match self.current.filter(|function| function.index == index) {
            Some(function) => self.tie(function),
            None => self.tie(&self.document.read(index)?),
        }
    }

    fn tie(&self, function: &FunctionState) -> Option<Tie> {
        let Caret { line, .. } = self.caret;
        let source = function.source.as_deref();
        let chains = || function.notes.positions.values();
        if !chains().flatten().any(|at| at.line == line && is_source(source, &at.file)) {
            return None;
        }
        // An operation's last position is in the function that holds it.
        let own = || chains().filter_map(|all| all.last()).filter(|at| is_source(source, &at.file));
        let first = self.first_line(function.index).or_else(|| own().map(|at| at.line).min());
        if first.is_none_or(|first| line < first) || own().all(|at| at.line < line) {
            return Some(Tie::Calls);
        }
        let distances = own().filter(|at| at.line == line).map(|at| self.caret.distance(at.column));
        Some(distances.min().map_or(Tie::Encloses, Tie::Own))
    }
}
