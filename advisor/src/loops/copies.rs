//! Which source loop each loop of the IR is a copy of, and what the vectoriser said of that copy.

use std::collections::VecDeque;

use cutaway_core::formats::llvm::scev::{LoopCounts, Scev};
use cutaway_core::graph::DepthFirst;
use cutaway_core::ir::meaning::Origin;
use cutaway_core::ir::{Op, SourcePosition, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::{Analyses, Evidence};
use crate::loop_access::LoopAccess;
use crate::names::Names;
use crate::program::{Frame, IrFunction, IrLoop};
use crate::remarks::Record;
use crate::sources::{Extent, Point};
use crate::syntax::{Node, NodeKind, Syntax};

pub const VECTORISER: &str = "loop-vectorize";

/// Where a loop is written.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    Statement(Node<'a>),
    /// It was inlined from a library, by the call that has this point.
    Library(Point),
    /// It is made of jumps or of recursion, and starts about here.
    Other(Point),
}

/// One loop of the IR that the vectoriser was given.
pub struct LoopCopy<'a> {
    pub ir: IrLoop<'a>,
    pub names: Names<'a>,
    /// What the vectoriser said of it, each with its place among all the records.
    pub records: Vec<(usize, &'a Record)>,
    analyses: Option<&'a Analyses>,
}

impl<'a> Home<'a> {
    pub fn extent(self) -> Extent {
        match self {
            Self::Statement(statement) => statement.extent(),
            Self::Library(point) | Self::Other(point) => point.into(),
        }
    }

    pub fn statement(self) -> Option<Node<'a>> {
        if let Self::Statement(statement) = self { Some(statement) } else { None }
    }

    /// The source loop that a loop of the IR is made from, unless it has nothing of the user's.
    pub fn of(ir_loop: IrLoop, syntax: &'a Syntax) -> Option<Self> {
        if let Some(statement) = directed(ir_loop, syntax) {
            return Some(Self::Statement(statement));
        }
        let home = Self::covering(ir_loop, syntax)?;
        // A cycle that `goto` makes inside a loop is a loop of its own.
        let jumps = |node: Node| node.descendants().any(|it| it.class() == "GotoStmt");
        let outer = || Self::covering(ir_loop.parent()?, syntax)?.statement();
        let is_named = ir_loop
            .latches()
            .any(|it| ir_loop.function.notes.loops.get(&it).is_some_and(|it| !it.start.is_empty()));
        match Frame::all(start(ir_loop), &syntax.sources).first() {
            Some(start)
                if !is_named
                    && home.statement().is_some_and(|it| outer() == Some(it) && jumps(it)) =>
            {
                Some(Self::Other(start.point))
            }
            _ => Some(home),
        }
    }

    /// The innermost place in the source that holds a loop of the IR.
    fn covering(ir_loop: IrLoop, syntax: &'a Syntax) -> Option<Self> {
        let function = ir_loop.function;
        let located = ir_loop.ops().map(|op| function.frames(op)).find(|it| !it.is_empty());
        // clang's loops say where they start, until a pass loses that. rustc's never do.
        let notes = ir_loop.latches().filter_map(|latch| function.notes.loops.get(&latch));
        let starts = notes.map(|note| Frame::all(&note.start, &syntax.sources));
        let branches = ir_loop.latches().chain(ir_loop.exits().map(|(branch, _)| branch));
        let stacks = Vec::from_iter(
            starts.chain(branches.map(|op| function.frames(op)).chain(located).map(Vec::from)),
        );
        let mut homes = stacks.iter().flat_map(|frames| Self::around(frames, syntax));
        homes.find(|home| ir_loop.comes_from(home.extent())).or_else(|| {
            let start = Frame::all(start(ir_loop), &syntax.sources).first().copied();
            Some(Self::Other(start.or(stacks.concat().first().copied())?.point))
        })
    }

    /// The loops that an operation with these frames may be the branch of, the innermost first.
    fn around(frames: &[Frame], syntax: &'a Syntax) -> Vec<Self> {
        let mut homes = Vec::new();
        for (depth, &Frame { point, is_call }) in frames.iter().enumerate() {
            let mut loops = syntax.around(point);
            loops.retain(|node| node.loop_parts().is_some());
            // The calls by which a `for` advances its iterator are a part of it.
            let advances = loops.last().is_some_and(|it| {
                let range = it.loop_parts().and_then(|parts| parts.range);
                it.kind() == NodeKind::ForEach && range.is_some_and(|range| point <= range.start())
            });
            if is_call && depth == 0 && !advances {
                homes.push(Self::Library(point));
            }
            // Several loops of one macro have one place, and the outermost stands for them.
            loops.dedup_by_key(|node| node.start());
            homes.extend(loops.into_iter().rev().map(Self::Statement));
        }
        homes
    }
}

/// The statement under an OpenMP directive, whose loop starts at the directive.
fn directed<'a>(ir_loop: IrLoop, syntax: &'a Syntax) -> Option<Node<'a>> {
    let start = Frame::all(start(ir_loop), &syntax.sources).first().copied()?;
    let directive =
        syntax.around(start.point).into_iter().rfind(|it| it.class().starts_with("OMP"));
    directive
        .filter(|it| it.start() == start.point)?
        .descendants()
        .find(|it| it.loop_parts().is_some())
}

/// Every loop of a function, with what the vectoriser said of it.
pub fn of_function<'a>(
    evidence: &'a Evidence<'a>,
    function: &'a IrFunction,
    records: &[(usize, &'a Record)],
) -> Vec<LoopCopy<'a>> {
    let (names, analyses) = (evidence.names(function), evidence.analyses.get(&function.symbol));
    let copy = |ir| LoopCopy { ir, names, records: Vec::new(), analyses };
    let mut copies = Vec::from_iter(function.loops().map(copy));

    // A remark has only its innermost place, which many loops may share. Their order tells them apart.
    let mut waiting = FxHashMap::<(u32, u32), VecDeque<usize>>::default();
    let order = in_vectorisers_order(function);
    for ir_loop in &order {
        let place = start(*ir_loop).first().map_or((0, 0), |at| (at.line, at.column));
        waiting.entry(place).or_default().push_back(ir_loop.id);
    }
    let mut unplaced = Vec::new();
    for group in records.split_inclusive(|(_, record)| is_verdict(record)) {
        let location = group.last().and_then(|(_, verdict)| verdict.location.as_ref());
        let place = location.map_or((0, 0), |at| (at.line, at.column));
        match waiting.get_mut(&place).and_then(VecDeque::pop_front) {
            Some(id) => copies[id].records = group.to_vec(),
            None => unplaced.push(group),
        }
    }
    let unjudged = Vec::from_iter(order.iter().filter(|it| copies[it.id].records.is_empty()));
    if unjudged.len() == unplaced.len() {
        for (ir_loop, group) in unjudged.into_iter().zip(unplaced) {
            copies[ir_loop.id].records = group.to_vec();
        }
    }
    copies
}

/// Whether a remark is the last that the vectoriser makes of a loop.
pub fn is_verdict(record: &Record) -> bool {
    match &*record.kind {
        "Passed" => true,
        // What it says of interleaving follows.
        "Missed" => record.name != "VectorizationNotBeneficial",
        _ => ["AllDisabled", "UncountableEarlyExitLoopsDisabled"].contains(&&*record.name),
    }
}

/// The innermost loops. The vectoriser takes the nests from first to last, and the loops of one
/// nest from last to first.
fn in_vectorisers_order(function: &IrFunction) -> Vec<IrLoop<'_>> {
    let mut rank = vec![0; function.cfg.blocks().len()];
    for (node, place) in DepthFirst::new(function.cfg.graph(), [0]).postorder.into_iter().zip(0..) {
        rank[node] = place;
    }
    let mut innermost = Vec::from_iter(function.loops().filter(|it| it.is_innermost()));
    innermost.sort_by_cached_key(|&ir_loop| {
        let nest = std::iter::successors(Some(ir_loop), |it| it.parent());
        let mut ranks: Vec<i64> = nest.map(|it| rank[function.cfg.loops().header(it.id)]).collect();
        ranks.reverse();
        ranks[0] = -ranks[0];
        ranks
    });
    innermost
}

/// The place that LLVM's remarks give a loop, and the calls that it was inlined through.
pub fn start(ir_loop: IrLoop<'_>) -> &[SourcePosition] {
    let (function, ir) = (ir_loop.function, ir_loop.function.ir());
    let starts =
        ir_loop.latches().map(|latch| function.notes.loops.get(&latch).map(|it| &*it.start));
    let starts = Vec::from_iter(starts);
    let recorded =
        starts.first().copied().flatten().filter(|_| starts.iter().all(|it| *it == starts[0]));
    let entries = ir.predecessors(ir_loop.header()).filter(|&block| !ir_loop.contains(block));
    let branches = entries.take(1).chain([ir_loop.header()]).filter_map(|it| ir.terminator(it));
    let mut stacks = recorded.into_iter().chain(branches.map(|branch| function.stack(branch)));
    stacks.find(|stack| !stack.is_empty()).unwrap_or_default()
}

impl<'a> LoopCopy<'a> {
    pub fn function(&self) -> &'a IrFunction {
        self.ir.function
    }

    /// The vectoriser's remark of this name.
    pub fn record(&self, name: &str) -> Option<&'a Record> {
        self.records.iter().map(|&(_, record)| record).find(|record| record.name == name)
    }

    /// Whether it is a library's loop in a library's function. Code of the user's, such as a closure,
    /// may have been inlined into it.
    pub fn is_out_of_line(&self) -> bool {
        let function = self.function();
        let is_placed_elsewhere =
            |latch| !function.stack(latch).is_empty() && function.frames(latch).is_empty();
        function.defined_at.is_none() && self.ir.latches().all(is_placed_elsewhere)
    }

    /// Whether a pragma tells the vectoriser to leave it alone.
    pub fn is_forbidden(&self) -> bool {
        let mut notes = self.ir.latches().filter_map(|it| self.function().notes.loops.get(&it));
        notes.any(|note| note.vector_width == Some(1))
            || ["AllDisabled", "MissedExplicitlyDisabled"]
                .iter()
                .any(|it| self.record(it).is_some())
    }

    /// The operations that a remark may be about.
    pub fn ops_at(&self, record: &Record) -> Vec<Op> {
        let place = record.location.as_ref().map(|at| (at.line, at.column));
        let is_there = |&op: &Op| {
            self.function().stack(op).first().is_some_and(|at| Some((at.line, at.column)) == place)
        };
        self.ir.ops().filter(is_there).collect()
    }

    pub fn counts(&self) -> Option<&'a LoopCounts> {
        self.analyses?.evolution.counts(self.ir.name())
    }

    /// How often the loop goes round before this branch leaves it, if that is known beforehand.
    pub fn exit_count(&self, branch: Op) -> Option<&'a Scev> {
        let (counts, function) = (self.counts()?, self.function());
        let block = function.code().block_name(function.ir().block_of(branch)?);
        match counts.exits.iter().find(|(name, _)| name == block) {
            Some((_, count)) => count.as_ref(),
            None => counts.exact.as_ref(),
        }
    }

    /// Whether that is known of any of its exits.
    pub fn is_counted(&self) -> bool {
        self.ir.exits().any(|(branch, _)| self.exit_count(branch).is_some())
    }

    pub fn access_analysis(&self) -> Option<&'a LoopAccess> {
        self.analyses?.accesses.get(self.ir.name())
    }

    /// What scalar evolution makes of a value, if `opt` has run.
    pub fn formula(&self, value: Value) -> Option<Scev> {
        let name = self.function().code().value_name(value);
        Some(match (self.analyses?.formulas.get(name), self.function().body().origin(value)) {
            (Some(formula), _) => formula.clone(),
            (None, &Origin::Integer(number)) => Scev::Constant(number),
            (None, _) => Scev::Value(name.to_owned()),
        })
    }

    /// The start and the step of a value that changes by the same amount in each iteration.
    pub fn affine(&self, value: Value) -> Option<(Scev, Scev)> {
        let formula = self.formula(value)?;
        formula.affine(self.ir.name()).map(|(start, step)| (start.clone(), step.clone()))
    }

    /// The loads, calls and phis of the loop that a value is computed from, apart from counters.
    pub fn inputs(&self, value: Value) -> Vec<Op> {
        let function = self.function();
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            let Some(op) = self.ir.definition(value).filter(|&op| seen.insert(op)) else {
                continue;
            };
            if self.carried_to(op).is_none() && !function.body().effect(op).touches_memory() {
                pending.extend(function.ir().operands(op));
            } else if self.affine(value).is_none() {
                found.push(self.load_behind(op).unwrap_or(op));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The value that a phi of its header gets from the iteration before.
    pub fn carried_to(&self, phi: Op) -> Option<Value> {
        let code = self.function().code();
        let incoming = code.phi(phi).filter(|_| code.ir.block_of(phi) == Some(self.ir.header()))?;
        incoming.iter().find(|&&(block, _)| self.ir.contains(block)).map(|&(_, value)| value)
    }

    /// GVN may move a load to the end of the iteration before, and leave a phi in its place.
    fn load_behind(&self, phi: Op) -> Option<Op> {
        let load = self.ir.definition(self.carried_to(phi)?)?;
        let address = self.function().body().effect(load).access()?.location.pointer;
        self.ir.definition(address).is_none().then_some(load)
    }

    /// Its loads and stores, each with its address.
    pub fn accesses(&self) -> impl Iterator<Item = (Op, Value)> + use<'a> {
        let body = self.function().body();
        self.ir.ops().filter_map(move |op| Some((op, body.effect(op).access()?.location.pointer)))
    }

    pub fn writes(&self, op: Op) -> bool {
        self.function().body().effect(op).mod_ref().writes()
    }
}
