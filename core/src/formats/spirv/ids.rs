//! Ids, and a table that is indexed by them.

use rustc_hash::FxHashMap;

/// The number by which instructions refer to a result.
pub type Id = u32;

/// A value for each id. Ids are nearly always small and dense, but a module may use any, so the
/// table stays in proportion to the input and not to the largest id.
#[derive(Clone, Debug)]
pub struct IdMap<T> {
    dense: Vec<Option<T>>,
    sparse: FxHashMap<Id, T>,
    /// Ids from here on are sparse.
    limit: usize,
}

impl<T> IdMap<T> {
    /// An empty table for an input that has room for this many ids.
    pub fn new(limit: usize) -> Self {
        Self { dense: Vec::new(), sparse: FxHashMap::default(), limit }
    }

    /// The value of `id`.
    pub fn get(&self, id: Id) -> Option<&T> {
        match self.dense.get(id as usize) {
            Some(value) => value.as_ref(),
            None => self.sparse.get(&id),
        }
    }

    /// Gives `id` a value, in place of any that it had.
    pub fn insert(&mut self, id: Id, value: T) {
        let index = id as usize;
        if index >= self.limit {
            self.sparse.insert(id, value);
            return;
        }
        if index >= self.dense.len() {
            self.dense.resize_with(index + 1, || None);
        }
        self.dense[index] = Some(value);
    }
}
