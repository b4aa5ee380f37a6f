//! Queries, which name things by what the analyses say of them.
//!
//! A query is a pipeline over a set, such as `op load | line 3 | clobber`. Its first word starts
//! from all of a function's code, or from all of a driver's run. Each further word keeps some of
//! the things, or moves from each to others.

mod code;
mod driver;
mod term;

use self::term::Term;
use super::stage::Stage;
use crate::prose;
use crate::session::passes::Stop;
use crate::view::driver::Pick;
use crate::view::panel::{Piece, Prose};
use crate::view::selection::Target;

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
    /// The line of the lesson on which it is written.
    pub(super) line: u32,
    starts: Kind,
    pub(super) finds: Kind,
    terms: Vec<Term>,
}

impl Query {
    pub(super) fn read(line: u32, text: &str) -> Result<Self, String> {
        Self::of_words(line, &shlex::split(text).ok_or("a quote is not closed")?)
    }

    fn of_words(line: u32, words: &[String]) -> Result<Self, String> {
        let starts = match words.first().map(String::as_str) {
            Some("op" | "block") => Kind::Code,
            Some("action" | "job") => Kind::Driver,
            _ => return Err("a query starts with `op`, `block`, `action` or `job`".into()),
        };
        let mut query = Self { line, starts, finds: starts, terms: Vec::new() };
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
        let last_move = self.terms.iter().rposition(Term::moves);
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
    pub(super) fn read(line: u32, text: &str) -> Result<Self, String> {
        let (text, label) = text.split_once(" # ").unwrap_or((text, text));
        let (count, query) = text.split_once(' ').unwrap_or((text, ""));
        let count = match count {
            "some" => None,
            "no" => Some(0),
            number => Some(number.parse().or(Err("this starts with `some`, `no` or a number"))?),
        };
        Ok(Self { label: label.trim().to_owned(), count, query: Query::read(line, query)? })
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
