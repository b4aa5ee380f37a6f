//! What became of one loop, and the words for it.

use cutaway_core::advice::{Answer, Sentence, SourceLoop, Verdict};
use cutaway_core::sentence;
use cutaway_core::view::names::short_name;
use cutaway_core::workspace::{Question, Subject};
use rustc_hash::FxHashSet;

use super::loops::{self, Gathered};
use super::obstacles;
use super::records::{Record, RecordKind};
use super::vectoriser::{self, LoopAnalysis, Vectorization};
use crate::program::Program;
use crate::syntax::{NodeKind, Syntax};

/// The functions that GCC puts in the place of a loop.
const IDIOMS: [&str; 5] = ["memset", "memcpy", "memmove", "strlen", "rawmemchr"];

/// The instructions of x86 that stand for a call of one of them.
const STRING_INSTRUCTIONS: [(&str, &str); 2] = [("rep stos", "memset"), ("rep movs", "memcpy")];

struct Outcome<'a> {
    verdict: Verdict,
    headline: Sentence,
    summary: Sentence,
    reasons: Vec<Sentence>,
    /// The record that has GCC's own words for an obstacle.
    failure: Option<&'a Record>,
}

impl Outcome<'_> {
    fn new(verdict: Verdict, lead: &str, cause: impl Into<Sentence>) -> Self {
        let cause = cause.into();
        let (headline, summary) = (sentence![lead, ": ", &cause, "."], cause.capitalized());
        Self { verdict, headline, summary, reasons: Vec::new(), failure: None }
    }

    fn scalar(cause: &str) -> Self {
        Self::new(Verdict::Scalar, "Not vectorised", cause)
    }

    fn because(mut self, reason: impl Into<Sentence>) -> Self {
        self.reasons.push(reason.into());
        self
    }
}

/// The loop's row, and the records that are its remarks.
pub fn describe<'a>(
    gathered: &Gathered<'a>,
    syntax: &Syntax,
    records: &[Record],
    program: &Program,
) -> (SourceLoop, Vec<&'a Record>) {
    let Outcome { verdict, headline, summary, mut reasons, failure } =
        judge(gathered, syntax, records, program);
    let (start, sources) = (gathered.extent.start(), &syntax.sources);
    if gathered.is_in_library {
        reasons.push(
            "The loop is inside this call, and was inlined from a library or a header.".into(),
        );
    }
    let hosts = hosts(gathered, syntax, program);
    let function = match syntax.function_at(start) {
        Some(function) => function.qualified_name(),
        None => hosts.first().map(|symbol| short_name(symbol).into()).unwrap_or_default(),
    };
    let latches = gathered.machine_loops.iter().flat_map(|machine_loop| {
        machine_loop.latches().filter_map(|op| machine_loop.function.site(op))
    });
    let subject = Subject::At { question: Question::Loop, position: sources.position(start) };
    let sites = latches.collect();
    let around = syntax.around(start);
    let outer = around.iter().filter(|it| it.loop_parts().is_some() && it.start() != start);
    let source_loop = SourceLoop {
        answer: Answer {
            subject,
            function,
            headline,
            summary,
            reasons,
            sites,
            has_candidates: false,
        },
        last_line: sources.line(gathered.extent.end()),
        depth: outer.count() as u32,
        verdict,
        trip_count: None,
        carried: Vec::new(),
        hosts,
        remarks: Vec::new(),
    };
    let analysed = gathered.analyses.iter().flat_map(|analysis| analysis.0);
    let done = analysed.filter(|record| record.kind == RecordKind::Success);
    (source_loop, failure.into_iter().chain(done).chain(gathered.deeds.iter().copied()).collect())
}

fn judge<'a>(
    gathered: &Gathered<'a>,
    syntax: &Syntax,
    records: &[Record],
    program: &Program,
) -> Outcome<'a> {
    let vectorizations =
        Vec::from_iter(gathered.analyses.iter().filter_map(|it| it.vectorization()));
    if let Some(first) = vectorizations.first() {
        return vectorized(first, gathered.analyses.len(), vectorizations.len());
    }
    // Without a statement, nothing ties it to the assembly.
    let is_left = !gathered.machine_loops.is_empty() || gathered.statement.is_none();
    let did = |words: &str| gathered.deeds.iter().any(|record| record.message.contains(words));
    if !is_left && did("completely unrolled") {
        return Outcome::new(Verdict::Unrolled, "Unrolled", "its iterations are written out");
    }
    if gathered.holds_loops {
        let outer = Outcome::new(Verdict::Outer, "Not vectorised", "it holds another loop");
        return outer.because("GCC vectorises an outer loop only in simple nests of two loops.");
    }
    if let Some(&analysis) = gathered.analyses.first() {
        return refused(analysis, syntax);
    }
    if is_left && records.iter().any(|record| record.pass == vectoriser::PASS) {
        return Outcome::scalar("the vectoriser passed over it").because(
            "It does so with a loop that is optimised for size, that it takes to be cold, or that a \
             pragma or an attribute keeps it from.",
        );
    }
    if is_left {
        return Outcome::scalar("the vectoriser does not run with these flags")
            .because("It runs at -O3, and since GCC 12 at -O2 too.");
    }
    if did("split to 0 loops") {
        let callee = idiom(gathered, syntax, records, program);
        let name = callee.map_or("a built-in fill or copy".into(), Sentence::code);
        let verdict = Verdict::Call(callee.unwrap_or("built-in").into());
        return Outcome::new(verdict, "Replaced", sentence![name, " does its work"]);
    }
    let function = syntax.function_at(gathered.extent.start());
    if function.is_some_and(|function| program.ops_in(function.extent()).next().is_none()) {
        return Outcome::new(Verdict::NotCompiled, "Not compiled", "its function has no code here")
            .because("GCC leaves out a function that nothing uses, or that it needs no code for.");
    }
    Outcome::new(Verdict::Removed, "Removed", "no loop is left").because(
        "Its result is computed directly, or it has no effect, or it never runs twice. GCC's \
         records do not say which.",
    )
}

fn vectorized<'a>(
    vectorization: &Vectorization,
    copies: usize,
    vector_copies: usize,
) -> Outcome<'a> {
    let &Vectorization { factor, bytes, is_checked, .. } = vectorization;
    let verdict = Verdict::Vectorized {
        width: factor.unwrap_or(1),
        scalable: bytes.is_none(),
        checked: is_checked,
        in_order: vectorization.reduces_in_order,
    };
    let vectors = bytes
        .map_or("vectors of the machine's length".into(), |it| format!("vectors of {it} bytes"));
    let cause = match (is_checked, vectorization.reduces_in_order) {
        (true, _) => "after a run-time check that its arrays are apart".to_owned(),
        (false, true) => "its terms are still added one by one, in order".to_owned(),
        (false, false) => format!("with {vectors}"),
    };
    let mut outcome =
        Outcome::new(verdict.clone(), &format!("Vectorised, {}", verdict.label()), cause);
    if is_checked || vectorization.reduces_in_order {
        outcome = outcome.because(format!("It uses {vectors}."));
    }
    if vectorization.reduces_in_order {
        outcome = outcome.because(
            "Another order of floating-point operations could change the result. So the lanes are \
             taken out of each vector and added in turn, which gains little or nothing.",
        );
    }
    if vectorization.has_vector_epilogue {
        outcome = outcome.because("Shorter vectors do some of the iterations that are left over.");
    }
    if vector_copies < copies {
        let scalar = copies - vector_copies;
        outcome =
            outcome.because(format!("GCC made {copies} copies of it, and left {scalar} scalar."));
    }
    outcome
}

fn refused<'a>(analysis: LoopAnalysis<'a>, syntax: &Syntax) -> Outcome<'a> {
    let (outcome, failure) = match obstacles::find(analysis) {
        Some((obstacle, record)) => {
            (Outcome::scalar(obstacle.cause).because(obstacle.explanation), Some(record))
        }
        None => {
            let failure = analysis.failures().find(|record| !record.message.is_empty());
            (Outcome::scalar("GCC's analysis of it failed"), failure)
        }
    };
    let Some(record) = failure else { return outcome };
    let place =
        culprit(record, analysis, syntax).map(|it| sentence![", about ", it]).unwrap_or_default();
    let words = Sentence::code(record.message.trim_end_matches(['.', ';']));
    Outcome { failure, ..outcome.because(sentence!["In GCC's words", place, ": ", words, "."]) }
}

/// The expression that a record is about, unless it is about the loop as a whole.
fn culprit(record: &Record, analysis: LoopAnalysis, syntax: &Syntax) -> Option<Sentence> {
    use NodeKind::{Assignment, Binary, Call, Conditional, Member, Subscript, Unary};
    if record.stack == analysis.heading().stack {
        return None;
    }
    let point =
        record.stack.iter().find_map(|location| loops::locate(&syntax.sources, location))?;
    let is_expression = |kind| {
        matches!(kind, Assignment | Binary | Call | Conditional | Member | Subscript | Unary)
    };
    Some(syntax.around(point).into_iter().rfind(|node| is_expression(node.kind()))?.quoted())
}

/// The record of a replacement does not name the function. Later records or the assembly do.
fn idiom(
    gathered: &Gathered,
    syntax: &Syntax,
    records: &[Record],
    program: &Program,
) -> Option<&'static str> {
    let is_inside = |record: &&Record| {
        let point = record.stack.first().and_then(|it| loops::locate(&syntax.sources, it));
        point.is_some_and(|point| gathered.extent.contains(point))
    };
    let said = records.iter().filter(|it| it.message.contains("__builtin_")).filter(is_inside);
    let code = program.ops_in(gathered.extent).map(|(function, op)| function.code().op_text(op));
    let mut texts = code.chain(said.map(|record| record.message.as_str()));
    let signs = IDIOMS.map(|name| (name, name)).into_iter().chain(STRING_INSTRUCTIONS);
    texts.find_map(|text| signs.clone().find(|(sign, _)| text.contains(sign))).map(|(_, name)| name)
}

/// The symbols of the functions that hold its code, its own first.
fn hosts(gathered: &Gathered, syntax: &Syntax, program: &Program) -> Vec<String> {
    let analysed = gathered.analyses.iter().map(|analysis| &analysis.heading().function);
    let coded = program.ops_in(gathered.extent).map(|(function, _)| &function.symbol);
    let mut seen = FxHashSet::default();
    let mut hosts = Vec::from_iter(coded.chain(analysed).filter(|&it| seen.insert(it)).cloned());
    let own = syntax.function_at(gathered.extent.start()).map(|function| function.symbol());
    hosts.sort_by_key(|symbol| Some(symbol.as_str()) != own);
    hosts
}
