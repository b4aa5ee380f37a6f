//! One word of a query: how it is read, what it does to a set, and how that is put in a sentence.

use super::code::{self, Code};
use super::{Kind, Thing, driver, names};
use crate::lesson::stage::Stage;
use crate::prose;
use crate::view::driver::{Pick, Run};
use crate::view::panel::{Prose, code};
use crate::view::selection::Target;

/// One word of the language.
#[derive(Debug)]
pub(super) struct Word {
    /// Its name, and then its argument if it takes one, in brackets if that is optional.
    usage: &'static str,
    /// What follows "is" or "is not" in a sentence about one of its results. `{}` is the argument.
    /// For a move, the things that it started from follow.
    phrase: &'static str,
    act: Act,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    KeepsCode(fn(&Code, Target, &str) -> bool),
    MovesCode(fn(&mut Code, Target, &str) -> Vec<Target>),
    KeepsDriver(fn(&Run, Pick, &str) -> bool),
    MovesDriver(fn(&Run, Pick) -> Vec<Pick>),
    /// To the passes that did this to it, in the word of its history.
    History(&'static str),
    First,
    Last,
}

pub(super) const fn word(usage: &'static str, phrase: &'static str, act: Act) -> Word {
    Word { usage, phrase, act }
}

/// The words for code that need more than the function, and those for any kind of thing.
const GENERAL: &[Word] = &[
    word("created-by", "the pass that created", Act::History("created")),
    word("changed-by", "a pass that changed", Act::History("changed")),
    word("moved-by", "a pass that moved", Act::History("moved")),
    word("removed-by", "the pass that removed", Act::History("removed")),
    word("first", "the first such", Act::First),
    word("last", "the last such", Act::Last),
];

impl Word {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// The kind of thing that it gives, if it takes this kind.
    fn gives(&self, taken: Kind) -> Option<Kind> {
        match (self.act, taken) {
            (Act::KeepsCode(_) | Act::MovesCode(_), Kind::Code)
            | (Act::KeepsDriver(_) | Act::MovesDriver(_), Kind::Driver)
            | (Act::First | Act::Last, _) => Some(taken),
            (Act::History(_), Kind::Code) => Some(Kind::Pass),
            _ => None,
        }
    }

    fn moves(&self) -> bool {
        matches!(self.act, Act::MovesCode(_) | Act::MovesDriver(_) | Act::History(_))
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
    word: &'static Word,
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

impl Term {
    pub fn read(words: &[String], taken: Kind) -> Result<(Self, Kind), String> {
        let negated = words.first().is_some_and(|first| first == "not");
        let [name, arguments @ ..] = &words[negated.into()..] else {
            return Err("a `|` or a `not` has no word after it".into());
        };
        let all = code::WORDS.iter().chain(driver::WORDS).chain(GENERAL);
        let fitting = all.filter_map(|word| Some((word, word.gives(taken)?)));
        let Some((word, gives)) = fitting.clone().find(|(word, _)| word.name() == name) else {
            let names: Vec<_> = fitting.map(|(word, _)| word.name()).collect();
            return Err(format!(
                "`{name}` is none of the words that fit here: {}",
                names.join(", ")
            ));
        };
        match () {
            _ if !word.accepts(arguments) => Err(format!("this is written `{}`", word.usage)),
            _ if negated && word.moves() => Err(format!("`{name}` moves, so it takes no `not`")),
            _ => Ok((Self { word, argument: arguments.concat(), negated }, gives)),
        }
    }

    pub fn moves(&self) -> bool {
        self.word.moves()
    }

    pub fn apply(&self, stage: &mut Stage, things: &[Thing]) -> Vec<Thing> {
        let given = self.results(stage, things);
        if self.negated {
            return things.iter().copied().filter(|thing| !given.contains(thing)).collect();
        }
        let firsts = given.iter().enumerate().filter(|&(at, thing)| !given[..at].contains(thing));
        firsts.map(|(_, &thing)| thing).collect()
    }

    fn results(&self, stage: &mut Stage, things: &[Thing]) -> Vec<Thing> {
        let argument = &*self.argument;
        let targets = things.iter().filter_map(|thing| match thing {
            Thing::Code(target) => Some(*target),
            _ => None,
        });
        let picks = things.iter().filter_map(|thing| match thing {
            Thing::Driver(pick) => Some(*pick),
            _ => None,
        });
        match self.word.act {
            Act::KeepsCode(keeps) => Code::of(stage).map_or(Vec::new(), |code| {
                targets.filter(|&it| keeps(&code, it, argument)).map(Thing::Code).collect()
            }),
            Act::MovesCode(moves) => Code::of(stage).map_or(Vec::new(), |mut code| {
                targets.flat_map(|it| moves(&mut code, it, argument)).map(Thing::Code).collect()
            }),
            Act::KeepsDriver(keeps) => {
                picks.filter(|&it| keeps(stage.run(), it, argument)).map(Thing::Driver).collect()
            }
            Act::MovesDriver(moves) => {
                picks.flat_map(|it| moves(stage.run(), it)).map(Thing::Driver).collect()
            }
            Act::History(what) => {
                targets.flat_map(|it| stage.passes_that(what, it)).map(Thing::Pass).collect()
            }
            Act::First => things.first().into_iter().copied().collect(),
            Act::Last => things.last().into_iter().copied().collect(),
        }
    }

    /// That `thing` is among its results, or is not. It was applied to `sources`.
    pub fn sentence(&self, stage: &mut Stage, thing: Thing, is: bool, sources: &[Thing]) -> Prose {
        let verb = if is == self.negated { " is not " } else { " is " };
        let (before, after) = self.word.phrase.split_once("{}").unwrap_or((self.word.phrase, ""));
        let argument = Some(&self.argument).filter(|it| !it.is_empty());
        let argument = argument.map(|it| prose![" ", code(it)]).unwrap_or_default();
        let sources = self.word.moves().then(|| prose![" ", names(stage, sources, " or ")]);
        let subject = names(stage, &[thing], "");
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
    let manual = include_str!("../../../../docs/lessons.md");
    for word in code::WORDS.iter().chain(driver::WORDS).chain(GENERAL) {
        assert!(manual.contains(&format!("`{}`", word.usage)), "{}", word.usage);
    }
}
