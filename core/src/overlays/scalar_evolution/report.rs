//! Places what `opt -passes='print<scalar-evolution>'` prints on a function's values and loops.

use rustc_hash::FxHashMap;

use super::{CountedLoop, Evolving, ScalarEvolution};
use crate::analysis::Cfg;
use crate::formats::llvm::plain;
use crate::formats::llvm::scev::{Evolution, Scev};
use crate::ir::meaning::Shape;
use crate::ir::{Block, Definition, Value};
use crate::overlays::tool::lines_about;
use crate::view::graph::{FunctionContext, loop_copies};

/// Nothing, unless the report has just the function's own values and loops.
pub(super) fn read(function: FunctionContext, report: &str) -> Option<ScalarEvolution> {
    let evolution = Evolution::read(lines_about(function, report, Evolution::heading)?);
    let (ir, shapes) = (function.ir(), &function.code().meaning.shapes);
    let (named, blocks) = printed_names(function);

    // The analysis lists no comparison.
    let listed = function.state.ops().filter(|&op| !matches!(ir.op_name(op), "icmp" | "fcmp"));
    let results = listed.filter_map(|op| Some((op, ir.result(op)?)));
    let results = Vec::from_iter(results.filter(|&(_, value)| shapes[value] != Shape::Other));
    let names = evolution.values.iter().map(|(name, _)| named.get(&plain(&name[1..])));
    if !names.eq(results.iter().map(|(_, value)| Some(value))) {
        return None;
    }
    let (mut values, mut holders) = (Vec::new(), FxHashMap::default());
    for ((op, value), printed) in results.into_iter().zip(evolution.printed) {
        let formula = Scev::read_with_masks(&printed.formula);
        if let Some(formula) = &formula {
            holders.entry(formula.clone()).or_insert(value);
        }
        values.push(Evolving { op, value, formula, printed });
    }

    let cfg = Cfg::new(ir, function.body());
    let copies = loop_copies(function, &cfg);
    let (mut loops, mut headers) = (Vec::new(), FxHashMap::default());
    for counts in evolution.loops {
        let header = *blocks.get(&counts.header)?;
        let id = cfg.loops().headed_by(cfg.node(header)?)?;
        let blocks = cfg.loops().nodes(id).iter().map(|&node| cfg.block(node)).collect();
        let name = copies[id].name.clone();
        headers.insert(counts.header, loops.len());
        loops.push(CountedLoop { header, blocks, name, printed: counts.printed });
    }
    let variables = variables(function);
    Some(ScalarEvolution { values, loops, named, headers, holders, variables })
}

/// The values and the blocks, by the names that LLVM prints. It closes any gaps in their numbers.
fn printed_names(
    function: FunctionContext,
) -> (FxHashMap<String, Value>, FxHashMap<String, Block>) {
    let (code, ir) = (function.code(), function.ir());
    let mut numbers = 0_u32..;
    let mut printed = |written: &str| match written.parse::<u32>() {
        Ok(_) => numbers.next().unwrap_or_default().to_string(),
        Err(_) => plain(written),
    };
    let bare = |value| code.value_name(value).get(1..).unwrap_or_default();
    let (mut values, mut blocks) = (FxHashMap::default(), FxHashMap::default());
    for block in ir.blocks(function.body()) {
        values.extend(ir.arguments(block).iter().map(|&value| (printed(bare(value)), value)));
        blocks.insert(printed(code.block_name(block)), block);
        let results = ir.ops(block).filter_map(|op| ir.result(op));
        values.extend(results.map(|value| (printed(bare(value)), value)));
    }
    (values, blocks)
}

/// A variable that is assigned has several values. Its name alone then means the parameter.
fn variables(function: FunctionContext) -> FxHashMap<Value, String> {
    let variables = &function.state.notes.variables;
    let mut holders = FxHashMap::<&str, usize>::default();
    variables.values().for_each(|name| *holders.entry(name).or_default() += 1);
    let is_parameter = |value| matches!(function.ir().definition(value), Definition::Argument(_));
    let clear =
        variables.iter().filter(|&(&value, name)| holders[&**name] == 1 || is_parameter(value));
    clear.map(|(&value, name)| (value, name.clone())).collect()
}
