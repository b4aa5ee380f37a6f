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

use super::{LINE_TABLES, emitting, unit_of};
use crate::compilers::sysroot::Headers;
use crate::compilers::{Call, Job, JobError, process};

/// GCC names the file of records after this.
const DUMP_BASE: &str = "cutaway";
const RECORDS: &str = "cutaway.opt-record.json.gz";
const MISSED: &str = "cutaway.missed.txt";

/// The flags that both compilers know, and that decide which code the preprocessor leaves.
const FOR_THE_PARSER: [&str; 15] = [
    "-D",
    "-U",
    "-I",
    "-include",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-std=",
    "-O",
    "-march=",
    "-mavx",
    "-msse",
    "-mfma",
    "-fopenmp",
    "-ffast-math",
];

pub fn make(job: &mut Job, module: &ModuleId) -> Result<(Report, Call), JobError> {
    let (mut report, call) = with_evidence(job, module, gcc::advise)?;
    report.commands.push(call.line());
    Ok((report, call))
}

pub fn estimate(job: &mut Job, module: &ModuleId, simulator: Simulator) -> Result<Costs, JobError> {
    let (mut costs, call) = with_evidence(job, module, |it| gcc::estimate(it, simulator))?;
    costs.commands.insert(0, call.line());
    Ok(costs)
}

fn with_evidence<T>(
    job: &mut Job,
    module: &ModuleId,
    read: impl FnOnce(Evidence) -> Result<T, RecordsError>,
) -> Result<(T, Call), JobError> {
    let unit = unit_of(job, module)?;
    // GCC writes its notes to one file only, and under `-flto` it optimises loops when it links.
    let mut flags = job.flags().to_vec();
    flags.retain(|flag| !flag.starts_with("-fopt-info") && !flag.starts_with("-flto"));
    let missed = format!("-fopt-info-vec-missed-internals={MISSED}");
    flags.extend([LINE_TABLES, "-fsave-optimization-record", &missed].map(String::from));
    flags.extend(["-dumpdir", "", "-dumpbase", DUMP_BASE].map(String::from));
    let call = emitting(job, unit, &flags);
    let assembly = String::from_utf8_lossy(&job.run(&call)?).into_owned();

    let mut files = job.input().files.clone();
    files.sort_by_key(|file| file.name != unit);
    let no_records = |_| JobError::Refused("GCC wrote no optimisation records".into());
    let records = BufReader::new(GzDecoder::new(File::open(RECORDS).map_err(no_records)?));
    let missed = job.read(MISSED).unwrap_or_default();
    let mut clang = match &parser(job, unit) {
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
    // Its tree is of use even if it objects to something that GCC accepts.
    clang.map(|mut clang| clang.wait()).transpose()?;
    Ok((found.map_err(|error| JobError::Refused(error.to_string()))?, call))
}

/// The command that prints clang's syntax tree of a unit, if clang is installed.
fn parser(job: &Job, unit: &str) -> Option<Call> {
    let clang = job.tool("clang").ok()?;
    let mut flags = Vec::new();
    let mut words = job.flags().iter();
    while let Some(word) = words.next() {
        if let Some(option) = FOR_THE_PARSER.iter().find(|option| word.starts_with(**option)) {
            flags.push(word);
            let has_value = word == option && option.starts_with("-i")
                || ["-D", "-U", "-I"].contains(&word.as_str());
            flags.extend(if has_value { words.next() } else { None });
        }
    }
    let language =
        if unit.ends_with(".c") && unit != job.source() { "c" } else { job.input().language.id() };
    let headers = Headers::find(&clang.program, &[], &[unit]);
    let call = headers.added_to(clang.arg("--no-default-config")).args(["-x", language]);
    Some(call.args(flags).args([
        "-fsyntax-only",
        "-w",
        "-ferror-limit=0",
        "-Xclang",
        "-ast-dump=json",
        unit,
    ]))
}
