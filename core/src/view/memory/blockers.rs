//! What prevents an optimisation that the compiler reports as missed.

use super::Memory;
use super::words::Words;
use crate::analysis::memdep::Dependence;
use crate::ir::Op;
use crate::prose;
use crate::view::graph::FunctionContext;
use crate::view::panel::Prose;

/// How many are named.
const NAMED: usize = 3;

/// For the load `op`, the clobbers that GVN meets or the writers in its loop that LICM does, by the
/// short name of the pass. Any other pass has none.
pub fn blockers(context: FunctionContext, op: Op, pass: &str) -> Vec<Prose> {
    let switches = context.state.memory.borrow().as_ref().map(|it| it.analysis.switches());
    let mut memory = Memory::of(context, switches.unwrap_or_default());
    let is_reachable = memory.has_answer(op);
    let mut analysis = memory.dependences();
    let (lead, mut found): (_, Vec<Op>) = match pass {
        "licm" => {
            let writers = analysis.loop_writers(op).into_iter().flat_map(|it| it.writers);
            ("Its loop may write it at ", writers.map(|(writer, _)| writer).collect())
        }
        "gvn" if is_reachable => {
            let dependences = analysis.of(op).findings.into_iter().map(|it| it.dependence);
            let clobbers = dependences.filter(|it| matches!(it, Dependence::Clobber(_)));
            ("It is clobbered by ", clobbers.filter_map(Dependence::op).collect())
        }
        _ => return Vec::new(),
    };
    found.dedup();
    let words = Words { context, body: analysis.body() };
    found.into_iter().take(NAMED).map(|blocker| prose![lead, words.place(blocker)]).collect()
}
