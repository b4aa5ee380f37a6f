//! `--profile`: the share of each loop and function.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use cutaway_advisor::{Compiler, ToolError};
use cutaway_core::advice::{Report, Survey};
use cutaway_core::heat::{self, Footprint, Profile, ProfileFormat, percent};
use cutaway_core::view::heat::{HotFunction, LoopLines, Ranking, UnitCode};
use cutaway_core::workspace::Position;
use serde_json::{Value, json};

use crate::cli::source::Source;

/// How many functions the text lists.
const LISTED: usize = 10;

/// The file that was given.
pub enum Given {
    Samples(Profile),
    /// A `.profdata`, by its absolute path. Each unit's compiler reads it.
    Counters {
        name: String,
        path: String,
    },
}

/// What a profile needs of one unit.
#[derive(Default)]
pub struct Code {
    footprints: Vec<Footprint>,
    loops: Vec<LoopLines>,
    /// What the counters say of it.
    counts: Option<Profile>,
}

/// A profile, laid over all the units.
pub struct Measured {
    ranking: Ranking,
    loops: BTreeMap<Position, f64>,
}

impl Given {
    pub fn read(path: &Path) -> Result<Self> {
        let (bytes, name) = (Source::Path(path.to_owned()).read()?, path.display().to_string());
        if ProfileFormat::of(&bytes) == Ok(ProfileFormat::Counters) {
            return Ok(Self::Counters {
                name,
                path: std::path::absolute(path)?.display().to_string(),
            });
        }
        Ok(Self::Samples(
            heat::read_perf(&name, &bytes).with_context(|| format!("cannot load {name}"))?,
        ))
    }

    pub fn code_of(&self, compiler: &dyn Compiler, report: &Report) -> Result<Code, ToolError> {
        let loops = Vec::from_iter(report.loops.iter().map(LoopLines::of));
        let counts = match self {
            Self::Samples(_) => None,
            Self::Counters { name, path } => {
                Some(cutaway_advisor::heat::read_counters(compiler, name, path)?)
            }
        };
        Ok(Code { footprints: cutaway_advisor::heat::footprints(compiler, &loops)?, loops, counts })
    }

    /// Ranks the units' loops, and reports what limits the figures.
    pub fn measure<'a>(&self, code: impl IntoIterator<Item = &'a Code>) -> Measured {
        let code = Vec::from_iter(code);
        let units = code.iter().map(|it| UnitCode { footprints: &it.footprints, loops: &it.loops });
        let units = Vec::from_iter(units);
        let ranking = match self {
            Self::Samples(profile) => Ranking::measured(profile, &units),
            Self::Counters { name, .. } => {
                let counts = code.iter().flat_map(|it| &it.counts);
                Ranking::measured(&Profile::of_units(name, counts), &units)
            }
        };
        let is_foreign = ranking.functions.is_empty();
        let caveats = ranking.caveats.iter().chain(is_foreign.then_some(&ranking.caption));
        caveats.for_each(|caveat| eprintln!("cutaway: {caveat}"));
        let loops = ranking.by_position(&units).into_iter().map(|(at, share)| (at.clone(), share));
        Measured { loops: loops.collect(), ranking }
    }
}

impl From<&Survey> for Code {
    fn from(survey: &Survey) -> Self {
        Self {
            footprints: survey.footprints.clone(),
            loops: LoopLines::of_survey(survey),
            counts: None,
        }
    }
}

impl Measured {
    /// The share of the loop that starts at a place.
    pub fn share(&self, start: Option<&Position>) -> f64 {
        start.and_then(|start| self.loops.get(start)).copied().unwrap_or(0.0)
    }

    /// What stands before the loops in the text.
    pub fn write_functions(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.ranking.caption)?;
        for HotFunction { name, share, .. } in self.ranking.functions.iter().take(LISTED) {
            writeln!(out, "{:>7}  {name}", percent(*share))?;
        }
        writeln!(out)
    }

    /// The field `profile` of the JSON.
    pub fn entry(&self) -> Value {
        let Ranking { basis, caveats, functions, .. } = &self.ranking;
        let function =
            |it: &HotFunction| json!({ "name": it.name, "symbol": it.symbol, "heat": it.share });
        json!({ "basis": basis, "caveats": caveats, "functions": Vec::from_iter(functions.iter().map(function)) })
    }
}
