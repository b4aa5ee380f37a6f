//! Has the real tool of a format judge a whole text. To refuse it is an answer, not a failure.

use cutaway_core::edit::{Objection, Ruling};
use cutaway_core::text::Severity;
use cutaway_core::workspace::OutputKind;

use super::{Call, Job, JobError, diagnostics};

/// How many lines after a tool's first complaint are kept, and how many bytes of any line.
const LINES: usize = 8;
const WIDTH: usize = 500;

/// A command that judges the source, and how to read what it says.
pub struct Verifier {
    /// The tool's name.
    pub judge: &'static str,
    pub call: Call,
    /// The environment whose rules it applies, if it has a choice.
    pub environment: Option<String>,
    /// What it says after its report. If it has said one of these, to abort is no crash.
    pub last_words: &'static [&'static str],
    /// The message of a line that reports an error.
    pub error_in: fn(&str) -> Option<String>,
}

impl Verifier {
    /// For a tool that writes `file:line:column: error: message`.
    pub fn new(judge: &'static str, call: Call) -> Self {
        Self { judge, call, environment: None, last_words: &[], error_in }
    }

    fn has_last_words(&self, text: &str) -> bool {
        self.last_words.iter().any(|words| text.contains(words))
    }

    /// The first error in a log. LLVM's verifier marks none as one, and starts with it.
    fn objection(&self, log: &str) -> Objection {
        let lines = log.lines().take_while(|line| !self.has_last_words(line));
        let lines: Vec<_> = lines.map(|line| &line[..line.floor_char_boundary(WIDTH)]).collect();
        let marked =
            lines.iter().enumerate().find_map(|(at, line)| Some((at, (self.error_in)(line)?)));
        let first = || (0, lines.first().copied().unwrap_or("it gives no reason").to_owned());
        let (at, message) = marked.unwrap_or_else(first);
        let details: Vec<_> = lines.into_iter().skip(at + 1).take(LINES).collect();
        Objection { message, details: details.join("\n").trim_end().to_owned() }
    }
}

pub fn make(job: &mut Job) -> Result<(), JobError> {
    let Some(verify) = job.family().verify else {
        return Err(JobError::Refused(format!("{} has no verifier", job.input().language.label())));
    };
    let verifier = verify(job)?;
    let ran = job.try_run(&verifier.call)?;
    job.log(&ran.stderr);
    if ran.status.code().is_none() && !verifier.has_last_words(&ran.stderr) {
        return Err(JobError::Refused(format!("{} crashed ({})", verifier.judge, ran.status)));
    }
    let objection = (!ran.succeeded()).then(|| verifier.objection(&ran.stderr));
    let ruling =
        Ruling { judge: verifier.judge.into(), environment: verifier.environment, objection };
    let json = serde_json::to_vec(&ruling).map_err(std::io::Error::from)?;
    job.answer("ruling", OutputKind::Text, json, &verifier.call)
}

/// The message of a line of the form `file:line:column: error: message`.
pub fn error_in(line: &str) -> Option<String> {
    let said = diagnostics::read(line).next()?;
    (said.severity == Severity::Error).then_some(said.message)
}
