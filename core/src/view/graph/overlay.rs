//! Shades and tags on the graph's rows and headers. They never move anything, so they are asked
//! for apart from the scene.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::scene::{Scene, Spot};
use crate::ir::{Definition, Ir, Op, Value};
use crate::text::Span;
use crate::view::panel::Tone;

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
    /// An analysis has a result for it, such as that it is at the far end of a dependence.
    Toned(Tone),
    /// An analysis has a tag for it, and no colour.
    Tagged,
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
    /// Whether it gives way to any other shade in its place.
    pub fn is_faint(self) -> bool {
        matches!(self, Self::Tagged | Self::Remarked | Self::Divergent | Self::Diverging)
    }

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
            Self::Tagged => "tagged",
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

impl Scene {
    /// The mark that shows on each row and header: the last one there. The selection and a match keep
    /// the tag under them, and a mere tag keeps the shade under it. A fold shows no mere tag
    /// of what it hides.
    pub fn shading(&self, marks: &[Mark]) -> HashMap<Spot, Mark> {
        let mut shading = HashMap::<Spot, Mark>::new();
        for mark in marks {
            let Some(spot) = self.find(mark.span) else { continue };
            match (mark.shade, shading.get_mut(&spot)) {
                (Shade::Tagged, _) if self.fold_over(mark.span).is_some() => {}
                (Shade::Tagged, Some(under)) => under.tag.clone_from(&mark.tag),
                (Shade::Selected | Shade::Found, Some(under)) => under.shade = mark.shade,
                _ => _ = shading.insert(spot, mark.clone()),
            }
        }
        shading
    }
}

/// An operation's operands, and the values that its edges pass on.
pub(crate) fn inputs(ir: &Ir, op: Op) -> Vec<Value> {
    let passed = ir.edges(op).iter().flat_map(|&edge| ir.edge_arguments(edge));
    ir.operands(op).chain(passed).collect()
}

/// The span of the operation or block that defines a value.
pub(crate) fn defined_at(ir: &Ir, value: Value) -> Option<Span> {
    match ir.definition(value) {
        Definition::Result(op) => Some(ir.op_span(op)),
        Definition::Argument(block) => Some(ir.block_span(block)),
        Definition::Outside => None,
    }
}
