//! Which loop of the source each loop of a function is, and which copy of it.
//!
//! The optimiser leaves several loops for one that was written. This is worked out from the IR
//! alone, so it holds at any step of a timeline and for pasted IR. A loop's [`place`] comes from
//! debug locations. Its [`Role`] comes from the properties that LLVM's passes give it, from its
//! counters and from the loops next to it. Loops at one place that no role tells apart are
//! [`Siblings`]. Where the IR does not show something, nothing is said of it.

mod natural_loop;
mod place;
mod role;
mod siblings;
mod width;
mod words;

use self::natural_loop::NaturalLoop;
use self::role::Role;
use self::siblings::Siblings;
use super::FunctionContext;
use crate::analysis::Cfg;
use crate::graph::Node;
use crate::ir::SourcePosition;

/// What is known of where one loop comes from.
pub struct LoopCopy {
    /// What to call it: `loop at line 8`, or `loop 2` if it has no place.
    pub name: String,
    /// Where it starts, and then each call that it was inlined through. It may be empty.
    pub start: Vec<SourcePosition>,
    /// The call in this function through which the user's own loop was inlined, as `line 20`.
    inlined_at: Option<String>,
    role: Option<Role>,
    siblings: Option<Siblings>,
}

/// The header of the loop that does the bulk of the iterations, given that of any of its remainders.
/// Any other node stays as it is.
pub fn bulk_of(function: FunctionContext, cfg: &Cfg, header: Node) -> Node {
    let Some(id) = cfg.loops().headed_by(header) else { return header };
    let loops = Vec::from_iter(cfg.loops().ids().map(|id| NaturalLoop { function, cfg, id }));
    cfg.loops().header(role::parts(&loops)[id].leader)
}

/// One for each loop of a region, in the order of their ids.
pub fn loop_copies(function: FunctionContext, cfg: &Cfg) -> Vec<LoopCopy> {
    let loops = Vec::from_iter(cfg.loops().ids().map(|id| NaturalLoop { function, cfg, id }));
    let parts = role::parts(&loops);
    let own_starts = Vec::from_iter(loops.iter().map(|&each| place::start(each)));
    // The unroller gives its remainder an identifier without the loop's place.
    let start = |id: usize| match parts[id].role {
        Some(Role::UnrollRemainder) => own_starts[parts[id].leader].clone(),
        _ => own_starts[id].clone(),
    };
    let starts = Vec::from_iter(cfg.loops().ids().map(start));
    let siblings = siblings::find(&loops, &parts, &starts);
    let names = place::names(function, &starts);
    let copy = |(id, (start, name)): (usize, (Vec<_>, String))| LoopCopy {
        name,
        inlined_at: place::inlined_at(function, &start),
        start,
        role: parts[id].role,
        siblings: siblings[parts[id].leader],
    };
    starts.into_iter().zip(names).enumerate().map(copy).collect()
}
