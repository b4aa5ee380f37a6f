//! Cuts a function into blocks.
//!
//! A block starts at each label that a compiler gave one, at each place that is jumped to, and after
//! each instruction that does not simply go on. Falling through is an edge like any other.

use std::ops::Range;

use super::body::{Body, Label};
use super::branches::Transfer;
use super::builder::Builder;
use super::flow::{self, Exits, Place};
use super::{Architecture, AssemblyModule};
use crate::ir::{Block, Condition, Function, Name};
use crate::text::{Diagnostic, Span};

/// Where a block starts.
struct Start {
    item: usize,
    label: Option<usize>,
}

/// The blocks of a function.
#[derive(Default)]
struct Partition {
    starts: Vec<Start>,
    /// The number of the block that each label is in.
    block_of_label: Vec<usize>,
}

pub fn read(module: &AssemblyModule, index: usize) -> Function {
    let mut body = Body::read(module, index);
    let exits = flow::exits(module, &mut body);
    let Partition { starts, block_of_label } = Partition::new(&body, &exits);
    let mut builder = Builder::new(module.outline.symbols[index].span, body.items.len());
    let blocks = add_blocks(&mut builder, &body, &starts);
    let block_at = |place| match place {
        Place::Label(label) => blocks[block_of_label[label]],
        Place::Item(item) => blocks[starts.partition_point(|start| start.item <= item) - 1],
    };
    let (knows_branches, mut edges) = (body.target.architecture != Architecture::Other, Vec::new());
    for (number, (start, &block)) in starts.iter().zip(&blocks).enumerate() {
        let items = start.item..starts.get(number + 1).map_or(body.items.len(), |next| next.item);
        for item in &body.items[items.clone()] {
            builder.add_instruction(block, item.parts.mnemonic.of(body.text), item.span);
        }
        let terminator = builder.terminator(block);
        let next = blocks.get(number + 1).copied().filter(|_| knows_branches);

        if let Some(last) = items.last() {
            edges.extend(exits[last].jumps.iter().map(|&(place, how)| (block_at(place), how)));
            let branch = body.items[last].branch;
            match next.filter(|_| exits[last].falls_through) {
                Some(next) if branch.is_conditional => edges.push((next, Condition::False)),
                Some(next) if branch.transfer == Transfer::Call && !edges.is_empty() => {
                    edges.insert(0, (next, Condition::Return));
                }
                next => edges.extend(next.map(|next| (next, Condition::Always))),
            }
        } else if !start.label.is_some_and(|label| body.labels[label].is_dead_end) {
            edges.extend(next.map(|next| (next, Condition::Always)));
        }
        for (to, condition) in edges.drain(..) {
            builder.ir.add_edge(terminator, to, condition);
        }
    }
    if !knows_branches {
        let message = "the branches of this target are not known, so no edges are drawn";
        body.diagnostics.push(Diagnostic::warning(builder.ir.block_span(blocks[0]), message));
    }
    builder.finish(&module.text, body.diagnostics)
}

/// A block without a label is named by its address, or else as a piece of the last that has one.
fn add_blocks(builder: &mut Builder, body: &Body, starts: &[Start]) -> Vec<Block> {
    let (mut stem, mut piece) = ("entry", 0);
    let add = |start: &Start| {
        if let Some(Label { name, span, .. }) = start.label.map(|label| &body.labels[label]) {
            let is_entry = span.start == body.extent.start;
            (stem, piece) = (if is_entry { "entry" } else { name.of(body.text) }, 1);
            return builder.add_block(Name::Written(*name), *span);
        }
        piece += 1;
        let first = body.items.get(start.item);
        let name = match first.and_then(|item| item.disassembled().address) {
            Some(address) => format!("{address:x}"),
            None if piece == 1 => stem.to_owned(),
            None => format!("{} ({piece})", &stem[..stem.floor_char_boundary(80)]),
        };
        let at = first.filter(|_| start.item > 0).map_or(body.extent.start, |it| it.span.start);
        builder.add_block(Name::Implied(name.into()), Span { start: at, end: at })
    };
    starts.iter().map(add).collect()
}

impl Partition {
    fn new(body: &Body, exits: &[Exits]) -> Self {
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
        let mut partition = Self::default();
        let entry = body.labels.first().filter(|first| first.span.start == body.extent.start);
        partition.starts.push(Start { item: 0, label: entry.map(|_| 0) });
        partition.block_of_label.extend(entry.map(|_| 0));
        for (item, &is_leader) in is_leader.iter().enumerate() {
            let first = partition.block_of_label.len();
            let count = body.labels[first..].iter().take_while(|label| label.item == item).count();
            if count > 0 {
                partition.add_labels(body, first..first + count, &is_named);
            }
            let is_started = partition.starts.last().is_some_and(|start| start.item == item);
            if is_leader && item < body.items.len() && !is_started {
                partition.starts.push(Start { item, label: None });
            }
        }
        partition
    }

    /// Takes in the labels before one instruction. Each that a compiler gave a block starts one, and
    /// the others join it. If there is none such, the first that is needed stands for all.
    fn add_labels(&mut self, body: &Body, labels: Range<usize>, is_named: &[bool]) {
        let is_own = |label: &usize| body.labels[*label].role.starts_block();
        let is_needed = |label: &usize| is_named[*label] || body.labels[*label].starts_part;
        let first = labels.clone().find(is_own).or_else(|| labels.clone().find(is_needed));
        for label in labels {
            if is_own(&label) || Some(label) == first {
                self.starts.push(Start { item: body.labels[label].item, label: Some(label) });
            }
            let is_early = first.is_some_and(|first| label < first);
            self.block_of_label.push(self.starts.len() - 1 + usize::from(is_early));
        }
    }
}
