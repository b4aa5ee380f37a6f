//! Reads the JSON of `llvm-mca -bottleneck-analysis`, and says what bounds a loop.

use serde::Deserialize;

use super::recurrence::{self, Link, Recurrence};
use super::{Cycles, ITERATIONS, Kernel};
use crate::advice::Sentence;
use crate::ir::Code;
use crate::sentence;

/// A limit bounds a loop that takes at most this much longer: a share, and the cycles for each
/// iteration that filling the pipeline adds to a simulation.
const SLACK: (f64, f64) = (1.15, 0.3);

/// A port is among the busiest if it has this share of the greatest load.
const AS_BUSY: f64 = 0.9;

/// The type of an edge that passes a register's value.
const REGISTER_DEPENDENCE: u32 = 1;

/// What to call the instructions of a chain, if each mnemonic has one of these parts.
const KINDS: &[(&[&str], &str)] = &[
    (&["add", "sub", "mla", "macc"], "additions"),
    (&["mul"], "multiplications"),
    (&["div"], "divisions"),
    (&["min", "max"], "comparisons"),
];

/// What `llvm-mca` says of one [`Kernel`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// The cycles that all [`ITERATIONS`] take.
    pub cycles: u32,
    /// The latency of each instruction.
    pub latencies: Vec<u32>,
    /// What keeps it from being faster.
    pub bound: Bound,
}

/// What bounds a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Instructions that wait for each other's results, from one iteration into the next.
    Chain(Vec<Link>),
    /// The execution units with these names are busy all the time.
    Ports(Vec<String>),
    /// The processor can start no more than this many micro-operations in a cycle.
    Dispatch(u32),
    /// The report points to no single cause.
    Unknown,
}

/// Why a report gives no estimates.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// It is not the JSON that was asked for.
    #[error("llvm-mca's report cannot be read")]
    Malformed(#[from] serde_json::Error),
    /// It is about other instructions, as when an assembler's macro stands for several.
    #[error("llvm-mca's report does not match the instructions")]
    Mismatch,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Report {
    code_regions: Vec<Region>,
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct TargetInfo {
    resources: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region {
    summary_view: Summary,
    instruction_info_view: Instructions,
    resource_pressure_view: Pressures,
    /// A processor that runs instructions in order has none.
    #[serde(default)]
    bottleneck_analysis: Bottlenecks,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Summary {
    iterations: u32,
    total_cycles: u32,
    #[serde(rename = "TotaluOps")]
    micro_operations: u32,
    dispatch_width: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Instructions {
    instruction_list: Vec<Instruction>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Instruction {
    latency: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Pressures {
    resource_pressure_info: Vec<Pressure>,
}

/// The index after the last instruction's stands for all of them.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Pressure {
    instruction_index: usize,
    resource_index: usize,
    resource_usage: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Bottlenecks {
    dependency_edge: Vec<Edge>,
}

/// An edge of the critical sequence. Its ends are counted through three iterations.
#[derive(Deserialize)]
struct Edge {
    #[serde(rename = "FromID")]
    from: usize,
    #[serde(rename = "ToID")]
    to: usize,
    #[serde(rename = "Type")]
    kind: u32,
}

impl Estimate {
    /// One for each of the kernels that a report is about.
    pub fn read(report: &str, kernels: &[&Kernel]) -> Result<Vec<Self>, ReportError> {
        let Report { code_regions, target_info } = serde_json::from_str(report)?;
        let fits = |(region, kernel): (&Region, &&Kernel)| {
            region.summary_view.iterations == ITERATIONS
                && region.instruction_info_view.instruction_list.len() == kernel.ops.len()
                && !kernel.ops.is_empty()
        };
        if code_regions.len() != kernels.len() || !code_regions.iter().zip(kernels).all(fits) {
            return Err(ReportError::Mismatch);
        }
        let each = code_regions.iter().zip(kernels);
        Ok(each.map(|(region, kernel)| region.estimate(kernel, &target_info.resources)).collect())
    }

    /// What bounds it, and what it leaves out.
    pub fn explain(&self, code: &Code, kernel: &Kernel) -> Sentence {
        let bound = match &self.bound {
            Bound::Chain(links) => {
                let mnemonics = links.iter().map(|link| code.ir.op_name(kernel.ops[link.to]));
                chain(&Vec::from_iter(mnemonics))
            }
            Bound::Ports(names) => {
                let ports = Sentence::list(names.iter().map(Sentence::code));
                let (noun, verb) = if names.len() == 1 { ("port", "is") } else { ("ports", "are") };
                sentence![
                    format!("It is bound by the {noun} "),
                    ports,
                    format!(", which {verb} always busy.")
                ]
            }
            Bound::Dispatch(width) => {
                format!("It is bound by dispatch, at {width} micro-operations a cycle.").into()
            }
            Bound::Unknown => "No single chain or port bounds it.".into(),
        };
        match kernel.has_branches {
            true => sentence![bound, " This counts both sides of each branch in it."],
            false => bound,
        }
    }
}

fn chain(mnemonics: &[&str]) -> Sentence {
    let are_all = |parts: &[&str]| {
        mnemonics.iter().all(|mnemonic| parts.iter().any(|part| mnemonic.contains(part)))
    };
    let kind = KINDS.iter().find(|(parts, _)| are_all(parts)).map_or("instructions", |it| it.1);
    match mnemonics {
        &[only] => sentence![
            "It is bound by a dependence chain: ",
            Sentence::code(only),
            " needs its own result from the iteration before."
        ],
        _ => format!(
            "It is bound by a chain of {} {kind}, each of which needs the one before.",
            mnemonics.len()
        )
        .into(),
    }
}

impl Region {
    fn estimate(&self, kernel: &Kernel, resources: &[String]) -> Estimate {
        let instructions = &self.instruction_info_view.instruction_list;
        let latencies = Vec::from_iter(instructions.iter().map(|it| it.latency));
        let bound = self.saturation(resources).or_else(|| self.chain(kernel, &latencies));
        let cycles = self.summary_view.total_cycles;
        Estimate { cycles, latencies, bound: bound.unwrap_or(Bound::Unknown) }
    }

    fn cycles(&self) -> f64 {
        Cycles::per_iteration(self.summary_view.total_cycles).0
    }

    /// The part of the processor that is busy for about all the time that the loop takes.
    fn saturation(&self, resources: &[String]) -> Option<Bound> {
        let Summary { micro_operations, dispatch_width, .. } = self.summary_view;
        let length = self.instruction_info_view.instruction_list.len();
        let pressures = self.resource_pressure_view.resource_pressure_info.iter();
        let totals = Vec::from_iter(pressures.filter(|it| it.instruction_index == length));
        let busiest = totals.iter().map(|it| it.resource_usage).fold(0.0, f64::max);
        let dispatch = Cycles::per_iteration(micro_operations).0 / f64::from(dispatch_width.max(1));
        if self.cycles() > busiest.max(dispatch) * SLACK.0 + SLACK.1 {
            return None;
        }
        if busiest < dispatch {
            return Some(Bound::Dispatch(dispatch_width));
        }
        let busy = totals.iter().filter(|it| it.resource_usage >= busiest * AS_BUSY);
        // The units of one resource have their numbers after a full stop.
        let names = busy.filter_map(|it| resources.get(it.resource_index)?.split('.').next());
        let mut names = Vec::from_iter(names.map(str::to_owned));
        names.dedup();
        Some(Bound::Ports(names))
    }

    /// Of the recurrences that are long enough to bound the loop, the one that the simulation waited for most.
    fn chain(&self, kernel: &Kernel, latencies: &[u32]) -> Option<Bound> {
        let edges = self.bottleneck_analysis.dependency_edge.iter();
        let link =
            |it: &Edge| Link { from: it.from % latencies.len(), to: it.to % latencies.len() };
        let waits = Vec::from_iter(edges.filter(|it| it.kind == REGISTER_DEPENDENCE).map(link));
        let mut cycles = recurrence::all(&kernel.links, latencies);
        cycles.retain(|it| self.cycles() <= f64::from(it.latency) * SLACK.0 + SLACK.1);
        let rank =
            |it: &Recurrence| (it.links.iter().filter(|it| waits.contains(it)).count(), it.latency);
        cycles.into_iter().max_by_key(rank).map(|it| Bound::Chain(it.links))
    }
}
