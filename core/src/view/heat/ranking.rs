//! The heat of the loops and the functions of some units.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::footprints::LoopLines;
use super::matching::shared_ending;
use super::placing::{Placed, place};
use crate::heat::{Basis, Footprint, Profile, Sample, percent};
use crate::view::function::direct_path;
use crate::workspace::Position;

/// How many of a path's last steps a link holds.
const SHARED_STEPS: usize = 2;

/// What there is to rank of one unit.
#[derive(Clone, Copy)]
pub struct UnitCode<'a> {
    /// Its functions. Their parts name loops by their places in `loops`.
    pub footprints: &'a [Footprint],
    /// Its loops.
    pub loops: &'a [LoopLines],
}

/// Each figure is a share of the whole run, or of the whole estimate, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// Whether the figures were measured, and how.
    pub basis: Basis,
    /// What they are, in a sentence.
    pub caption: String,
    /// What limits them.
    pub caveats: Vec<String>,
    /// The functions that have any time, the hottest first.
    pub functions: Vec<HotFunction>,
    /// For each unit, the time of each loop: with what is inlined in it, and without its inner loops.
    pub loops: Vec<Vec<f64>>,
}

/// A function, and the time of its own code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HotFunction {
    /// Its name.
    pub name: String,
    /// The place of its unit among those that were ranked.
    pub unit: usize,
    /// Its symbol there.
    pub symbol: String,
    /// Its share.
    pub share: f64,
}

/// Weights, while they are added up.
struct Tally<'a> {
    /// By unit, symbol and label.
    functions: BTreeMap<(usize, &'a str, &'a str), f64>,
    loops: Vec<Vec<f64>>,
}

impl Ranking {
    /// By a profile.
    pub fn measured(profile: &Profile, units: &[UnitCode]) -> Self {
        let (homes, footprints) = all_footprints(units);
        let others = FxHashSet::default();
        let (placed, fit) = place(profile, &footprints, &others);
        let mut tally = Tally::new(units);
        for placed in &placed {
            let (unit, footprint) = (homes[placed.host], footprints[placed.host]);
            tally.add(
                unit,
                footprint,
                loop_of(placed, footprint, units[unit].loops),
                placed.weight,
            );
        }
        let (name, here) = (&profile.name, percent(profile.share(fit.matched)));
        let caption = match profile.basis {
            _ if placed.is_empty() => format!(
                "{name} has nothing on this code. It may be of another program, or this code never ran."
            ),
            Basis::Counts => format!("Measured: operations run, by the counters of {name}."),
            _ => format!("Measured: {here} of the samples of {name} are in this code."),
        };
        tally.finish(profile.basis, profile.total as f64, caption, fit.caveats(profile))
    }

    /// By LLVM's estimate, which the footprints must have been made with.
    pub fn estimated(units: &[UnitCode]) -> Self {
        let (homes, footprints) = all_footprints(units);
        let mut tally = Tally::new(units);
        for (unit, footprint) in homes.into_iter().zip(footprints) {
            footprint
                .parts
                .iter()
                .for_each(|it| tally.add(unit, footprint, it.within, it.weight as f64));
        }
        let total = tally.functions.values().sum();
        let caption = "An estimate: operations run, by LLVM's block frequencies, if each function is called once.";
        tally.finish(Basis::Estimate, total, caption.to_owned(), Vec::new())
    }

    /// The share of each loop of the units that were ranked, by where it starts. That of a header's
    /// loop is the sum over the units.
    pub fn by_position<'a>(&self, units: &[UnitCode<'a>]) -> BTreeMap<&'a Position, f64> {
        let mut shares = BTreeMap::new();
        for (lines, share) in units.iter().flat_map(|unit| unit.loops).zip(self.loops.concat()) {
            *shares.entry(&lines.start).or_default() += share;
        }
        shares
    }

    /// The title of a column of its figures.
    pub fn title(&self) -> &'static str {
        if self.basis.is_measured() { "Heat" } else { "Heat, estimated" }
    }
}

/// The footprints of all the units, and the unit of each. A header's function may be in many units,
/// and counts in the first.
fn all_footprints<'a>(units: &[UnitCode<'a>]) -> (Vec<usize>, Vec<&'a Footprint>) {
    let own =
        |(unit, code): (usize, &UnitCode<'a>)| code.footprints.iter().map(move |it| (unit, it));
    let mut seen = FxHashSet::default();
    let is_new = |&(_, footprint): &(usize, &'a Footprint)| {
        let own = footprint.parts.iter().find(|part| part.function == footprint.name);
        own.is_none_or(|part| seen.insert((&footprint.symbol, &part.file)))
    };
    units.iter().enumerate().flat_map(own).filter(is_new).unzip()
}

/// An inline stack says which loop a sample is in. Without one, its part does.
fn loop_of(placed: &Placed, footprint: &Footprint, loops: &[LoopLines]) -> Option<usize> {
    let by_stack = || {
        placed.sample.stack.iter().find_map(|at| {
            LoopLines::innermost(
                loops,
                |file| shared_ending(file, &at.file).is_some(),
                (at.line, u32::MAX),
            )
        })
    };
    match placed.part {
        Some(part) if placed.sample.stack.len() == 1 => footprint.parts[part].within,
        _ => by_stack(),
    }
}

impl<'a> Tally<'a> {
    fn new(units: &[UnitCode]) -> Self {
        let loops = units.iter().map(|unit| vec![0.0; unit.loops.len()]).collect();
        Self { functions: BTreeMap::new(), loops }
    }

    fn add(&mut self, unit: usize, footprint: &'a Footprint, within: Option<usize>, weight: f64) {
        *self.functions.entry((unit, &footprint.symbol, &footprint.label)).or_default() += weight;
        if let Some(time) = within.and_then(|number| self.loops[unit].get_mut(number)) {
            *time += weight;
        }
    }

    fn finish(
        mut self,
        basis: Basis,
        total: f64,
        caption: String,
        caveats: Vec<String>,
    ) -> Ranking {
        let total = total.max(1.0);
        self.loops.iter_mut().flatten().for_each(|time| *time /= total);
        let hot = |((unit, symbol, label), time): ((usize, &str, &str), f64)| HotFunction {
            name: label.to_owned(),
            unit,
            symbol: symbol.to_owned(),
            share: time / total,
        };
        let mut functions = Vec::from_iter(self.functions.into_iter().map(hot));
        functions.sort_by(|a, b| b.share.total_cmp(&a.share));
        Ranking { basis, caption, caveats, functions, loops: self.loops }
    }
}

/// What a link holds of a profile: the samples that are of some code, without the folders that lead
/// to their files.
pub fn excerpt(profile: &Profile, footprints: &[Footprint]) -> Profile {
    let (footprints, others) = (Vec::from_iter(footprints), FxHashSet::default());
    let own =
        BTreeSet::from_iter(place(profile, &footprints, &others).0.iter().map(|it| it.sample));
    let shortened = |sample: &Sample| {
        let mut sample = sample.clone();
        for at in &mut sample.stack {
            let path = direct_path(&at.file);
            let start =
                path.rmatch_indices(['/', '\\']).nth(SHARED_STEPS - 1).map_or(0, |it| it.0 + 1);
            at.file = path[start..].to_owned();
        }
        sample
    };
    let Profile { name, basis, total, caveat, .. } = profile;
    Profile {
        total: *total,
        caveat: caveat.clone(),
        ..Profile::new(name, *basis, own.into_iter().map(shortened))
    }
}
