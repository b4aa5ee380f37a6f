//! What the analyses conclude about a module, as the data that `cutaway facts` prints.

use serde::Serialize;

use crate::analysis::Cfg;
use crate::formats::Module;
use crate::ir::Function;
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
    RegionFacts { name: Some(name.to_owned()), blocks: cfg.graph().nodes().map(block).collect() }
}
