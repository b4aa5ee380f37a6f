//! Tries edits on the real compiler: patch, recompile, compare.
//!
//! The work goes in rounds. Each [`Search`] proposes edits in the light of what came of its earlier
//! ones, and each edit is compiled on its own. An edit that several searches propose is compiled once.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use cutaway_core::advice::{Answer, Attempt, Fix, Patch, Sentence, Tried};
use cutaway_core::sentence;
use cutaway_core::text::Span;
use cutaway_core::workspace::Subject;

use crate::compiler::{Compiled, Run, ToolError};
use crate::evidence::Evidence;
use crate::program::Program;
use crate::remarks::{self, Record};
use crate::sources::{Extent, Point, Sources};

/// The passes whose remarks a trial has.
const PASSES: &[&str] = &["inline", "loop-vectorize"];

/// The most edits that are tried for one subject.
const MAX_TRIALS: usize = 12;

/// How much trying is allowed.
#[derive(Clone, Copy)]
pub struct Budget {
    /// No compile starts after this.
    pub deadline: Option<Instant>,
    /// How many compiles may run at once.
    pub parallelism: usize,
}

/// An answer, and the search for its fixes if there is anything to try.
pub struct Case<'a> {
    pub answer: Answer,
    pub search: Option<Box<dyn Search + 'a>>,
}

/// An edit that has yet to be tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// What to do, in the imperative and without a full stop.
    pub title: Sentence,
    /// What the user would be promising, in whole sentences.
    pub promise: Sentence,
    pub patch: Patch,
}

/// What the compiler did after an edit, in a few words; or why that is not what was wanted.
pub type Judgement = Result<String, Miss>;

#[derive(Clone, Debug, Default)]
pub struct Miss {
    /// What the compiler did instead, as a sentence.
    pub result: Sentence,
    /// The names of the remarks that say what is still in the way.
    pub obstacles: Vec<String>,
}

pub trait Search {
    /// The edits of the next round, given those of the last one. With none, the search ends.
    fn next(&mut self, last: &[(Candidate, Judgement)]) -> Vec<Candidate>;

    fn judge(&self, trial: &Trial) -> Judgement;
}

/// Tries each tier of edits in turn, the narrowest first, until one has an edit that works.
pub struct Tiers<J> {
    pub tiers: Vec<Vec<Candidate>>,
    pub judge: J,
}

impl<J: Fn(&Trial) -> Judgement> Tiers<J> {
    /// The search, unless there is nothing to try.
    pub fn search<'a>(mut tiers: Vec<Vec<Candidate>>, judge: J) -> Option<Box<dyn Search + 'a>>
    where
        J: 'a,
    {
        tiers.retain(|tier| !tier.is_empty());
        if tiers.is_empty() { None } else { Some(Box::new(Self { tiers, judge })) }
    }
}

impl<J: Fn(&Trial) -> Judgement> Search for Tiers<J> {
    fn next(&mut self, last: &[(Candidate, Judgement)]) -> Vec<Candidate> {
        let is_done = self.tiers.is_empty() || last.iter().any(|(_, judged)| judged.is_ok());
        if is_done { Vec::new() } else { self.tiers.remove(0) }
    }

    fn judge(&self, trial: &Trial) -> Judgement {
        (self.judge)(trial)
    }
}

impl Candidate {
    /// Both edits at once.
    pub fn and(&self, other: &Self) -> Self {
        let (mut patch, mut title) = (self.patch.clone(), other.title.clone());
        patch.replacements.extend(other.patch.replacements.iter().cloned());
        patch.flags.extend(other.patch.flags.iter().cloned());
        if let Some(cutaway_core::advice::Phrase::Text(words)) = title.0.first_mut() {
            words.get_mut(..1).map(str::make_ascii_lowercase);
        }
        Self {
            title: sentence![&self.title, ", and ", title],
            promise: sentence![&self.promise, " ", &other.promise],
            patch,
        }
    }
}

impl From<Sentence> for Miss {
    fn from(result: Sentence) -> Self {
        Self { result, obstacles: Vec::new() }
    }
}

/// What the compiler made of an edited unit.
pub struct Trial<'a> {
    patch: &'a Patch,
    /// The files after the edit.
    pub sources: Sources,
    pub records: Vec<Record>,
    pub output_text: String,
    output: OnceCell<Program>,
}

impl Trial<'_> {
    /// The module that the compiler put out.
    pub fn output(&self) -> &Program {
        self.output.get_or_init(|| Program::read(&self.output_text, &self.sources))
    }

    /// Where a point of the user's text is after the edit.
    pub fn moved(&self, Point { file, offset }: Point) -> Point {
        Point { file, offset: self.patch.moved(&self.sources.files[file].name, offset) }
    }

    /// The same for a part of the text. What was inserted at either end is not in it.
    pub fn moved_extent(&self, extent: Extent) -> Extent {
        let last = Point { offset: extent.span.end.saturating_sub(1), ..extent.start() };
        let [start, last] = [extent.start(), last].map(|point| self.moved(point).offset);
        Extent { span: Span { start, end: last + 1 }, ..extent }
    }
}

/// A search in progress.
struct Progress<'a> {
    search: Box<dyn Search + 'a>,
    tried: Tried,
    patches: Vec<Patch>,
    /// The edits of this round, each with its judgement once it has one.
    round: Vec<(Candidate, Option<Judgement>)>,
}

/// An edit that has worked for a subject, and what the compiler made of it.
pub type Success<'a> = (&'a Subject, &'a Candidate, &'a Trial<'a>);

/// Carries out searches, and gives what came of each. `inspect` sees each trial that succeeds.
pub fn run<'a>(
    evidence: &Evidence,
    searches: impl Iterator<Item = (Subject, Box<dyn Search + 'a>)>,
    budget: Budget,
    inspect: &mut dyn FnMut(Success),
) -> Vec<Tried> {
    let mut all = Vec::from_iter(searches.map(|(subject, search)| {
        let (fixes, failures, patches, round) = Default::default();
        let tried = Tried { subject, fixes, failures, is_cut_short: false };
        Progress { search, tried, patches, round }
    }));
    all.iter_mut().for_each(|progress| progress.propose(&[], evidence.sources()));
    while all.iter().any(|progress| !progress.round.is_empty()) {
        let mut patches: Vec<Patch> = Vec::new();
        for (Candidate { patch, .. }, _) in all.iter().flat_map(|progress| &progress.round) {
            if !patches.contains(patch) {
                patches.push(patch.clone());
            }
        }
        compile_each(evidence, &patches, budget, |patch, trial| {
            all.iter_mut().for_each(|progress| progress.judge(patch, &trial, inspect));
        });
        all.iter_mut().for_each(|progress| progress.end_round(evidence.sources()));
    }
    all.into_iter().map(|progress| progress.tried).collect()
}

impl Progress<'_> {
    fn propose(&mut self, last: &[(Candidate, Judgement)], sources: &Sources) {
        for candidate in self.search.next(last) {
            let fits = sources.patched_files(&candidate.patch).is_some();
            if fits && self.patches.len() < MAX_TRIALS && !self.patches.contains(&candidate.patch) {
                self.patches.push(candidate.patch.clone());
                self.round.push((candidate, None));
            }
        }
    }

    fn judge(
        &mut self,
        patch: &Patch,
        trial: &Result<Trial, ToolError>,
        inspect: &mut dyn FnMut(Success),
    ) {
        for (candidate, judgement) in self.round.iter_mut().filter(|(it, _)| it.patch == *patch) {
            *judgement = Some(match trial {
                Ok(trial) => self
                    .search
                    .judge(trial)
                    .inspect(|_| inspect((&self.tried.subject, candidate, trial))),
                Err(error) => Err(sentence![format!("It does not compile: {error}")].into()),
            });
        }
    }

    fn end_round(&mut self, sources: &Sources) {
        let proposed = self.round.len();
        let judged = self.round.drain(..).filter_map(|(it, judgement)| Some((it, judgement?)));
        let judged = Vec::from_iter(judged);
        for (Candidate { title, promise, patch }, judgement) in judged.iter().cloned() {
            match judgement {
                Ok(outcome) => self.tried.fixes.push(Fix { title, promise, outcome, patch }),
                Err(Miss { result, .. }) => self.tried.failures.push(Attempt { title, result }),
            }
        }
        if judged.len() < proposed {
            self.tried.is_cut_short = true;
        } else if proposed > 0 {
            self.propose(&judged, sources);
        }
    }
}

/// Compiles on other threads, and hands over each result on this one as it comes.
fn compile_each(
    evidence: &Evidence,
    patches: &[Patch],
    budget: Budget,
    mut take: impl FnMut(&Patch, Result<Trial, ToolError>),
) {
    let (compiler, sources, next) = (evidence.compiler, evidence.sources(), &AtomicUsize::new(0));
    let has_time = move || budget.deadline.is_none_or(|deadline| Instant::now() < deadline);
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for sender in vec![sender; budget.parallelism.min(patches.len())] {
            scope.spawn(move || {
                while has_time()
                    && let Some(patch) = patches.get(next.fetch_add(1, Ordering::Relaxed))
                {
                    let files = sources.patched_files(patch).unwrap_or_default();
                    let run =
                        Run { files, flags: patch.flags.clone(), passes: PASSES, dump_after: None };
                    _ = sender.send((patch, compiler.compile(&run), run.files));
                }
            });
        }
        for (patch, compiled, files) in results {
            let trial = |Compiled { module, remarks, .. }| Trial {
                patch,
                sources: sources.with(&files),
                records: remarks::read(&remarks),
                output_text: module,
                output: OnceCell::new(),
            };
            take(patch, compiled.map(trial));
        }
    });
}
