//! Making entities and connecting them, as readers do.
//!
//! Values and blocks can be made at their first mention and defined later, so a forward reference
//! needs no placeholder.

use smol_str::SmolStr;

use cranelift_entity::{EntityList, EntityRef};

use super::{
    Block, BlockData, Condition, Definition, Edge, EdgeData, Ir, Name, Op, OpData, Region, Use,
    UseData, Value, ValueData,
};
use crate::text::Span;

impl Ir {
    /// An empty IR with room for about this many operations, and what usually comes with them.
    pub fn with_capacity(ops: usize) -> Self {
        let (mut ir, uses) = (Self::with_capacity_without_values(ops), 2 * ops);
        ir.values.reserve(ops);
        ir.uses.reserve(uses);
        ir.value_uses.reserve(ops, uses);
        ir
    }

    /// The same for machine code, whose operations have no values.
    pub fn with_capacity_without_values(ops: usize) -> Self {
        let (mut ir, blocks) = (Self::default(), ops / 4);
        ir.ops.reserve(ops);
        ir.blocks.reserve(blocks);
        ir.edges.reserve(2 * blocks);
        ir.sequence.resize(ops);
        ir.block_ops.reserve(blocks, ops);
        ir.region_blocks.reserve(1, blocks);
        ir.block_edges.reserve(blocks, 2 * blocks);
        ir
    }

    /// An operation without operands or results, which is in no block yet.
    pub fn new_op(&mut self, name: impl Into<SmolStr>, span: Span) -> Op {
        self.ops.push(OpData {
            name: name.into(),
            span,
            operands: EntityList::new(),
            results: EntityList::new(),
            edges: EntityList::new(),
            regions: EntityList::new(),
        })
    }

    /// An empty block that is in no region yet.
    pub fn new_block(&mut self, name: Name, span: Span) -> Block {
        self.blocks.push(BlockData { name, span, arguments: EntityList::new() })
    }

    /// A value defined [outside](Definition::Outside), until it is made a result or an argument.
    pub fn new_value(&mut self, name: Name) -> Value {
        self.values.push(ValueData { name, definition: Definition::Outside })
    }

    /// A value that the text only implies, such as the address that a load computes from its
    /// indices. It is defined at `definition`, but is none of the results or arguments there.
    pub fn new_implied_value(&mut self, name: Name, definition: Definition) -> Value {
        self.values.push(ValueData { name, definition })
    }

    /// Records where an operation is written, once its end is known.
    pub fn set_op_span(&mut self, op: Op, span: Span) {
        self.ops[op].span = span;
    }

    /// Records where a region is written, once its end is known.
    pub fn set_region_span(&mut self, region: Region, span: Span) {
        self.region_spans[region] = span;
    }

    /// Records a block's name and where its label is written.
    pub fn set_block_label(&mut self, block: Block, name: Name, span: Span) {
        self.blocks[block].name = name;
        self.blocks[block].span = span;
    }

    /// Records what a value is called.
    pub fn set_value_name(&mut self, value: Value, name: Name) {
        self.values[value].name = name;
    }

    /// Gives `op` one more region, with no blocks.
    pub fn add_region(&mut self, op: Op) -> Region {
        let region = self.region_owners.push(op);
        self.ops[op].regions.push(region, &mut self.pools.regions);
        region
    }

    /// Defines `value` as the next result of `op`.
    pub fn add_result(&mut self, op: Op, value: Value) {
        self.values[value].definition = Definition::Result(op);
        self.ops[op].results.push(value, &mut self.pools.values);
    }

    /// Defines `value` as the next argument of `block`.
    pub fn add_argument(&mut self, block: Block, value: Value) {
        self.values[value].definition = Definition::Argument(block);
        self.blocks[block].arguments.push(value, &mut self.pools.values);
    }

    /// Makes `op` take `value` as its next operand.
    pub fn add_operand(&mut self, op: Op, value: Value) {
        let place = self.new_use(op, value);
        self.ops[op].operands.push(place, &mut self.pools.uses);
    }

    /// Makes `op` take these values as its next operands.
    pub fn add_operands(&mut self, op: Op, values: &[Value]) {
        let first = self.uses.len();
        values.iter().for_each(|&value| _ = self.new_use(op, value));
        self.ops[op].operands.extend((first..self.uses.len()).map(Use::new), &mut self.pools.uses);
    }

    /// Gives `terminator` one more successor.
    pub fn add_edge(&mut self, terminator: Op, target: Block, condition: Condition) -> Edge {
        let arguments = EntityList::new();
        let edge = self.edges.push(EdgeData { terminator, target, condition, arguments });
        self.block_edges.push(target, edge);
        self.ops[terminator].edges.push(edge, &mut self.pools.edges);
        edge
    }

    /// Makes `edge` pass `value` to its target's next argument.
    pub fn add_edge_argument(&mut self, edge: Edge, value: Value) {
        let place = self.new_use(self.edge_terminator(edge), value);
        self.edges[edge].arguments.push(place, &mut self.pools.uses);
    }

    fn new_use(&mut self, user: Op, value: Value) -> Use {
        let place = self.uses.push(UseData { user, value });
        self.value_uses.push(value, place);
        place
    }
}
