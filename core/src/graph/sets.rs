//! Disjoint sets of numbers.

/// A union-find forest over `0..len`, in which the caller picks each set's representative.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sets {
    links: Vec<usize>,
}

impl Sets {
    /// Each number in a set of its own.
    pub fn new(len: usize) -> Self {
        Self { links: (0..len).collect() }
    }

    /// The representative of `member`'s set.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.links[member] != member {
            self.links[member] = self.links[self.links[member]];
            member = self.links[member];
        }
        member
    }

    /// Adds the set that `from` represents to the one that `to` does.
    pub fn attach(&mut self, from: usize, to: usize) {
        self.links[from] = to;
    }
}
