//! The search for edits after which a loop is vectorised.
//!
//! The vectoriser stops at its first obstacles, so an edit may only uncover the next. Such an edit is
//! kept, and the remedies for the next obstacle are tried on top of it.

use cutaway_core::advice::{Sentence, Verdict};
use cutaway_core::sentence;
use cutaway_core::workspace::Language;

use super::code;
use super::copies::{self, Home, VECTORISER, is_verdict};
use super::obstacles::{Facts, Test, complaint};
use super::outcome;
use super::remedies::Remedy;
use crate::evidence::Evidence;
use crate::program::{Frame, IrLoop};
use crate::remarks::Record;
use crate::sources::{Extent, Point};
use crate::trial::{Candidate, Judgement, Miss, Search, Trial};

struct LoopSearch<'a> {
    extent: Extent,
    /// If it is not, `extent` is only a point.
    is_statement: bool,
    /// Whether the vectoriser's remarks name the start of `extent`, and so this loop alone.
    is_named: bool,
    /// The symbol of the function whose copy was explained.
    host: String,
    /// The user's own.
    flags: &'a [String],
    remedies: Vec<Remedy>,
    /// The edits so far that each removed an obstacle, and the tests that fail with them.
    base: Option<Candidate>,
    failed: Vec<Test>,
    /// For each edit of the last round, its remedy's place.
    proposed: Vec<(Candidate, usize)>,
}

pub fn new<'a>(
    evidence: &Evidence<'a>,
    home: Home,
    facts: &Facts,
    remedies: Vec<Remedy>,
) -> Option<Box<dyn Search + 'a>> {
    let (copy, failed) = (facts.copy, facts.failed());
    let start = Frame::all(copies::start(copy.ir), &copy.names.syntax.sources).first().copied();
    // rustc records no start. LLVM takes the place of a branch for it, which a trial can change.
    let is_named = facts.language != Language::Rust
        && start == Some(Frame { point: home.extent().start(), is_call: false });
    let search = LoopSearch {
        extent: home.extent(),
        is_statement: home.statement().is_some(),
        is_named,
        host: copy.function().symbol.clone(),
        flags: evidence.compiler.flags(),
        remedies,
        base: None,
        failed,
        proposed: Vec::new(),
    };
    if search.is_hopeful() { Some(Box::new(search)) } else { None }
}

impl LoopSearch<'_> {
    /// Whether the most basic obstacle has a remedy. If not, no other remedy can help.
    fn is_hopeful(&self) -> bool {
        let helps =
            |remedy: &Remedy| !remedy.tiers.is_empty() && remedy.tests.contains(&self.failed[0]);
        self.remedies.iter().any(helps)
    }

    /// Keeps the first edit after which one of the tests that it is for has passed.
    fn advance(&mut self, last: &[(Candidate, Judgement)]) {
        for (candidate, judgement) in last {
            let Err(miss) = judgement else { continue };
            let Some(&(_, place)) = self.proposed.iter().find(|it| it.0 == *candidate) else {
                continue;
            };
            let failed = Vec::from_iter(miss.obstacles.iter().filter_map(|name| Test::of(name)));
            let is_own = |test: &Test| self.remedies[place].tests.contains(test);
            if failed.first().is_some_and(|first| {
                !is_own(first) || (*first == Test::Cost && self.failed[0] != Test::Cost)
            }) {
                self.remedies[place].tiers.clear();
                (self.base, self.failed) = (Some(candidate.clone()), failed);
                return;
            }
        }
    }

    /// The remarks about this loop in a trial, as far as they can be told from others.
    fn records<'a>(&self, trial: &'a Trial) -> Vec<&'a Record> {
        let point = |record: &Record| {
            record.location.as_ref().and_then(|at| trial.sources.locate_remark(at))
        };
        let extent = trial.moved_extent(self.extent);
        let all = Vec::from_iter(trial.records.iter().filter(|record| record.pass == VECTORISER));
        let is_own = |group: &&[&Record]| match self.is_named {
            true => group.last().and_then(|verdict| point(verdict)) == Some(extent.start()),
            false => {
                let mut points = group.iter().filter_map(|record| point(record));
                group[0].function == self.host && points.all(|it: Point| extent.contains(it))
            }
        };
        all.split_inclusive(|record| is_verdict(record)).filter(is_own).flatten().copied().collect()
    }

    /// Whether the output may still have this loop.
    fn is_left(&self, trial: &Trial) -> bool {
        let extent = trial.moved_extent(self.extent);
        let mut loops = IrLoop::around(trial.output().ops_in(extent));
        loops.any(|it| !self.is_statement || it.comes_from(extent))
    }

    /// Whether the output has this loop written out, with vectors.
    fn has_unrolled_vectors(&self, trial: &Trial) -> bool {
        let extent = trial.moved_extent(self.extent);
        trial.output().ops_in(extent).any(|(it, op)| it.has_vectors(op)) && !self.is_left(trial)
    }

    /// Whether the output has a vector loop that is made from this loop.
    fn has_vector_loop(&self, trial: &Trial) -> bool {
        let extent = trial.moved_extent(self.extent);
        trial.output().ops_in(extent).any(|(function, op)| {
            let is_inside = |op| function.frames(op).iter().any(|it| extent.contains(it.point));
            let ir_loop = function.loop_of(op).filter(|_| function.has_vectors(op));
            ir_loop.is_some_and(|it| {
                let mut vectors = it
                    .ops()
                    .filter(|&op| function.has_vectors(op) && !function.frames(op).is_empty());
                it.is_vectorized() && vectors.all(is_inside)
            })
        })
    }
}

impl Search for LoopSearch<'_> {
    fn next(&mut self, last: &[(Candidate, Judgement)]) -> Vec<Candidate> {
        if last.iter().any(|(_, judgement)| judgement.is_ok()) {
            return Vec::new();
        }
        self.advance(last);
        self.proposed.clear();
        if !self.is_hopeful() {
            return Vec::new();
        }
        for (place, remedy) in self.remedies.iter_mut().enumerate() {
            if !remedy.tiers.is_empty() && remedy.tests.contains(&self.failed[0]) {
                let on_base =
                    |it: Candidate| self.base.as_ref().map_or(it.clone(), |base| base.and(&it));
                self.proposed
                    .extend(remedy.tiers.remove(0).into_iter().map(|it| (on_base(it), place)));
            }
        }
        self.proposed.iter().map(|(candidate, _)| candidate.clone()).collect()
    }

    fn judge(&self, trial: &Trial) -> Judgement {
        let records = self.records(trial);
        let vectorized = records.iter().find(|record| record.name == "Vectorized");
        let is_vectorized = match self.is_named {
            true => vectorized.is_some(),
            false => {
                self.has_vector_loop(trial)
                    || vectorized.is_some() && self.has_unrolled_vectors(trial)
            }
        };
        if is_vectorized {
            let verdict = vectorized.map(|record| {
                let (width, scalable) = outcome::width(record);
                format!(", {}", Verdict::wide(width, scalable).label())
            });
            let verdict = verdict.filter(|_| self.is_named).unwrap_or_default();
            let extent = trial.moved_extent(self.extent);
            let called =
                code::scalarised_call(trial.output(), extent, &trial.output_text, self.flags);
            return Ok(match called {
                Some(callee) => {
                    format!("vectorised{verdict}, but {callee} is called for each element")
                }
                None => format!("vectorised{verdict}"),
            });
        }
        // The remarks of a loop that has no name may be those of its neighbours.
        if (records.is_empty() || !self.is_named) && !self.is_left(trial) {
            let result = "The loop is then unrolled or replaced, so none is left to vectorise.";
            return Err(Sentence::from(result).into());
        }
        let mut complaints =
            Vec::from_iter(records.iter().filter(|it| Test::of(&it.name).is_some()));
        complaints.sort_by_key(|record| Test::of(&record.name));
        Err(match complaints.first() {
            Some(record) => Miss {
                result: sentence!["The vectoriser then says: ", complaint(record), "."],
                obstacles: complaints.iter().map(|record| record.name.clone()).collect(),
            },
            None => Sentence::from("It is still not vectorised.").into(),
        })
    }
}
