//! Which loop of the assembly does the work of each source loop, and how many elements it takes at once.
//!
//! The compiler's output says which of its loops is the main copy, and how far its counters step. The
//! comments of the assembly name the blocks of that output.

use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::analysis::sum::Sum;
use cutaway_core::cost::Costs;
use cutaway_core::ir::{LoopNote, Op};
use cutaway_core::workspace::{Question, Subject};

use super::copies::Home;
use crate::compiler::{Run, ToolError};
use crate::evidence::Evidence;
use crate::program::{IrLoop, Program};
use crate::simulation::{MainLoop, Simulator};
use crate::sources::{Extent, Point};
use crate::trial::{Success, Trial};

/// The loops of the compiler's output that do the work of the source's, each with its extent.
pub struct MainCopies<'a> {
    evidence: &'a Evidence<'a>,
    copies: Vec<(Subject, Extent, IrLoop<'a>)>,
}

impl<'a> MainCopies<'a> {
    pub fn find(evidence: &'a Evidence<'a>) -> Self {
        let mut all = BTreeMap::<Point, (Extent, Vec<IrLoop>)>::new();
        let loops = evidence.output.functions.iter().flat_map(|function| function.loops());
        for ir_loop in loops.filter(|&it| it.is_innermost() && !is_remainder(it)) {
            if let Some(extent) = Home::of(ir_loop, &evidence.syntax).map(Home::extent) {
                all.entry(extent.start()).or_insert((extent, Vec::new())).1.push(ir_loop);
            }
        }
        let copies = all.into_iter().filter_map(|(start, (extent, loops))| {
            let position = evidence.sources().position(start);
            Some((Subject::At { question: Question::Loop, position }, extent, main_of(loops)?))
        });
        Self { evidence, copies: copies.collect() }
    }

    /// The costs of the loops as they are.
    pub fn estimate(&self, simulator: Simulator) -> Result<Costs, ToolError> {
        let (evidence, mut costs) = (self.evidence, Costs::default());
        if self.copies.is_empty() {
            return Ok(costs);
        }
        let assembly = evidence.compiler.assemble(&Run::default())?;
        let program = Program::read(&assembly.stdout, evidence.sources());
        let main_loops = self.copies.iter().filter_map(|(subject, _, ir_loop)| {
            let elements = match is_vector_body(*ir_loop) {
                true => index_step(*ir_loop),
                false => unroll_factor(*ir_loop, evidence.vectoriser_input.as_ref()),
            };
            let machine_loop = in_assembly(*ir_loop, &program)?;
            Some(MainLoop { subject: subject.clone(), machine_loop, elements })
        });
        costs.commands.push(assembly.command);
        simulator.add(&mut costs, &program, main_loops.collect(), None);
        Ok(costs)
    }

    /// Adds the cost of a loop after an edit that got it vectorised.
    pub fn add_fixed(
        &self,
        costs: &mut Costs,
        simulator: Simulator,
        (subject, candidate, trial): Success,
    ) -> Option<()> {
        let &(_, extent, before) = self.copies.iter().find(|it| it.0 == *subject)?;
        let parts = parts_after(trial, extent, before)?;
        let files = self.evidence.sources().patched_files(&candidate.patch)?;
        let run = Run { files, flags: candidate.patch.flags.clone(), ..Run::default() };
        let assembly = self.evidence.compiler.assemble(&run).ok()?.stdout;
        let program = Program::read(&assembly, &trial.sources);
        let main_loop = |&part: &IrLoop| {
            let elements = match is_vector_body(part) {
                true => index_step(part),
                false => repeats_of_stores(part).filter(|_| self.has_distinct_stores(before)),
            };
            let machine_loop = in_assembly(part, &program)?;
            Some(MainLoop { subject: subject.clone(), machine_loop, elements })
        };
        let (main_loops, first) =
            (parts.iter().map(main_loop).collect::<Option<_>>()?, costs.loops.len());
        simulator.add(costs, &program, main_loops, Some(&candidate.title.to_string()));
        let split_off = costs.loops.split_off(costs.loops.len().min(first + 1));
        costs.loops.get_mut(first)?.split_off = split_off;
        Some(())
    }

    /// Whether each store of a loop had a place of its own before any unrolling. Those of a macro do not.
    fn has_distinct_stores(&self, ir_loop: IrLoop) -> bool {
        let input = self.evidence.vectoriser_input.as_ref();
        let before = input.and_then(|input| before_unrolling(ir_loop, input));
        before.is_some_and(|before| count_stores(before).values().all(|&count| count == 1))
    }
}

/// Of the copies of one loop: a vectorised one, and else the one that was inlined least.
fn main_of<'a>(loops: Vec<IrLoop<'a>>) -> Option<IrLoop<'a>> {
    let depth =
        |it: IrLoop| it.ops().map(|op| it.function.frames(op).len()).filter(|&it| it > 0).min();
    loops.into_iter().min_by_key(|&it| (!is_vector_body(it), depth(it)))
}

/// The loops that do the work of one after a trial, a vector body first. Those that make an access
/// of an earlier one are only copies or versions of it.
fn parts_after<'a>(trial: &'a Trial, extent: Extent, before: IrLoop) -> Option<Vec<IrLoop<'a>>> {
    let mut extent_after = trial.moved_extent(extent);
    extent_after.span.end = trial.moved(extent.end()).offset.max(extent_after.span.end);
    let is_inside = |ir_loop: &IrLoop| {
        let located =
            ir_loop.ops().map(|op| ir_loop.function.frames(op)).filter(|it| !it.is_empty());
        let (inside, outside): (Vec<_>, Vec<_>) =
            located.partition(|frames| frames.iter().any(|it| extent_after.contains(it.point)));
        inside.len() > outside.len()
    };
    let loops = trial.output().function(&before.function.symbol)?.loops();
    let mut loops = Vec::from_iter(
        loops.filter(|&it| it.is_innermost() && !is_remainder(it)).filter(is_inside),
    );
    loops.sort_by_key(|&it| (!is_vector_body(it), accesses(it).count()));
    let mut taken = BTreeSet::new();
    loops.retain(|&ir_loop| {
        let own = BTreeSet::from_iter(accesses(ir_loop).map(|(_, point)| point));
        let is_part = taken.is_empty() || (!own.is_empty() && taken.is_disjoint(&own));
        if is_part {
            taken.extend(own);
        }
        is_part
    });
    // Without accesses, nothing tells a copy from a part.
    loops.truncate(if taken.is_empty() { 1 } else { loops.len() });
    Some(loops).filter(|loops| loops.first().is_some_and(|&first| is_vector_body(first)))
}

/// The operations of a loop that touch memory, each with its place in the source.
fn accesses(ir_loop: IrLoop<'_>) -> impl Iterator<Item = (Op, Point)> {
    let function = ir_loop.function;
    let ops = ir_loop.ops().filter(|&op| function.code().meaning.effects[op].touches_memory());
    ops.filter_map(|op| Some((op, function.frame(op)?.point)))
}

/// How many stores a loop has at each place.
fn count_stores(ir_loop: IrLoop) -> BTreeMap<Point, u32> {
    let mut counts = BTreeMap::new();
    for (op, point) in accesses(ir_loop) {
        if ir_loop.function.ir().op_name(op) == "store" {
            *counts.entry(point).or_default() += 1;
        }
    }
    counts
}

/// How often the unroller has written out a loop's body, judged by its stores.
fn repeats_of_stores(ir_loop: IrLoop) -> Option<u32> {
    count_stores(ir_loop).into_values().max()
}

fn is_vector_body(ir_loop: IrLoop) -> bool {
    ir_loop.name().starts_with("vector.body")
}

/// Whether a loop does only the iterations that the vectoriser's or the unroller's main loop leaves.
fn is_remainder(ir_loop: IrLoop) -> bool {
    let is_unrollers = ir_loop.name().split('.').any(|part| ["epil", "prol"].contains(&part));
    is_unrollers || (ir_loop.has_property(LoopNote::VECTORIZED) && !is_vector_body(ir_loop))
}

/// The phis of a loop's header that change by a constant, by their names, each with that constant.
fn steps(ir_loop: IrLoop<'_>) -> impl Iterator<Item = (&str, i128)> {
    let code = ir_loop.function.code();
    let step = move |phi: Op| {
        let &(_, next) = code.phi(phi)?.iter().find(|it| ir_loop.contains(it.0))?;
        let (value, Sum { constant, terms }) = (code.ir.result(phi)?, Sum::of(code, next)?);
        (constant != 0 && terms.into_iter().eq([(value, 1)]))
            .then(|| (code.value_name(value), constant))
    };
    code.ir.ops(ir_loop.header()).filter_map(step)
}

/// The vectoriser's own counter counts the iterations of the loop that it was given.
fn index_step(vector_body: IrLoop) -> Option<u32> {
    let is_index = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit()) == "%index";
    steps(vector_body).find(|it| is_index(it.0))?.1.try_into().ok()
}

/// The unroller comes after the vectoriser, and keeps the names of the header and its phis.
fn before_unrolling<'a>(ir_loop: IrLoop, input: &'a Program) -> Option<IrLoop<'a>> {
    input.function(&ir_loop.function.symbol)?.loops().find(|it| it.name() == ir_loop.name())
}

fn unroll_factor(ir_loop: IrLoop, input: Option<&Program>) -> Option<u32> {
    let Some(input) = input else { return Some(1) };
    let before = before_unrolling(ir_loop, input)?;
    let ratio = steps(ir_loop).find_map(|(name, step)| {
        let (_, single) = steps(before).find(|it| it.0 == name)?;
        u32::try_from(step / single).ok().filter(|_| step % single == 0)
    });
    ratio.or((ir_loop.ops().count() <= before.ops().count()).then_some(1))
}

/// The machine loop whose header was made from a block of a loop, as in `.LBB0_3: # %for.body`.
fn in_assembly<'a>(ir_loop: IrLoop, assembly: &'a Program) -> Option<IrLoop<'a>> {
    let (code, symbol) = (ir_loop.function.code(), &ir_loop.function.symbol);
    // Mach-O puts an underscore before each symbol.
    let function =
        assembly.function(symbol).or_else(|| assembly.function(&format!("_{symbol}")))?;
    let names = Vec::from_iter(ir_loop.blocks().into_iter().map(|block| code.block_name(block)));
    function.loops().filter(|it| it.is_innermost()).find(|machine_loop| {
        let label = function.ir().block_span(machine_loop.header());
        let line = function.code().text[label.start as usize..].lines().next().unwrap_or_default();
        line.split_once(" %").is_some_and(|(_, name)| names.contains(&name.trim()))
    })
}
