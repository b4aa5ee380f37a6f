//! Reads what `opt -passes='print<block-freq>,print<branch-prob>'` prints.

use rustc_hash::FxHashMap;

use super::{Basis, Heat};
use crate::ir::{Block, Edge, Function};

/// What LLVM says of each function of a module.
#[derive(Default)]
pub struct Estimates<'a>(FxHashMap<&'a str, Listed>);

/// The figures of one function, in the order of its blocks and of their successors.
#[derive(Default)]
struct Listed {
    frequencies: Vec<f64>,
    counts: Vec<u64>,
    probabilities: Vec<f64>,
}

/// How often a function's blocks and edges run.
#[derive(Default)]
pub struct Frequencies {
    /// For one call of the function.
    pub blocks: FxHashMap<Block, f64>,
    /// Likewise. Edges that have the same ends each have the figure of them all.
    pub edges: FxHashMap<Edge, f64>,
    /// In a whole run, if the function was compiled with its counters.
    pub counts: FxHashMap<Block, u64>,
}

impl<'a> Estimates<'a> {
    /// The pipeline that makes `opt` print them.
    pub const PASSES: &'static str = "-passes=print<block-freq>,print<branch-prob>";

    /// Reads a report.
    pub fn read(report: &'a str) -> Self {
        let (mut functions, mut symbol) = (FxHashMap::<_, Listed>::default(), "");
        for line in report.lines() {
            let after = |words: &str| line.rsplit_once(words).map(|(_, rest)| rest);
            let figure = |words| after(words).and_then(|rest| rest.split([',', ' ']).next());
            if let Some(name) = line.strip_prefix("block-frequency-info: ") {
                symbol = name;
            } else if line.starts_with(" - ") {
                let listed = functions.entry(symbol).or_default();
                let frequency = figure(": float = ").and_then(|it| it.parse::<f64>().ok());
                listed.frequencies.extend(frequency.filter(|it| it.is_finite() && *it >= 0.0));
                listed.counts.extend(figure(", count = ").and_then(|it| it.parse::<u64>().ok()));
            } else if let Some(digits) = figure(" probability is 0x") {
                // It is a fraction of 2³¹.
                let parts = u32::from_str_radix(digits, 16).ok();
                let probability = parts.map(|parts| f64::from(parts) / f64::from(1_u32 << 31));
                functions.entry(symbol).or_default().probabilities.extend(probability);
            }
        }
        Self(functions)
    }

    /// Those of one function, if the report has it with just as many blocks and edges.
    pub fn of(&self, symbol: &str, function: &Function) -> Option<Frequencies> {
        // To LLVM, a function such as `@0` has no name.
        let listed = self.0.get(if symbol.parse::<u32>().is_ok() { "" } else { symbol })?;
        let ir = &function.code.ir;
        let blocks = Vec::from_iter(ir.blocks(function.body));
        let weighed = blocks.iter().copied().zip(listed.frequencies.iter().copied());
        let leaving = |(block, runs)| ir.edges_from(block).iter().map(move |&edge| (edge, runs));
        let edges = Vec::from_iter(weighed.clone().flat_map(leaving));
        // A report may be of the blocks alone.
        let fits_edges = [0, edges.len()].contains(&listed.probabilities.len());
        if blocks.len() != listed.frequencies.len() || !fits_edges {
            return None;
        }
        let taken = edges.into_iter().zip(&listed.probabilities);
        Some(Frequencies {
            blocks: weighed.collect(),
            edges: taken.map(|((edge, runs), probability)| (edge, runs * probability)).collect(),
            counts: blocks.iter().copied().zip(listed.counts.iter().copied()).collect(),
        })
    }
}

impl Frequencies {
    /// The heat that follows, if every operation takes as long as any other.
    pub fn heat(&self, function: &Function) -> Heat {
        let size = |block| function.code.ir.ops(block).count() as f64;
        let times = self.blocks.iter().map(|(&block, runs)| (block, runs * size(block)));
        Heat::new(Basis::Estimate, times.collect(), self.edges.clone())
    }
}
