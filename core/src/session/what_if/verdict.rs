//! The verdict on an edited text. Only a real tool can call it valid.
//!
//! The page holds a [`Report`] from the worker and the server's [`Replies`]. From those two follow
//! what to ask the server next, and what to show. A reply is kept with its question and found by
//! it, so one that comes late cannot be taken for the verdict on another text.

use serde::{Deserialize, Serialize};

use super::VERIFIER;
use crate::edit::{Objection, Ruling};
use crate::prose;
use crate::text::Severity;
use crate::view::panel::{Item, Prose, Section, Tone, badged, code, count, line};
use crate::workspace::{Compilation, CompileRequest};

/// How many replies are kept, so that undo and redo need not ask again.
const KEPT: usize = 4;

/// What the worker knows of an edited text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// That of the function that was on screen.
    pub(super) serial: u32,
    /// The program that can call the text valid.
    pub(super) verifier: String,
    /// How many functions were checked.
    pub(super) functions: usize,
    /// The first that Cutaway's own checks found, each without its full stop.
    pub(super) faults: Vec<Prose>,
    /// The reader had warnings before the edits.
    pub(super) has_unread_parts: bool,
    /// There is none without a server that has the tool.
    pub(super) trial: Option<Trial>,
}

/// The questions for the real tool. The second is asked only if it refuses the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Trial {
    pub edited: CompileRequest,
    pub unedited: CompileRequest,
}

/// The server's latest replies, newest first, each with its question.
#[derive(Clone, Debug, Default)]
pub struct Replies(Vec<(CompileRequest, Result<Answer, String>)>);

#[derive(Clone, Debug)]
struct Answer {
    /// The tool, with its version where that is known.
    judge: String,
    ruling: Ruling,
    command: String,
}

/// What the page shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// A badge and one sentence.
    pub headline: Prose,
    /// The same, with its reasons.
    pub section: Section,
    /// The tool was asked and gave no ruling, so it is worth asking again.
    pub is_unanswered: bool,
}

impl Replies {
    /// Takes the server's reply to a question, or the reason why there is none.
    pub fn add(&mut self, question: CompileRequest, reply: Result<Compilation, String>) {
        self.0.insert(0, (question, reply.and_then(Answer::read)));
        self.0.truncate(KEPT);
    }

    fn to(&self, question: &CompileRequest) -> Option<&Result<Answer, String>> {
        self.0.iter().find(|(asked, _)| asked == question).map(|(_, answer)| answer)
    }
}

impl Answer {
    fn read(
        Compilation { compiler, mut outputs, diagnostics, .. }: Compilation,
    ) -> Result<Self, String> {
        let Some(output) = outputs.pop() else {
            let error = diagnostics.into_iter().find(|it| it.severity == Severity::Error);
            return Err(error.map_or("the server gave no reason".into(), |error| error.message));
        };
        let ruling: Ruling = serde_json::from_str(&output.text).map_err(|it| it.to_string())?;
        let is_compiler = compiler.name.starts_with(&ruling.judge);
        let judge = if is_compiler { compiler.name } else { ruling.judge.clone() };
        Ok(Self { judge, ruling, command: output.command })
    }

    /// `spirv-val` accepts the whole edited text for Vulkan 1.4.
    fn says(&self, what: &str) -> Prose {
        let environment = self.ruling.environment.as_ref().map(|it| format!(" for {it}"));
        prose![code(&self.judge), format!(" {what}{}.", environment.unwrap_or_default())]
    }
}

impl Report {
    /// What the server has yet to be asked.
    pub fn question(&self, replies: &Replies) -> Option<&CompileRequest> {
        let Trial { edited, unedited } = self.trial.as_ref()?;
        match replies.to(edited) {
            None => Some(edited),
            Some(Ok(answer)) if answer.ruling.objection.is_some() => {
                replies.to(unedited).is_none().then_some(unedited)
            }
            Some(_) => None,
        }
    }

    /// The verdict as it stands, unless the function on screen has another serial by now.
    pub fn verdict(&self, serial: u32, replies: &Replies) -> Option<Verdict> {
        if serial != self.serial {
            return None;
        }
        let tool = code(&self.verifier);
        let Some(Trial { edited, unedited }) = &self.trial else {
            let why =
                prose!["Only ", tool, " can call the text valid, and that needs a server with it."];
            return Some(self.of_own_checks(why));
        };
        Some(match replies.to(edited) {
            Some(Err(reason)) => {
                let why = prose![tool, format!(" gave no verdict: {reason}.")];
                Verdict { is_unanswered: true, ..self.of_own_checks(why) }
            }
            Some(Ok(answer)) if self.question(replies).is_none() => {
                let before = replies.to(unedited).and_then(|reply| reply.as_ref().ok());
                self.of_tool(answer, before.is_some_and(|it| it.ruling.objection.is_some()))
            }
            _ if self.faults.is_empty() => {
                Verdict::new(badged(Tone::Plain, "Checking", prose!["Asking ", tool, "…"]), [])
            }
            _ => self.of_own_checks(prose!["Asking ", tool, "…"]),
        })
    }

    fn of_tool(&self, answer: &Answer, was_refused: bool) -> Verdict {
        let command = Item::Aside(prose!["From ", code(&answer.command)]);
        let Some(Objection { message, details }) = &answer.ruling.objection else {
            let headline =
                badged(Tone::Good, "Valid", answer.says("accepts the whole edited text"));
            return Verdict::new(headline, [command]);
        };
        // A tool also refuses what is only too new for it, or in a dialect that it lacks.
        let is_sure = !was_refused || !self.faults.is_empty();
        let (tone, badge) = if is_sure { (Tone::Bad, "Broken") } else { (Tone::Unsure, "Refused") };
        let mut items = self.fault_lines();
        items.push(line(prose![code(&answer.ruling.judge), format!(" says: {message}")]));
        if !details.is_empty() {
            items.push(Item::Listing(details.clone()));
        }
        if was_refused {
            items.push(line("It also refuses the text as it was before the edits."));
        }
        items.push(command);
        Verdict::new(badged(tone, badge, answer.says("refuses the edited text")), items)
    }

    /// `why` says why no tool has ruled.
    fn of_own_checks(&self, why: Prose) -> Verdict {
        if !self.faults.is_empty() {
            let headline = badged(Tone::Bad, "Broken", "Cutaway's own checks fail.".into());
            return Verdict::new(headline, [self.fault_lines(), vec![Item::Aside(why)]].concat());
        }
        let pass = format!("Cutaway's own checks pass in {}.", count(self.functions, "function"));
        let mut items = vec![line(
            "Each block has its terminator, each use is dominated by its definition, and each edge \
            gives its target as many values as that takes. Types, the rules of single \
            operations, and operations that Cutaway does not know were not checked.",
        )];
        if self.has_unread_parts {
            items.push(line("Nor were the parts of the text that Cutaway's reader warns of."));
        }
        items.push(Item::Aside(why));
        Verdict::new(badged(Tone::Unsure, "No fault found", pass.into()), items)
    }

    fn fault_lines(&self) -> Vec<Item> {
        self.faults.iter().map(|fault| line(prose![fault.clone(), "."])).collect()
    }
}

impl Verdict {
    fn new(headline: Prose, reasons: impl IntoIterator<Item = Item>) -> Self {
        let section = Section::new(VERIFIER, [line(headline.clone())].into_iter().chain(reasons));
        Self { headline, section, is_unanswered: false }
    }
}
