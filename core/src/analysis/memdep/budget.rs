//! A limit on the searches that ask one question for each operation.
//!
//! One question can itself take time in proportion to the function, so all of them together could
//! take quadratic time. Such a search counts its steps, stops at a multiple of the size of the code
//! that it covers, and reports how many operations it has left out.

use super::Dependences;

const STEPS_PER_OPERATION: usize = 100;
/// Code with fewer operations than this gets the steps of code with this many.
const LEAST_SIZE: usize = 1000;

impl Dependences<'_> {
    /// A measure of all the work that the analysis has done. Each step takes about the same time.
    pub fn steps(&self) -> usize {
        self.state.cache.examined + self.state.memo.steps
    }

    /// The value of [`Self::steps`] at which a search of `size` operations, starting now, stops.
    pub(super) fn step_limit(&self, size: usize) -> usize {
        self.steps() + size.max(LEAST_SIZE) * STEPS_PER_OPERATION
    }
}
