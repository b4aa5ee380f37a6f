//! Shades and tags on the graph's rows and headers. They never move anything, so they are asked
//! for apart from the scene.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::path::Path;
use super::scene::{Scene, Spot};
use crate::heat::Basis;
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
    /// A run has come through it.
    Ran,
    /// A run is at it.
    Current,
    /// It has this many ten-thousandths of the function's time.
    Heat(u16, Basis),
}

/// How hot something is, in the steps that have a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Warmth {
    /// From 1%.
    Mild,
    /// From 5%.
    Warm,
    /// From 20%.
    Hot,
}

impl Warmth {
    /// That of a share from 0 to 1, unless it is cold.
    pub fn of(share: f64) -> Option<Self> {
        let steps = [(0.2, Self::Hot), (0.05, Self::Warm), (0.01, Self::Mild)];
        steps.into_iter().find(|&(least, _)| share >= least).map(|(_, warmth)| warmth)
    }

    /// Its class in a style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Mild => "mild",
            Self::Warm => "warm",
            Self::Hot => "hot",
        }
    }
}

/// What [`Shade::Heat`] has for all of the time.
const ALL_HEAT: f64 = 10_000.0;

impl Shade {
    /// Whether it gives way to any other shade in its place.
    pub fn is_faint(self) -> bool {
        matches!(
            self,
            Self::Tagged | Self::Remarked | Self::Divergent | Self::Diverging | Self::Heat(..)
        )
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
            Self::Ran => "ran",
            Self::Current => "current",
            Self::Heat(parts, _) => {
                Warmth::of(f64::from(parts) / ALL_HEAT).map_or("tagged", Warmth::class)
            }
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

    /// The mark of a block that has this share of the time, unless that is next to nothing.
    pub fn of_heat(span: Span, share: f64, basis: Basis) -> Option<Self> {
        let parts = (share * ALL_HEAT).round() as u16;
        (parts > 0).then(|| Self::heated(span, parts, basis))
    }

    fn heated(span: Span, parts: u16, basis: Basis) -> Self {
        let share = f64::from(parts) / ALL_HEAT;
        let tag = Warmth::of(share).map(|_| basis.figure(share.min(1.0)));
        Self { span, shade: Shade::Heat(parts, basis), tag: tag.unwrap_or_default() }
    }
}

/// An edge that is taken often.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HotEdge {
    /// The spans of its terminator and of its target.
    pub ends: (Span, Span),
    /// How often, beside the function's busiest.
    pub warmth: Warmth,
}

impl Scene {
    /// The marks, with the heat of all that a fold hides as one, and with none of what is cold.
    pub fn with_folded_heat(&self, marks: &[Mark]) -> Vec<Mark> {
        let (mut folds, mut others) = (BTreeMap::<Spot, (Span, u16, Basis)>::new(), Vec::new());
        for mark in marks {
            match (mark.shade, self.find(mark.span)) {
                (Shade::Heat(parts, basis), Some(spot)) if self.fold_over(mark.span).is_some() => {
                    let (_, sum, _) = folds.entry(spot).or_insert((mark.span, 0, basis));
                    *sum = sum.saturating_add(parts);
                }
                _ => others.push(mark.clone()),
            }
        }
        let summed =
            folds.into_values().map(|(span, parts, basis)| Mark::heated(span, parts, basis));
        let is_cold = |mark: &Mark| matches!(mark.shade, Shade::Heat(..)) && mark.tag.is_empty();
        summed.chain(others).filter(|mark| !is_cold(mark)).collect()
    }

    /// The wires of each warmth as one path, the hottest last. A wire between folds is as hot as the
    /// hottest edge that it stands for.
    pub fn hot_wires(&self, edges: &[HotEdge]) -> BTreeMap<Warmth, Path> {
        let (mut between, mut paths) = (HashMap::<_, Warmth>::new(), BTreeMap::<_, Path>::new());
        for &HotEdge { ends: (from, to), warmth } in edges {
            if let Some((from, to)) = self.find(from).zip(self.find(to)) {
                let known = between.entry((from.node, to.node)).or_insert(warmth);
                *known = warmth.max(*known);
            }
        }
        for wire in self.wires.iter().filter(|wire| wire.ends.is_some()) {
            if let Some(&warmth) = between.get(&(wire.from, wire.to)) {
                paths.entry(warmth).or_default().wire(&wire.points);
            }
        }
        paths
    }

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
