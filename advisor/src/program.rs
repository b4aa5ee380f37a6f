//! A module of LLVM IR or of assembly, with each operation tied to the user's files.

use cutaway_core::advice::Site;
use cutaway_core::analysis::{Body, Cfg};
use cutaway_core::formats::{self, Module};
use cutaway_core::graph::LoopId;
use cutaway_core::ir::{Block, Code, Function, Ir, LoopNote, Notes, Op, SourcePosition, Value};
use cutaway_core::workspace::Position;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sources::{Extent, Point, Sources};

#[derive(Default)]
pub struct Program {
    /// There is none if the text cannot be read.
    pub module: Option<Box<dyn Module>>,
    /// Those that have a body, in the module's order.
    pub functions: Vec<IrFunction>,
    /// Each frame of each operation, with the function's place, sorted.
    frames: Vec<(Point, usize, Op)>,
    by_symbol: FxHashMap<String, usize>,
}

pub struct IrFunction {
    pub symbol: String,
    pub function: Function,
    pub notes: Notes,
    pub cfg: Cfg,
    /// The start of the line on which it is defined, if that is in the user's files.
    pub defined_at: Option<Point>,
    frames: FxHashMap<Op, Vec<Frame>>,
    callees: FxHashMap<Op, String>,
    by_name: FxHashMap<String, Value>,
}

/// One of an operation's places in the user's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub point: Point,
    /// Whether that is a call, from whose inlined callee the operation comes.
    pub is_call: bool,
}

impl Program {
    pub fn read(text: &str, sources: &Sources) -> Self {
        let Ok(module) = formats::open(text.into()) else { return Self::default() };
        let mut program = Self::default();
        for (index, symbol) in module.symbols().iter().enumerate() {
            let Some(function) = module.function(index) else { continue };
            let (notes, code) = (module.notes(&function), &*function.code);
            let frames_of = |(&op, stack): (&Op, &Vec<SourcePosition>)| {
                let mut frames = Frame::all(stack, sources);
                if notes.displaced.contains(&op) {
                    frames.iter_mut().for_each(|frame| frame.is_call = true);
                }
                (op, frames)
            };
            let frames: FxHashMap<_, _> = notes.positions.iter().map(frames_of).collect();
            let place = program.functions.len();
            for (&op, frames) in &frames {
                program.frames.extend(frames.iter().map(|frame| (frame.point, place, op)));
            }
            program.by_symbol.insert(symbol.name.clone(), place);
            program.functions.push(IrFunction {
                symbol: symbol.name.clone(),
                cfg: Cfg::new(&code.ir, function.body),
                defined_at: module.defined_at(index).and_then(|at| sources.locate(&at)),
                frames,
                callees: notes.calls.iter().cloned().collect(),
                by_name: code.ir.values().map(|it| (code.value_name(it).to_owned(), it)).collect(),
                notes,
                function,
            });
        }
        program.frames.sort_unstable();
        Self { module: Some(module), ..program }
    }

    pub fn function(&self, symbol: &str) -> Option<&IrFunction> {
        self.by_symbol.get(symbol).map(|&place| &self.functions[place])
    }

    /// The operations that come from some part of the source, or were inlined there.
    pub fn ops_in(&self, extent: Extent) -> impl Iterator<Item = (&IrFunction, Op)> {
        let first = self.frames.partition_point(|frame| frame.0 < extent.start());
        let inside = self.frames[first..].iter().take_while(move |frame| extent.contains(frame.0));
        inside.map(|&(_, function, op)| (&self.functions[function], op))
    }
}

impl Frame {
    /// The frames of a stack of positions that are in the user's files, the innermost first.
    pub fn all(stack: &[SourcePosition], sources: &Sources) -> Vec<Self> {
        let frame = |(depth, at)| Some(Self { point: sources.locate(at)?, is_call: depth > 0 });
        stack.iter().enumerate().filter_map(frame).collect()
    }
}

impl IrFunction {
    pub fn code(&self) -> &Code {
        &self.function.code
    }

    pub fn ir(&self) -> &Ir {
        &self.code().ir
    }

    pub fn body(&self) -> Body<'_> {
        Body::new(self.ir(), &self.code().meaning, &self.cfg)
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.cfg.blocks().iter().flat_map(|&block| self.ir().ops(block))
    }

    /// The value with this name, which has its sigil.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.by_name.get(name).copied()
    }

    /// The symbol of the function that a direct call calls.
    pub fn callee(&self, op: Op) -> Option<&str> {
        self.callees.get(&op).map(String::as_str)
    }

    /// Whether an operation takes or gives a vector.
    pub fn has_vectors(&self, op: Op) -> bool {
        let mut types = self.code().op_text(op).split('<').skip(1);
        types.any(|ty| {
            ty.split_once(" x ").is_some_and(|(n, _)| n == "vscale" || n.parse::<u32>().is_ok())
        })
    }

    /// An operation's own place, then each call that it was inlined through.
    pub fn stack(&self, op: Op) -> &[SourcePosition] {
        self.notes.positions.get(&op).map_or(&[], Vec::as_slice)
    }

    /// Those of them that are in the user's files.
    pub fn frames(&self, op: Op) -> &[Frame] {
        self.frames.get(&op).map_or(&[], Vec::as_slice)
    }

    /// The innermost of those.
    pub fn frame(&self, op: Op) -> Option<Frame> {
        self.frames(op).first().copied()
    }

    /// An operation as a report names it. One without a place cannot be found again.
    pub fn site(&self, op: Op) -> Option<Site> {
        let position = |at: &SourcePosition| Position {
            file: at.file.to_string(),
            line: at.line,
            column: at.column,
        };
        Some(Site {
            function: self.symbol.clone(),
            opcode: self.ir().op_name(op).to_owned(),
            stack: self.notes.positions.get(&op)?.iter().map(position).collect(),
        })
    }

    /// Its natural loops.
    pub fn loops(&self) -> impl Iterator<Item = IrLoop<'_>> {
        self.cfg.loops().ids().map(|id| IrLoop { function: self, id })
    }

    /// The innermost loop around an operation.
    pub fn loop_of(&self, op: Op) -> Option<IrLoop<'_>> {
        let id = self.cfg.loops().innermost(self.cfg.node(self.ir().block_of(op)?)?)?;
        Some(IrLoop { function: self, id })
    }
}

/// A natural loop of a function.
#[derive(Clone, Copy)]
pub struct IrLoop<'a> {
    pub function: &'a IrFunction,
    pub id: LoopId,
}

impl<'a> IrLoop<'a> {
    /// The innermost loops around some operations, each once.
    pub fn around(ops: impl Iterator<Item = (&'a IrFunction, Op)>) -> impl Iterator<Item = Self> {
        let mut seen = FxHashSet::default();
        let loops = ops.filter_map(|(function, op)| function.loop_of(op));
        loops.filter(move |it| seen.insert((&it.function.symbol, it.id)))
    }

    pub fn header(self) -> Block {
        self.function.cfg.block(self.function.cfg.loops().header(self.id))
    }

    /// The name by which `opt`'s reports call it.
    pub fn name(self) -> &'a str {
        self.function.code().block_name(self.header())
    }

    pub fn parent(self) -> Option<Self> {
        self.function.cfg.loops().parent(self.id).map(|id| Self { id, ..self })
    }

    pub fn contains(self, block: Block) -> bool {
        let cfg = &self.function.cfg;
        cfg.node(block).is_some_and(|node| cfg.loops().contains(self.id, node))
    }

    /// The operation of this loop that computes a value, unless the value comes from outside.
    pub fn definition(self, value: Value) -> Option<Op> {
        let ir = self.function.ir();
        ir.defining_op(value).filter(|&op| ir.block_of(op).is_some_and(|it| self.contains(it)))
    }

    pub fn is_innermost(self) -> bool {
        let loops = self.function.cfg.loops();
        loops.nodes(self.id).iter().all(|&node| loops.innermost(node) == Some(self.id))
    }

    /// Its blocks and those of its inner loops, in the function's order.
    pub fn blocks(self) -> Vec<Block> {
        let mut nodes = self.function.cfg.loops().nodes(self.id).to_vec();
        nodes.sort_unstable();
        nodes.into_iter().map(|node| self.function.cfg.block(node)).collect()
    }

    pub fn ops(self) -> impl Iterator<Item = Op> + use<'a> {
        self.blocks().into_iter().flat_map(move |block| self.function.ir().ops(block))
    }

    /// Whether it is made from a part of the source. Some operations may have been moved in from
    /// around that.
    pub fn comes_from(self, extent: Extent) -> bool {
        let (mut located, mut inside) = (0, 0);
        for frames in self.ops().map(|op| self.function.frames(op)).filter(|it| !it.is_empty()) {
            located += 1;
            inside += usize::from(frames.iter().any(|frame| extent.contains(frame.point)));
        }
        4 * inside >= 3 * located
    }

    /// The branches back to its header.
    pub fn latches(self) -> impl Iterator<Item = Op> + use<'a> {
        let ir = self.function.ir();
        let sources = ir.predecessors(self.header()).filter(move |&block| self.contains(block));
        sources.filter_map(|block| ir.terminator(block))
    }

    pub fn is_latch(self, branch: Op) -> bool {
        self.latches().any(|latch| latch == branch)
    }

    /// Each branch that may leave it, with a block that it leaves for.
    pub fn exits(self) -> impl Iterator<Item = (Op, Block)> + use<'a> {
        let ir = self.function.ir();
        self.blocks().into_iter().filter_map(move |block| {
            ir.terminator(block).zip(ir.successors(block).find(|&to| !self.contains(to)))
        })
    }

    /// Whether the vectoriser made it: it is a vector loop, or the scalar loop beside one.
    pub fn is_vectorized(self) -> bool {
        self.has_property(LoopNote::VECTORIZED)
    }

    /// Whether its identifier has a property, such as `llvm.loop.peeled.count`.
    pub fn has_property(self, name: &str) -> bool {
        let mut notes = self.latches().filter_map(|latch| self.function.notes.loops.get(&latch));
        notes.any(|note| note.properties.iter().any(|property| property == name))
    }
}
