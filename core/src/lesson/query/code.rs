//! The words for blocks and operations.
//!
//! Control flow is that of the flattened function, so `in-loop` also means inside an `scf.for`.

use super::term::WordKind::{KeepsCode as Keeps, MovesCode as Moves};
use super::term::{QueryWord, fits, word};
use crate::analysis::memdep::{Dependence, Dependences, MemoryDependence};
use crate::analysis::{Body, Cfg, Fault, flatten, verify};
use crate::graph::Node;
use crate::ir::{Block, Definition, Function, Ir, Merge, Op, Value};
use crate::lesson::evaluator::Evaluator;
use crate::text::Diagnostic;
use crate::view::format;
use crate::view::graph::FunctionContext;
use crate::view::selection::Target;

#[rustfmt::skip]
pub(super) const WORDS: &[QueryWord] = &[
    word("op [NAME]", "an operation {}", Keeps(|code, it, name| it.op().is_some_and(|op| fits(code.ir().op_name(op), name)))),
    word("block [NAME]", "a block {}", Keeps(|code, it, name| it.op().is_none() && fits(code.written(it), name))),
    word("with TEXT", "written with {}", Keeps(|code, it, text| code.written(it).contains(text))),
    word("line N", "from line {} of the source", Keeps(|code, it, line| code.line(it) == line.parse().ok())),
    word("invalid", "invalid", Keeps(|code, it, _| code.is_invalid(it))),
    word("refused", "in a module that is refused", Keeps(|code, _, _| code.context.module.diagnostics().iter().any(Diagnostic::is_error))),
    word("in-loop", "in a loop", Keeps(|code, it, _| code.depth(it) > 0)),
    word("depth N", "at loop depth {}", Keeps(|code, it, depth| Ok(code.depth(it)) == depth.parse())),
    word("loop-header", "a loop's header", Keeps(|code, it, _| code.test(it, |cfg, node| cfg.loops().headed_by(node).is_some()))),
    word("irreducible", "a way into an irreducible cycle", Keeps(|code, it, _| code.test(it, enters_irreducibly))),
    word("words N", "{} words long", Keeps(|code, it, count| code.word_count(it) == count.parse().ok())),

    word("its-block", "the block of", Moves(|code, it, _| code.block(it).map(Target::Block).into_iter().collect())),
    word("its-ops", "an operation of", Moves(|code, it, _| code.contents(it))),
    word("parent", "the operation that holds", Moves(|code, it, _| ops(code.block(it).and_then(|block| code.ir().parent_op(block))))),
    word("successors", "a successor of", Moves(|code, it, _| code.blocks(it, |cfg, node| cfg.graph().successors(node).to_vec()))),
    word("predecessors", "a predecessor of", Moves(|code, it, _| code.blocks(it, |cfg, node| cfg.graph().predecessors(node).to_vec()))),
    word("idom", "the immediate dominator of", Moves(|code, it, _| code.blocks(it, |cfg, node| Vec::from_iter(cfg.dominators().parent(node))))),
    word("ipdom", "the immediate post-dominator of", Moves(|code, it, _| code.blocks(it, |cfg, node| Vec::from_iter(cfg.post_dominators().parent(node))))),
    word("dominated", "strictly dominated by", Moves(|code, it, _| code.blocks(it, strictly_dominated))),
    word("frontier", "in the dominance frontier of", Moves(|code, it, _| code.blocks(it, frontier))),
    word("header", "the header of the innermost loop around", Moves(|code, it, _| code.blocks(it, |cfg, node| Vec::from_iter(header(cfg, node))))),
    word("latches", "a latch of the innermost loop around", Moves(|code, it, _| code.blocks(it, latches))),
    word("merge", "the merge block of", Moves(|code, it, _| code.declared(it, |merge| Some(merge.merge)))),
    word("continue", "the continue target of", Moves(|code, it, _| code.declared(it, |merge| merge.continues))),

    word("inputs", "what defines an operand of", Moves(|code, it, _| code.inputs(it))),
    word("users", "a user of", Moves(|code, it, _| code.users(it))),
    word("word N", "what defines the id in word {} of", Moves(|code, it, number| code.named_in_word(it, number).into_iter().collect())),

    word("def", "a def for", Moves(|code, it, _| code.dependences(it, |it| matches!(it, Dependence::Def(_))))),
    word("clobber", "a clobber for", Moves(|code, it, _| code.dependences(it, |it| matches!(it, Dependence::Clobber(_))))),
    word("dependents", "dependent on", Moves(|code, it, _| code.dependents(it))),
    word("loop-writers", "a write in the loop that may change the value of", Moves(|code, it, _| code.loop_writers(it))),
];

/// The name of a block, or the text of an operation.
pub(super) fn name(evaluator: &mut Evaluator, target: Target) -> String {
    let name = |context: FunctionContext| match target {
        Target::Op(op) => context.line(op, false).text().to_owned(),
        Target::Block(block) => context.block_name(block).to_owned(),
    };
    evaluator.context().map(name).unwrap_or_default()
}

fn ops(ops: impl IntoIterator<Item = Op>) -> Vec<Target> {
    ops.into_iter().map(Target::Op).collect()
}

/// A function, with its analyses.
pub(super) struct AnalysedFunction<'a> {
    context: FunctionContext<'a>,
    flat: Function,
    cfg: Cfg,
    memory: MemoryDependence,
    /// What the verifier reports errors in.
    faulty: Vec<Target>,
}

impl<'a> AnalysedFunction<'a> {
    pub(super) fn of(evaluator: &'a mut Evaluator) -> Option<Self> {
        let context = evaluator.context()?;
        let function = &context.state.function;
        let flat = flatten(function);
        let cfg = Cfg::new(&flat.code.ir, flat.body);
        let faults = verify(function).into_iter();
        let faulty = faults.map(|fault| at_fault(fault, &function.code.ir)).collect();
        Some(Self { context, flat, cfg, memory: MemoryDependence::default(), faulty })
    }

    fn ir(&self) -> &'a Ir {
        &self.context.state.function.code.ir
    }

    /// A block's name, or an operation's text up to its regions.
    fn written(&self, target: Target) -> &'a str {
        match target {
            Target::Block(block) => self.context.block_name(block),
            Target::Op(op) => {
                let text = self.context.state.function.code.op_text(op);
                let has_regions = !self.ir().regions(op).is_empty();
                text.lines().next().filter(|_| has_regions).unwrap_or(text)
            }
        }
    }

    fn line(&self, target: Target) -> Option<u32> {
        Some(self.context.state.source_position(target.op()?)?.line)
    }

    /// Whether the verifier, the reader or an outside validator complains of it.
    fn is_invalid(&self, target: Target) -> bool {
        let FunctionContext { module, state } = self.context;
        let mut said = module.diagnostics().iter().chain(&state.function.code.diagnostics);
        self.faulty.contains(&target)
            || said.any(|it| it.is_error() && state.span(target).contains(it.span.start))
    }

    fn block(&self, target: Target) -> Option<Block> {
        match target {
            Target::Block(block) => Some(block),
            Target::Op(op) => self.ir().block_of(op),
        }
    }

    fn contents(&self, target: Target) -> Vec<Target> {
        match target {
            Target::Block(block) => ops(self.ir().ops(block)),
            Target::Op(op) => ops(self.ir().children(op)),
        }
    }

    fn node(&self, target: Target) -> Option<Node> {
        self.cfg.node(match target {
            Target::Block(block) => block,
            Target::Op(op) => self.flat.code.ir.block_of(op)?,
        })
    }

    fn depth(&self, target: Target) -> usize {
        let loops = self.cfg.loops();
        self.node(target).and_then(|node| loops.innermost(node)).map_or(0, |id| loops.depth(id))
    }

    fn test(&self, target: Target, test: fn(&Cfg, Node) -> bool) -> bool {
        self.node(target).is_some_and(|node| test(&self.cfg, node))
    }

    /// The blocks that some nodes are, or are pieces of.
    fn blocks(&self, target: Target, find: fn(&Cfg, Node) -> Vec<Node>) -> Vec<Target> {
        let mut nodes = self.node(target).map(|node| find(&self.cfg, node)).unwrap_or_default();
        nodes.sort_unstable();
        let span = |node| self.flat.code.ir.block_span(self.cfg.block(node));
        let all = || self.context.state.targets().iter().copied().filter(|it| it.op().is_none());
        nodes
            .into_iter()
            .filter_map(|node| all().find(|it| it.span(self.ir()) == span(node)))
            .collect()
    }

    fn declared(&self, target: Target, part: fn(&Merge) -> Option<Block>) -> Vec<Target> {
        let merges = self.context.state.notes.merges.iter();
        let own = merges.filter(|merge| self.ir().block_of(merge.op) == self.block(target));
        own.filter_map(part).map(Target::Block).collect()
    }

    fn definition(&self, value: Value) -> Option<Target> {
        match self.ir().definition(value) {
            Definition::Result(op) => Some(Target::Op(op)),
            Definition::Argument(block) => Some(Target::Block(block)),
            Definition::Outside => None,
        }
    }

    fn inputs(&self, target: Target) -> Vec<Target> {
        let uses = target.op().into_iter().flat_map(|op| self.ir().all_uses_by(op));
        uses.filter_map(|place| self.definition(self.ir().used(place))).collect()
    }

    fn users(&self, target: Target) -> Vec<Target> {
        let values = match target {
            Target::Op(op) => self.ir().results(op),
            Target::Block(block) => self.ir().arguments(block),
        };
        ops(values.iter().flat_map(|&value| self.ir().uses(value)).map(|it| self.ir().user(it)))
    }

    fn word_count(&self, target: Target) -> Option<usize> {
        Some(format::of(self.context.module).encoding(target.span(self.ir()))?.len())
    }

    fn named_in_word(&self, target: Target, number: &str) -> Option<Target> {
        let view = format::of(self.context.module);
        let definition = view.definition_in_word(target.span(self.ir()), number.parse().ok()?)?;
        let mut all = self.context.state.targets().iter().copied();
        all.find(|it| definition.contains(it.span(self.ir()).start))
    }

    fn analysis(&mut self) -> Dependences<'_> {
        self.memory.on(Body::new(&self.flat.code.ir, &self.flat.code.meaning, &self.cfg))
    }

    fn dependences(&mut self, target: Target, is_wanted: fn(Dependence) -> bool) -> Vec<Target> {
        let access = target.op().filter(|&op| self.flat.code.meaning.effects[op].touches_memory());
        let findings = access.map(|op| self.analysis().of(op).findings).unwrap_or_default();
        let found = findings.into_iter().map(|finding| finding.dependence);
        ops(found.filter(|&it| is_wanted(it)).filter_map(Dependence::op))
    }

    fn dependents(&mut self, target: Target) -> Vec<Target> {
        let all = self.context.state.targets().iter().copied();
        all.filter(|&asker| self.dependences(asker, |_| true).contains(&target)).collect()
    }

    fn loop_writers(&mut self, target: Target) -> Vec<Target> {
        let found = target.op().and_then(|op| self.analysis().loop_writers(op));
        ops(found.into_iter().flat_map(|found| found.writers).map(|(writer, _)| writer))
    }
}

fn at_fault(fault: Fault, ir: &Ir) -> Target {
    match fault {
        Fault::NoTerminator(block) => Target::Block(block),
        Fault::NoTarget(edge) | Fault::IntoEntry(edge) | Fault::ArgumentCount(edge) => {
            Target::Op(ir.edge_terminator(edge))
        }
        Fault::EarlyTerminator(op)
        | Fault::Undefined(op, _)
        | Fault::NotDominated(op, _)
        | Fault::YieldCount(op)
        | Fault::LatePhi(op)
        | Fault::PhiLacks(op, _)
        | Fault::PhiNonPredecessor(op, _) => Target::Op(op),
    }
}

fn strictly_dominated(cfg: &Cfg, node: Node) -> Vec<Node> {
    let is_below = |&other: &Node| other != node && cfg.dominators().dominates(node, other);
    cfg.graph().nodes().filter(is_below).collect()
}

/// The dominance frontier: the nodes that `node` does not strictly dominate, but that have a
/// predecessor which it dominates.
fn frontier(cfg: &Cfg, node: Node) -> Vec<Node> {
    let dominates = |other| cfg.dominators().dominates(node, other);
    let leaving =
        cfg.graph().edges().filter(|&(from, to)| dominates(from) && (to == node || !dominates(to)));
    leaving.map(|(_, to)| to).collect()
}

fn header(cfg: &Cfg, node: Node) -> Option<Node> {
    cfg.loops().innermost(node).map(|id| cfg.loops().header(id))
}

fn latches(cfg: &Cfg, node: Node) -> Vec<Node> {
    let sources = |header| {
        let all = cfg.graph().predecessors(header).iter().copied();
        all.filter(move |&from| cfg.dominators().dominates(header, from))
    };
    header(cfg, node).into_iter().flat_map(sources).collect()
}

/// Whether a cycle comes back to `node` below its immediate dominator, from a block that it does
/// not dominate. That cycle can then be entered elsewhere too.
fn enters_irreducibly(cfg: &Cfg, node: Node) -> bool {
    let (graph, dominators) = (cfg.graph(), cfg.dominators());
    let Some(parent) = dominators.parent(node) else { return false };
    let (mut seen, mut work) = (vec![false; graph.len()], vec![node]);
    while let Some(from) = work.pop() {
        for &to in graph.successors(from) {
            if to == node && !dominators.dominates(node, from) {
                return true;
            }
            let is_below = to != parent && dominators.dominates(parent, to);
            if is_below && !std::mem::replace(&mut seen[to], true) {
                work.push(to);
            }
        }
    }
    false
}
