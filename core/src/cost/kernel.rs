//! The innermost loops of a function of machine code, as `llvm-mca` is given them.

use super::recurrence::{self, Link};
use crate::advice::Sentence;
use crate::analysis::Cfg;
use crate::formats::assembly::{Architecture, AssemblyModule, Syntax, Target};
use crate::graph::LoopId;
use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Op};

/// The most instructions that a loop may have to be simulated.
const MAX_INSTRUCTIONS: usize = 1000;

/// The body of an innermost loop.
pub struct Kernel {
    /// The block that each iteration starts in.
    pub header: Block,
    /// Its instructions, as they are laid out.
    pub ops: Vec<Op>,
    /// Whether an iteration may skip some of them.
    pub has_branches: bool,
    /// Which of them needs the result of which.
    pub(super) links: Vec<Link>,
}

impl Kernel {
    /// Those of a function, in the order of their loops' ids.
    pub fn all(module: &AssemblyModule, code: &Code, cfg: &Cfg) -> Vec<Self> {
        cfg.loops().ids().filter_map(|id| Self::of(module, code, cfg, id)).collect()
    }

    /// That of a loop, unless it holds another.
    pub fn of(module: &AssemblyModule, code: &Code, cfg: &Cfg, id: LoopId) -> Option<Self> {
        let loops = cfg.loops();
        let mut nodes = loops.nodes(id).to_vec();
        if nodes.iter().any(|&node| loops.innermost(node) != Some(id)) {
            return None;
        }
        nodes.sort_unstable();
        let forks = |&node: &usize| {
            let inside = cfg.graph().successors(node).iter();
            inside.filter(|&&next| loops.contains(id, next)).count() > 1
        };
        let ops = nodes.iter().flat_map(|&node| code.ir.ops(cfg.block(node)));
        let ops =
            Vec::from_iter(ops.filter(|&op| !code.meaning.traits[op].contains(Traits::IMPLICIT)));
        let spans =
            Vec::from_iter(ops.iter().take(MAX_INSTRUCTIONS).map(|&op| code.ir.op_span(op)));
        let (header, has_branches) = (cfg.block(loops.header(id)), nodes.iter().any(forks));
        Some(Self { header, ops, has_branches, links: recurrence::links(module, &spans) })
    }

    /// Why it gets no estimate, if it gets none.
    pub fn objection(&self, code: &Code) -> Option<Sentence> {
        let calls = ["call", "callq", "calll", "bl", "blr", "jal", "jalr"];
        if self.ops.iter().any(|&op| calls.contains(&code.ir.op_name(op))) {
            return Some("It makes a call, whose time is not known.".into());
        }
        (self.ops.len() > MAX_INSTRUCTIONS)
            .then(|| format!("It has more than {MAX_INSTRUCTIONS} instructions.").into())
    }
}

/// The input for `llvm-mca`, with one region for each kernel.
pub fn regions<'a>(
    target: Target,
    kernels: impl IntoIterator<Item = (&'a Code, &'a Kernel)>,
) -> String {
    let comment = if target.architecture == Architecture::AArch64 { "//" } else { "#" };
    let mut text = String::new();
    if target.syntax == Syntax::Intel {
        text += ".intel_syntax noprefix\n";
    }
    for (code, kernel) in kernels {
        text += &format!("{comment} LLVM-MCA-BEGIN\n");
        text.extend(kernel.ops.iter().flat_map(|&op| [code.op_text(op), "\n"]));
        text += &format!("{comment} LLVM-MCA-END\n");
    }
    text
}
