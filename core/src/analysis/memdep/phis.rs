//! Finding what a phi takes from one predecessor, without going through all the others.

use rustc_hash::FxHashMap;

use crate::analysis::Body;
use crate::ir::meaning::Origin;
use crate::ir::{Block, Value};

/// The entries of each phi that a walk has passed, sorted by their blocks.
#[derive(Clone, Debug, Default)]
pub(super) struct Phis(FxHashMap<Value, Vec<(Block, Value)>>);

impl Phis {
    /// The values that `phi` takes from `predecessor`, one for each edge.
    pub fn taken(
        &mut self,
        body: Body<'_>,
        phi: Value,
        predecessor: Block,
    ) -> impl Iterator<Item = Value> {
        let sorted = self.0.entry(phi).or_insert_with(|| {
            let Origin::Phi(incoming) = body.origin(phi) else { return Vec::new() };
            let mut entries = incoming.to_vec();
            entries.sort_by_key(|entry| entry.0);
            entries
        });
        let from = &sorted[sorted.partition_point(|entry| entry.0 < predecessor)..];
        from.iter().take_while(move |entry| entry.0 == predecessor).map(|entry| entry.1)
    }
}
