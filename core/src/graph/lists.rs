//! Many short lists of numbers in two allocations.

use std::ops::{Index, IndexMut};

/// One list for each key in `0..len`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    /// List `key` is `items[starts[key]..starts[key + 1]]`.
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Lists {
    /// Sorts `(key, item)` pairs into `len` lists. Each list keeps its items' order.
    pub fn new(len: usize, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        // Counts are stored at an offset of two, so that filling moves each start into its own place.
        let mut starts = vec![0; len + 2];
        for (key, _) in pairs.clone() {
            starts[key + 2] += 1;
        }
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![0; starts[len + 1]];
        for (key, item) in pairs {
            items[starts[key + 1]] = item;
            starts[key + 1] += 1;
        }
        starts.pop();
        Self { starts, items }
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }
}

impl Index<usize> for Lists {
    type Output = [usize];

    #[inline]
    fn index(&self, key: usize) -> &[usize] {
        &self.items[self.starts[key]..self.starts[key + 1]]
    }
}

impl IndexMut<usize> for Lists {
    #[inline]
    fn index_mut(&mut self, key: usize) -> &mut [usize] {
        &mut self.items[self.starts[key]..self.starts[key + 1]]
    }
}
