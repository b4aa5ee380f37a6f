//! Cuts a function into blocks, and makes the shared IR of them.
//!
//! A block starts at each label that a compiler gave one, at each place that is jumped to, and after
//! each instruction that does not simply go on. Falling through is an edge from the block's last
//! instruction. A block that has none gets an implicit operation to carry that edge.

use std::rc::Rc;

use super::body::Body;
use super::branches::Transfer;
use super::flow::{self, Exits, Place};
use super::{Architecture, AssemblyModule};
use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Condition, Function, Ir, Meaning, Name};
use crate::text::{Diagnostic, Span};

/// The name of the operation in a block that has no instruction.
pub const EMPTY: &str = "(empty)";

/// Where a block starts.
struct Start {
    item: usize,
    label: Option<usize>,
}

pub fn read(module: &AssemblyModule, index: usize) -> Function {
    let mut body = Body::read(module, index);
    let exits = flow::exits(module, &mut body);
    let (starts, block_of_label) = starts(&body, &exits);
    let span = module.outline.symbols[index].span;

    let (mut ir, mut meaning) = (Ir::with_capacity(body.items.len()), Meaning::default());
    let op = ir.new_op("function", span);
    meaning.traits[op] = Traits::ISOLATED;
    let region = ir.add_region(op);
    let blocks: Vec<Block> =
        starts.iter().map(|start| new_block(&mut ir, &body, start, span)).collect();
    let block_at = |place| match place {
        Place::Label(label) => blocks[block_of_label[label]],
        Place::Item(item) => blocks[starts.partition_point(|start| start.item <= item) - 1],
    };
    let knows_branches = body.target.architecture != Architecture::Other;
    for (number, (start, &block)) in starts.iter().zip(&blocks).enumerate() {
        ir.place_block(block, region, None);
        let next = starts.get(number + 1);
        let items = start.item..next.map_or(body.items.len(), |next| next.item);
        for item in &body.items[items.clone()] {
            let op = ir.new_op(body.mnemonic(item), item.span);
            ir.place_op(op, block, None);
        }
        let last = ir.terminator(block).unwrap_or_else(|| {
            let end = ir.block_span(block).end;
            let op = ir.new_op(EMPTY, Span { start: end, end });
            meaning.traits[op] = Traits::IMPLICIT;
            ir.place_op(op, block, None);
            op
        });
        meaning.traits[last] |= Traits::TERMINATOR;
        let starts_part = |next: &Start| next.label.is_some_and(|it| body.labels[it].starts_part);
        let following =
            next.filter(|next| knows_branches && !starts_part(next)).map(|_| blocks[number + 1]);
        let Some(item) = items.last() else {
            following.map(|next| ir.add_edge(last, next, Condition::Always));
            continue;
        };
        let (branch, exits) = (body.items[item].branch, &exits[item]);
        let following = following.filter(|_| exits.falls_through);
        if branch.transfer == Transfer::Call && !exits.jumps.is_empty() {
            following.map(|next| ir.add_edge(last, next, Condition::Return));
        }
        for &(place, condition) in &exits.jumps {
            ir.add_edge(last, block_at(place), condition);
        }
        if branch.transfer != Transfer::Call || exits.jumps.is_empty() {
            let condition =
                if branch.is_conditional { Condition::False } else { Condition::Always };
            following.map(|next| ir.add_edge(last, next, condition));
        }
    }
    let mut diagnostics = body.diagnostics;
    if !knows_branches {
        let message = "the branches of this target are not known, so no edges are drawn";
        diagnostics.push(Diagnostic::warning(ir.block_span(blocks[0]), message));
    }
    let code = Code { text: Rc::clone(&module.text), ir, meaning, diagnostics };
    Function { code: Rc::new(code), op, body: region }
}

fn new_block(ir: &mut Ir, body: &Body, start: &Start, function: Span) -> Block {
    if let Some(label) = start.label.map(|label| &body.labels[label]) {
        return ir.new_block(Name::Written(label.name), label.span);
    }
    let first = body.items.get(start.item);
    let address = first.and_then(|item| item.address);
    let name = address.map_or(Name::None, |address| Name::Implied(format!("{address:x}").into()));
    let at = first.filter(|_| start.item > 0).map_or(function.start, |item| item.span.start);
    ir.new_block(name, Span { start: at, end: at })
}

/// The blocks' starts in order, and the number of the block that each label is in.
fn starts(body: &Body, exits: &[Exits]) -> (Vec<Start>, Vec<usize>) {
    let mut is_named = vec![false; body.labels.len()];
    let mut is_leader = vec![false; body.items.len() + 1];
    for (index, exits) in exits.iter().enumerate() {
        let is_plain = exits.falls_through && exits.jumps.is_empty();
        is_leader[index + 1] |= !is_plain || body.items[index].branch.is_conditional;
        for &(place, _) in &exits.jumps {
            match place {
                Place::Label(label) => is_named[label] = true,
                Place::Item(item) => is_leader[item] = true,
            }
        }
    }
    let mut starts = Vec::new();
    if body.labels.first().is_none_or(|first| !first.starts_part) {
        starts.push(Start { item: 0, label: None });
    }
    let mut block_of_label = vec![0; body.labels.len()];
    let mut first = 0;
    for item in 0..=body.items.len() {
        let labels =
            first..first + body.labels[first..].iter().take_while(|it| it.item == item).count();
        first = labels.end;
        let is_own =
            |label: usize| body.labels[label].starts_part || body.labels[label].role.starts_block();
        let before = starts.len();
        // A label that only a table names joins the block's own label at the same place.
        let has_block_label = labels.clone().any(|label| body.labels[label].role.starts_block());
        let mut has_other = false;
        for label in labels.clone() {
            let stands_in = is_named[label] && !has_block_label && !has_other;
            has_other |= stands_in;
            if is_own(label) || stands_in {
                starts.push(Start { item, label: Some(label) });
            }
            // One that comes before the block's own label is in the block that is about to start.
            let is_early = starts.len() == before && has_block_label;
            block_of_label[label] = (starts.len() + usize::from(is_early)).saturating_sub(1);
        }
        let is_started = starts.last().is_some_and(|start| start.item == item);
        if is_leader[item] && item < body.items.len() && !is_started {
            starts.push(Start { item, label: None });
        }
    }
    (starts, block_of_label)
}
