//! The heat of one function's blocks and edges, from a profile.

use rustc_hash::FxHashMap;

use super::footprints::{Builder, name_of_symbol};
use super::matching::Fit;
use super::placing::place;
use crate::analysis::Cfg;
use crate::formats::Module;
use crate::heat::{Frequencies, Heat, Profile};
use crate::ir::Block;
use crate::view::function::FunctionState;

/// What a profile says of a function. It has no heat if no sample is on a line of its code.
///
/// A profile of lines has no edges. An edge counts as taken as often as the colder of its ends runs.
pub fn measure(
    module: &dyn Module,
    state: &FunctionState,
    profile: &Profile,
    frequencies: Option<&Frequencies>,
) -> (Option<Heat>, Fit) {
    let (function, ir) = (&state.function, &state.function.code.ir);
    let cfg = Cfg::new(ir, function.body);
    let mut builder = Builder::new(&module.symbols()[state.index].name, &state.notes, frequencies);
    builder.add_all(function, |block, stack| {
        let within = cfg.node(block).and_then(|node| cfg.loops().innermost(node));
        // Each line is a part of its own, so that it has its own weight.
        ((block, stack[0].line), within, stack[1..].iter().map(|call| call.line).collect())
    });
    let (footprint, keys) = builder.finish();
    let others = module.symbols().iter().map(|symbol| name_of_symbol(&symbol.name)).collect();
    let footprints = [&footprint];
    let (placed, fit) = place(profile, &footprints, &others);

    let mut times = FxHashMap::<Block, f64>::default();
    for (part, weight) in placed.iter().filter_map(|it| Some((it.part?, it.weight))) {
        *times.entry(keys[part].0).or_default() += weight;
    }
    if times.is_empty() {
        return (None, fit);
    }
    let runs = |block| times.get(&block).map_or(0.0, |time| time / ir.ops(block).count() as f64);
    let leaving = |&block: &Block| {
        let own = runs(block);
        ir.edges_from(block).iter().map(move |&edge| (edge, own.min(runs(ir.target(edge)))))
    };
    let edges = cfg.blocks().iter().flat_map(leaving).collect();
    (Some(Heat::new(profile.basis, times, edges)), fit)
}
