//! Queries, which name things by what the analyses say of them.
//!
//! A query is a pipeline over a set, such as `op load | line 3 | clobber`. Its first word starts
//! from all of a function's code, or from all of a driver's run. Each further word keeps some of
//! the things, or moves from each to others.

mod code;
mod driver;

use self::code::Code;
use super::stage::Stage;
use crate::prose;
use crate::text::Span;
use crate::view::driver::{Pick, Run};
use crate::view::panel::{Piece, Prose, code};
use crate::view::selection::Target;
use crate::view::session::passes::Stop;

/// How many things a sentence names.
const NAMED: usize = 3;
const MAX_WORDS: usize = 16;

/// What a query can find, and a learner can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Thing {
    Code(Target),
    Driver(Pick),
    Pass(Stop),
}

/// Which kind of [`Thing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Code,
    Driver,
    Pass,
}

/// One word of the language.
#[derive(Debug)]
struct Word {
    /// Its name, and then its argument if it takes one, in brackets if that is optional.
    usage: &'static str,
    /// What follows "is" or "is not" in a sentence about one of its results. `{}` is the argument.
    /// For a move, the things that it started from follow.
    phrase: &'static str,
    act: Act,
}

#[derive(Clone, Copy, Debug)]
enum Act {
    KeepsCode(fn(&Code, Target, &str) -> bool),
    MovesCode(fn(&mut Code, Target, &str) -> Vec<Target>),
    KeepsDriver(fn(&Run, Pick, &str) -> bool),
    MovesDriver(fn(&Run, Pick) -> Vec<Pick>),
    /// To the passes that did this to it, in the word of its history.
    History(&'static str),
    First,
    Last,
}

const fn word(usage: &'static str, phrase: &'static str, act: Act) -> Word {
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
struct Term {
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
    fn read(words: &[String], taken: Kind) -> Result<(Self, Kind), String> {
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

    fn apply(&self, stage: &mut Stage, things: &[Thing]) -> Vec<Thing> {
        let given = self.results(stage, things);
        let mut found = Vec::new();
        for thing in if self.negated { things } else { &given } {
            if !found.contains(thing) && !(self.negated && given.contains(thing)) {
                found.push(*thing);
            }
        }
        found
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
    fn sentence(&self, stage: &mut Stage, thing: Thing, is: bool, sources: &[Thing]) -> Prose {
        let verb = if is == self.negated { " is not " } else { " is " };
        let (before, after) = self.word.phrase.split_once("{}").unwrap_or((self.word.phrase, ""));
        let argument = Some(&self.argument).filter(|it| !it.is_empty());
        let argument = argument.map(|it| prose![" ", code(it)]).unwrap_or_default();
        let sources = self.word.moves().then(|| prose![" ", names(stage, sources, " or ")]);
        let subject = names(stage, &[thing], "");
        prose![subject, verb, before.trim_end(), argument, after, sources.unwrap_or_default(), "."]
    }
}

/// What to call some things, in a sentence.
fn names(stage: &mut Stage, things: &[Thing], joint: &str) -> Prose {
    let mut prose = Prose::default();
    for &thing in things.iter().take(NAMED) {
        prose.0.extend((!prose.0.is_empty()).then(|| joint.into()));
        prose.0.push(Piece::Code(match thing {
            Thing::Code(target) => code::name(stage, target),
            Thing::Driver(pick) => driver::name(stage.run(), pick),
            Thing::Pass(stop) => stage.pass_name(stop).to_owned(),
        }));
    }
    prose.0.extend((things.len() > NAMED).then(|| format!("{joint}others").into()));
    prose
}

/// A set of things, described.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// Where it is written.
    pub(super) span: Span,
    starts: Kind,
    pub(super) finds: Kind,
    terms: Vec<Term>,
}

impl Query {
    pub(super) fn read(span: Span, text: &str) -> Result<Self, String> {
        Self::of_words(span, &shlex::split(text).ok_or("a quote is not closed")?)
    }

    fn of_words(span: Span, words: &[String]) -> Result<Self, String> {
        let starts = match words.first().map(String::as_str) {
            Some("op" | "block") => Kind::Code,
            Some("action" | "job") => Kind::Driver,
            _ => return Err("a query starts with `op`, `block`, `action` or `job`".into()),
        };
        let mut query = Self { span, starts, finds: starts, terms: Vec::new() };
        for words in words.split(|word| word == "|") {
            let (term, gives) = Term::read(words, query.finds)?;
            query.terms.push(term);
            query.finds = gives;
        }
        match query.terms.len() {
            ..=MAX_WORDS => Ok(query),
            _ => Err(format!("a query may have up to {MAX_WORDS} parts")),
        }
    }

    pub(super) fn finds_passes(&self) -> bool {
        self.finds == Kind::Pass
    }

    /// The set that it starts from, and then the one after each term.
    fn sets(&self, stage: &mut Stage) -> Vec<Vec<Thing>> {
        let mut sets: Vec<Vec<_>> = vec![match self.starts {
            Kind::Driver => driver::everything(stage.run()).map(Thing::Driver).collect(),
            _ => stage.targets().iter().copied().map(Thing::Code).collect(),
        }];
        for (given, term) in self.terms.iter().enumerate() {
            sets.push(term.apply(stage, &sets[given]));
        }
        sets
    }

    pub(super) fn find(&self, stage: &mut Stage) -> Vec<Thing> {
        self.sets(stage).pop().unwrap_or_default()
    }

    /// Whether it finds `thing`, and why: by the word that leaves it out, or else by the last move.
    pub(super) fn explain(&self, stage: &mut Stage, thing: Thing) -> (bool, Prose) {
        let sets = self.sets(stage);
        let last_move = self.terms.iter().rposition(|term| term.word.moves());
        let mut deciding = last_move.unwrap_or(0)..self.terms.len();
        let excluding = deciding.find(|&term| !sets[term + 1].contains(&thing));
        let term = excluding.or(last_move).unwrap_or(self.terms.len() - 1);
        let is_found = excluding.is_none();
        (is_found, self.terms[term].sentence(stage, thing, is_found, &sets[term]))
    }
}

/// A statement of how many things a query finds: `no op load | in-loop # The loop loads nothing`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// What it means, in the author's words.
    pub label: String,
    /// How many; without a number, any but none.
    count: Option<usize>,
    pub(super) query: Query,
}

impl Condition {
    pub(super) fn read(span: Span, text: &str) -> Result<Self, String> {
        let (text, label) = text.split_once(" # ").unwrap_or((text, text));
        let (count, query) = text.split_once(' ').unwrap_or((text, ""));
        let count = match count {
            "some" => None,
            "no" => Some(0),
            number => Some(number.parse().or(Err("this starts with `some`, `no` or a number"))?),
        };
        Ok(Self { label: label.trim().to_owned(), count, query: Query::read(span, query)? })
    }

    /// Whether it holds, and if not, what is there instead.
    pub(super) fn check(&self, stage: &mut Stage) -> Result<(), Prose> {
        let found = self.query.find(stage);
        match found.len() {
            count if self.count.map_or(count > 0, |wanted| wanted == count) => Ok(()),
            0 => Err("There is none.".into()),
            1 => Err(prose!["There is one: ", names(stage, &found, ""), "."]),
            count => Err(prose![format!("There are {count}: "), names(stage, &found, ", "), "."]),
        }
    }
}

/// Whether `name` fits a pattern: any name if that is empty, and `scf.*` any that starts so.
fn fits(name: &str, pattern: &str) -> bool {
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
