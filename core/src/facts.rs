//! What the analyses conclude about a module, as the data that `cutaway facts` prints.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::analysis::memdep::{Dependence, Dependences, Finding, MemoryDependence};
use crate::analysis::{Body, Cfg, flatten};
use crate::formats::{Module, Outline};
use crate::ir::{Code, Function, Ir, Name, Op};
use crate::text::{Diagnostic, Span};

/// The facts of a whole input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// Each function that has a body, in file order. In MLIR, each region that has a block, in
    /// pre-order.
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
    /// In machine code, the label that it starts at, as written, if it has one. In other formats,
    /// nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Option<String>>,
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
    /// Whether the answer was found in its own block.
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
    /// The region in which it ends, if that is another: an index into [`Facts::regions`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<usize>,
    /// The block in which it ends.
    pub block: usize,
    /// The operation of that block at which it ends, for a def or a clobber.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<usize>,
}

/// Reads and analyses every function of `module`.
pub fn of_module(module: &dyn Module) -> Facts {
    let mut facts = Facts { regions: Vec::new(), diagnostics: module.diagnostics().to_vec() };
    // Where functions are nested in regions, the number of each one's first region.
    let mut firsts = FxHashMap::default();
    if let Some(Outline { code: Code { ir, .. }, roots, names }) = module.outline() {
        for region in roots.iter().flat_map(|&root| ir.nested_regions(root)) {
            let owner = ir.owner(region);
            let key = (ir.op_span(owner), ir.op_name(owner));
            firsts.entry(key).or_insert(facts.regions.len());
            facts.regions.push(of_region(names.get(&owner), ir, &Cfg::new(ir, region)));
        }
    }
    for (index, symbol) in module.symbols().iter().enumerate() {
        let Some(function) = module.function(index) else { continue };
        let ir = &function.code.ir;
        facts.diagnostics.extend_from_slice(&function.code.diagnostics);
        if module.conventions().is_machine_code {
            facts.regions.push(of_machine_code(&symbol.name, &function));
            continue;
        }
        let flat = flatten(&function);
        let cfg = Cfg::new(&flat.code.ir, flat.body);
        let first =
            firsts.get(&(symbol.span, ir.op_name(function.op))).copied().unwrap_or_else(|| {
                facts.regions.push(of_region(Some(&symbol.name), ir, &cfg));
                facts.regions.len() - 1
            });
        let body = Body::new(&flat.code.ir, &flat.code.meaning, &cfg);
        add_dependences(&mut facts.regions, body, &Numbering::new(&function, first));
    }
    // A module that has code of its own is read together with its functions, and they again alone.
    let mut seen = FxHashSet::default();
    facts.diagnostics.retain(|each| seen.insert((each.span, each.message.clone())));
    facts
}

fn of_region(name: Option<&String>, ir: &Ir, cfg: &Cfg) -> RegionFacts {
    let block = |node| BlockFacts {
        label: None,
        ops: ir.ops(cfg.block(node)).map(|op| ir.op_name(op).to_owned()).collect(),
        succs: cfg.graph().successors(node).to_vec(),
        idom: cfg.dominators().parent(node),
        ipdom: cfg.post_dominators().parent(node),
        loop_header: cfg.loops().innermost(node).map(|id| cfg.loops().header(id)),
    };
    let blocks = cfg.graph().nodes().map(block).collect();
    RegionFacts { name: name.cloned(), blocks, deps: Vec::new() }
}

fn of_machine_code(name: &String, function: &Function) -> RegionFacts {
    let Code { ir, text, .. } = &*function.code;
    let cfg = Cfg::new(ir, function.body);
    let mut region = of_region(Some(name), ir, &cfg);
    for (facts, &block) in region.blocks.iter_mut().zip(cfg.blocks()) {
        facts.label = Some(match ir.block_name(block) {
            Name::Written(label) => Some(label.of(text).to_owned()),
            Name::None | Name::Implied(_) => None,
        });
        if ir.ops(block).all(|op| ir.op_span(op).is_empty()) {
            facts.ops.clear();
        }
    }
    region
}

/// The numbers of a function's blocks and operations.
#[derive(Default)]
struct Numbering {
    /// Each block's region and number. The pieces of a flattened block are known by their span.
    blocks: FxHashMap<Span, (usize, usize)>,
    /// Each operation's region, block and number.
    ops: SecondaryMap<Op, (usize, usize, usize)>,
}

impl Numbering {
    fn new(function: &Function, first_region: usize) -> Self {
        let ir = &function.code.ir;
        let mut numbering = Self::default();
        for (each, region) in ir.nested_regions(function.op).zip(first_region..) {
            for (node, block) in ir.blocks(each).enumerate() {
                numbering.blocks.insert(ir.block_span(block), (region, node));
                ir.ops(block)
                    .enumerate()
                    .for_each(|(at, op)| numbering.ops[op] = (region, node, at));
            }
        }
        numbering
    }
}

fn add_dependences(regions: &mut [RegionFacts], body: Body<'_>, numbering: &Numbering) {
    let mut analysis = MemoryDependence::default();
    for query in Dependences::queries(body) {
        let (home, block, op) = numbering.ops[query];
        let finding = |found: &Finding| {
            let place = numbering.blocks.get(&body.ir.block_span(found.block));
            let (region, block) = place.copied().unwrap_or((home, 0));
            FindingFacts {
                kind: kind(found.dependence),
                region: (region != home).then_some(region),
                block,
                op: found.dependence.op().map(|op| numbering.ops[op].2),
            }
        };
        let answer = analysis.on(body).of(query);
        let on = answer.findings.iter().map(finding).collect();
        if let Some(region) = regions.get_mut(home) {
            region.deps.push(OpFacts { block, op, local: answer.local, on });
        }
    }
}

fn kind(dependence: Dependence) -> &'static str {
    match dependence {
        Dependence::Def(_) => "def",
        Dependence::Clobber(_) => "clobber",
        Dependence::NonLocal => "non_local",
        Dependence::NonFuncLocal => "non_func_local",
        Dependence::Unknown => "unknown",
    }
}

/// Answers every memory dependence query of a function, and says how many findings there were.
pub fn count_findings(function: &Function) -> usize {
    let function = flatten(function);
    let Code { ir, meaning, .. } = &*function.code;
    let cfg = Cfg::new(ir, function.body);
    let body = Body::new(ir, meaning, &cfg);
    let mut analysis = MemoryDependence::default();
    Dependences::queries(body).map(|op| analysis.on(body).of(op).findings.len()).sum()
}
