//! A verdict for every loop of a source, from GCC's optimisation records.
//!
//! clang's syntax tree gives the source's loops, the [`records`] say what GCC's passes did with each,
//! and the assembly says which are left. No fix is offered, since none is tried.

mod cost;
mod loops;
mod obstacles;
mod outcome;
mod records;
mod vectoriser;

use std::io::{self, BufRead};
use std::thread;

use cutaway_core::advice::{Report, Sentence};
use cutaway_core::cost::Costs;
use cutaway_core::passes::Remark;
use cutaway_core::workspace::{File, Language};
use rustc_hash::FxHashMap;

use self::records::{Record, RecordKind};
use crate::MAX_REMARKS;
use crate::program::Program;
use crate::simulation::Simulator;
use crate::sources::Sources;
use crate::syntax::{self, Builder, Syntax};

/// What the tools wrote for one unit.
pub struct Evidence<'a> {
    pub language: Language,
    /// The user's flags.
    pub flags: &'a [String],
    /// The files whose loops are listed. The unit comes first.
    pub files: &'a [File],
    /// With `.loc` lines.
    pub assembly: &'a str,
    /// What `-fsave-optimization-record` wrote, unpacked.
    pub records: Box<dyn BufRead + Send + 'a>,
    /// What `-fopt-info-vec-missed-internals` wrote in the same run.
    pub missed: &'a str,
    /// What clang's `-ast-dump=json` prints, if there is a clang.
    pub syntax: Option<Box<dyn BufRead + Send + 'a>>,
}

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
pub enum RecordsError {
    #[error("GCC's optimisation records cannot be read: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The report on a unit. It lists no commands.
pub fn advise(evidence: Evidence) -> Result<Report, RecordsError> {
    thread::scope(|scope| crate::join(crate::spawn(scope, || report(evidence))?))
}

/// What the unit's loops cost.
pub fn estimate(evidence: Evidence, simulator: Simulator) -> Result<Costs, RecordsError> {
    let work = || {
        let Reading { syntax, records, program, .. } = Reading::of(evidence)?;
        let gathered = loops::gather(&syntax, &records, &program);
        let main_loops = gathered.iter().filter_map(|it| cost::main_loop(it, &syntax.sources));
        let mut costs = Costs::default();
        simulator.add(&mut costs, &program, main_loops.collect(), None);
        Ok(costs)
    };
    thread::scope(|scope| crate::join(crate::spawn(scope, work)?))
}

/// The evidence, parsed.
struct Reading {
    syntax: Syntax,
    records: Vec<Record>,
    program: Program,
    caveats: Vec<Sentence>,
}

impl Reading {
    fn of(evidence: Evidence) -> Result<Self, RecordsError> {
        let (sources, mut caveats) = (Sources::new(evidence.language, evidence.files), Vec::new());
        let tree = match evidence.syntax {
            Some(mut dump) => syntax::clang::read(&mut dump, &sources).map_err(|it| it.to_string()),
            None => Err("clang is not installed".to_owned()),
        };
        let tree = tree.unwrap_or_else(|reason| {
            let lacking = "Only the loops that GCC's vectoriser looked at are listed";
            caveats.push(format!("{lacking}, since the source was not parsed: {reason}.").into());
            Builder::default()
        });
        if evidence.flags.iter().any(|flag| flag.starts_with("-flto")) {
            let words =
                "With -flto, GCC optimises loops when it links. These verdicts are without it.";
            caveats.push(words.into());
        }
        let records = records::read(evidence.records, evidence.missed)?;
        let program = Program::read(evidence.assembly, &sources);
        Ok(Self { syntax: tree.finish(sources), records, program, caveats })
    }
}

fn report(evidence: Evidence) -> Result<Report, RecordsError> {
    let Reading { syntax, records, program, caveats } = Reading::of(evidence)?;
    let mut report = Report { caveats, ..Report::default() };
    let mut remarks = Remarks::default();
    for gathered in loops::gather(&syntax, &records, &program) {
        let (mut source_loop, cited) = outcome::describe(&gathered, &syntax, &records, &program);
        source_loop.remarks = cited.into_iter().filter_map(|record| remarks.list(record)).collect();
        source_loop.remarks.sort_unstable();
        source_loop.remarks.dedup();
        report.loops.push(source_loop);
    }
    let is_own = |record: &&Record| {
        record.stack.first().is_some_and(|at| syntax.sources.file(&at.file).is_some())
    };
    for record in records.iter().filter(|record| is_for_users(record)).filter(is_own) {
        remarks.list(record);
    }
    if remarks.listed.len() == MAX_REMARKS {
        report.caveats.push(format!("Only the first {MAX_REMARKS} remarks are listed.").into());
    }
    Ok(Report { remarks: remarks.listed, ..report })
}

/// Whether a record says what was done, or is a miss of the inliner's or of the loop vectoriser's.
/// Other passes report each statement that they do not understand.
fn is_for_users(record: &Record) -> bool {
    match record.kind {
        RecordKind::Success => true,
        RecordKind::Failure if record.pass == vectoriser::PASS => {
            !record.is_detail && record.message.starts_with("couldn't")
        }
        RecordKind::Failure => record.pass.ends_with("inline"),
        RecordKind::Note => false,
    }
}

/// Each remark once.
#[derive(Default)]
struct Remarks {
    listed: Vec<Remark>,
    places: FxHashMap<Remark, usize>,
}

impl Remarks {
    fn list(&mut self, record: &Record) -> Option<usize> {
        let location = record.stack.first().filter(|_| !record.message.is_empty())?;
        let remark = Remark {
            kind: if record.kind == RecordKind::Success { "Passed" } else { "Missed" }.into(),
            pass: record.pass.clone(),
            name: String::new(),
            function: record.function.clone(),
            message: record.message.clone(),
            file: location.file.clone(),
            line: location.line,
            column: location.column,
        };
        if !self.places.contains_key(&remark) && self.listed.len() < MAX_REMARKS {
            self.places.insert(remark.clone(), self.listed.len());
            self.listed.push(remark.clone());
        }
        self.places.get(&remark).copied()
    }
}
