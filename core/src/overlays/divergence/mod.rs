//! LLVM's uniformity analysis: which values may differ between the threads that a GPU runs in
//! lockstep, and at which branches those threads may part.

mod report;

use rustc_hash::FxHashSet;

use self::report::Uniformity;
use super::tool::{self, Findings, Tool};
use super::{Context, Layer, Overlay, Source};
use crate::formats::Format;
use crate::ir::{Code, Definition, Ir, Op};
use crate::prose;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{FunctionContext, Picture};
use crate::view::panel::{Item, Piece, Prose, Tone, badged, code, count};
use crate::workspace::{ToolAnalysis, ToolReport};

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.divergence",
    label: "Divergence",
    hint: "The values and branches that differ between threads",
    starts_on: false,
    in_menu: false,
    pictures: &[Picture::ControlFlow, Picture::DataFlow],
    always_in: &[],
    applies_to: |module| module.format() == Format::Llvm && is_for_gpu(module.text()),
    source: Source::Tool(Tool { analysis: ToolAnalysis::Uniformity, input: tool::excerpt, read }),
};

/// Whether a module of LLVM IR is for a GPU whose threads LLVM knows to diverge.
pub fn is_for_gpu(module: &str) -> bool {
    const KEY: &str = "target triple = \"";
    let triple = memchr::memmem::find(module.as_bytes(), KEY.as_bytes());
    let triple = triple.map_or("", |at| &module[at + KEY.len()..]);
    triple.starts_with("nvptx") || triple.starts_with("amdgcn")
}

struct Verdicts {
    uniformity: Uniformity,
    /// The values and the branches. `opt` also flags a store of such a value, which says no more.
    divergent: FxHashSet<Op>,
}

fn read(function: FunctionContext, report: &ToolReport) -> Option<Box<dyn Findings>> {
    let uniformity = Uniformity::read(function, report)?;
    if ![0, function.state.ops().count()].contains(&uniformity.instructions.len()) {
        return None;
    }
    let ir = function.ir();
    let divergent = (function.state.ops().zip(uniformity.instructions.chars()))
        .filter(|&(op, verdict)| verdict == 'd' && (ir.result(op).is_some() || is_branch(ir, op)))
        .map(|(op, _)| op)
        .collect();
    Some(Box::new(Verdicts { uniformity, divergent }))
}

fn is_branch(ir: &Ir, op: Op) -> bool {
    ir.edges(op).len() > 1
}

impl Findings for Verdicts {
    fn layer(&self, context: &Context) -> Layer {
        let (function, ir) = (context.function, context.function.ir());
        let mark = |op| {
            let shade = if is_branch(ir, op) { Shade::Diverging } else { Shade::Divergent };
            Mark { span: ir.op_span(op), shade, tag: "≠".into() }
        };
        let divergent = function.state.ops().filter(|op| self.divergent.contains(op));
        let selected = context.selected.and_then(|span| function.op_at(span));
        let mut items = selected.map(|op| self.about(function.code(), op)).unwrap_or_default();
        items.extend(self.summary(ir));
        Layer { marks: divergent.map(mark).collect(), items, ..Layer::default() }
    }
}

impl Verdicts {
    fn about(&self, code: &Code, op: Op) -> Vec<Item> {
        let is_divergent = self.divergent.contains(&op);
        let meaning = match (is_divergent, is_branch(&code.ir, op)) {
            (true, true) => "The threads of a warp may part here. It then runs each way in turn.",
            (false, true) => "The threads of a warp that come here all go the same way.",
            (true, false) => "The threads of a warp may each get another value.",
            _ if code.ir.result(op).is_none() => return Vec::new(),
            _ => "The threads of a warp that run it together get the same value.",
        };
        let (tone, word) =
            if is_divergent { (Tone::Bad, "Divergent") } else { (Tone::Good, "Uniform") };
        let inputs = code.ir.operands(op).filter_map(|value| match code.ir.definition(value) {
            Definition::Result(from) if is_divergent && self.divergent.contains(&from) => {
                Some(Piece::Anchor(code.ir.op_span(from), code.value_name(value).to_owned()))
            }
            _ => None,
        });
        let verdict = Item::Line(badged(tone, word, meaning.into()));
        [verdict].into_iter().chain(named("Its divergent inputs:", inputs)).collect()
    }

    fn summary(&self, ir: &Ir) -> Vec<Item> {
        let branches = self.divergent.iter().filter(|&&op| is_branch(ir, op)).count();
        let values = count(self.divergent.len() - branches, "value");
        let branches = format!("{branches} {}", if branches == 1 { "branch" } else { "branches" });
        let counts = format!("LLVM's uniformity analysis finds {values} and {branches} divergent.");
        let Uniformity { parameters, loops, .. } = &self.uniformity;
        let lists = [
            named("Divergent parameters:", parameters.iter().map(code)),
            named("Loops that threads may leave at different times:", loops.iter().map(code)),
        ];
        [Item::Aside(counts.into())].into_iter().chain(lists.into_iter().flatten()).collect()
    }
}

/// Some words and then names, if there are any.
fn named(words: &str, names: impl Iterator<Item = Piece>) -> Option<Item> {
    let names = Prose(names.flat_map(|name| [" ".into(), name]).collect());
    (!names.0.is_empty()).then(|| Item::Aside(prose![words, names]))
}
