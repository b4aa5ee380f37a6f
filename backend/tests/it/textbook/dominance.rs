//! Dominators and their frontiers are those that `opt` prints.

use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::textbook::{Algorithm, Procedure, VariableKind, dominators, ssa};

use super::{OPTIMISED, UNOPTIMISED, label, open, opt, procedures};

/// A set of blocks for each block.
type Sets = BTreeMap<String, BTreeSet<String>>;

fn named(procedure: &Procedure, sets: impl Iterator<Item = Vec<usize>>) -> Sets {
    let name = |node| label(procedure, node);
    sets.enumerate().map(|(node, set)| (name(node), set.into_iter().map(name).collect())).collect()
}

/// Reads lines such as `[2] %if.then {1,2} [1]`, in which the first number is the depth.
fn read_tree(printed: &str) -> Sets {
    let (mut sets, mut path) = (Sets::new(), Vec::new());
    for line in printed.lines().filter_map(|line| line.trim().strip_prefix('[')) {
        let (depth, rest) = line.split_once("] ").unwrap();
        let block = rest.split(' ').next().unwrap().to_owned();
        path.truncate(depth.parse::<usize>().unwrap() - 1);
        path.push(block.clone());
        sets.insert(block, path.iter().cloned().collect());
    }
    sets
}

/// Reads lines such as `DomFrontier for BB %if.then is: %if.end`.
fn read_frontiers(printed: &str) -> Sets {
    let rows = printed.lines().filter_map(|line| line.split_once("for BB ")?.1.split_once(" is:"));
    rows.map(|(block, set)| (block.into(), set.split_whitespace().map(Into::into).collect()))
        .collect()
}

/// Says how many blocks were compared.
pub fn check(ir: &str) -> usize {
    let [trees, frontiers] = ["print<domtree>", "print<domfrontier>"].map(|it| opt(it, ir).stderr);
    let [mut trees, mut frontiers] =
        [&trees, &frontiers].map(|it| it.split("for function: ").skip(1));
    let mut blocks = 0;
    for (name, procedure) in procedures(&*open(ir), VariableKind::Values) {
        let tree = read_tree(trees.next().unwrap());
        for &order in Algorithm::Dominators.orders() {
            let solution = dominators::solve(&procedure.graph, order).unwrap();
            let ours = solution.fixed_point().outs.into_iter().map(|set| set.ones().collect());
            assert_eq!(named(&procedure, ours), tree, "{name}, {order:?}");
        }
        let ours = named(&procedure, ssa::build(&procedure).unwrap().frontiers.into_iter());
        assert_eq!(ours, read_frontiers(frontiers.next().unwrap()), "{name}");
        blocks += ours.len();
    }
    blocks
}

#[test]
fn dominators_and_frontiers_are_llvm_s() {
    let blocks: usize = UNOPTIMISED.iter().chain(&*OPTIMISED).map(|ir| check(ir)).sum();
    assert!(blocks > 1000, "{blocks}");
}
