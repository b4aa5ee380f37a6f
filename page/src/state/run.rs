//! The Run view: the program's input, and what came of the last run that the user asked for.

use cutaway_core::protocol::{Ending, RunRequest, RunResult};
use cutaway_core::text::Severity;
use cutaway_core::view::panel::Tone;
use cutaway_core::workspace::{Input, View};

use super::{Missing, Outcome, State, sentence};
use crate::shared::Shared;

/// No link, draft or lesson holds one, so only [`Event::Run`](crate::Event::Run) runs a program.
pub(crate) struct Run {
    pub request: Shared<RunRequest>,
    pub result: Outcome<Shared<RunResult>>,
}

impl State {
    /// Whether the server would build the input and run it.
    pub fn can_run(&self) -> bool {
        let runs = self.chosen_compiler().map(|compiler| &compiler.runs);
        !self.site.is_embedded
            && runs.is_some_and(|runs| runs.contains(&self.document.input.language))
    }

    /// The view has a tab only for what looks like a program. The command runs anything.
    pub(crate) fn offers_run(&self) -> bool {
        let is_chosen = self.document.position.view == Some(View::Run);
        self.can_run()
            && (is_chosen || self.document.input.files.iter().any(|it| names_main(&it.text)))
    }

    /// What came of the last run, if there has been one.
    pub fn run_result(&self) -> Option<Outcome<Shared<RunResult>>> {
        Some(self.run.as_ref()?.result.clone())
    }

    /// Whether that was a run of something else than what is on screen.
    pub fn is_run_outdated(&self) -> bool {
        self.run.as_ref().is_some_and(|run| *run.request != self.run_request())
    }

    /// How the last run ended: a word or two for a badge, and then a sentence.
    pub fn run_headline(&self) -> Option<(Tone, String, String)> {
        let result = match self.run_result()? {
            Ok(result) => result,
            Err(Missing::Pending) => return None,
            Err(Missing::Failed(why)) => {
                return Some((Tone::Unsure, "Not run".into(), sentence(&why)));
            }
        };
        let Some(execution) = &result.execution else {
            // A linker's first error only says that it failed, so Cutaway's own comes first.
            let mut errors =
                result.build.diagnostics.iter().filter(|it| it.severity == Severity::Error);
            let error = errors.clone().find(|it| it.position.is_some()).or(errors.next_back());
            return Some((
                Tone::Bad,
                "Not built".into(),
                sentence(error.map_or("", |it| &it.message)),
            ));
        };
        let time = format!("It ran for {} ms.", execution.milliseconds);
        Some(match &execution.ending {
            Ending::Exited { status: 0 } => (Tone::Good, "✓ Exit status 0".into(), time),
            Ending::Exited { status } => (Tone::Bad, format!("Exit status {status}"), time),
            Ending::Signalled { name, .. } => {
                (Tone::Bad, name.clone(), signal_meaning(name).into())
            }
            Ending::Stopped { reason, .. } => (Tone::Bad, "Stopped".into(), sentence(reason)),
        })
    }

    pub(crate) fn run_request(&self) -> RunRequest {
        let compiler = self.chosen_compiler().map(|compiler| compiler.identity.id.clone());
        let mut input = Input { compiler, ..Input::clone(&self.document.input) };
        input.take_variants();
        let settings = self.settings();
        RunRequest { input, arguments: settings.arguments().into(), stdin: settings.stdin().into() }
    }
}

fn signal_meaning(name: &str) -> &'static str {
    match name {
        "SIGSEGV" | "SIGBUS" => "It touched memory that it may not, or its stack overflowed.",
        "SIGABRT" => "It aborted, as after a failed assertion or an exception that nothing caught.",
        "SIGFPE" => "An integer division failed, as one by zero does.",
        "SIGILL" | "SIGTRAP" => "It reached a trap, or an instruction that this processor lacks.",
        _ => "A signal ended it.",
    }
}

fn names_main(text: &str) -> bool {
    text.match_indices("main").any(|(at, name)| {
        let is_whole = !text[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
        is_whole && text[at + name.len()..].trim_start().starts_with('(')
    })
}
