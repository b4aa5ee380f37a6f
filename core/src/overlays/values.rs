//! The definitions of what the selection takes, and the uses of what it defines.

use super::{Context, Layer, Overlay, Source};
use crate::text::Span;
use crate::view::graph::overlay::{Mark, Shade, defined_at, inputs};
use crate::view::graph::{Arrow, Picture};
use crate::view::panel::Tone;
use crate::view::selection::Target;

/// A value with more uses than this has them shaded, but no threads drawn to them.
const MAX_THREADS: usize = 12;

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.values",
    label: "Values",
    hint: "The definitions and uses of the selection",
    starts_on: false,
    in_menu: false,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| !module.conventions().is_machine_code,
    source: Source::Cutaway(layer),
};

fn layer(context: &Context) -> Layer {
    let mut layer = Layer::default();
    let Some(selected) = context.selected else { return layer };
    let ir = context.function.ir();
    let (taken, defined) = match context.function.state.target(selected) {
        Some(Target::Op(op)) => (inputs(ir, op), ir.results(op)),
        Some(Target::Block(block)) => (Vec::new(), ir.arguments(block)),
        None => return layer,
    };
    let definitions: Vec<_> = taken.into_iter().filter_map(|value| defined_at(ir, value)).collect();
    let uses = defined.iter().flat_map(|&value| ir.uses(value));
    let uses: Vec<_> = uses.map(|place| ir.op_span(ir.user(place))).collect();
    for (mut ends, shade, tag) in
        [(definitions, Shade::Definition, "def"), (uses, Shade::Use, "use")]
    {
        ends.sort_unstable();
        ends.dedup();
        layer.marks.extend(ends.iter().map(|&span| Mark { span, shade, tag: tag.to_owned() }));
        let thread = |&end: &Span| {
            let (from, to) = if shade == Shade::Use { (selected, end) } else { (end, selected) };
            Arrow::new(from, to, Tone::Plain, "")
        };
        if ends.len() <= MAX_THREADS {
            layer.arrows.extend(ends.iter().map(thread));
        }
    }
    layer
}
