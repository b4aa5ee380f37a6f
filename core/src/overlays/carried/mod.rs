//! The dependences that loops carry from one iteration to a later one, from the compiler's report.
//!
//! The report names two accesses of the source. A copy of their loop that has each just once gets
//! an arrow between them. An unrolled or vectorised copy has several of each, and there only two
//! whose addresses are seen to meet are linked.

mod address;
mod finder;

use self::finder::{Finder, Link};
use super::{Context, Layer, Overlay, Source};
use crate::advice::Carried;
use crate::analysis::Cfg;
use crate::formats::Format;
use crate::ir::Op;
use crate::prose;
use crate::view::graph::{Arrow, FunctionContext, Picture};
use crate::view::panel::{Item, Piece, Prose, Tone, line};

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.carried",
    label: "Carried dependences",
    hint: "What an iteration of a loop needs from an earlier one",
    starts_on: true,
    in_menu: true,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| module.format() == Format::Llvm,
    source: Source::Cutaway(layer),
};

fn layer(context: &Context) -> Layer {
    let (function, mut layer) = (context.function, Layer::default());
    let symbol = &function.module.symbols()[function.state.index].name;
    let loops = context.report.iter().flat_map(|report| &report.loops);
    let loops =
        Vec::from_iter(loops.filter(|it| !it.carried.is_empty() && it.hosts.contains(symbol)));
    if loops.is_empty() {
        return layer;
    }
    let cfg = Cfg::new(function.ir(), function.body());
    let finder = Finder::new(function, &cfg, symbol);
    let selected = context.selected.and_then(|span| function.op_at(span));
    for source_loop in loops {
        for carried in &source_loop.carried {
            for (id, ends) in finder.ends(source_loop, carried) {
                let links = finder.links(id, &ends, carried);
                let own = links
                    .iter()
                    .filter(|it| [Some(it.earlier), Some(it.later)].contains(&selected));
                let own = Vec::from_iter(own.copied());
                // One arrow stands for all of a loop's, until one of their ends is selected.
                let drawn = if own.is_empty() { &links[..links.len().min(1)] } else { &own[..] };
                layer.arrows.extend(drawn.iter().map(|&link| arrow(function, link, carried)));
                let is_end = |op: &Op| ends.earlier.contains(op) || ends.later.contains(op);
                if let Some(op) = selected.filter(|op| !own.is_empty() || is_end(op)) {
                    layer.items.extend(explain(function, op, &own, carried));
                }
            }
        }
    }
    layer
}

/// Like any dependence, it points at what is depended on.
fn arrow(function: FunctionContext, Link { earlier, later }: Link, carried: &Carried) -> Arrow {
    let [from, to] = [later, earlier].map(|op| function.ir().op_span(op));
    let label = format!("distance {}", carried.distance);
    Arrow { reported: true, ..Arrow::new(from, to, Tone::Plain, label) }
}

fn explain(
    function: FunctionContext,
    selected: Op,
    links: &[Link],
    carried: &Carried,
) -> Vec<Item> {
    let badge = Piece::Badge(Tone::Plain, format!("Distance {}", carried.distance));
    let effect =
        if carried.is_obstacle { " This keeps the loop from being vectorised." } else { "" };
    let anchor =
        |op| Piece::Anchor(function.ir().op_span(op), function.line(op, false).text().into());
    let other_end = |&Link { earlier, later }: &Link| match function.code().phi(later) {
        Some(_) if later == selected => {
            prose![
                "This phi has taken the place of the load. It carries the value of ",
                anchor(earlier),
                "."
            ]
        }
        Some(_) => prose!["The load is gone, and ", anchor(later), " carries the value."],
        None if later == selected => prose!["The earlier access is ", anchor(earlier), "."],
        None => prose!["The later access is ", anchor(later), "."],
    };
    let mut items = vec![line(prose![badge, " ", Prose::from(&carried.description), effect])];
    items.extend(links.iter().map(other_end).map(Item::Aside));
    if links.is_empty() {
        items.push(Item::Aside("Its other end is not found in this copy of the loop.".into()));
    }
    items
}
