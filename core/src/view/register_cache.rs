//! What is kept of a function's registers from one question to the next.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::Op;
use crate::machine::Machine;
use crate::machine::reaching::{Effects, Place};

/// What each instruction of a function does with registers.
pub(crate) struct Registers {
    /// A machine pass's dump may not tell.
    pub(super) machine: Option<Machine>,
    pub(super) cfg: Cfg,
    /// By node, and then in order.
    pub(super) effects: Vec<Vec<Effects>>,
    /// Likewise.
    pub(super) ops: Vec<Vec<Op>>,
    pub(super) places: FxHashMap<Op, Place>,
}
