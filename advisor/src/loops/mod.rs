//! A verdict for every loop of the source.
//!
//! [`copies`] ties the loops of the IR to those of the source. A loop that the vectoriser refused
//! has [`obstacles`], and a [`search`] for an edit that removes them. Any other has an [`outcome`].

mod code;
mod copies;
mod cost;
mod dependences;
mod obstacles;
mod outcome;
mod remedies;
mod search;
mod trip_count;
mod variables;

use std::collections::BTreeMap;

use cutaway_core::advice::{Answer, Carried, Sentence, SourceLoop, Verdict};
use cutaway_core::sentence;
use cutaway_core::view::names::short_name;
use cutaway_core::workspace::{Question, Subject};
use rustc_hash::{FxHashMap, FxHashSet};

use self::copies::{Home, LoopCopy};
pub use self::copies::{VECTORISER, is_verdict, start};
pub use self::cost::MainCopies;
use self::obstacles::{Facts, Obstacle};
use self::outcome::Outcome;
pub use self::outcome::width;
use crate::evidence::Evidence;

use crate::remarks::Record;
use crate::sources::Point;
use crate::trial::Search;

/// The most dependences that are listed for one loop.
const MAX_CARRIED: usize = 6;

type Fixing<'a> = Option<Box<dyn Search + 'a>>;

/// A source loop, with all that belongs to it.
struct Gathered<'a> {
    home: Home<'a>,
    /// The one in its own function comes first, and then the largest.
    copies: Vec<LoopCopy<'a>>,
    /// The loop passes' remarks, each with its place among all the records.
    records: Vec<(usize, &'a Record)>,
}

/// Each loop in source order, with the search for its fixes.
pub fn cases<'a>(evidence: &'a Evidence<'a>) -> Vec<(SourceLoop, Fixing<'a>)> {
    gather(evidence).into_values().map(|gathered| gathered.case(evidence)).collect()
}

fn gather<'a>(evidence: &'a Evidence<'a>) -> BTreeMap<Point, Gathered<'a>> {
    let new = |home| Gathered { home, copies: Vec::new(), records: Vec::new() };
    let mut all = BTreeMap::new();
    for function in evidence.syntax.functions() {
        for statement in function.descendants().filter(|node| node.loop_parts().is_some()) {
            if !statement.extent().span.is_empty() && statement.function() == Some(function) {
                all.entry(statement.start()).or_insert_with(|| new(Home::Statement(statement)));
            }
        }
    }

    let mut said = FxHashMap::<&str, Vec<_>>::default();
    for (place, record) in evidence.records.iter().enumerate().filter(|it| it.1.pass == VECTORISER)
    {
        said.entry(&record.function).or_default().push((place, record));
    }
    let functions = &evidence.vectoriser_input.as_ref().unwrap_or(&evidence.output).functions;
    let calls = functions.iter().flat_map(|it| &it.notes.calls);
    let called = FxHashSet::from_iter(calls.map(|(_, callee)| callee));
    for function in functions {
        let records = said.get(&*function.symbol).map_or(&[][..], Vec::as_slice);
        for copy in copies::of_function(evidence, function, records) {
            let Some(home) = Home::of(copy.ir, &evidence.syntax) else { continue };
            // Below `-Copt-level=2`, rustc keeps a generic function that it has inlined everywhere.
            let is_unused = copy.is_out_of_line() && !called.contains(&function.symbol);
            if is_unused && home.statement().is_none() {
                continue;
            }
            let gathered = all.entry(home.extent().start()).or_insert_with(|| new(home));
            gathered.records.extend(&copy.records);
            gathered.copies.push(copy);
        }
    }

    for (place, record) in evidence.records.iter().enumerate() {
        let point = record.location.as_ref().and_then(|at| evidence.sources().locate_remark(at));
        let Some(point) = point.filter(|_| record.pass.starts_with("loop-")) else { continue };
        let around = evidence.syntax.around(point);
        let statement = around.into_iter().rfind(|node| node.loop_parts().is_some());
        let start = statement.map(|it| it.start());
        // The vectoriser's are with their copies, unless `opt` did not see the loop as it did.
        let is_own = record.pass != VECTORISER || (record.kind == "Passed" && start == Some(point));
        if let Some(gathered) = start.and_then(|start| all.get_mut(&start)).filter(|_| is_own) {
            gathered.records.push((place, record));
        }
    }
    for gathered in all.values_mut() {
        let is_inlined = |copy: &LoopCopy| {
            copy.ir.ops().map(|op| copy.function().frames(op).len()).filter(|&it| it > 0).min()
        };
        gathered
            .copies
            .sort_by_cached_key(|it| (is_inlined(it), std::cmp::Reverse(it.ir.ops().count())));
    }
    all
}

impl<'a> Gathered<'a> {
    fn record(&self, name: &str) -> Option<&'a Record> {
        self.records.iter().map(|&(_, record)| record).find(|record| record.name == name)
    }

    fn case(&self, evidence: &'a Evidence<'a>) -> (SourceLoop, Fixing<'a>) {
        let (Outcome { verdict, headline, summary, mut reasons }, search) = self.judge(evidence);
        reasons.extend(self.afterwords(evidence, &verdict));
        let (extent, sources) = (self.home.extent(), evidence.sources());
        let around = evidence.syntax.around(extent.start());
        let function = match (evidence.syntax.function_at(extent.start()), self.copies.first()) {
            (Some(function), _) => function.qualified_name(),
            (None, copy) => {
                copy.map(|it| short_name(&it.function().symbol).into()).unwrap_or_default()
            }
        };
        let sites = self
            .copies
            .iter()
            .flat_map(|it| it.ir.latches().filter_map(|op| it.function().site(op)));
        let answer = Answer {
            subject: Subject::At {
                question: Question::Loop,
                position: sources.position(extent.start()),
            },
            function,
            headline,
            summary,
            reasons,
            sites: sites.collect(),
            has_candidates: search.is_some(),
        };
        let outer =
            around.iter().filter(|it| it.loop_parts().is_some() && it.start() != extent.start());
        let source_loop = SourceLoop {
            answer,
            last_line: sources.line(extent.end()),
            depth: outer.count() as u32,
            trip_count: self.trip_count(evidence),
            verdict,
            carried: self.carried(),
            hosts: self.hosts(evidence),
            remarks: self.records.iter().map(|&(place, _)| place).collect(),
        };
        (source_loop, search)
    }

    fn trip_count(&self, evidence: &Evidence) -> Option<Sentence> {
        let Some(first) = self.copies.first() else {
            let copies = self.record("FullyUnrolled")?.get("UnrollCount")?;
            return trip_count::of_unrolled(evidence, self.home, copies);
        };
        let peeled = self.record("Peeled").and_then(|it| it.get("PeelCount")?.parse().ok());
        let count = |copy| trip_count::of(copy, self.home, peeled);
        let found = self.copies.iter().find_map(count)?;
        // One call of a library may hold several loops, as that of `a.chain(b).sum()` does.
        let mut siblings =
            self.copies.iter().filter(|it| it.function().symbol == first.function().symbol);
        let is_one_loop = self.home.statement().is_some()
            || siblings.all(|it| count(it).as_ref() == Some(&found));
        is_one_loop.then_some(found)
    }

    fn judge(&self, evidence: &'a Evidence<'a>) -> (Outcome, Fixing<'a>) {
        let vector_copy =
            self.copies.iter().find_map(|it| Some((it.record("Vectorized")?, Some(it))));
        if let Some((record, copy)) = vector_copy.or(self.record("Vectorized").map(|it| (it, None)))
        {
            return (outcome::vectorized(evidence, self.home, record, copy), None);
        }
        let copy = match (self.copies.first(), self.home) {
            (Some(copy), _) if copy.ir.is_innermost() => copy,
            (Some(copy), home) => return (outcome::outer(evidence, copy, home), None),
            (None, home) => {
                let records = Vec::from_iter(self.records.iter().map(|&(_, record)| record));
                return (outcome::gone(evidence, home.extent(), &records), None);
            }
        };
        let facts = Facts::of(evidence, copy, self.home);
        let obstacles = obstacles::find(evidence, &facts);
        let Obstacle { cause, summary, .. } = &obstacles[0];
        let (headline, mut summary) = (sentence!["Not vectorised: ", cause, "."], summary.clone());
        let mut reasons = Vec::from_iter(obstacles.into_iter().map(|obstacle| obstacle.reason));
        if facts.has_vector_body {
            summary = "It uses vectors within each iteration".into();
            let reason = "Its body already uses vector instructions, for the work of one iteration. \
                The verdict is about running several iterations at once.";
            reasons.insert(0, reason.into());
        }
        let remedies = remedies::find(evidence, &facts, &mut reasons);
        let search = search::new(evidence, self.home, &facts, remedies);
        (Outcome { verdict: Verdict::Scalar, headline, summary, reasons }, search)
    }

    /// Where it comes from, if no statement of the user's makes it.
    fn origin(&self, evidence: &Evidence) -> Option<Sentence> {
        Some(match self.home {
            Home::Statement(_) => return None,
            _ if self.copies.iter().all(LoopCopy::is_out_of_line) => {
                "The loop is in a function of a library or a header, into which this code was inlined."
                    .into()
            }
            Home::Library(point) => {
                let call = evidence.syntax.call_at(point);
                sentence![
                    "The loop is inside ",
                    call.map_or("this call".into(), |it| it.quoted()),
                    ", and was inlined from a library or a header."
                ]
            }
            Home::Other(_) => {
                "No statement makes this loop: it comes of jumps, of recursion or of a macro.".into()
            }
        })
    }

    /// What else there is to know of it, whatever its verdict.
    fn afterwords(&self, evidence: &Evidence, verdict: &Verdict) -> Vec<Sentence> {
        let mut words = Vec::from_iter(self.origin(evidence));
        let is_scalar =
            |copy: &&LoopCopy| copy.ir.is_innermost() && copy.record("Vectorized").is_none();
        let scalar = Vec::from_iter(self.copies.iter().filter(is_scalar));
        if let Some(copy) =
            scalar.first().filter(|_| verdict.is_vectorized() && scalar.len() < self.copies.len())
        {
            let (number, all) = (scalar.len(), self.copies.len());
            let lead =
                format!("LLVM made {all} copies of it, and left {number} scalar, such as one in ");
            words.push(match self.record("Distribute") {
                Some(_) => {
                    "LLVM has split it. The part with the dependence stays a scalar loop.".into()
                }
                None => {
                    let host = Sentence::code(short_name(&copy.function().symbol));
                    let Obstacle { cause, .. } =
                        obstacles::find(evidence, &Facts::of(evidence, copy, self.home)).remove(0);
                    sentence![lead, host, ", where ", cause, "."]
                }
            });
        }
        let factor = self.record("PartialUnrolled").and_then(|it| it.get("UnrollCount"));
        let factor = factor.or(self.record("Interleaved").and_then(|it| it.get("InterleaveCount")));
        if let Some(factor) = factor.filter(|_| *verdict == Verdict::Scalar) {
            words.push(format!("The scalar loop is unrolled by {factor}.").into());
        }
        words
    }

    /// The dependences of the first copy, each with its accesses in every copy.
    fn carried(&self) -> Vec<Carried> {
        let mut all: Vec<Carried> = Vec::new();
        for (copy, place) in self.copies.iter().zip(0..).filter(|(copy, _)| copy.ir.is_innermost())
        {
            for dependence in dependences::find(copy) {
                let (distance, description) = (dependence.distance, dependence.describe(copy));
                let is_same =
                    |known: &Carried| known.description.to_string() == description.to_string();
                if place == 0 && all.len() < MAX_CARRIED && !all.iter().any(is_same) {
                    let (is_obstacle, description) =
                        (dependence.is_obstacle(copy), description.clone());
                    all.push(Carried {
                        distance,
                        earlier: vec![],
                        later: vec![],
                        is_obstacle,
                        description,
                    });
                }
                let [earlier, later] =
                    [dependence.earlier, dependence.later].map(|op| copy.function().site(op));
                if let Some(known) = all.iter_mut().find(|known| is_same(known))
                    && let Some((earlier, later)) = earlier.zip(later)
                {
                    known.earlier.push(earlier);
                    known.later.push(later);
                }
            }
        }
        all
    }

    fn hosts(&self, evidence: &Evidence) -> Vec<String> {
        let ops = evidence.output.ops_in(self.home.extent());
        let mut hosts =
            Vec::from_iter(ops.map(|(function, op)| (function.frames(op).len(), &function.symbol)));
        hosts.sort_unstable();
        let mut seen = FxHashSet::default();
        hosts.into_iter().map(|(_, symbol)| symbol).filter(|&it| seen.insert(it)).cloned().collect()
    }
}
