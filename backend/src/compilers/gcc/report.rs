//! Runs GCC for its optimisation records, and clang for the source's loops. The advisor reads both.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use cutaway_advisor::Simulator;
use cutaway_advisor::gcc::{self, Evidence, RecordsError};
use cutaway_core::advice::Report;
use cutaway_core::cost::Costs;
use cutaway_core::workspace::ModuleId;
use flate2::read::GzDecoder;

use super::{LINE_TABLES, emitting, parser, unit_of};
use crate::compilers::{Call, Job, JobError, process};

/// GCC names the file of records after this.
const DUMP_BASE: &str = "cutaway";
const RECORDS: &str = "cutaway.opt-record.json.gz";
const MISSED: &str = "cutaway.missed.txt";

/// What the advisor found, and the run of GCC that it rests on.
struct Reading<T> {
    found: T,
    call: Call,
    /// Whether clang objected to something that GCC accepts. Its tree then has gaps.
    has_parse_errors: bool,
}

pub fn make(job: &mut Job, module: &ModuleId) -> Result<(Report, Call), JobError> {
    let Reading { found: mut report, call, has_parse_errors } =
        with_evidence(job, module, gcc::advise)?;
    if has_parse_errors {
        let words =
            "Loops may be missing here. clang finds them, and it refuses some of this source.";
        report.caveats.push(words.into());
    }
    report.commands.push(call.line());
    Ok((report, call))
}

pub fn estimate(job: &mut Job, module: &ModuleId, simulator: Simulator) -> Result<Costs, JobError> {
    let Reading { found: mut costs, call, .. } =
        with_evidence(job, module, |it| gcc::estimate(it, simulator))?;
    costs.commands.insert(0, call.line());
    Ok(costs)
}

fn with_evidence<T>(
    job: &mut Job,
    module: &ModuleId,
    read: impl FnOnce(Evidence) -> Result<T, RecordsError>,
) -> Result<Reading<T>, JobError> {
    let unit = unit_of(job, module)?;
    // GCC writes its notes to one file only, and under `-flto` it optimises loops when it links.
    let mut flags = job.flags().to_vec();
    flags.retain(|flag| !flag.starts_with("-fopt-info") && !flag.starts_with("-flto"));
    let missed = format!("-fopt-info-vec-missed-internals={MISSED}");
    flags.extend(
        [LINE_TABLES, "-gcolumn-info", "-fsave-optimization-record", &missed].map(String::from),
    );
    flags.extend(["-dumpdir", "", "-dumpbase", DUMP_BASE].map(String::from));
    let call = emitting(job, unit, &flags);
    let assembly = String::from_utf8_lossy(&job.run(&call)?).into_owned();

    let mut files = job.input().files.clone();
    files.sort_by_key(|file| file.name != unit);
    let no_records = |_| JobError::Refused("GCC wrote no optimisation records".into());
    let records = BufReader::new(GzDecoder::new(File::open(RECORDS).map_err(no_records)?));
    let missed = job.read(MISSED).unwrap_or_default();
    let mut clang = match &parser::command(job, unit, &assembly) {
        Some(call) => {
            Some(process::command(call).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?)
        }
        None => None,
    };
    let dump = clang.as_mut().and_then(|clang| clang.stdout.take());
    let evidence = Evidence {
        language: job.input().language,
        flags: job.flags(),
        files: &files,
        assembly: &assembly,
        records: Box::new(records),
        missed: &String::from_utf8_lossy(&missed),
        syntax: dump
            .map(|it| Box::new(BufReader::with_capacity(1 << 16, it)) as Box<dyn BufRead + Send>),
    };
    let found = read(evidence);
    let status = clang.map(|mut clang| clang.wait()).transpose()?;
    let found = found.map_err(|error| JobError::Refused(error.to_string()))?;
    Ok(Reading { found, call, has_parse_errors: status.is_some_and(|status| !status.success()) })
}
