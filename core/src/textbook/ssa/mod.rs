//! Building SSA from stack slots, after Cytron, Ferrante, Rosen, Wegman and Zadeck.
//!
//! 1. The *dominance frontier* of a block is where its dominance ends.
//! 2. A variable needs a phi in the frontier of each block that defines it, and a phi is a
//!    definition too. As in `mem2reg`, none is placed where the variable is dead.
//! 3. A walk down the dominator tree gives each definition a new name, and each use the latest one.

mod frontiers;
mod placement;
mod renaming;

pub use self::frontiers::Climb;
pub use self::placement::{Phi, Placement};
pub use self::renaming::{Renaming, Version};
use super::{Limit, Procedure, VariableKind};
use crate::graph::Node;

/// A procedure's slots in SSA form, and the steps that led there.
#[derive(Default)]
pub struct Construction {
    /// The dominance frontier of each block.
    pub frontiers: Vec<Vec<Node>>,
    /// The steps that found those.
    pub climbs: Vec<Climb>,
    /// The phis, in the order in which they were placed.
    pub phis: Vec<Phi>,
    /// The steps that placed them.
    pub placements: Vec<Placement>,
    /// The steps that named everything.
    pub renamings: Vec<Renaming>,
}

/// Where the variables are values, there are only the frontiers to find.
pub fn build(procedure: &Procedure) -> Result<Construction, Limit> {
    let (frontiers, climbs) = frontiers::find(&procedure.graph, &procedure.dominators)?;
    if procedure.kind == VariableKind::Values {
        return Ok(Construction { frontiers, climbs, ..Construction::default() });
    }
    let (mut phis, placements) = placement::place(procedure, &frontiers)?;
    let renamings = renaming::rename(procedure, &mut phis);
    Limit::STEPS.check(climbs.len() + placements.len() + renamings.len())?;
    Ok(Construction { frontiers, climbs, phis, placements, renamings })
}
