//! Seeded random graphs for property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Graph;

/// The same `cases` cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Any graph: irreducible, with self-loops, parallel edges and unreachable nodes.
pub fn tangled(most_nodes: usize) -> impl Strategy<Value = Graph> {
    (1..=most_nodes)
        .prop_flat_map(|len| prop::collection::vec(prop::collection::vec(0..len, 0..4), len))
        .prop_map(Graph::from_successors)
}
