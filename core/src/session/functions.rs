//! The function picker's requests. A module may have tens of thousands, so they stay here.

use serde::{Deserialize, Serialize};

use super::{Place, Request, Session};
use crate::heat::percent;
use crate::view::names::Demangler;
use crate::view::selection::Selection;

/// How many matches are listed.
const LISTED: usize = 200;

/// Finds the functions whose name, demangled or not, has each of these words, in either case.
/// With a profile, the hottest come first. One that was inlined away comes last, and leads to a function that holds its code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Find(pub String);

/// What [`Find`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    /// The best matches, best first; for no words, the functions around the current one.
    pub entries: Vec<Entry>,
    /// How many match in all.
    pub total: usize,
}

/// A function in the picker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Its place among the module's functions.
    pub index: usize,
    /// Its demangled name.
    pub label: String,
    /// Its share of the profile, as a percentage.
    pub heat: Option<String>,
}

impl Request for Find {
    type Reply = Found;

    fn answer(self, session: &mut Session) -> Found {
        let whole = session.passes.parked.as_ref().or(session.document.as_ref());
        let Some(document) = whole else { return Found::default() };
        let symbols = document.module.symbols();
        let demangler = Demangler::of(document.module.text());
        let labels = document
            .labels
            .get_or_init(|| symbols.iter().map(|each| demangler.label(&each.name)).collect());
        let query = self.0.trim().to_ascii_lowercase();

        let mut by_rank: [Vec<usize>; 4] = Default::default();
        for (index, (symbol, label)) in symbols.iter().zip(labels).enumerate() {
            if let Some(rank) = rank(&query, &symbol.name, label) {
                by_rank[rank].push(index);
            }
        }
        let share = |index: usize| session.heat.shares.get(&symbols[index].name).copied();
        let coldness =
            |&a: &usize, &b: &usize| share(b).unwrap_or(0.0).total_cmp(&share(a).unwrap_or(0.0));
        by_rank.iter_mut().for_each(|equals| equals.sort_by(coldness));
        let matches = by_rank.concat();
        let is_in_order = query.is_empty() && session.heat.shares.is_empty();
        let current = session.function.as_ref().filter(|_| is_in_order).map_or(0, |it| it.index);
        let first = current.saturating_sub(LISTED / 2).min(matches.len().saturating_sub(LISTED));
        let entry = |&index: &usize| Entry {
            index,
            label: labels[index].clone(),
            heat: share(index).map(percent),
        };
        let inlined = document.own_inlined().filter(|inlined| {
            rank(&query, inlined.symbol.as_ref().unwrap_or(&inlined.name), &inlined.name).is_some()
        });
        let in_hosts = Vec::from_iter(inlined.flat_map(|inlined| {
            let label = |host: usize| format!("{}, inlined into {}", inlined.name, labels[host]);
            inlined.hosts.iter().map(move |&index| Entry { index, label: label(index), heat: None })
        }));
        Found {
            total: matches.len() + in_hosts.len(),
            entries: matches[first..].iter().map(entry).chain(in_hosts).take(LISTED).collect(),
        }
    }
}

/// How well a function matches, from 0 for exactly.
fn rank(query: &str, symbol: &str, label: &str) -> Option<usize> {
    let (symbol, label) = (symbol.to_ascii_lowercase(), label.to_ascii_lowercase());
    let has_words = |name: &str| query.split_whitespace().all(|word| name.contains(word));
    let exact = symbol == query || label.split('(').next() == Some(query);
    [exact, label.starts_with(query), has_words(&label), has_words(&symbol)]
        .iter()
        .position(|&holds| holds)
}

/// Turns to another function of the module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choose {
    /// By its place among the module's functions.
    Index(usize),
    /// By its symbol.
    Name(String),
}

impl Request for Choose {
    type Reply = Option<Place>;

    fn answer(self, session: &mut Session) -> Option<Place> {
        let whole = session.passes.parked.as_ref().or(session.document.as_ref())?;
        let index = match self {
            Self::Index(index) => whole.module.symbols().get(index).map(|_| index)?,
            Self::Name(name) => whole.module.symbols().iter().position(|it| it.name == name)?,
        };
        session.leave_stop();
        session.turn_to(index)?;
        session.place(Selection::default())
    }
}
