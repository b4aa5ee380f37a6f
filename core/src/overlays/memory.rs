//! Cutaway's own memory dependences, as arrows.

use rustc_hash::FxHashSet;

use super::{Context, Layer, Overlay, Source};
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{Arrow, Picture};
use crate::view::memory;

pub(super) const OF_SELECTION: Overlay = Overlay {
    setting: "graph.memory",
    label: "Memory",
    hint: "The selection's memory dependences",
    starts_on: true,
    in_menu: false,
    pictures: &[Picture::ControlFlow, Picture::DataFlow],
    always_in: &[],
    applies_to: |module| !module.conventions().is_machine_code,
    source: Source::Cutaway(|context| layer(context, arrows(context, false))),
};

pub(super) const OF_FUNCTION: Overlay = Overlay {
    setting: "graph.all-memory",
    label: "All memory dependences",
    hint: "With Memory on, the dependences of every operation",
    starts_on: false,
    in_menu: true,
    source: Source::Cutaway(of_function),
    ..OF_SELECTION
};

/// The dependences that [`OF_SELECTION`] leaves out.
fn of_function(context: &Context) -> Layer {
    if !context.is_on(&OF_SELECTION) {
        return Layer::default();
    }
    let ends = |arrow: &Arrow| (arrow.from, arrow.to);
    let drawn: FxHashSet<_> = arrows(context, false).iter().map(ends).collect();
    let mut others = arrows(context, true);
    others.retain(|arrow| !drawn.contains(&ends(arrow)));
    layer(context, others)
}

fn arrows(context: &Context, all: bool) -> Vec<Arrow> {
    memory::arrows(context.function, context.aliasing, context.selected, all)
}

/// These arrows, and a shade on each operation that they link to the selection.
fn layer(context: &Context, arrows: Vec<Arrow>) -> Layer {
    let far_end = |arrow: &Arrow| {
        Some(Mark::new(arrow.far_from(context.selected)?, Shade::Toned(arrow.tone)))
    };
    let marks = arrows.iter().filter(|arrow| !arrow.dashed).filter_map(far_end).collect();
    Layer { marks, arrows, ..Layer::default() }
}
