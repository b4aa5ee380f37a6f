//! Which part of one version of a function is which part of the next.
//!
//! A dump does not say, so this is a judgement from the evidence, strongest first: a name that
//! lasts, a place in the source, the same computation on inputs that are already paired, and the
//! same role for a user that is. Two operations are paired only if they have the same opcode, so
//! one that is rewritten as another is removed and added. Numbers that a printer hands out are no
//! evidence, and their changing is no change. Between two compiles a name may go to another part,
//! so there it counts only together with other evidence, or after it.

use serde::{Deserialize, Serialize};

use super::hash;
use super::pairing::{Key, Pairing, unmoved};
use super::version::{Input, Part, Version};
use crate::text::Span;

/// What became of a block or an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Nothing, or only its name or number changed.
    Kept,
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// It has other inputs, types, flags or attributes.
    Changed,
    /// It is in another block, or elsewhere in its own.
    Moved,
}

/// A block or an operation, in two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Where it was written.
    pub old: Option<Span>,
    /// Where it is written now.
    pub new: Option<Span>,
    /// What became of it.
    pub fate: Fate,
    /// For one that is removed, where its block is written now.
    pub home: Option<Span>,
    /// Whether it is a block.
    pub is_block: bool,
}

/// How many rows a pass touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Those that are new.
    pub added: u32,
    /// Those that are gone.
    pub removed: u32,
    /// Those that changed or moved. The function's header counts as one.
    pub changed: u32,
}

impl Tally {
    /// All of them.
    pub fn total(self) -> u32 {
        self.added.saturating_add(self.removed).saturating_add(self.changed)
    }
}

/// Two versions of a function, part by part.
#[derive(Debug, Default)]
pub struct Comparison {
    /// The parts of the new version, in order, and then those that were removed.
    pub links: Vec<Link>,
    /// Whether the signature or the attributes differ.
    pub header_changed: bool,
}

impl Comparison {
    /// Compares two versions, in time that is about linear in their size.
    pub fn new(old: &Version, new: &Version) -> Self {
        Self::matched(old, new, true)
    }

    /// The same for versions from different compiles, where one name may go to different parts.
    pub fn across(old: &Version, new: &Version) -> Self {
        Self::matched(old, new, false)
    }

    fn matched(old: &Version, new: &Version, names_last: bool) -> Self {
        let (a, b) = (&old.parts[..], &new.parts[..]);
        let pairing = Pairing::new(a.len(), b.len());
        let mut matcher = Matcher { old: a, new: b, pairing, names_last };
        matcher.run();
        Self { links: matcher.links(), header_changed: old.header != new.header }
    }

    /// How many operations differ.
    pub fn tally(&self) -> Tally {
        let mut tally = Tally { changed: self.header_changed.into(), ..Tally::default() };
        for link in self.links.iter().filter(|link| !link.is_block) {
            match link.fate {
                Fate::Kept => {}
                Fate::Added => tally.added += 1,
                Fate::Removed => tally.removed += 1,
                Fate::Changed | Fate::Moved => tally.changed += 1,
            }
        }
        tally
    }

    /// The link of what was written at `span` in the old version.
    pub fn of_old(&self, span: Span) -> Option<Link> {
        self.links.iter().copied().find(|link| link.old == Some(span))
    }

    /// The link of what is written at `span` in the new one.
    pub fn of_new(&self, span: Span) -> Option<Link> {
        self.links.iter().copied().find(|link| link.new == Some(span))
    }
}

struct Matcher<'a> {
    old: &'a [Part],
    new: &'a [Part],
    pairing: Pairing,
    /// Whether a name stays with its part, so that parts with different names are different.
    names_last: bool,
}

/// What is known of a part when a round starts, in terms that both versions share.
#[derive(Clone, Copy)]
struct Context {
    /// The pair that its parent is in.
    parent: Option<usize>,
    /// A hash of what it computes: its shape, over its inputs' pairs or what they compute.
    computation: u64,
}

type Evidence = fn(&Part, Context) -> Key;

const NAME: Evidence = |part, _| Some(hash((part.opcode, part.name?)));
const PLACED_NAME: Evidence = |part, _| Some(hash((part.opcode?, part.name?, part.position?)));
const POSITION: Evidence = |part, _| Some(hash((part.opcode?, part.position?)));
const PLACED_COMPUTATION: Evidence = |part, it| Some(hash((it.computation, part.position?)));
const COMPUTATION: Evidence = |part, it| part.opcode.and(Some(it.computation));
const NAMED_COMPUTATION: Evidence =
    |part, it| Some(hash((it.computation, part.opcode?, part.name?)));
const LOCAL_COMPUTATION: Evidence =
    |part, it| Some(hash((it.computation, part.opcode?, it.parent?)));
/// An entry block of the same owner, or the terminator of the same block.
const EDGE: Evidence = |part, it| {
    let is_anchored = it.parent.is_some() || part.parent.is_none();
    (part.is_edge && is_anchored).then(|| hash((part.opcode, it.parent)))
};
/// The only operation of its shape that is left in its block, unless it has a name to tell it by.
const LOCAL_SHAPE: Evidence = |part, it| {
    part.name.is_none().then_some(hash((part.opcode?, part.shape, part.position, it.parent?)))
};

impl Matcher<'_> {
    fn run(&mut self) {
        if self.names_last {
            self.round(NAME, Pairing::unique);
        }
        if !self.old.is_empty() && !self.new.is_empty() {
            self.pairing.join(0, 0);
        }
        if !self.names_last {
            self.round(PLACED_NAME, Pairing::unique);
            self.round(PLACED_COMPUTATION, Pairing::unique);
            self.round(COMPUTATION, Pairing::unique);
            self.round(NAMED_COMPUTATION, Pairing::unique);
            self.pair_blocks_by_content();
            self.round(NAME, Pairing::unique);
        }
        for _ in 0..2 {
            for evidence in [PLACED_COMPUTATION, POSITION, LOCAL_COMPUTATION, COMPUTATION] {
                self.round(evidence, Pairing::unique);
            }
            self.pair_blocks_by_content();
            self.pair_by_role();
            self.round(EDGE, Pairing::in_order);
            self.round(LOCAL_COMPUTATION, Pairing::in_order);
        }
        self.pair_lookalikes();
        self.round(LOCAL_SHAPE, Pairing::unique);
        self.pair_by_role();
    }

    /// Whether two parts that no name has paired both have one.
    fn are_named_apart(&self, old: usize, new: usize) -> bool {
        self.names_last && self.old[old].name.is_some() && self.new[new].name.is_some()
    }

    fn is_done(&self) -> bool {
        [&self.pairing.of_old, &self.pairing.of_new].iter().any(|it| !it.contains(&None))
    }

    fn round(&mut self, evidence: Evidence, pair: fn(&mut Pairing, &[Key], &[Key])) {
        if !self.is_done() {
            let old =
                keys(self.old, &|index| self.pairing.of_old[index].and(Some(index)), evidence);
            let new = keys(self.new, &|index| self.pairing.of_new[index], evidence);
            pair(&mut self.pairing, &old, &new);
        }
    }

    /// A block without a name is the one that the longest run of its operations came from.
    fn pair_blocks_by_content(&mut self) {
        let homes = |(a, b): (usize, usize)| {
            self.old[a].opcode.and(self.old[a].parent.zip(self.new[b].parent))
        };
        let pairs: Vec<_> = self.pairing.pairs().filter_map(homes).collect();
        let mut votes: Vec<_> =
            pairs.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0])).collect();
        votes.sort_unstable_by_key(|&(count, pair)| (usize::MAX - count, pair));
        for (_, (a, b)) in votes {
            if !self.are_named_apart(a, b) {
                self.pairing.join(a, b);
            }
        }
    }

    /// Pairs what paired operations take at the same place. Going upwards follows whole chains.
    fn pair_by_role(&mut self) {
        for b in (0..self.new.len()).rev() {
            let Some(a) = self.pairing.of_new[b] else { continue };
            for inputs in self.old[a].inputs.iter().zip(&self.new[b].inputs) {
                if let (&Input::Local(x, _), &Input::Local(y, _)) = inputs
                    && self.old[x].opcode == self.new[y].opcode
                    && !self.are_named_apart(x, y)
                {
                    self.pairing.join(x, y);
                }
            }
        }
    }

    /// Pairs what is left of code that repeats itself, by its order among the paired parts.
    fn pair_lookalikes(&mut self) {
        for b in 1..self.new.len() {
            let Some(a) = self.pairing.of_new[b - 1].map(|a| a + 1) else { continue };
            let traits = |part: &Part| (part.opcode, part.shape, part.position, part.name);
            if self.old.get(a).is_some_and(|old| traits(old) == traits(&self.new[b])) {
                self.pairing.join(a, b);
            }
        }
    }

    fn links(&self) -> Vec<Link> {
        let Pairing { of_old, of_new } = &self.pairing;
        let in_place = self.in_place();
        let present = self.new.iter().enumerate().map(|(b, part)| Link {
            old: of_new[b].map(|a| self.old[a].span),
            new: Some(part.span),
            fate: match of_new[b] {
                None => Fate::Added,
                Some(_) if part.opcode.is_some() && !in_place[b] => Fate::Moved,
                Some(a) if self.differ(&self.old[a], part) => Fate::Changed,
                Some(_) => Fate::Kept,
            },
            home: None,
            is_block: part.opcode.is_none(),
        });
        let gone = self.old.iter().zip(of_old).filter(|(_, partner)| partner.is_none());
        let gone = gone.map(|(part, _)| Link {
            old: Some(part.span),
            new: None,
            fate: Fate::Removed,
            home: part.parent.and_then(|parent| of_old[parent]).map(|b| self.new[b].span),
            is_block: part.opcode.is_none(),
        });
        present.chain(gone).collect()
    }

    /// For each new part, whether it is in the same parent as before, and in order there.
    fn in_place(&self) -> Vec<bool> {
        let mut siblings = vec![Vec::new(); self.new.len()];
        for (a, b) in self.pairing.pairs() {
            if let Some(parent) = self.new[b].parent
                && self.pairing.of_new[parent] == self.old[a].parent
            {
                siblings[parent].push((a, b));
            }
        }
        let mut in_place = vec![false; self.new.len()];
        siblings.iter().flat_map(|pairs| unmoved(pairs)).for_each(|(_, b)| in_place[b] = true);
        in_place
    }

    fn differ(&self, old: &Part, new: &Part) -> bool {
        let carried = old.inputs.iter().map(|&input| match input {
            Input::Local(part, which) => Some(Input::Local(self.pairing.of_old[part]?, which)),
            outside @ Input::Outside(_) => Some(outside),
        });
        (old.shape, old.details) != (new.shape, new.details)
            || !carried.eq(new.inputs.iter().copied().map(Some))
    }
}

/// One version's keys for a round. A pair is known by the index of its old part.
fn keys(parts: &[Part], pair: &dyn Fn(usize) -> Option<usize>, evidence: Evidence) -> Vec<Key> {
    let mut computations = vec![0; parts.len()];
    let key = |(index, part): (usize, &Part)| {
        if pair(index).is_some() {
            return None;
        }
        let computation = part.inputs.iter().fold(part.shape, |sum, &input| match input {
            Input::Local(from, which) => hash((sum, pair(from), computations[from], which)),
            Input::Outside(name) => hash((sum, name)),
        });
        computations[index] = computation;
        evidence(part, Context { parent: part.parent.and_then(pair), computation })
    };
    parts.iter().enumerate().map(key).collect()
}
