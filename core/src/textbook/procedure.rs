//! A function as a textbook has it: basic blocks of statements that use and define variables.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Limit, slots};
use crate::analysis::{Cfg, flatten};
use crate::graph::{Dominators, Graph, Node};
use crate::ir::meaning::{Destination, Origin};
use crate::ir::{Block, Code, Definition, Function, Op, Value};
use crate::text::Span;

/// A variable's place among [`Procedure::variables`].
pub type Variable = usize;

/// What counts as a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    /// The promotable stack slots, as unoptimised code has them. A load uses one, and a store
    /// defines it.
    Slots,
    /// The values of SSA, each of which has one definition.
    Values,
}

/// An operation, or the arguments of a block.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The operation.
    pub op: Option<Op>,
    /// Where that is written, or else the block's label.
    pub span: Span,
    /// What it reads. A phi reads nothing here: see [`BasicBlock::passed`].
    pub uses: Vec<Variable>,
    /// What it then writes.
    pub defines: Vec<Variable>,
}

/// A block that the entry reaches.
#[derive(Clone, Debug)]
pub struct BasicBlock {
    /// The block of [`Procedure::code`].
    pub block: Block,
    /// What it does, in order.
    pub statements: Vec<Statement>,
    /// What the phis of its successors take from it. Those are used on the edges.
    pub passed: Vec<Variable>,
}

/// What the algorithms work on.
pub struct Procedure {
    /// The function's code as it is written.
    pub written: Rc<Code>,
    /// The same with its regions [flattened](flatten).
    pub code: Rc<Code>,
    /// The block of each node, in the order in which they are written.
    pub blocks: Vec<BasicBlock>,
    /// The edges, without repeats.
    pub graph: Graph,
    /// The dominator tree.
    pub dominators: Dominators,
    /// What its variables are.
    pub kind: VariableKind,
    /// Whether it has promotable slots, whichever its variables are.
    pub has_slots: bool,
    /// The slot's address, or the value.
    pub variables: Vec<Value>,
    numbers: FxHashMap<Value, Variable>,
    nodes: FxHashMap<Block, Node>,
}

impl Procedure {
    /// The variables are values if `kind` says so, or if the function has no promotable slot.
    pub fn new(function: &Function, kind: VariableKind) -> Result<Self, Limit> {
        let Function { code, body, .. } = flatten(function);
        let (ir, cfg) = (&code.ir, Cfg::new(&code.ir, body));
        let mut reached = cfg.graph().reverse_postorder();
        Limit::BLOCKS.check(reached.len())?;
        reached.sort_unstable();
        let blocks = Vec::from_iter(reached.into_iter().map(|node| cfg.block(node)));
        Limit::OPERATIONS.check(blocks.iter().flat_map(|&block| ir.ops(block)).count())?;

        let nodes: FxHashMap<Block, Node> = blocks.iter().copied().zip(0..).collect();
        let graph = Graph::from_successors(blocks.iter().map(|&block| {
            without_repeats(ir.successors(block).filter_map(|to| nodes.get(&to).copied()))
        }));
        let values = Vec::from_iter(blocks.iter().flat_map(|&block| values_of(&code, block)));
        let slots =
            Vec::from_iter(values.iter().copied().filter(|&it| slots::is_promotable(&code, it)));
        let has_slots = !slots.is_empty();
        let (kind, variables) = match kind {
            VariableKind::Slots if has_slots => (VariableKind::Slots, slots),
            _ => (VariableKind::Values, values),
        };
        let mut procedure = Self {
            written: function.code.clone(),
            code,
            blocks: Vec::new(),
            dominators: Dominators::new(&graph),
            graph,
            kind,
            has_slots,
            numbers: variables.iter().copied().zip(0..).collect(),
            variables,
            nodes,
        };
        procedure.blocks = blocks.into_iter().map(|block| procedure.read(block)).collect();
        if kind == VariableKind::Values {
            procedure.pass_to_phis();
        }
        Ok(procedure)
    }

    /// The variable that a value is, or is the address of.
    pub fn variable(&self, value: Value) -> Option<Variable> {
        self.numbers.get(&value).copied()
    }

    /// The node of a block, if the entry reaches it.
    pub fn node(&self, block: Block) -> Option<Node> {
        self.nodes.get(&block).copied()
    }

    /// Every statement, with its block.
    pub fn statements(&self) -> impl Iterator<Item = (Node, &Statement)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(node, block)| block.statements.iter().map(move |each| (node, each)))
    }

    /// Where a value is defined: the span of its operation, or of its block's label.
    pub fn defined_at(&self, value: Value) -> Span {
        let ir = &self.written.ir;
        match ir.definition(value) {
            Definition::Result(op) => ir.op_span(op),
            Definition::Argument(block) => ir.block_span(block),
            Definition::Outside => Span::default(),
        }
    }

    fn read(&self, block: Block) -> BasicBlock {
        let ir = &self.code.ir;
        let mut statements = Vec::new();
        let defines = self.among(ir.arguments(block).iter().copied());
        if self.kind == VariableKind::Values && !defines.is_empty() {
            statements.push(Statement {
                op: None,
                span: ir.block_span(block),
                uses: Vec::new(),
                defines,
            });
        }
        for op in ir.ops(block) {
            let (uses, defines) = match self.kind {
                VariableKind::Values => {
                    (self.among(self.inputs(op)), self.among(results(&self.code, op)))
                }
                VariableKind::Slots => {
                    let written = slots::stored(&self.code, op).map(|(address, _)| address);
                    (self.among(slots::loaded(&self.code, op)), self.among(written))
                }
            };
            statements.push(Statement { op: Some(op), span: ir.op_span(op), uses, defines });
        }
        BasicBlock { block, statements, passed: Vec::new() }
    }

    fn among(&self, values: impl IntoIterator<Item = Value>) -> Vec<Variable> {
        without_repeats(values.into_iter().filter_map(|value| self.variable(value)))
    }

    /// The values that an operation reads where it stands.
    fn inputs(&self, op: Op) -> Vec<Value> {
        let ir = &self.code.ir;
        if self.code.phi(op).is_some() && ir.regions(op).is_empty() {
            return Vec::new();
        }
        let passed = ir.edges(op).iter().flat_map(|&edge| ir.edge_arguments(edge));
        ir.operands(op).chain(passed).chain(self.loop_control(op)).collect()
    }

    /// What the end of a structured loop's body reads without naming it: the counter, and those of
    /// the loop's operands that are not first values, such as its bound and its step.
    fn loop_control(&self, op: Op) -> Vec<Value> {
        let Code { ir, meaning, .. } = &*self.written;
        let is_written = !self.code.ir.op_name(op).is_empty() && !self.code.ir.edges(op).is_empty();
        let block = Some(op).filter(|_| is_written).and_then(|op| ir.block_of(op));
        let Some(region) = block.and_then(|block| ir.region_of(block)) else { return Vec::new() };
        let owner = ir.owner(region);
        let jumps = meaning.flows.get(&owner).map_or(&[][..], |flow| &flow.jumps);
        let jump_from =
            |from| jumps.iter().find(|it| it.from == from && it.to == Destination::Region(region));
        let (Some(first), Some(again)) = (jump_from(owner), jump_from(op)) else {
            return Vec::new();
        };
        let mut control = Vec::from_iter(ir.operands(owner));
        for (_, initial) in &first.passes {
            if let Some(place) = control.iter().position(|operand| operand == initial) {
                control.remove(place);
            }
        }
        let counters = again.passes.iter().filter(|(_, next)| self.variable(*next).is_none());
        control.extend(counters.map(|&(counter, _)| counter));
        control
    }

    fn pass_to_phis(&mut self) {
        for &phi in &self.variables {
            let Origin::Phi(incoming) = &self.code.meaning.origins[phi] else { continue };
            for &(from, value) in incoming {
                if let Some((node, variable)) = self.node(from).zip(self.variable(value)) {
                    self.blocks[node].passed.push(variable);
                }
            }
        }
    }
}

/// What a block defines: its arguments, and the results of its operations.
pub(super) fn values_of(code: &Code, block: Block) -> impl Iterator<Item = Value> {
    let results = code.ir.ops(block).flat_map(|op| results(code, op));
    code.ir.arguments(block).iter().copied().chain(results)
}

/// An operation's results, without those that flattening has made arguments of the next block.
fn results(code: &Code, op: Op) -> impl Iterator<Item = Value> {
    let results = code.ir.results(op).iter().copied();
    results.filter(move |&value| code.ir.defining_op(value) == Some(op))
}

fn without_repeats(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    numbers.filter(|&number| seen.insert(number)).collect()
}
