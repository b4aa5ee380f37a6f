//! Has the real tool of a format judge a whole text. To refuse it is an answer, not a failure.

use cutaway_core::edit::{Objection, Ruling};
use cutaway_core::text::Severity;
use cutaway_core::workspace::{Language, OutputKind};

use super::shaders::tools;
use super::{Job, Stop, diagnostics, mlir_opt};

/// How many lines after a tool's first complaint are kept, and how many bytes of any line.
const LINES: usize = 8;
const WIDTH: usize = 500;

/// What `opt` says last of a module that does not verify. The first is for one with debug
/// information, on which it aborts.
const LAST_WORDS: [&str; 2] = ["LLVM ERROR: Broken module found", "input module is broken!"];

pub fn make(job: &mut Job, name: &str) -> Result<(), Stop> {
    let (judge, call, environment) = match job.input().language {
        Language::Llvm => {
            let flags = ["-passes=verify", "-disable-output", "-disable-symbolication"];
            ("opt", job.compiler().args(flags).arg(job.source()), None)
        }
        Language::Mlir => ("mlir-opt", mlir_opt::verifying(job), None),
        Language::Spirv => {
            let (call, environment) = tools::validating(job)?;
            ("spirv-val", call, Some(environment.to_string()))
        }
        other => return Err(Stop::Refused(format!("{} has no verifier", other.label()))),
    };
    let ran = job.try_run(&call)?;
    job.log(&ran.stderr);
    if ran.status.code().is_none() && !ran.stderr.contains(LAST_WORDS[0]) {
        return Err(Stop::Refused(format!("{judge} crashed ({})", ran.status)));
    }
    let objection = (!ran.succeeded()).then(|| objection(&ran.stderr));
    let ruling = Ruling { judge: judge.into(), environment, objection };
    let json = serde_json::to_vec(&ruling).map_err(std::io::Error::from)?;
    job.output(name, "ruling", OutputKind::Text, json, &call)
}

/// The first error in a log. LLVM's verifier marks none as one, and starts with it.
fn objection(log: &str) -> Objection {
    let lines = log.lines().take_while(|line| LAST_WORDS.iter().all(|last| !line.contains(last)));
    let lines: Vec<_> = lines.map(|line| &line[..line.floor_char_boundary(WIDTH)]).collect();
    let marked = lines.iter().enumerate().find_map(|(at, line)| Some((at, error_in(line)?)));
    let first = || (0, lines.first().copied().unwrap_or("it gives no reason").to_owned());
    let (at, message) = marked.unwrap_or_else(first);
    let details: Vec<_> = lines.into_iter().skip(at + 1).take(LINES).collect();
    Objection { message, details: details.join("\n").trim_end().to_owned() }
}

fn error_in(line: &str) -> Option<String> {
    let (severity, message) = match tools::complaint(line) {
        Some((severity, _, message)) => (severity, message.to_owned()),
        None => diagnostics::read(line).next().map(|it| (it.severity, it.message))?,
    };
    (severity == Severity::Error).then_some(message)
}
