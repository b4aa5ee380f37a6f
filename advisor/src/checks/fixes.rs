//! Which edits are tried for each check, and whether one worked.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use cutaway_core::advice::Sentence;

use super::access::{Access, Place};
use super::guard::{Failure, Guard};
use super::hoisting::Counted;
use super::merging::{self, statement_of};
use crate::evidence::Evidence;
use crate::program::{IrFunction, Program};
use crate::sources::{Extent, Point};
use crate::syntax::Node;
use crate::trial::{Candidate, Judgement, Trial};

/// Edits that are to remove the checks of some accesses together.
pub struct Plan {
    pub candidates: Vec<Candidate>,
    /// The code that is to lose them.
    extent: Extent,
    /// The places of its other checks, which may stay.
    others: BTreeSet<Point>,
    pub is_loop: bool,
}

/// For the place of each check that has an access, its plan or why it has none.
pub fn plans(
    accesses: &[(Point, Access)],
    output: &Program,
) -> BTreeMap<Point, Result<Rc<Plan>, &'static str>> {
    let (mut by_loop, mut by_block) = (BTreeMap::new(), BTreeMap::new());
    for &(point, access) in accesses {
        let block = statement_of(access.node).and_then(Node::parent);
        if let Some(block) = block.filter(|_| access.literal().is_some()) {
            let key = (block.extent(), access.base.one_line());
            by_block.entry(key).or_insert_with(Vec::new).push((point, access));
        } else if let Some(statement) = access.node.loops().next() {
            by_loop
                .entry(statement.extent())
                .or_insert((statement, Vec::new()))
                .1
                .push((point, access));
        }
    }
    let mut plans = BTreeMap::new();
    let mut add = |points: Vec<Point>, candidates, extent, is_loop| {
        let mut others = checked_points(output, extent);
        points.iter().for_each(|point| _ = others.remove(point));
        let plan = Rc::new(Plan { candidates, extent, others, is_loop });
        plans.extend(points.into_iter().map(|point| (point, Ok(plan.clone()))));
    };
    let mut refused = Vec::new();
    for (statement, accesses) in by_loop.into_values() {
        let counted = Counted::of(statement, output);
        let (mut points, mut all) = (Vec::new(), Vec::new());
        for (point, access) in accesses {
            match counted.as_ref().map_err(|&why| why).and_then(|it| it.strided(access)) {
                Ok(strided) => {
                    points.push(point);
                    all.push(strided);
                }
                Err(why) => refused.push((point, Err(why))),
            }
        }
        if let Some(counted) = counted.ok().filter(|_| !all.is_empty()) {
            add(points, counted.candidates(&all), statement.extent(), true);
        }
    }
    for group in by_block.into_values() {
        let accesses = Vec::from_iter(group.iter().map(|it| it.1));
        if let Some((candidate, covered)) = merging::candidate(&accesses, output) {
            let points = group.iter().filter(|it| covered.contains(&it.1)).map(|it| it.0);
            let spans = covered.iter().map(|it| it.node.extent().span);
            let span = spans.reduce(|all, next| all.to(next)).unwrap_or_default();
            let extent = Extent { span, ..accesses[0].node.extent() };
            add(points.collect(), vec![candidate], extent, false);
        }
    }
    plans.extend(refused);
    plans
}

/// The checks that come from some code, or were inlined into it.
fn guards_in(program: &Program, extent: Extent) -> Vec<Guard<'_>> {
    let mut guards = Vec::new();
    for (function, op) in program.ops_in(extent) {
        guards.extend(Guard::of(function, op));
    }
    guards
}

/// Every place in some code that a part of a check has.
fn checked_points(program: &Program, extent: Extent) -> BTreeSet<Point> {
    let is_check = |&(function, op): &(&IrFunction, _)| {
        let is_failure = function.callee(op).and_then(Failure::of).is_some();
        is_failure || Guard::of(function, op).next().is_some()
    };
    let frames = program.ops_in(extent).filter(is_check).flat_map(|(it, op)| it.frames(op));
    frames.map(|frame| frame.point).filter(|&point| extent.contains(point)).collect()
}

impl Plan {
    pub fn judge(&self, trial: &Trial) -> Judgement {
        let extent = trial.moved_extent(self.extent);
        if trial.output().ops_in(extent).next().is_none() {
            return Err(Sentence::from("The code is no longer in the output.").into());
        }
        let others = BTreeSet::from_iter(self.others.iter().map(|&point| trial.moved(point)));
        let left = checked_points(trial.output(), extent);
        match (left.is_subset(&others), self.is_loop) {
            (false, _) => {
                Err(Sentence::from("A check that it was meant for is still there.").into())
            }
            (true, true) if left.is_empty() => Ok("no check left in the loop".into()),
            (true, true) => Ok("this check left the loop".into()),
            (true, false) => Ok("one check for all".into()),
        }
    }
}

/// The edits that take all bounds checks out of one loop of the source.
pub fn hoisting_candidates(evidence: &Evidence, statement: Node) -> Vec<Candidate> {
    let Ok(counted) = Counted::of(statement, &evidence.output) else { return Vec::new() };
    let guards = guards_in(&evidence.output, statement.extent()).into_iter();
    let strided = |guard| counted.strided(Place::of(guard, &evidence.syntax)?.access()?).ok();
    let mut all = Option::<Vec<_>>::from_iter(guards.map(strided)).unwrap_or_default();
    all.sort_by_key(|it| it.access.node.extent());
    all.dedup_by_key(|it| it.access.node.extent());
    if all.is_empty() { Vec::new() } else { counted.candidates(&all) }
}
