//! One word of a query: how it is read, what it does to a set, and how that is put in a sentence.

use std::fmt;

use super::code::{self, AnalysedFunction};
use super::{Selectable, SelectableKind, driver, names};
use crate::lesson::error::QueryError;
use crate::lesson::evaluator::Evaluator;
use crate::prose;
use crate::text::Span;
use crate::view::driver::{Pick, Run};
use crate::view::panel::{Prose, code};
use crate::view::selection::Target;
use crate::view::stepping::Prediction;

/// One word of the language.
#[derive(Debug)]
pub(super) struct QueryWord {
    /// Its name, and then its argument if it takes one, in brackets if that is optional.
    usage: &'static str,
    /// What follows "is" or "is not" in a sentence about one of its results. `{}` is the argument.
    /// For a move, the items that it started from follow.
    phrase: &'static str,
    kind: WordKind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum WordKind {
    KeepsCode(fn(&AnalysedFunction, Target, &str) -> bool),
    MovesCode(fn(&mut AnalysedFunction, Target, &str) -> Vec<Target>),
    KeepsDriver(fn(&Run, Pick, &str) -> bool),
    MovesDriver(fn(&Run, Pick) -> Vec<Pick>),
    /// Moves to the passes whose event in an item's history has this verb.
    History(&'static str),
    /// Keeps the code for which this question about the run has an answer that passes this test.
    KeepsInRun(fn(Span) -> Prediction, fn(&str) -> bool),
    First,
    Last,
    Nth,
}

pub(super) const fn word(usage: &'static str, phrase: &'static str, kind: WordKind) -> QueryWord {
    QueryWord { usage, phrase, kind }
}

/// The words for code that need more than the function, and those for any kind of item.
#[rustfmt::skip]
const GENERAL: &[QueryWord] = &[
    word("created-by", "the pass that created", WordKind::History("created")),
    word("changed-by", "a pass that changed", WordKind::History("changed")),
    word("moved-by", "a pass that moved", WordKind::History("moved")),
    word("removed-by", "the pass that removed", WordKind::History("removed")),
    word("runs", "run", WordKind::KeepsInRun(Prediction::Executions, |count| count != "0")),
    word("undefined", "where the run has undefined behaviour", WordKind::KeepsInRun(Prediction::Fault, |_| true)),
    word("bank-conflict", "an access with a bank conflict", WordKind::KeepsInRun(Prediction::Ways, |ways| ways != "1")),
    word("first", "the first such", WordKind::First),
    word("last", "the last such", WordKind::Last),
    word("nth N", "number {} of such", WordKind::Nth),
];

impl QueryWord {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// The kind of item that it gives, if it takes this kind.
    fn gives(&self, taken: SelectableKind) -> Option<SelectableKind> {
        match (self.kind, taken) {
            (
                WordKind::KeepsCode(_) | WordKind::MovesCode(_) | WordKind::KeepsInRun(..),
                SelectableKind::Code,
            )
            | (WordKind::KeepsDriver(_) | WordKind::MovesDriver(_), SelectableKind::Driver)
            | (WordKind::First | WordKind::Last | WordKind::Nth, _) => Some(taken),
            (WordKind::History(_), SelectableKind::Code) => Some(SelectableKind::Pass),
            _ => None,
        }
    }

    fn moves(&self) -> bool {
        matches!(
            self.kind,
            WordKind::MovesCode(_) | WordKind::MovesDriver(_) | WordKind::History(_)
        )
    }

    fn accepts(&self, arguments: &[String]) -> bool {
        match (self.usage.split_once(' ').map(|(_, argument)| argument), arguments) {
            (None, []) => true,
            (Some(argument), []) => argument.starts_with('['),
            (Some("N"), [number]) => number.parse::<u32>().is_ok(),
            (Some(_), [_]) => true,
            _ => false,
        }
    }
}

/// A word, as it is used.
#[derive(Clone, Debug)]
pub(super) struct Term {
    word: &'static QueryWord,
    argument: String,
    /// It is a filter with `not` before it.
    negated: bool,
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.word, other.word)
            && (&self.argument, self.negated) == (&other.argument, other.negated)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let not = if self.negated { "not " } else { "" };
        let space = if self.argument.is_empty() { "" } else { " " };
        write!(f, "{not}{}{space}{}", self.word.name(), self.argument)
    }
}

impl Term {
    pub fn read(
        words: &[String],
        taken: SelectableKind,
    ) -> Result<(Self, SelectableKind), QueryError> {
        let negated = words.first().is_some_and(|first| first == "not");
        let [name, arguments @ ..] = &words[negated.into()..] else {
            return Err(QueryError::MissingWord);
        };
        let all = code::WORDS.iter().chain(driver::WORDS).chain(GENERAL);
        let fitting = all.filter_map(|word| Some((word, word.gives(taken)?)));
        let Some((word, gives)) = fitting.clone().find(|(word, _)| word.name() == name) else {
            let valid = fitting.map(|(word, _)| word.name()).collect();
            return Err(QueryError::UnknownWord { word: name.clone(), valid });
        };
        if !word.accepts(arguments) {
            return Err(QueryError::BadArguments { usage: word.usage });
        }
        if negated && word.moves() {
            return Err(QueryError::NegatedMove { word: word.name() });
        }
        Ok((Self { word, argument: arguments.concat(), negated }, gives))
    }

    pub fn moves(&self) -> bool {
        self.word.moves()
    }

    pub fn asks_of_run(&self) -> bool {
        matches!(self.word.kind, WordKind::KeepsInRun(..))
    }

    pub fn apply(&self, evaluator: &mut Evaluator, items: &[Selectable]) -> Vec<Selectable> {
        let given = self.results(evaluator, items);
        if self.negated {
            return items.iter().copied().filter(|item| !given.contains(item)).collect();
        }
        let firsts = given.iter().enumerate().filter(|&(at, item)| !given[..at].contains(item));
        firsts.map(|(_, &item)| item).collect()
    }

    fn results(&self, evaluator: &mut Evaluator, items: &[Selectable]) -> Vec<Selectable> {
        let argument = &*self.argument;
        let targets = items.iter().filter_map(|item| match item {
            Selectable::Code(target) => Some(*target),
            _ => None,
        });
        let picks = items.iter().filter_map(|item| match item {
            Selectable::Driver(pick) => Some(*pick),
            _ => None,
        });
        match self.word.kind {
            WordKind::KeepsCode(keeps) => {
                AnalysedFunction::of(evaluator).map_or(Vec::new(), |code| {
                    targets.filter(|&it| keeps(&code, it, argument)).map(Selectable::Code).collect()
                })
            }
            WordKind::MovesCode(moves) => {
                AnalysedFunction::of(evaluator).map_or(Vec::new(), |mut code| {
                    targets
                        .flat_map(|it| moves(&mut code, it, argument))
                        .map(Selectable::Code)
                        .collect()
                })
            }
            WordKind::KeepsDriver(keeps) => picks
                .filter(|&it| keeps(evaluator.run(), it, argument))
                .map(Selectable::Driver)
                .collect(),
            WordKind::MovesDriver(moves) => {
                picks.flat_map(|it| moves(evaluator.run(), it)).map(Selectable::Driver).collect()
            }
            WordKind::History(what) => targets
                .flat_map(|it| evaluator.passes_that(what, it))
                .map(Selectable::Pass)
                .collect(),
            WordKind::KeepsInRun(question, passes) => {
                let mut keeps = |target| {
                    let span = evaluator.span(target);
                    span.and_then(|it| evaluator.predict(question(it)))
                        .is_some_and(|it| passes(&it.0))
                };
                targets.filter(|&it| keeps(it)).map(Selectable::Code).collect()
            }
            WordKind::Nth => {
                let place = argument.parse::<usize>().ok().and_then(|it| it.checked_sub(1));
                place.and_then(|place| items.get(place)).into_iter().copied().collect()
            }
            WordKind::First => items.first().into_iter().copied().collect(),
            WordKind::Last => items.last().into_iter().copied().collect(),
        }
    }

    /// That `item` is among its results, or is not. It was applied to `sources`.
    pub fn sentence(
        &self,
        evaluator: &mut Evaluator,
        item: Selectable,
        is_found: bool,
        sources: &[Selectable],
    ) -> Prose {
        let verb = if is_found == self.negated { " is not " } else { " is " };
        let (before, after) = self.word.phrase.split_once("{}").unwrap_or((self.word.phrase, ""));
        let argument = Some(&self.argument).filter(|it| !it.is_empty());
        let argument = argument.map(|it| prose![" ", code(it)]).unwrap_or_default();
        let sources = self.word.moves().then(|| prose![" ", names(evaluator, sources, " or ")]);
        let subject = names(evaluator, &[item], "");
        prose![subject, verb, before.trim_end(), argument, after, sources.unwrap_or_default(), "."]
    }
}

/// Whether `name` fits a pattern: any name if that is empty, and `scf.*` any that starts so.
pub(super) fn fits(name: &str, pattern: &str) -> bool {
    pattern.is_empty()
        || pattern.strip_suffix('*').map_or(name == pattern, |it| name.starts_with(it))
}

#[cfg(test)]
#[test]
fn the_manual_lists_every_word() {
    let manual = include_str!("../../../../docs/reference/lessons.md");
    for word in code::WORDS.iter().chain(driver::WORDS).chain(GENERAL) {
        assert!(manual.contains(&format!("`{}`", word.usage)), "{}", word.usage);
    }
}
