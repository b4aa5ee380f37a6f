//! The SSA graph that constants flow through: a cell for each integer, and for each branch.
//!
//! Stack slots are first put in SSA form. Then a store defines a version, and a load copies one.

use rustc_hash::FxHashMap;

use super::Lattice;
use super::branches::selector;
use crate::graph::Node;
use crate::interpreter::Integer;
use crate::ir::meaning::{Arithmetic, Cast, Origin, Predicate, Shape};
use crate::ir::{Op, Value};
use crate::text::Span;
use crate::textbook::procedure::values_of;
use crate::textbook::ssa::{Construction, Version};
use crate::textbook::{Procedure, slots};

/// A cell's place among all.
pub type CellId = usize;

/// What a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// A value of the IR.
    Value(Value),
    /// A version of a slot.
    Version(Version),
    /// The operation that ends a block. Its cell has the value that it branches on.
    Branch(Op),
}

/// What a cell is computed from.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// Another cell.
    Cell(CellId),
    /// A literal, or something that is not followed.
    Known(Lattice),
}

/// How a cell is computed.
#[derive(Clone, Debug)]
pub enum Rule {
    /// As the meet of what comes along the executable edges, each given by its source.
    Phi(Vec<(Node, Input)>),
    /// As its one input.
    Copy(Input),
    /// By integer arithmetic.
    Arithmetic(Arithmetic, [Input; 2]),
    /// By a comparison.
    Compare(Predicate, [Input; 2]),
    /// By a conversion to so many bits.
    Cast(Cast, u32, Input),
    /// As the second input if the first is true, and else as the third.
    Select([Input; 3]),
}

impl Rule {
    /// What it reads.
    pub fn inputs(&self) -> Vec<Input> {
        match self {
            Self::Phi(incoming) => incoming.iter().map(|&(_, input)| input).collect(),
            Self::Copy(input) | Self::Cast(_, _, input) => vec![*input],
            Self::Arithmetic(_, inputs) | Self::Compare(_, inputs) => inputs.to_vec(),
            Self::Select(inputs) => inputs.to_vec(),
        }
    }
}

/// Something that has a value in the lattice.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it stands for.
    pub holder: Holder,
    /// Its block.
    pub node: Node,
    /// Where it is defined.
    pub span: Span,
    /// How it is computed.
    pub rule: Rule,
}

const UNKNOWN: Input = Input::Known(Lattice::Bottom);

/// The cells of each block together: its phis first, and its branch last.
pub(super) fn of(procedure: &Procedure, ssa: &Construction) -> Vec<Cell> {
    let ir = &procedure.code.ir;
    let mut reader = Reader { procedure, ids: FxHashMap::default(), loads: FxHashMap::default() };
    let (mut stores, mut phis) = (FxHashMap::default(), vec![Vec::new(); procedure.graph.len()]);
    for renaming in &ssa.renamings {
        reader.loads.extend(renaming.loads.iter().copied());
        stores.extend(renaming.stores.iter().copied());
    }
    ssa.phis.iter().for_each(|phi| phis[phi.node].push(phi));

    let mut places = Vec::new();
    for (node, block) in procedure.blocks.iter().map(|it| it.block).enumerate() {
        places.extend(
            phis[node].iter().map(|phi| (Holder::Version(phi.result), node, ir.block_span(block))),
        );
        let mut values = values_of(&procedure.code, block).peekable();
        for op in [None].into_iter().chain(ir.ops(block).map(Some)) {
            while let Some(value) = values.next_if(|&value| ir.defining_op(value) == op) {
                if reader.is_followed(value) {
                    places.push((Holder::Value(value), node, procedure.defined_at(value)));
                }
            }
            if let Some((op, &version)) = op.and_then(|op| Some((op, stores.get(&op)?))) {
                places.push((Holder::Version(version), node, ir.op_span(op)));
            }
        }
        places.extend(ir.terminator(block).map(|op| (Holder::Branch(op), node, ir.op_span(op))));
    }
    reader.ids = places.iter().map(|place| place.0).zip(0..).collect();

    let mut versions = FxHashMap::default();
    for phi in &ssa.phis {
        let incoming = phi.operands.iter().map(|&(from, version)| (from, reader.version(version)));
        versions.insert(phi.result, Rule::Phi(incoming.collect()));
    }
    for (op, version) in stores {
        let stored = slots::stored(&procedure.code, op).map(|(_, value)| reader.input(value));
        versions.insert(version, Rule::Copy(stored.unwrap_or(UNKNOWN)));
    }
    let cell = |(holder, node, span)| {
        let rule = match holder {
            Holder::Value(value) => reader.rule(value),
            Holder::Version(version) => versions.remove(&version).unwrap_or(Rule::Copy(UNKNOWN)),
            Holder::Branch(op) => {
                Rule::Copy(selector(procedure, op).map_or(UNKNOWN, |it| reader.input(it)))
            }
        };
        Cell { holder, node, span, rule }
    };
    places.into_iter().map(cell).collect()
}

struct Reader<'a> {
    procedure: &'a Procedure,
    ids: FxHashMap<Holder, CellId>,
    loads: FxHashMap<Op, Version>,
}

impl Reader<'_> {
    fn loaded(&self, value: Value) -> Option<Version> {
        self.loads.get(&self.procedure.code.ir.defining_op(value)?).copied()
    }

    fn is_followed(&self, value: Value) -> bool {
        let meaning = &self.procedure.code.meaning;
        matches!(meaning.shapes[value], Shape::Integer(_))
            || matches!(meaning.origins[value], Origin::Compare(..) | Origin::Phi(_))
            || self.loaded(value).is_some()
    }

    fn version(&self, version: Version) -> Input {
        self.ids.get(&Holder::Version(version)).map_or(UNKNOWN, |&cell| Input::Cell(cell))
    }

    fn input(&self, value: Value) -> Input {
        self.ids
            .get(&Holder::Value(value))
            .map_or_else(|| self.literal(value), |&cell| Input::Cell(cell))
    }

    fn literal(&self, value: Value) -> Input {
        let meaning = &self.procedure.code.meaning;
        match (&meaning.origins[value], meaning.shapes[value]) {
            (&Origin::Integer(number), Shape::Integer(bits)) => {
                Integer::new(number, bits).map_or(UNKNOWN, |it| Input::Known(Lattice::Constant(it)))
            }
            _ => UNKNOWN,
        }
    }

    fn rule(&self, value: Value) -> Rule {
        if let Some(version) = self.loaded(value) {
            return Rule::Copy(self.version(version));
        }
        let (meaning, input) = (&self.procedure.code.meaning, |value| self.input(value));
        match (&meaning.origins[value], meaning.shapes[value]) {
            (Origin::Phi(incoming), _) => {
                let reached = |&(from, value)| Some((self.procedure.node(from)?, input(value)));
                Rule::Phi(incoming.iter().filter_map(reached).collect())
            }
            (&Origin::Copy(source), _) => Rule::Copy(input(source)),
            (&Origin::Arithmetic(op, left, right, _), _) => {
                Rule::Arithmetic(op, [left, right].map(input))
            }
            (&Origin::Compare(predicate, left, right), _) => {
                Rule::Compare(predicate, [left, right].map(input))
            }
            (&Origin::Cast(cast, source), Shape::Integer(bits)) => {
                Rule::Cast(cast, bits, input(source))
            }
            (&Origin::Select(condition, yes, no), _) => {
                Rule::Select([condition, yes, no].map(input))
            }
            _ => Rule::Copy(self.literal(value)),
        }
    }
}
