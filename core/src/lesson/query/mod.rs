//! Queries, which find items by what the analyses say of them.
//!
//! A query is a pipeline over a set, such as `op load | line 3 | clobber`. Its first word starts
//! from all of a function's code, or from all of a driver's run. Each further word keeps some of
//! the items, or moves from each to others.

mod code;
mod driver;
mod term;

use std::fmt;

use self::term::Term;
use super::error::QueryError;
use super::evaluator::Evaluator;
use crate::session::passes::Stop;
use crate::view::driver::Pick;
use crate::view::panel::{Piece, Prose};
use crate::view::selection::Target;

/// How many items a sentence names.
const NAMED: usize = 3;
const MAX_TERMS: usize = 16;

/// What a query can find, and a learner can select.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selectable {
    Code(Target),
    Driver(Pick),
    Pass(Stop),
}

/// Which kind of [`Selectable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SelectableKind {
    Code,
    Driver,
    Pass,
}

/// The names of some items, for a sentence.
pub(super) fn names(evaluator: &mut Evaluator, items: &[Selectable], separator: &str) -> Prose {
    let mut prose = Prose::default();
    for &item in items.iter().take(NAMED) {
        if !prose.0.is_empty() {
            prose.0.push(separator.into());
        }
        prose.0.push(Piece::Code(match item {
            Selectable::Code(target) => code::name(evaluator, target),
            Selectable::Driver(pick) => driver::name(evaluator.run(), pick),
            Selectable::Pass(stop) => evaluator.pass_name(stop).to_owned(),
        }));
    }
    if items.len() > NAMED {
        prose.0.push(format!("{separator}others").into());
    }
    prose
}

/// A pipeline of words that finds blocks, operations, actions, jobs or passes.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// The line of the lesson on which it is written.
    pub(super) line: u32,
    starts: SelectableKind,
    pub(super) finds: SelectableKind,
    terms: Vec<Term>,
}

impl Query {
    pub(super) fn read(line: u32, text: &str) -> Result<Self, QueryError> {
        Self::of_words(line, &shlex::split(text).ok_or(QueryError::UnclosedQuote)?)
    }

    fn of_words(line: u32, words: &[String]) -> Result<Self, QueryError> {
        let starts = match words.first().map(String::as_str) {
            Some("op" | "block") => SelectableKind::Code,
            Some("action" | "job") => SelectableKind::Driver,
            _ => return Err(QueryError::BadStart),
        };
        let mut query = Self { line, starts, finds: starts, terms: Vec::new() };
        for words in words.split(|word| word == "|") {
            let (term, gives) = Term::read(words, query.finds)?;
            query.terms.push(term);
            query.finds = gives;
        }
        if query.terms.len() > MAX_TERMS {
            return Err(QueryError::TooManyTerms { limit: MAX_TERMS });
        }
        Ok(query)
    }

    pub(super) fn finds_passes(&self) -> bool {
        self.finds == SelectableKind::Pass
    }

    pub(super) fn asks_of_run(&self) -> bool {
        self.terms.iter().any(Term::asks_of_run)
    }

    /// The set that it starts from, and then the one after each term.
    fn sets(&self, evaluator: &mut Evaluator) -> Vec<Vec<Selectable>> {
        let mut sets: Vec<Vec<_>> = vec![match self.starts {
            SelectableKind::Driver => {
                driver::everything(evaluator.run()).map(Selectable::Driver).collect()
            }
            _ => evaluator.targets().iter().copied().map(Selectable::Code).collect(),
        }];
        for (given, term) in self.terms.iter().enumerate() {
            sets.push(term.apply(evaluator, &sets[given]));
        }
        sets
    }

    pub(super) fn find(&self, evaluator: &mut Evaluator) -> Vec<Selectable> {
        self.sets(evaluator).pop().unwrap_or_default()
    }

    /// Whether it finds `item`, and why: by the word that leaves it out, or else by the last move.
    pub(super) fn explain(&self, evaluator: &mut Evaluator, item: Selectable) -> (bool, Prose) {
        let sets = self.sets(evaluator);
        let last_move = self.terms.iter().rposition(Term::moves);
        let mut deciding = last_move.unwrap_or(0)..self.terms.len();
        let excluding = deciding.find(|&term| !sets[term + 1].contains(&item));
        let term = excluding.or(last_move).unwrap_or(self.terms.len() - 1);
        let is_found = excluding.is_none();
        (is_found, self.terms[term].sentence(evaluator, item, is_found, &sets[term]))
    }
}

/// Its words, without quotes.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.terms.iter().map(Term::to_string).collect::<Vec<_>>().join(" | "))
    }
}
