//! Decides which pass made a change.
//!
//! A dump is not always the work of the pass in its header. LLVM dumps nothing after a pass that
//! destroys its loop, only the loop after other loop passes, and only `g` after a pass on `g` that
//! rewrites the call in `f`. So between two dumps of a function we collect every pass that may have
//! changed it. If there is one, it made the change. Otherwise the log cannot tell.

use super::evidence;
use super::log::{Event, Header, Printer};

/// The passes whose job it is to add or remove loops, or ways out of them.
const RESHAPE_LOOPS: [&str; 8] = [
    "AlwaysInlinerPass",
    "InlinerPass",
    "LoopDistributePass",
    "LoopRotatePass",
    "LoopSimplifyPass",
    "LoopUnrollPass",
    "LoopVectorizePass",
    "TailCallElimPass",
];

/// The passes whose job it is to change what a function takes.
const RETYPE_CALLS: [&str; 2] = ["ArgumentPromotionPass", "DeadArgumentEliminationPass"];

/// One run of a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Run {
    pub pass: String,
    pub unit: String,
}

/// Who made a change.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Author {
    Known(Run),
    /// Any of these, which may be none.
    Among(Vec<String>),
}

/// What a log has said of one function since its last dump.
#[derive(Default)]
pub(super) struct Attribution {
    /// The runs whose input was dumped and whose result has not been, the outermost first.
    open: Vec<Run>,
    /// The runs that may have changed the function without showing it.
    unseen: Vec<Run>,
    /// The last run that the log told of.
    latest: Option<(Event, Run)>,
    /// Whether the log has shown that it mentions every pass, not only those that it dumps.
    is_verbose: bool,
}

impl From<Header<'_>> for Run {
    fn from(header: Header) -> Self {
        Self { pass: header.pass.to_owned(), unit: header.unit.to_owned() }
    }
}

impl Attribution {
    /// Notes a header, once its dump has been dealt with.
    pub fn follow(&mut self, header: Header) {
        self.is_verbose |= matches!(header.event, Event::Start | Event::Skipped);
        self.latest = Some((header.event, header.into()));
    }

    /// Whether `-print-after` has just shown this run's result, so that what `-print-changed` now
    /// says of it is old news.
    pub fn has_shown(&self, header: Header) -> bool {
        let Some((event, run)) = &self.latest else { return false };
        matches!(
            (event, header.event),
            (Event::After, Event::Before) | (Event::AfterInvalidating, Event::Invalidated)
        ) && header.printer == Printer::Changes
            && run.pass == header.pass
            && (header.unit.is_empty() || run.unit == header.unit)
    }

    /// Notes a run that may have changed the function, though no dump shows how.
    pub fn suspect(&mut self, header: Header, function: &str) {
        let unit = match &self.latest {
            _ if !header.unit.is_empty() => header.unit,
            Some((Event::Running, run)) => &run.unit,
            _ => function,
        };
        self.unseen.push(Run { pass: header.pass.to_owned(), unit: unit.to_owned() });
    }

    /// The runs that may have changed the function since its last dump, without showing it.
    pub fn unseen(&self) -> &[Run] {
        &self.unseen
    }

    /// Whether all that may have changed since the last dump is the work of the current loop pass.
    pub fn is_up_to_date(&self) -> bool {
        self.unseen.is_empty() && self.open.last().is_none_or(|run| run.unit.starts_with("loop "))
    }

    /// Which pass turned the function's text `old` into `new`, which is the dump under `header`.
    pub fn author(&self, header: Header, function: &str, old: &str, new: &str) -> Author {
        let is_after = matches!(header.event, Event::After | Event::AfterInvalidating);
        let own = if is_after { Some(Run::from(header)) } else { self.open.last().cloned() };
        let is_bracketed = is_after && own.as_ref() == self.open.last();
        let mut names = Vec::new();
        if let Some(own) = own.as_ref().filter(|_| !is_bracketed) {
            names.extend(rewriter_of_calls(own, is_after, old, new));
            if header.printer == Printer::Changes && !self.is_verbose {
                names.extend(destroyer_of_loops(own, function, old, new));
            }
        }
        let runs = Vec::from_iter(self.unseen.iter().cloned().chain(own));
        for run in &runs {
            if !names.contains(&run.pass) {
                names.push(run.pass.clone());
            }
        }
        match &runs[..] {
            [run] if names.len() == 1 => Author::Known(run.clone()),
            [run, ..] if names.len() == 1 => {
                Author::Known(Run { pass: run.pass.clone(), unit: function.to_owned() })
            }
            _ => Author::Among(names),
        }
    }

    /// Notes that the function has been seen whole, in the dump under `header`.
    pub fn settle(&mut self, header: Header) {
        self.unseen.clear();
        let run = Run::from(header);
        if header.printer != Printer::Mlir {
            self.open.clear();
        } else if let Some(at) = self.open.iter().position(|open| open.unit == run.unit) {
            // Two passes never run on one operation at once, so the earlier has ended.
            self.open.truncate(at);
        }
        if header.event == Event::Before {
            self.open.push(run);
        }
    }
}

/// A pass on a callee leaves no dump of its callers, but it leaves their calls retyped.
fn rewriter_of_calls(own: &Run, is_after: bool, old: &str, new: &str) -> Option<String> {
    if RETYPE_CALLS.contains(&&*own.pass) || is_after && own.unit == "[module]" {
        return None;
    }
    Some(format!("a call-graph pass that ran on {}", evidence::retyped_callee(old, new)?))
}

/// `-print-changed=quiet` has no line for a pass that destroys its loop.
fn destroyer_of_loops(own: &Run, function: &str, old: &str, new: &str) -> Option<String> {
    let is_suspicious =
        !RESHAPE_LOOPS.contains(&&*own.pass) && evidence::reshapes_loops(old, new, function);
    is_suspicious.then(|| "a loop pass that printed nothing".to_owned())
}
