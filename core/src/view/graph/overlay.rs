//! What a selection lights up on the graph. An overlay never moves anything, so it is asked for
//! apart from the scene.

use serde::{Deserialize, Serialize};

use super::{Arrow, FunctionContext};
use crate::graph::Node;
use crate::ir::{Block, Definition, Ir, Op, Value};
use crate::text::Span;
use crate::view::panel::Tone;

/// A value with more uses than this has them shaded, but no threads drawn to them.
const MAX_THREADS: usize = 12;

/// Why a row or a header is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shade {
    /// It is selected.
    Selected,
    /// It comes from the selected source line.
    Echo,
    /// A search found it.
    Found,
    /// The inspector's current step is about it.
    Lit,
    /// It is at the far end of a dependence.
    Toned(Tone),
    /// It defines a value that the selection takes.
    Definition,
    /// It takes a value that the selection defines.
    Use,
    /// It dominates the selected block.
    Dominator,
    /// It post-dominates the selected block.
    PostDominator,
    /// The selected block dominates or post-dominates it.
    Dominated,
    /// The current pass adds it.
    Added,
    /// The current pass removes it.
    Removed,
    /// The current pass changes or moves it.
    Changed,
    /// The current pass removes some of its rows.
    Lessened,
    /// The optimiser says that it missed something here.
    Remarked,
    /// It may differ between the threads of a warp.
    Divergent,
    /// The threads of a warp may part here.
    Diverging,
}

impl Shade {
    /// Its class in a style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Selected => "selected",
            Self::Echo => "echo",
            Self::Found => "found",
            Self::Lit => "lit",
            Self::Toned(Tone::Plain) => "plain",
            Self::Toned(Tone::Good) => "good",
            Self::Toned(Tone::Bad) => "bad",
            Self::Toned(Tone::Unsure) => "unsure",
            Self::Definition => "definition",
            Self::Use => "use",
            Self::Dominator => "dominator",
            Self::PostDominator => "post-dominator",
            Self::Dominated => "dominated",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Lessened => "lessened",
            Self::Remarked => "remarked",
            Self::Divergent => "divergent",
            Self::Diverging => "diverging",
        }
    }
}

/// A shaded row or header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The span of its operation or block.
    pub span: Span,
    /// Its colour.
    pub shade: Shade,
    /// What the colour means, where no arrow says so.
    pub tag: String,
}

impl Mark {
    /// A mark with no tag.
    pub fn new(span: Span, shade: Shade) -> Self {
        Self { span, shade, tag: String::new() }
    }
}

/// Marks and arrows. Of two marks in one place, the later one shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overlay {
    /// What is shaded.
    pub marks: Vec<Mark>,
    /// What is linked.
    pub arrows: Vec<Arrow>,
}

impl Overlay {
    /// Adds dependences, and shades the operations that they link to the selection.
    pub fn add_dependences(&mut self, arrows: Vec<Arrow>, selected: Option<Span>) {
        for arrow in arrows.iter().filter(|arrow| !arrow.dashed) {
            self.marks.extend(
                arrow.far_from(selected).map(|far| Mark::new(far, Shade::Toned(arrow.tone))),
            );
        }
        self.arrows.extend(arrows);
    }

    /// Adds the definitions of what the selection takes, and the uses of what it defines.
    pub fn add_values(&mut self, material: FunctionContext, selected: Span) {
        let ir = material.ir();
        let (taken, defined) = match (material.op_at(selected), material.block_at(selected)) {
            (Some(op), _) => (inputs(ir, op), ir.results(op)),
            (None, Some(block)) => (Vec::new(), ir.arguments(block)),
            (None, None) => return,
        };
        let definitions: Vec<_> =
            taken.into_iter().filter_map(|value| defined_at(ir, value)).collect();
        let uses = defined.iter().flat_map(|&value| ir.uses(value));
        let uses: Vec<_> = uses.map(|place| ir.op_span(ir.user(place))).collect();
        for (mut ends, shade, tag) in
            [(definitions, Shade::Definition, "def"), (uses, Shade::Use, "use")]
        {
            ends.sort_unstable();
            ends.dedup();
            self.marks.extend(ends.iter().map(|&span| Mark { span, shade, tag: tag.to_owned() }));
            let thread = |&end: &Span| {
                let (from, to) =
                    if shade == Shade::Use { (selected, end) } else { (end, selected) };
                Arrow { from, to, tone: Tone::Plain, label: String::new(), dashed: false }
            };
            if ends.len() <= MAX_THREADS {
                self.arrows.extend(ends.iter().map(thread));
            }
        }
    }

    /// Shades each block by how it stands to the selected one, in that one's region and in those
    /// around it.
    pub fn add_dominators(&mut self, material: FunctionContext, selected: Span) {
        let ir = material.ir();
        let Some(block) = material.block_at(selected) else { return };
        let outer = |&block: &Block| ir.block_of(ir.owner(ir.region_of(block)?));
        let around = std::iter::successors(Some(block), outer);
        let body = ir.block_of(material.subject.function.op);
        for holder in around.take_while(|&holder| Some(holder) != body) {
            let Some((cfg, centre)) = material.flow_around(holder) else { continue };
            let (above, below) = (cfg.dominators(), cfg.post_dominators());
            let relations = |node: Node| {
                [
                    (above.dominates(node, centre), Shade::Dominator, "dominator"),
                    (below.dominates(node, centre), Shade::PostDominator, "post-dominator"),
                    (
                        holder == block && above.dominates(centre, node),
                        Shade::Dominated,
                        "dominated",
                    ),
                ]
            };
            for node in cfg.graph().nodes().filter(|&node| node != centre) {
                let held: Vec<_> = relations(node).into_iter().filter(|each| each.0).collect();
                let Some(&(_, shade, _)) = held.first() else { continue };
                let tag = held.iter().map(|each| each.2).collect::<Vec<_>>().join(", ");
                self.marks.push(Mark { span: ir.block_span(cfg.block(node)), shade, tag });
            }
        }
    }
}

/// An operation's operands, and the values that its edges pass on.
pub(super) fn inputs(ir: &Ir, op: Op) -> Vec<Value> {
    let passed = ir.edges(op).iter().flat_map(|&edge| ir.edge_arguments(edge));
    ir.operands(op).chain(passed).collect()
}

/// The span of the operation or block that defines a value.
pub(super) fn defined_at(ir: &Ir, value: Value) -> Option<Span> {
    match ir.definition(value) {
        Definition::Result(op) => Some(ir.op_span(op)),
        Definition::Argument(block) => Some(ir.block_span(block)),
        Definition::Outside => None,
    }
}
