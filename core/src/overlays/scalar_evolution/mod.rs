//! LLVM's scalar evolution: each integer and address as a formula of the iterations of loops.
//!
//! The recurrence `{a,+,b}<%header>` is `a` in the first iteration of the loop with that header,
//! and each iteration adds `b`. From these LLVM works out how often a loop runs.

mod notation;
mod report;
mod section;

use rustc_hash::FxHashMap;

use self::notation::Notation;
use super::tool::{self, Findings, Tool};
use super::{Context, Layer, Overlay, Source};
use crate::formats::Format;
use crate::formats::llvm::scev::{PrintedCounts, PrintedValue, Scev};
use crate::ir::{Block, Op, Value};
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{FunctionContext, Picture};
use crate::workspace::ToolAnalysis;

/// The most characters that a term of a row's tag has, and that a header's count has.
const TERM_COLUMNS: usize = 16;
const COUNT_COLUMNS: usize = 40;

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.scalar-evolution",
    label: "SCEV",
    hint: "Scalar evolution: how values change in loops, and how often those run, from opt",
    starts_on: false,
    in_menu: false,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| module.format() == Format::Llvm,
    source: Source::Tool(Tool {
        analysis: ToolAnalysis::ScalarEvolution,
        input: tool::excerpt,
        read: |function, report| Some(Box::new(report::read(function, &report.text)?)),
    }),
};

/// What the analysis says of one function. Names are those that `opt` prints.
struct ScalarEvolution {
    /// The instructions that give an integer or a pointer, in order.
    values: Vec<Evolving>,
    loops: Vec<CountedLoop>,
    /// Each of the function's values, by its name without the sigil.
    named: FxHashMap<String, Value>,
    /// The place among `loops` of each header's name.
    headers: FxHashMap<String, usize>,
    /// The first value that has each formula.
    holders: FxHashMap<Scev, Value>,
    /// The source variables by which values can be called without doubt.
    variables: FxHashMap<Value, String>,
}

struct Evolving {
    op: Op,
    value: Value,
    formula: Option<Scev>,
    printed: PrintedValue,
}

struct CountedLoop {
    header: Block,
    blocks: Vec<Block>,
    /// Such as `loop at line 8`.
    name: String,
    printed: PrintedCounts,
}

impl Evolving {
    /// Its terms and its loop's header. One that is converted may wrap around, and does not count.
    fn recurrence(&self) -> Option<(&[Scev], &str)> {
        match &self.formula {
            Some(Scev::Recurrence { terms, header }) if self.printed.formula.starts_with('{') => {
                Some((terms, header))
            }
            _ => None,
        }
    }
}

impl Findings for ScalarEvolution {
    fn layer(&self, context: &Context) -> Layer {
        let (function, ir) = (context.function, context.function.ir());
        let tagged = |span, tag| Mark { span, shade: Shade::Tagged, tag };
        let rows = self.values.iter().filter_map(|evolving| {
            Some(tagged(ir.op_span(evolving.op), self.row_tag(function, evolving)?))
        });
        let headers = self.loops.iter().map(|counted| {
            tagged(ir.block_span(counted.header), self.header_tag(function, counted))
        });
        Layer {
            marks: headers.chain(rows).collect(),
            items: section::items(self, context),
            ..Layer::default()
        }
    }
}

impl ScalarEvolution {
    fn notation<'a>(&'a self, function: FunctionContext<'a>) -> Notation<'a> {
        Notation { evolution: self, code: function.code() }
    }

    fn row_tag(&self, function: FunctionContext, evolving: &Evolving) -> Option<String> {
        let term = |term: &Scev| {
            let written = self.notation(function).written(term, None);
            written.filter(|it| it.chars().count() <= TERM_COLUMNS).unwrap_or("…".into())
        };
        let (terms, _) = evolving.recurrence()?;
        Some(format!("{{{}}}", Vec::from_iter(terms.iter().map(term)).join(",+,")))
    }

    fn header_tag(&self, function: FunctionContext, counted: &CountedLoop) -> String {
        let short = |count: &str| {
            let written = self.notation(function).trip_count(count);
            written.filter(|it| it.chars().count() <= COUNT_COLUMNS).unwrap_or("…".into())
        };
        match (&counted.printed.exact, &counted.printed.at_most) {
            (Some(exact), _) => format!("trip count {}", short(exact)),
            (None, Some(at_most)) => format!("trip count ≤ {}", short(at_most)),
            (None, None) => "trip count unknown".into(),
        }
    }
}
