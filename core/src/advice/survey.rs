//! The short report that one compile gives: a verdict for each loop, and where each function is.
//!
//! It costs no more than the compile, so a whole project can have one. Its reasons are the
//! optimiser's own. Those in the terms of the source, and the fixes, are in a full `Report`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::heat::Footprint;
use crate::workspace::Position;

/// The functions and the loops of a unit, with those of the project's headers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// Those that have code in the output, also if only inside others.
    pub functions: Vec<Definition>,
    /// In source order.
    pub loops: Vec<SurveyedLoop>,
    /// What a profile needs of the functions that have a body. They name loops by their places here.
    pub footprints: Vec<Footprint>,
}

/// A function of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// As the source names it.
    pub name: String,
    /// Its symbol, or that of a function that it was inlined into.
    pub host: String,
    /// The file that defines it.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// The last line that has code.
    pub last_line: u32,
}

/// A loop of the source, with all of its copies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SurveyedLoop {
    /// Where the optimiser's remarks put it.
    pub position: Position,
    /// The last line that has code of it.
    pub last_line: u32,
    /// The function that it is written in.
    pub function: String,
    /// What became of it.
    pub verdict: Verdict,
    /// Why, in a few words without a full stop.
    pub summary: String,
    /// An estimate of the operations that it runs, outside its inner loops, in one call of each
    /// function that holds a copy.
    pub weight: u64,
}

impl SurveyedLoop {
    /// Its verdict, and the reason for that, as sentences.
    pub fn headline(&self) -> String {
        match &self.verdict {
            Verdict::Vectorized { .. } => format!("Vectorised, {}.", self.verdict.label()),
            Verdict::Scalar | Verdict::Outer => format!("Not vectorised. {}.", self.summary),
            _ => format!("{}.", self.summary),
        }
    }

    /// Takes in another copy. The loop is vectorised if any copy is, and else scalar if any is.
    pub fn merge(&mut self, copy: &Self) {
        let rank = |verdict: &Verdict| match verdict {
            Verdict::Vectorized { .. } => 3,
            Verdict::Scalar => 2,
            Verdict::Outer => 1,
            _ => 0,
        };
        if rank(&copy.verdict) > rank(&self.verdict) {
            (self.verdict, self.summary) = (copy.verdict.clone(), copy.summary.clone());
        }
        self.last_line = self.last_line.max(copy.last_line);
        self.weight = self.weight.saturating_add(copy.weight);
    }
}

impl Survey {
    /// Each loop of some units once, in source order, with the first unit that gives it its verdict.
    /// A header's loop may be in many.
    pub fn merged_loops<'a>(
        units: impl IntoIterator<Item = (&'a str, &'a Self)>,
    ) -> Vec<(&'a str, SurveyedLoop)> {
        let mut merged = BTreeMap::<&Position, (&str, SurveyedLoop)>::new();
        for (unit, survey) in units {
            for copy in &survey.loops {
                let Some((home, known)) = merged.get_mut(&copy.position) else {
                    merged.insert(&copy.position, (unit, copy.clone()));
                    continue;
                };
                let before = known.verdict.clone();
                known.merge(copy);
                if known.verdict != before {
                    *home = unit;
                }
            }
        }
        merged.into_values().collect()
    }
}
