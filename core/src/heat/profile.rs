//! A profile, whatever made it. Links hold it as JSON, so fields are only ever added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Basis;

/// How one run of a program spent its time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// The name of its file.
    pub name: String,
    /// How it was measured.
    pub basis: Basis,
    /// The weight of the whole run, also of the samples that are left out.
    pub total: u64,
    /// One for each place.
    pub samples: Vec<Sample>,
    /// What limits it, as a sentence.
    #[serde(default)]
    pub caveat: Option<String>,
}

/// The time that was spent at one place.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    /// The function that holds the machine code, as the profiler spells it. It may be empty.
    pub symbol: String,
    /// How many bytes into that function it is, if the profile says.
    pub offset: Option<u32>,
    /// Its line, and then each call that it was inlined through, as far as the profile says.
    pub stack: Vec<SourceLine>,
    /// In any unit.
    pub weight: u64,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLine {
    /// A path, or only the last part of one.
    pub file: String,
    /// From 1. It is 0 for code that has no one line.
    pub line: u32,
}

impl Profile {
    /// Adds up the samples of each place.
    pub fn new(name: &str, basis: Basis, samples: impl IntoIterator<Item = Sample>) -> Self {
        let (mut places, mut total) = (BTreeMap::<Sample, u64>::new(), 0_u64);
        for sample in samples.into_iter().filter(|sample| sample.weight > 0) {
            let weight = sample.weight;
            let sum = places.entry(Sample { weight: 0, ..sample }).or_default();
            (*sum, total) = (sum.saturating_add(weight), total.saturating_add(weight));
        }
        let samples = places.into_iter().map(|(place, weight)| Sample { weight, ..place });
        Self { name: name.to_owned(), basis, total, samples: samples.collect(), caveat: None }
    }

    /// The counts of a whole program, from those of its units.
    pub fn of_units<'a>(name: &str, units: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let caveat = units.clone().find_map(|unit| unit.caveat.clone());
        let samples = units.flat_map(|unit| unit.samples.iter().cloned());
        Self { caveat, ..Self::new(name, Basis::Counts, samples) }
    }

    /// A weight as a share of the whole run, from 0 to 1.
    pub fn share(&self, weight: f64) -> f64 {
        weight / self.total.max(1) as f64
    }
}

impl SourceLine {
    /// Reads `a.c:12`, which `perf` may follow with a discriminator.
    pub(super) fn read(text: &str) -> Option<Self> {
        let text = text.split(" (discriminator ").next()?;
        let (file, line) = text.trim().rsplit_once(':')?;
        let line = if line == "?" { 0 } else { line.parse().ok()? };
        (!["", "??"].contains(&file)).then(|| Self { file: file.to_owned(), line })
    }
}
