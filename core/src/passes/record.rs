//! From a log to a timeline.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::diff::{self, Line};
use super::log::{Dump, Header, dumps};
use super::{Comparison, Step, Tally, Timeline, Version, definition, delta, excerpt};
use crate::formats;

/// The most that a timeline's deltas may take, in bytes.
const MAX_BYTES: usize = 12 << 20;
const MAX_STEPS: usize = 2000;

impl Timeline {
    /// Follows a function through a log. Only two snapshots are in memory at a time.
    pub fn record(log: &str, function: &str) -> Self {
        let timeline = Self { function: function.to_owned(), ..Self::default() };
        let mut recorder = Recorder { timeline, ..Recorder::default() };
        for (place, dump) in (0..).zip(dumps(log)) {
            recorder.take(place, dump);
            if recorder.bytes > MAX_BYTES || recorder.timeline.steps.len() > MAX_STEPS {
                recorder.timeline.steps.pop();
                recorder.timeline.cut_short = format!(
                    "a timeline holds {MAX_STEPS} steps and {} MB of differences at most",
                    MAX_BYTES >> 20
                );
                break;
            }
        }
        recorder.timeline
    }
}

#[derive(Default)]
struct Recorder<'a> {
    timeline: Timeline,
    bytes: usize,
    /// The last step's snapshot, and what was read from it.
    text: Cow<'a, str>,
    version: Option<Version>,
    /// The last header that said which pass was about to run on the function.
    announced: Option<Header<'a>>,
    unseen: Vec<String>,
}

impl<'a> Recorder<'a> {
    fn take(&mut self, place: u32, dump: Dump<'a>) {
        let Dump { header, .. } = dump;
        if dump.is_loop() {
            return self.note_loop_pass(header);
        }
        let Some(text) = snapshot(dump, &self.timeline.function) else { return };
        let machine = dump.is_machine();
        let change = match machine {
            _ if text == self.text => None,
            true => self.change_of_text(&text),
            false if self.is_in_machine_code() => return,
            false => self.change_of_ir(&text),
        };
        let cause = if header.after { Some(header) } else { self.announced };
        self.announced = Some(header).filter(|header| !header.after);
        let unseen = std::mem::take(&mut self.unseen);
        let Some(tally) = change else { return };

        let (pass, unit) = cause.map(|it| (it.pass.into(), it.unit.into())).unwrap_or_default();
        let delta = delta::between(&self.text, &text);
        self.bytes += delta.len();
        self.timeline.steps.push(Step { dump: place, pass, unit, unseen, machine, tally, delta });
        self.text = text;
    }

    fn is_in_machine_code(&self) -> bool {
        self.timeline.steps.last().is_some_and(|step| step.machine)
    }

    fn note_loop_pass(&mut self, header: Header) {
        let function = header.unit.rsplit_once(" in function ").map(|(_, function)| function);
        let is_ours = function.is_none_or(|function| function == self.timeline.function);
        if is_ours && !self.unseen.iter().any(|pass| pass == header.pass) {
            self.unseen.push(header.pass.to_owned());
        }
    }

    fn change_of_ir(&mut self, text: &str) -> Option<Tally> {
        let new = Version::of_text(text, &self.timeline.function)?;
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

/// What to keep of a dump in order to show the function, if the dump may have it.
fn snapshot<'a>(dump: Dump<'a>, function: &str) -> Option<Cow<'a, str>> {
    let body = dump.body;
    if dump.is_machine() {
        let named = body.split_once(" function ")?.1.strip_prefix(function)?;
        let end = body.find("\n# End machine code").map_or(body.len(), |at| at + 1);
        return named.starts_with(':').then(|| body[..end].into());
    }
    let is_llvm = body.starts_with("define ") || body.contains("\ndefine ");
    if is_llvm { excerpt::llvm(body, function).map(Cow::Owned) } else { Some(body.into()) }
}

/// A module with each function as a log leaves it: the last dump if that is a whole module, and
/// otherwise the last definition of each function since one.
pub fn final_state(log: &str) -> String {
    let is_code = |dump: &Dump| !dump.is_machine() && !dump.is_loop();
    let (mut seen, mut definitions) = (FxHashSet::default(), Vec::new());
    for dump in Vec::from_iter(dumps(log).filter(is_code)).into_iter().rev() {
        let Ok(module) = formats::open(dump.body.into()) else { continue };
        let is_whole = module.format() == formats::Format::Spirv
            || dump
                .body
                .lines()
                .any(|it| it.starts_with("; ModuleID") || it.starts_with("module "));
        if is_whole && definitions.is_empty() && !module.symbols().is_empty() {
            return dump.body.to_owned();
        }
        for (index, symbol) in module.symbols().iter().enumerate().rev() {
            if seen.insert(symbol.name.clone()) {
                definitions.push(format!("{}\n\n", definition(&*module, index).trim_start()));
            }
        }
        if is_whole {
            break;
        }
    }
    definitions.into_iter().rev().collect()
}
