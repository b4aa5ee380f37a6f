//! IR together with the text that it was read from, and what it means.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::meaning::{Origin, Traits};
use super::{Block, Edge, Ir, Meaning, Op, Region, Value};
use crate::text::Diagnostic;

/// The result of reading a piece of text.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// The whole input, which every span points into.
    pub text: Rc<String>,
    /// The structure.
    pub ir: Ir,
    /// What its operations do, in the vocabulary of the analyses.
    pub meaning: Meaning,
    /// What was wrong, or was kept without being understood.
    pub diagnostics: Vec<Diagnostic>,
}

impl Code {
    /// An operation, as it is written.
    pub fn op_text(&self, op: Op) -> &str {
        self.ir.op_span(op).of(&self.text)
    }

    /// A value's name, with its sigil.
    pub fn value_name(&self, value: Value) -> &str {
        self.ir.value_name(value).of(&self.text)
    }

    /// A block's name, without its sigil.
    pub fn block_name(&self, block: Block) -> &str {
        self.ir.block_name(block).of(&self.text)
    }

    /// Whether the operation is known to end its block.
    pub fn is_terminator(&self, op: Op) -> bool {
        !self.ir.edges(op).is_empty() || self.meaning.traits[op].contains(Traits::TERMINATOR)
    }

    /// The value that a phi has for each predecessor, if the operation is a phi.
    pub fn phi(&self, op: Op) -> Option<&[(Block, Value)]> {
        match &self.meaning.origins[self.ir.result(op)?] {
            Origin::Phi(incoming) => Some(incoming),
            _ => None,
        }
    }
}

/// An operation with a body: the unit that is analysed and drawn. Functions may share their code.
#[derive(Clone, Debug)]
pub struct Function {
    /// The code that it is part of.
    pub code: Rc<Code>,
    /// The operation that holds the body.
    pub op: Op,
    /// Its blocks.
    pub body: Region,
}

/// A place in the program that the IR was compiled from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    /// The file, as the debug information spells it.
    pub file: Rc<str>,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1; 0 if it is unknown.
    pub column: u32,
}

/// A block's declaration of where the selection or the loop that it starts will end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    /// The operation that makes it, in the header block.
    pub op: Op,
    /// The first block after the construct.
    pub merge: Block,
    /// For a loop, the block at which the next iteration is prepared.
    pub continues: Option<Block>,
}

/// What the producer and the optimiser have recorded of a loop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoopNote {
    /// Where its statement starts, then each call that it was inlined through. It may be empty.
    pub start: Vec<SourcePosition>,
    /// The names of its properties, such as `llvm.loop.isvectorized`.
    pub properties: Vec<String>,
    /// The width that a pragma asks for. `vectorize(disable)` asks for 1.
    pub vector_width: Option<u32>,
}

impl LoopNote {
    /// The property of each loop that LLVM's vectoriser leaves, the scalar one too.
    pub const VECTORIZED: &str = "llvm.loop.isvectorized";
}

/// How many elements a vector has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lanes {
    /// The number.
    pub count: u32,
    /// Whether it is times a factor of the machine.
    pub is_scalable: bool,
}

/// An inlined call's place among [`Notes::inlined_calls`].
pub type InlinedCallId = usize;

/// A call that the optimiser has replaced with a copy of its callee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedCall {
    /// The callee's name in the source.
    pub callee: String,
    /// Where the call is written, if that is known.
    pub site: Option<SourcePosition>,
    /// The inlined call in whose callee it is written.
    pub parent: Option<InlinedCallId>,
}

/// What helps a person to read a function, and changes no analysis.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Where each operation came from: its own place, then each call that it was inlined through.
    pub positions: FxHashMap<Op, Vec<SourcePosition>>,
    /// Those that were hoisted or merged, and have lost their own place but not those of the calls.
    pub displaced: FxHashSet<Op>,
    /// The calls that were inlined, each after the one that it is in.
    pub inlined_calls: Vec<InlinedCall>,
    /// The innermost of them for each operation that comes from one.
    pub inlined_through: FxHashMap<Op, InlinedCallId>,
    /// The source variables that values hold.
    pub variables: FxHashMap<Value, String>,
    /// The source variables whose addresses values are.
    pub addresses: FxHashMap<Value, String>,
    /// The edges that branch weights favour over their siblings.
    pub likely: FxHashSet<Edge>,
    /// The edges that branch weights give less than a thousandth of the traffic.
    pub unlikely: FxHashSet<Edge>,
    /// The edges that the last edit made or changed.
    pub changed: FxHashSet<Edge>,
    /// Each direct call, with its callee's name.
    pub calls: Vec<(Op, String)>,
    /// The loops that say something of themselves, by a branch back to their header.
    pub loops: FxHashMap<Op, LoopNote>,
    /// The first vector type that each operation names, in a function with a vectorised loop.
    pub lanes: FxHashMap<Op, Lanes>,
    /// What structured control flow declares of itself.
    pub merges: Vec<Merge>,
}
