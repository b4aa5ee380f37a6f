//! Shades blocks and edges by a profile, or else by LLVM's estimate of how often they run.

use super::tool::{self, Tool};
use super::{Context, Layer, Overlay, Source};
use crate::formats::Format;
use crate::heat::{Basis, Heat, percent};
use crate::ir::Block;
use crate::prose;
use crate::view::graph::overlay::{HotEdge, Mark, Warmth};
use crate::view::graph::{FunctionContext, Picture};
use crate::view::panel::{Item, Piece, Tone, badged, list};
use crate::workspace::ToolAnalysis;

/// How many of the hottest blocks are named.
const LISTED: usize = 5;

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.heat",
    label: "Heat",
    hint: "Where the time goes, by a profile or by LLVM's estimate",
    starts_on: false,
    in_menu: true,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| module.format() == Format::Llvm,
    // The session reads the report, since the picture itself depends on it.
    source: Source::Heat(Tool {
        analysis: ToolAnalysis::BlockFrequency,
        input: tool::excerpt,
        read: |_, _| None,
    }),
};

/// What a profile adds to the inspector, whether or not it has samples in the function.
pub(super) fn notes(context: &Context) -> impl Iterator<Item = Item> {
    context.profile_notes.iter().map(|note| Item::Line(note.as_str().into()))
}

pub(super) fn layer(context: &Context, heat: &Heat) -> Layer {
    let (function, ir) = (context.function, context.function.ir());
    let mut blocks = Vec::from_iter(ir.blocks(function.body()));
    let marks = blocks
        .iter()
        .filter_map(|&it| Mark::of_heat(ir.block_span(it), heat.block(it), heat.basis));
    let marks = marks.collect();
    let edges = blocks.iter().flat_map(|&block| ir.edges_from(block)).filter_map(|&edge| {
        let ends = (ir.op_span(ir.edge_terminator(edge)), ir.block_span(ir.target(edge)));
        Some(HotEdge { ends, warmth: Warmth::of(heat.edge(edge) / 2.0)? })
    });
    let hot_edges = edges.collect();

    let (tone, word) = if heat.basis.is_measured() {
        (Tone::Good, "Measured")
    } else {
        (Tone::Unsure, "Estimate")
    };
    let meaning = match heat.basis {
        Basis::Samples => "Each figure is a block's share of this function's samples.",
        Basis::Counts => "Each figure is a block's share of the operations that this function ran.",
        Basis::Estimate => {
            "Nothing was run. Each figure is a block's share of this function's operations, if blocks run as often as LLVM guesses."
        }
    };
    let mut items = vec![Item::Line(badged(tone, word, meaning.into()))];
    if let Some(block) = context.selected.and_then(|span| function.block_at(span)) {
        items.push(Item::Line(prose![
            anchor(function, block),
            " has ",
            percent(heat.block(block)),
            "."
        ]));
    }
    blocks.retain(|&block| heat.block(block) > 0.0);
    blocks.sort_by(|&a, &b| heat.block(b).total_cmp(&heat.block(a)));
    let hottest = blocks.iter().take(LISTED).map(|&block| anchor(function, block));
    items.push(Item::Line(prose!["Hottest: ", list(hottest, LISTED), "."]));
    Layer { marks, items, hot_edges, ..Layer::default() }
}

fn anchor(function: FunctionContext, block: Block) -> Piece {
    Piece::Anchor(function.ir().block_span(block), function.block_name(block).to_owned())
}
