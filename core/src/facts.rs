//! What the analyses conclude about a module, as the data that `cutaway facts` prints.

use cranelift_entity::SecondaryMap;
use serde::Serialize;

use crate::analysis::memdep::{Dependence, Dependences, Finding, MemoryDependence};
use crate::analysis::{Body, Cfg};
use crate::formats::Module;
use crate::ir::{Code, Function, Op};
use crate::text::Diagnostic;

/// The facts of a whole input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// Each function that has a body, in file order.
    pub regions: Vec<RegionFacts>,
    /// What was wrong with the input, or was kept without being understood.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// The facts of one list of blocks. Blocks and operations are numbered from 0 in file order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RegionFacts {
    /// The symbol of its owner, without sigil or quotes.
    pub name: Option<String>,
    /// Its blocks.
    pub blocks: Vec<BlockFacts>,
    /// One entry for each reachable operation that may read or write memory.
    pub deps: Vec<OpFacts>,
}

/// A block's operations, and its place in the control flow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockFacts {
    /// The name of each operation.
    pub ops: Vec<String>,
    /// Its successors, in the format's order and with repeats.
    pub succs: Vec<usize>,
    /// Its immediate dominator.
    pub idom: Option<usize>,
    /// Its immediate post-dominator.
    pub ipdom: Option<usize>,
    /// The header of the innermost natural loop that it is in.
    #[serde(rename = "loop")]
    pub loop_header: Option<usize>,
}

/// What one operation depends on through memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OpFacts {
    /// Its block.
    pub block: usize,
    /// Its place in that block.
    pub op: usize,
    /// Whether its own block settles the question.
    pub local: bool,
    /// Where each path back from it ends.
    pub on: Vec<FindingFacts>,
}

/// Where one path back from an operation ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FindingFacts {
    /// `def`, `clobber`, `non_func_local`, `unknown`, or `non_local` for an operation that has no
    /// cross-block query.
    pub kind: &'static str,
    /// The block in which it ends.
    pub block: usize,
    /// The operation of that block at which it ends, for a def or a clobber.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<usize>,
}

/// Reads and analyses every function of `module`.
pub fn of_module(module: &dyn Module) -> Facts {
    let mut facts = Facts { regions: Vec::new(), diagnostics: module.diagnostics().to_vec() };
    for (index, symbol) in module.symbols().iter().enumerate() {
        let Some(function) = module.function(index) else { continue };
        facts.diagnostics.extend_from_slice(&function.code.diagnostics);
        facts.regions.push(of_function(&symbol.name, &function));
    }
    facts
}

fn of_function(name: &str, function: &Function) -> RegionFacts {
    let ir = &function.code.ir;
    let cfg = Cfg::new(ir, function.body);
    let block = |node| BlockFacts {
        ops: ir.ops(cfg.block(node)).map(|op| ir.op_name(op).to_owned()).collect(),
        succs: cfg.graph().successors(node).to_vec(),
        idom: cfg.dominators().parent(node),
        ipdom: cfg.post_dominators().parent(node),
        loop_header: cfg.loops().innermost(node).map(|id| cfg.loops().header(id)),
    };
    let blocks = cfg.graph().nodes().map(block).collect();
    let deps = dependences(Body::new(ir, &function.code.meaning, &cfg));
    RegionFacts { name: Some(name.to_owned()), blocks, deps }
}

fn dependences(body: Body<'_>) -> Vec<OpFacts> {
    let mut places = SecondaryMap::<Op, (usize, usize)>::new();
    for (node, &block) in body.cfg.blocks().iter().enumerate() {
        body.ir.ops(block).enumerate().for_each(|(index, op)| places[op] = (node, index));
    }
    let finding = |found: &Finding| FindingFacts {
        kind: match found.dependence {
            Dependence::Def(_) => "def",
            Dependence::Clobber(_) => "clobber",
            Dependence::NonLocal => "non_local",
            Dependence::NonFuncLocal => "non_func_local",
            Dependence::Unknown => "unknown",
        },
        block: body.cfg.node(found.block).unwrap_or_default(),
        op: found.dependence.op().map(|op| places[op].1),
    };
    let mut analysis = MemoryDependence::default();
    let of_op = |op| {
        let answer = analysis.on(body).of(op);
        let (block, op) = places[op];
        OpFacts {
            block,
            op,
            local: answer.local,
            on: answer.findings.iter().map(finding).collect(),
        }
    };
    Dependences::queries(body).map(of_op).collect()
}

/// Answers every memory dependence query of a function, and says how many findings there were.
pub fn count_findings(function: &Function) -> usize {
    let Code { ir, meaning, .. } = &*function.code;
    let cfg = Cfg::new(ir, function.body);
    let body = Body::new(ir, meaning, &cfg);
    let mut analysis = MemoryDependence::default();
    Dependences::queries(body).map(|op| analysis.on(body).of(op).findings.len()).sum()
}
