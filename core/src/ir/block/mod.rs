//! Queries and edits of blocks. They are methods of [`Ir`].
//!
//! Every edit keeps the use lists and the order consistent. None checks that the code is still
//! valid: [`verify`](crate::analysis::verify) does that.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cutaway_core::ir::{Code, Condition, Name};
//!
//! let text = "func.func @f(%c: i1, %x: i32) {
//!     cf.cond_br %c, ^join(%x : i32), ^join(%x : i32)
//!   ^join(%y: i32):
//!     %sum = arith.addi %x, %x : i32
//!     scf.if %c { test.print %sum }
//!     return
//! }";
//! let function = cutaway_core::formats::open(text.into())?.function(0).unwrap();
//! let mut code = Code::clone(&function.code);
//! let ir = &mut code.ir;
//!
//! // Where a block sits, and what leads to it.
//! let entry = ir.entry(function.body).unwrap();
//! let join = ir.successors(entry).next().unwrap();
//! assert!(ir.is_entry(entry) && ir.parent_op(join) == Some(function.op));
//! assert!(ir.predecessors(join).eq([entry, entry]));
//! assert_eq!(ir.single_predecessor(join), None);
//!
//! // Its operations, and their order.
//! let branch = ir.ops_named(join, "scf.if").next().unwrap();
//! let print = ir.children(branch).next().unwrap();
//! assert_eq!(ir.ancestor_in(join, print), Some(branch));
//! assert!(ir.precedes(branch, ir.terminator(join).unwrap()));
//!
//! // Its arguments. The edges into it are updated to match.
//! let c = ir.arguments(entry)[0];
//! ir.erase_argument(join, 0, true);
//! ir.append_argument(join, Name::Implied("%flag".into()), |_, _| Some(c));
//!
//! // A walk may erase, and may stop.
//! let stopped = ir.walk(join, |ir, op| match ir.op_name(op) {
//!     "scf.if" => ControlFlow::Break(ir.erase_nested(op)),
//!     _ => ControlFlow::Continue(()),
//! });
//! assert!(stopped.is_break());
//!
//! // A split leaves the old block without a terminator.
//! let rest = ir.split_block(ir.terminator(join).unwrap()).unwrap();
//! ir.set_block_label(rest, Name::Implied("rest".into()), ir.block_span(rest));
//! let jump = ir.new_op("cf.br", ir.block_span(rest));
//! ir.add_edge(jump, rest, Condition::Always);
//! ir.place_op(jump, join, None);
//!
//! let printed = |block| code.display_block(block).to_string();
//! assert!(printed(entry).ends_with("cf.cond_br(%c) ^join(%c) ^join(%c)\n"));
//! assert_eq!(printed(join), "^join(%flag):\n  %sum = arith.addi(%x, %x)\n  cf.br ^rest\n");
//! # Ok::<(), cutaway_core::formats::OpenError>(())
//! ```
//!
//! This removes a block from a function, as a pass would:
//!
//! ```
//! use cutaway_core::ir::Code;
//!
//! let text = "func.func @f(%c: i1, %x: i32) {
//!     cf.cond_br %c, ^exit, ^side
//!   ^side:
//!     %sum = arith.addi %x, %x : i32
//!     cf.br ^exit
//!   ^exit:
//!     return
//! }";
//! let function = cutaway_core::formats::open(text.into())?.function(0).unwrap();
//! let mut ir = Code::clone(&function.code).ir;
//! let [entry, side, exit] = ir.blocks(function.body).collect::<Vec<_>>()[..] else { panic!() };
//!
//! // Its only edge is the branch's second. Make that edge skip it.
//! let edge = ir.edges_into(side).next().unwrap();
//! assert_eq!(ir.successor_index(edge), Some(1));
//! ir.retarget(edge, exit);
//!
//! // Drop what it uses, and any use of what it defines.
//! ir.drop_references(side);
//! ir.drop_defined_value_uses(side);
//! assert_eq!(ir.uses(ir.arguments(entry)[1]).count(), 0);
//! assert!(ir.predecessors(exit).eq([entry, entry]));
//!
//! ir.erase_block(side);
//! assert!(ir.blocks(function.body).eq([entry, exit]));
//! # Ok::<(), cutaway_core::formats::OpenError>(())
//! ```

#[cfg(test)]
mod tests;

use cranelift_entity::EntityList;

use super::{Block, Edge, Ir, Name, Op, Use, Value};
use crate::text::Span;

/// Where a block sits.
impl Ir {
    /// The operation whose region holds the block.
    pub fn parent_op(&self, block: Block) -> Option<Op> {
        self.region_of(block).map(|region| self.owner(region))
    }

    /// Whether it is the first block of its region.
    pub fn is_entry(&self, block: Block) -> bool {
        self.region_of(block).is_some_and(|region| self.entry(region) == Some(block))
    }

    /// The block after it in its region.
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.region_blocks.next(block)
    }

    /// Inserts or moves `block` to just before `next`. If `next` is in no region, nothing happens.
    pub fn place_block_before(&mut self, block: Block, next: Block) {
        if let Some(region) = self.region_of(next) {
            self.place_block(block, region, Some(next));
        }
    }

    /// Erases its operations, last first, and all that is nested in them.
    pub fn clear_block(&mut self, block: Block) {
        while let Some(op) = self.terminator(block) {
            self.erase_nested(op);
        }
    }

    /// Clears the block and takes it out of its region. Edges into it are left dangling.
    pub fn erase_block(&mut self, block: Block) {
        self.clear_block(block);
        self.region_blocks.remove(block);
    }

    /// Erases `op`, and all that is nested in it.
    pub fn erase_nested(&mut self, op: Op) {
        for each in self.pre_order(op).collect::<Vec<_>>() {
            self.erase_op(each);
        }
    }

    /// Moves `first` and all after it, with the terminator, to a new block after `first`'s own.
    /// The old block is left without a terminator. Gives the new block, if `first` sits in one.
    pub fn split_block(&mut self, first: Op) -> Option<Block> {
        let old = self.block_of(first)?;
        let start = self.op_span(first).start;
        let new = self.new_block(Name::None, Span { start, end: start });
        if let Some(region) = self.region_of(old) {
            self.place_block(new, region, self.next_block(old));
        }
        let mut next = Some(first);
        while let Some(op) = next {
            next = self.next_op(op);
            self.place_op(op, new, None);
        }
        Some(new)
    }
}

/// Its arguments.
impl Ir {
    /// Adds an argument, and makes each edge into the block pass what `passed` gives for it.
    pub fn append_argument(
        &mut self,
        block: Block,
        name: Name,
        mut passed: impl FnMut(&Self, Edge) -> Option<Value>,
    ) -> Value {
        let argument = self.new_value(name);
        self.add_argument(block, argument);
        for edge in self.edges_into(block).collect::<Vec<_>>() {
            if let Some(value) = passed(self, edge) {
                self.add_edge_argument(edge, value);
            }
        }
        argument
    }

    /// Erases the argument at `index` and, with `update_predecessors`, what each edge passes to
    /// it. Gives the argument, which may still have uses.
    pub fn erase_argument(
        &mut self,
        block: Block,
        index: usize,
        update_predecessors: bool,
    ) -> Option<Value> {
        let argument = *self.arguments(block).get(index)?;
        self.blocks[block].arguments.remove(index, &mut self.pools.values);
        for edge in self.block_edges.iter(block).filter(|_| update_predecessors) {
            let passed = &mut self.edges[edge].arguments;
            if let Some(place) = passed.get(index, &self.pools.uses) {
                passed.remove(index, &mut self.pools.uses);
                self.value_uses.remove(place);
            }
        }
        Some(argument)
    }
}

/// Its operations.
impl Ir {
    /// Its operations of one kind, in order.
    pub fn ops_named(&self, block: Block, name: &str) -> impl DoubleEndedIterator<Item = Op> {
        self.ops(block).filter(move |&op| self.op_name(op) == name)
    }

    /// `op`, the operation that holds it, the one that holds that, and so on.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(op), |&op| self.parent_op(self.block_of(op)?))
    }

    /// `op` if it sits in `block`, or else the operation of `block` that it is nested in.
    pub fn ancestor_in(&self, block: Block, op: Op) -> Option<Op> {
        self.ancestors(op).find(|&ancestor| self.block_of(ancestor) == Some(block))
    }

    /// Makes every operation in the block, however deep, drop its operands and successors.
    /// Operations that use each other can then be erased in any order.
    pub fn drop_references(&mut self, block: Block) {
        for op in self.nested_ops(block) {
            for place in self.all_uses_by(op).collect::<Vec<_>>() {
                self.value_uses.remove(place);
            }
            for edge in self.edges(op).to_vec() {
                self.block_edges.remove(edge);
            }
            (self.ops[op].operands, self.ops[op].edges) = (EntityList::new(), EntityList::new());
        }
    }

    /// Drops every use of what the block defines, however deep, wherever that use is. The users
    /// keep their number of operands, and take a value without name or definition instead.
    pub fn drop_defined_value_uses(&mut self, block: Block) {
        let mut defined = self.arguments(block).to_vec();
        for op in self.nested_ops(block) {
            let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
            defined.extend(blocks.flat_map(|block| self.arguments(block)).chain(self.results(op)));
        }
        let nothing = self.new_value(Name::None);
        defined.into_iter().for_each(|value| self.replace_uses(value, nothing));
    }

    /// Replaces every use of `old` with `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        for place in self.uses(old).collect::<Vec<_>>() {
            self.uses[place].value = new;
            self.value_uses.insert(new, place, None);
        }
    }

    /// Every place at which `op` takes a value: its operands, then what its edges pass.
    pub fn all_uses_by(&self, op: Op) -> impl Iterator<Item = Use> {
        let passed = |&edge: &Edge| self.edges[edge].arguments.as_slice(&self.pools.uses);
        self.operand_uses(op).iter().chain(self.edges(op).iter().flat_map(passed)).copied()
    }

    fn nested_ops(&self, block: Block) -> Vec<Op> {
        self.ops(block).flat_map(|op| self.pre_order(op)).collect()
    }
}

/// Its predecessors and successors.
impl Ir {
    /// Which of its terminator's successors an edge is.
    pub fn successor_index(&self, edge: Edge) -> Option<usize> {
        self.edges(self.edge_terminator(edge)).iter().position(|&each| each == edge)
    }

    /// The block from which its only edge comes. With two edges from one block, there is none.
    pub fn single_predecessor(&self, block: Block) -> Option<Block> {
        let mut predecessors = self.predecessors(block);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// Makes an edge lead to another block.
    pub fn retarget(&mut self, edge: Edge, target: Block) {
        self.edges[edge].target = target;
        self.block_edges.insert(target, edge, None);
    }
}
