//! The dominator and post-dominator trees of a function's body.

use super::FunctionContext;
use super::draft::{Card, Draft, Link};
use super::scene::{Action, NodeKind, Scene};
use crate::analysis::Cfg;
use crate::graph::Dominators;
use crate::view::panel::count;

pub fn dominators(context: FunctionContext) -> Scene {
    let cfg = Cfg::new(context.ir(), context.body());
    tree(context, &cfg, cfg.dominators(), Draft::default())
}

/// The root is the virtual exit, which every way out of the function leads to.
pub fn post_dominators(context: FunctionContext) -> Scene {
    let cfg = Cfg::new(context.ir(), context.body());
    let exit = Card::new(NodeKind::Faint, "any exit", "", Action::None);
    tree(context, &cfg, cfg.post_dominators(), Draft { cards: vec![exit], ..Draft::default() })
}

/// Adds a tree to a draft. If that has a card already, the tree's roots go under it.
fn tree(context: FunctionContext, cfg: &Cfg, tree: &Dominators, mut draft: Draft) -> Scene {
    let ir = context.ir();
    let root = draft.cards.first().map(|_| 0);
    let mut cards = vec![0; cfg.graph().len()];
    for &node in tree.preorder() {
        let block = cfg.block(node);
        let select = Action::Select(ir.block_span(block));
        let mut card = Card::new(NodeKind::Plain, context.block_name(block), "", select)
            .signed(context.sign(block));
        card.stand_in_for(ir.ops(block).map(|op| ir.op_span(op)));
        cards[node] = draft.cards.len();
        draft.cards.push(card);
        let parent = tree.parent(node).map(|parent| cards[parent]).or(root);
        draft.links.extend(parent.map(|parent| Link::new(parent, cards[node])));
    }
    let depth = tree.preorder().iter().map(|&node| tree.depth(node) + 1).max().unwrap_or(0);
    let summary = format!("{} · {}", count(tree.preorder().len(), "block"), count(depth, "level"));
    Scene { summary, ..draft.finish() }
}
