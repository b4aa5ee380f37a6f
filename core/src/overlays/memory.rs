//! Cutaway's own memory dependences, as arrows.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Context, Layer, Overlay, Source};
use crate::text::Span;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{Arrow, FunctionContext, Picture};
use crate::view::memory;

/// A selection with more dependences than this
const MANY: usize = 8;
/// has arrows for only so many.
const NEAREST: usize = 6;

pub(super) const OF_SELECTION: Overlay = Overlay {
    setting: "graph.memory",
    label: "Memory",
    hint: "The selection's memory dependences",
    starts_on: true,
    in_menu: false,
    pictures: &[Picture::ControlFlow, Picture::DataFlow],
    always_in: &[],
    applies_to: |module| !module.conventions().is_machine_code,
    source: Source::Cutaway(of_selection),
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

/// The selection's dependences. Of many, only the nearest have arrows, and a tag counts the rest.
fn of_selection(context: &Context) -> Layer {
    let mut layer = layer(context, arrows(context, false));
    let shows_all = context.is_on(&OF_FUNCTION);
    if let Some(selected) = context.selected.filter(|_| layer.arrows.len() > MANY && !shows_all) {
        let tag = format!("+{} dependences", layer.arrows.len() - NEAREST);
        sort_by_distance(context.function, selected, &mut layer.arrows);
        layer.arrows.truncate(NEAREST);
        layer.marks.push(Mark { span: selected, shade: Shade::Tagged, tag });
    }
    layer
}

/// Puts first the arrows whose far ends are the fewest edges from the selection, either way.
fn sort_by_distance(function: FunctionContext, selected: Span, arrows: &mut [Arrow]) {
    let Some((cfg, start)) =
        function.block_at(selected).and_then(|block| function.flow_around(block))
    else {
        return;
    };
    let graph = cfg.graph();
    let mut distances = vec![usize::MAX; graph.len()];
    distances[start] = 0;
    let mut pending = VecDeque::from([start]);
    while let Some(node) = pending.pop_front() {
        for &next in graph.predecessors(node).iter().chain(graph.successors(node)) {
            if distances[next] == usize::MAX {
                distances[next] = distances[node] + 1;
                pending.push_back(next);
            }
        }
    }
    arrows.sort_by_cached_key(|arrow| {
        let far = arrow.far_from(Some(selected)).unwrap_or(arrow.to);
        let node = function.block_at(far).and_then(|block| cfg.node(block));
        (node.map_or(usize::MAX, |node| distances[node]), far.start.abs_diff(selected.start))
    });
}

/// The dependences that are not the selection's.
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
