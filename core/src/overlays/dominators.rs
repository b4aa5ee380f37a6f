//! How each block stands to the selected one, in that one's region and in those around it.

use super::{Context, Layer, Overlay, Source};
use crate::ir::Block;
use crate::view::graph::Picture;
use crate::view::graph::overlay::{Mark, Shade};

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.dominators",
    label: "Dominators",
    hint: "The selected block's dominators and post-dominators",
    starts_on: false,
    in_menu: false,
    pictures: &[Picture::ControlFlow],
    always_in: &[Picture::Dominators, Picture::PostDominators],
    applies_to: |_| true,
    source: Source::Cutaway(layer),
};

fn layer(context: &Context) -> Layer {
    let (function, mut layer) = (context.function, Layer::default());
    let Some(block) = context.selected.and_then(|span| function.block_at(span)) else {
        return layer;
    };
    let ir = function.ir();
    let outer = |&block: &Block| ir.block_of(ir.owner(ir.region_of(block)?));
    let around = std::iter::successors(Some(block), outer);
    let body = ir.block_of(function.state.function.op);
    for holder in around.take_while(|&holder| Some(holder) != body) {
        let Some((cfg, centre)) = function.flow_around(holder) else { continue };
        let (above, below) = (cfg.dominators(), cfg.post_dominators());
        for node in cfg.graph().nodes().filter(|&node| node != centre) {
            let relations = [
                (above.dominates(node, centre), Shade::Dominator, "dominator"),
                (below.dominates(node, centre), Shade::PostDominator, "post-dominator"),
                (holder == block && above.dominates(centre, node), Shade::Dominated, "dominated"),
            ];
            let held: Vec<_> = relations.into_iter().filter(|&(holds, ..)| holds).collect();
            let Some(&(_, shade, _)) = held.first() else { continue };
            let tag = held.iter().map(|&(.., word)| word).collect::<Vec<_>>().join(", ");
            layer.marks.push(Mark { span: ir.block_span(cfg.block(node)), shade, tag });
        }
    }
    layer
}
