//! From a log to a timeline.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::attribution::{Attribution, Author, Run};
use super::diff::{self, Line};
use super::log::{Entry, Event, Header, entries};
use super::{
    Comparison, Tally, Timeline, TimelineStep, Version, callees, delta, evidence, excerpt, splice,
};

/// The most that a timeline's deltas may take, in bytes.
const MAX_BYTES: usize = 12 << 20;
const MAX_STEPS: usize = 2000;

impl Timeline {
    /// Follows a function through a whole log.
    pub fn record(log: &str, function: &str) -> Self {
        let mut recorder = Recorder::new(function);
        entries(log).for_each(|entry| recorder.take(entry));
        recorder.finish()
    }
}

/// What a compiler would have to dump besides, for each run of a pass to have a step of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gaps {
    /// The passes that changed the function one after another, with no dump between them.
    pub passes: BTreeSet<String>,
    /// The symbols that a change by no known pass touched. It may have run on one of them.
    pub symbols: BTreeSet<String>,
}

/// What one dump shows of a function. It depends on no other, so it can be read ahead of the
/// [`Recorder`], on another thread.
pub struct Snapshot {
    text: String,
    version: Version,
}

impl Snapshot {
    /// Reads a dump of IR that has the whole function.
    pub fn read(dump: Entry, function: &str) -> Option<Self> {
        if dump.is_machine() || dump.is_loop() {
            return None;
        }
        let text = snapshot(dump, function)?.into_owned();
        Some(Self { version: Version::of_text(&text, function)?, text })
    }
}

/// Follows a function through a log, entry by entry. It holds one snapshot at a time.
#[derive(Default)]
pub struct Recorder {
    timeline: Timeline,
    gaps: Gaps,
    bytes: usize,
    is_full: bool,
    /// The last step's snapshot, and what was read from it.
    text: String,
    version: Option<Version>,
    encoder: delta::Encoder,
    /// The function as it was last dumped, which may differ from `text` in its numbers.
    latest: String,
    /// Most dumps repeat the one before, and need no reading.
    latest_dump: String,
    latest_dump_shows_function: bool,
    /// Whether the passes are running on this function, as far as the log tells.
    is_running: bool,
    /// Whether the log has diffs in place of dumps.
    has_diffs: bool,
    attribution: Attribution,
    /// How many dumps have had a number.
    dumps: u32,
}

impl Recorder {
    /// Starts before the first entry.
    pub fn new(function: &str) -> Self {
        let timeline = Timeline { function: function.to_owned(), ..Timeline::default() };
        Self { timeline, ..Self::default() }
    }

    /// The steps so far.
    pub fn steps(&self) -> &[TimelineStep] {
        &self.timeline.steps
    }

    /// What the log has left out, once it has ended. Only the compiler's `output` shows a call that
    /// was rewritten after the last dump. It may hold the function alone, so it cannot be a step.
    pub fn gaps(&self, output: &str) -> Gaps {
        let mut gaps = self.gaps.clone();
        gaps.passes.extend(self.attribution.unseen().iter().map(|run| run.pass.clone()));
        let definition = |text| excerpt::definition(text, &self.timeline.function);
        if let Some((old, new)) = definition(&self.text).zip(definition(output))
            && evidence::retyped_callee(&old, &new).is_some()
        {
            gaps.symbols.extend(evidence::symbols_in_changed_lines(&old, &new));
        }
        gaps
    }

    /// Takes the next entry of the log.
    pub fn take(&mut self, entry: Entry) {
        self.take_read(entry, None);
    }

    /// The same, with its snapshot if that has been read already.
    pub fn take_read(&mut self, entry: Entry, read: Option<Snapshot>) {
        let header = entry.header;
        if self.is_full {
            return;
        }
        self.is_running = self.runs_on_function(entry).unwrap_or(self.is_running);
        if self.attribution.has_shown(header) {
            if header.event == Event::Before {
                self.attribution.settle(header);
            }
        } else if header.event == Event::Invalidated && self.is_running {
            self.attribution.suspect(header, &self.timeline.function);
        } else if header.event == Event::After && entry.is_diff() {
            self.has_diffs = true;
            if self.is_running || header.unit == "[module]" {
                self.attribution.suspect(header, &self.timeline.function);
            }
        } else if header.event.has_dump() && entry.body.is_empty() {
            // The function is as it was last dumped.
            self.attribution.settle(header);
        } else if header.event.has_dump() {
            self.take_dump(entry, read);
        }
        self.attribution.follow(header);
        self.dumps += u32::from(is_numbered(header));
    }

    /// The timeline, once the log has ended.
    pub fn finish(mut self) -> Timeline {
        if self.is_full {
            self.timeline.cut_short = format!(
                "a timeline holds {MAX_STEPS} steps and {} MB of differences at most",
                MAX_BYTES >> 20
            );
        } else if let Some(Run { pass, .. }) = self.attribution.unseen().first()
            && !self.is_in_machine_code()
        {
            let remedy = if self.has_diffs {
                "Use -print-after-all -print-module-scope in place of diffs"
            } else {
                "Add -print-module-scope"
            };
            self.timeline.cut_short = format!(
                "the log does not show the whole function after {pass}, so the final IR here is \
                 from before that pass. {remedy}, or paste the compiler's output after the log"
            );
        }
        self.timeline
    }

    /// Whether an entry's pass ran on the function, if the entry tells.
    fn runs_on_function(&self, entry: Entry) -> Option<bool> {
        let (header, function) = (entry.header, &*self.timeline.function);
        if let Some(owner) = header.function_of_loop() {
            return Some(owner == function);
        }
        if entry.is_loop() || header.unit.starts_with("Loop at depth") {
            return None;
        }
        let members = header.unit.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        match header.unit {
            "" if header.event.has_dump() => Some(snapshot(entry, function).is_some()),
            "" => None,
            unit if unit == function || members == Some(function) => Some(true),
            _ => Some(members.is_some_and(|all| all.split(", ").any(|it| it == function))),
        }
    }

    fn take_dump(&mut self, dump: Entry, read: Option<Snapshot>) {
        if dump.is_loop() && !self.is_running {
            return;
        }
        let is_new = self.latest_dump != dump.body;
        if is_new {
            dump.body.clone_into(&mut self.latest_dump);
            self.latest_dump_shows_function = self.read_dump(dump, read);
        }
        if self.latest_dump_shows_function {
            self.attribution.settle(dump.header);
        } else if dump.is_loop() && (is_new || dump.header.event == Event::Before) {
            self.attribution.suspect(dump.header, &self.timeline.function);
        }
    }

    /// Adds a step if the function has changed, and says whether the dump shows it at all.
    fn read_dump(&mut self, dump: Entry, read: Option<Snapshot>) -> bool {
        let (text, version) = read.map(|read| (read.text, read.version)).unzip();
        let machine = dump.is_machine();
        let text = if self.is_in_machine_code() && !machine {
            None
        } else if dump.is_loop() {
            self.with_loop(dump.body).map(Cow::Owned)
        } else {
            text.map(Cow::Owned).or_else(|| snapshot(dump, &self.timeline.function))
        };
        let Some(text) = text else { return false };
        if text != self.latest {
            let change = if machine {
                self.change_of_text(&text)
            } else {
                self.change_of_ir(&text, version)
            };
            if let Some(tally) = change {
                self.add_step(dump, tally, &text);
            }
            self.latest = text.into_owned();
        }
        true
    }

    /// The function with the dump of a loop put in, if the rest of it is known.
    fn with_loop(&self, dump: &str) -> Option<String> {
        if !self.attribution.is_up_to_date() {
            return None;
        }
        splice::with_loop(&excerpt::definition(&self.latest, &self.timeline.function)?, dump)
    }

    fn add_step(&mut self, dump: Entry, tally: Tally, text: &str) {
        let (header, machine, only_loop) = (dump.header, dump.is_machine(), dump.is_loop());
        let author = match self.timeline.steps.last() {
            _ if machine => Author::Known(header.into()),
            Some(_) => self.attribution.author(header, &self.timeline.function, &self.text, text),
            None if matches!(header.event, Event::After | Event::AfterInvalidating) => {
                Author::Known(header.into())
            }
            None => Author::Known(Run::default()),
        };
        self.note_gaps(&author, machine, text);
        if self.timeline.steps.is_empty() && !machine {
            let callees = callees::cut(dump.body, &self.timeline.function);
            self.timeline.callees = callees.unwrap_or_default();
        }
        let (Run { pass, unit }, candidates) = match author {
            Author::Known(run) => (run, None),
            Author::Among(passes) => (Run::default(), Some(passes)),
        };
        let delta = self.encoder.encode(text);
        self.bytes += delta.len();
        self.is_full = self.bytes > MAX_BYTES || self.timeline.steps.len() == MAX_STEPS;
        if !self.is_full {
            let dump = self.number(header);
            self.timeline.steps.push(TimelineStep {
                dump,
                pass,
                unit,
                candidates,
                only_loop,
                machine,
                tally,
                delta,
            });
            text.clone_into(&mut self.text);
        }
    }

    fn note_gaps(&mut self, author: &Author, machine: bool, text: &str) {
        let unseen = self.attribution.unseen();
        let is_unknown = matches!(author, Author::Among(_));
        if is_unknown || machine || unseen.len() > 1 {
            self.gaps.passes.extend(unseen.iter().map(|run| run.pass.clone()));
        }
        if is_unknown && unseen.is_empty() {
            self.gaps.symbols.extend(evidence::symbols_in_changed_lines(&self.text, text));
        }
    }

    /// See [`TimelineStep::dump`].
    fn number(&self, header: Header) -> u32 {
        if is_numbered(header) {
            return self.dumps;
        }
        let last = self.timeline.steps.last().filter(|last| last.next_dump() == self.dumps);
        last.map_or(self.dumps, |last| last.dump) + TimelineStep::BETWEEN
    }

    fn is_in_machine_code(&self) -> bool {
        self.timeline.steps.last().is_some_and(|step| step.machine)
    }

    fn change_of_ir(&mut self, text: &str, read: Option<Version>) -> Option<Tally> {
        let new = read.or_else(|| Version::of_text(text, &self.timeline.function))?;
        let tally = self.version.as_ref().map(|old| Comparison::new(old, &new).tally());
        if tally.is_some_and(|tally| tally.total() == 0) {
            return None;
        }
        self.version = Some(new);
        Some(tally.unwrap_or_default())
    }

    fn change_of_text(&self, text: &str) -> Option<Tally> {
        let mut tally = Tally::default();
        for line in diff::lines(if self.is_in_machine_code() { &self.text } else { "" }, text) {
            tally.added += u32::from(matches!(line, Line::Added(_)));
            tally.removed += u32::from(matches!(line, Line::Removed(_)));
        }
        Some(tally).filter(|tally| tally.total() > 0)
    }
}

fn is_numbered(header: Header) -> bool {
    matches!(header.event, Event::Start | Event::Before | Event::After)
}

/// What to keep of a dump in order to show the function, if the dump may have it.
fn snapshot<'a>(dump: Entry<'a>, function: &str) -> Option<Cow<'a, str>> {
    let body = dump.body;
    if dump.is_machine() {
        let named = body.split_once(" function ")?.1.strip_prefix(function)?;
        let end = body.find("\n# End machine code").map_or(body.len(), |at| at + 1);
        return named.starts_with(':').then(|| body[..end].into());
    }
    let is_llvm = body.starts_with("define ") || body.contains("\ndefine ");
    if is_llvm { excerpt::llvm(body, function).map(Cow::Owned) } else { Some(body.into()) }
}
