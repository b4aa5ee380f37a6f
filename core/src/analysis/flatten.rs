//! Turns nested regions into plain control flow, for the analyses that work on one graph.
//!
//! Each operation with a [`Flow`] ends its block, its regions' blocks join the function's own, and
//! its jumps become edges. Operations and values keep their identities, and the pieces of a block
//! keep its name and span, so an answer about the flat function is an answer about the original.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::meaning::{Destination, Effect, Flow, Origin, Shape, Traits};
use crate::ir::{Block, Code, Condition, Edge, Function, Ir, Meaning, Op, Region, Value};
use crate::text::Span;

/// The same function with one region, in which each block argument is an [`Origin::Phi`].
///
/// The regions of a definition, such as a nested function, do not run, and stay where they are.
pub fn flatten(function: &Function) -> Function {
    if !function.code.meaning.structured {
        return function.clone();
    }
    let mut code = Code::clone(&function.code);
    let Code { ir, meaning, .. } = &mut code;
    let owners = owners(ir, meaning, function.body);
    let mut flattener = Flattener { ir, meaning, ends: FxHashMap::default(), passes: Vec::new() };
    // Last first, so that no operation is moved twice, and inner regions are flat before they move.
    for (owner, flow) in owners.iter().rev() {
        flattener.inline(*owner, flow);
    }
    flattener.define_phis(function.body);
    Function { code: Rc::new(code), ..*function }
}

/// The operations whose regions run as part of `body`, in pre-order.
fn owners(ir: &Ir, meaning: &Meaning, body: Region) -> Vec<(Op, Flow)> {
    let mut pending: Vec<Op> = ir.blocks(body).flat_map(|block| ir.ops(block)).rev().collect();
    let mut found = Vec::new();
    while let Some(op) = pending.pop() {
        let branches = !ir.edges(op).is_empty();
        if let Some(flow) = meaning.flows.get(&op).filter(|_| !branches) {
            found.push((op, flow.clone()));
            pending.extend(ir.children(op).rev());
        }
    }
    found
}

struct Flattener<'a> {
    ir: &'a mut Ir,
    meaning: &'a mut Meaning,
    /// For an owner that was the last of its block, what now stands at the end of that block.
    ends: FxHashMap<Op, Op>,
    /// Each value that a jump passes: the edge, its receiver, and itself.
    passes: Vec<(Edge, Value, Value)>,
}

impl Flattener<'_> {
    fn inline(&mut self, owner: Op, flow: &Flow) -> Option<()> {
        let mut block = self.ir.block_of(owner)?;
        let next = self.ir.next_op(owner).unwrap_or_else(|| {
            let end = self.append_filler(block, owner);
            self.ends.insert(owner, end);
            end
        });
        let after = self.split(next)?;
        if flow.jumps.iter().any(|jump| jump.to == Destination::Owner) {
            let before = std::mem::replace(&mut block, self.split(owner)?);
            let filler = self.append_filler(before, owner);
            self.ir.add_edge(filler, block, Condition::Always);
        }
        for jump in &flow.jumps {
            let target = match jump.to {
                Destination::Region(region) => self.ir.entry(region)?,
                Destination::Owner => block,
                Destination::After => after,
            };
            let end = self.ends.get(&jump.from).filter(|_| jump.from != owner);
            let edge = self.ir.add_edge(*end.unwrap_or(&jump.from), target, jump.condition);
            self.passes.extend(jump.passes.iter().map(|&(to, value)| (edge, to, value)));
        }
        if flow.jumps.iter().any(|jump| jump.to == Destination::After && !jump.passes.is_empty()) {
            for result in self.ir.results(owner).to_vec() {
                self.ir.add_argument(after, result);
            }
        }
        let regions = self.ir.regions(owner).iter();
        for inner in regions.flat_map(|&region| self.ir.blocks(region)).collect::<Vec<_>>() {
            self.ir.place_block_before(inner, after);
        }
        Some(())
    }

    fn split(&mut self, first: Op) -> Option<Block> {
        let old = self.ir.block_of(first)?;
        let new = self.ir.split_block(first)?;
        self.ir.set_block_label(new, self.ir.block_name(old).clone(), self.ir.block_span(old));
        Some(new)
    }

    /// Ends `block` with an operation that does nothing, for edges to leave from.
    fn append_filler(&mut self, block: Block, owner: Op) -> Op {
        let end = self.ir.op_span(owner).end;
        let filler = self.ir.new_op("", Span { start: end, end });
        self.meaning.effects[filler] = Effect::None;
        self.meaning.traits[filler] = Traits::TERMINATOR | Traits::IMPLICIT;
        self.ir.place_op(filler, block, None);
        filler
    }

    /// Makes a phi of each block argument to which every edge passes something.
    fn define_phis(self, body: Region) {
        let Self { ir, meaning, passes, .. } = self;
        let mut incoming: FxHashMap<Value, Vec<(Block, Value)>> = FxHashMap::default();
        let edges = ir.blocks(body).flat_map(|block| ir.edges_from(block));
        let written = edges.flat_map(|&edge| {
            let pairs = ir.arguments(ir.target(edge)).iter().zip(ir.edge_arguments(edge));
            pairs.map(move |(&receiver, value)| (edge, receiver, value))
        });
        for (edge, receiver, value) in written.chain(passes) {
            incoming.entry(receiver).or_default().extend(ir.source(edge).map(|from| (from, value)));
        }
        for block in ir.blocks(body) {
            let edges = ir.edges_into(block).count();
            for argument in ir.arguments(block) {
                let Some(values) = incoming.remove(argument) else { continue };
                let mut shapes = values.iter().map(|each| meaning.shapes[each.1]);
                if let Some(shape) = shapes.find(|&shape| shape != Shape::Other) {
                    meaning.shapes[*argument] = shape;
                }
                if values.len() == edges {
                    meaning.origins[*argument] = Origin::Phi(values.into());
                }
            }
        }
    }
}
