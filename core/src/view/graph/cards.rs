//! The cards that stand in for what is folded.

use super::draft::Card;
use super::folds::Cluster;
use super::line::Line;
use super::scene::{Action, NodeKind};
use super::signs::wrapped;
use super::{FunctionContext, with_nested};
use crate::analysis::Cfg;
use crate::ir::{Block, Ir};
use crate::text::Span;
use crate::view::panel::count;

/// The width of a card in a large function, in characters,
const COLUMNS: usize = 52;
/// and how many of its rows name what is in it.
const GIST_ROWS: usize = 5;
/// The room that a line of its sign takes when the whole function is on screen,
const SIGN_LINE: i32 = 44;
/// and how many such lines it has room for under the title.
const SIGN_NAMES: usize = 3;

pub fn folded(context: FunctionContext, cfg: &Cfg, cluster: &Cluster) -> Card {
    let ir = context.ir();
    let blocks = with_nested(ir, cluster.nodes.iter().map(|&at| cfg.block(at)).collect());
    let census = Line::plain(&format!("… {}", census(ir, &blocks)));
    let caption = &cluster.caption.title;
    let (name, note) = caption.split_once(" · ").unwrap_or((caption, ""));
    let Some(summary) = &cluster.summary else {
        let unfold = Action::Toggle(cluster.caption.fold.clone());
        let header = context.block_name(cfg.block(cluster.header()));
        let mut card =
            Card::new(NodeKind::Folded, &format!("{name}: {header}"), note, unfold.clone());
        card.stand_in_for(spans(ir, &blocks));
        card.add_row(census, unfold);
        return card;
    };
    let unfold = Action::Toggle(summary.unfold.clone());
    let kind = if summary.is_cold { NodeKind::Cold } else { NodeKind::Folded };
    let note = if note.is_empty() { &summary.note } else { note };
    let mut card =
        Card::new(kind, &summary.sign.title, note, unfold.clone()).signed(summary.sign.clone());
    card.stand_in_for(spans(ir, &blocks));
    let gist = wrapped(&summary.sign.gist, COLUMNS, if summary.is_large { GIST_ROWS } else { 1 });
    gist.iter().for_each(|names| card.add_row(Line::plain(names), unfold.clone()));
    card.add_row(census, unfold);
    if summary.is_large {
        card.widen(COLUMNS);
        card.heighten(SIGN_LINE * (1 + summary.sign.gist.len().min(SIGN_NAMES) as i32));
    }
    card
}

/// The span of each of these blocks, and of each operation in them.
pub fn spans(ir: &Ir, blocks: &[Block]) -> impl Iterator<Item = Span> {
    let ops = blocks.iter().flat_map(|&block| ir.ops(block)).map(|op| ir.op_span(op));
    blocks.iter().map(|&block| ir.block_span(block)).chain(ops)
}

pub fn census(ir: &Ir, blocks: &[Block]) -> String {
    let ops = blocks.iter().map(|&block| ir.ops(block).count()).sum();
    format!("{}, {}", count(blocks.len(), "block"), count(ops, "operation"))
}
