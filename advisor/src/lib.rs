//! Answers questions about a source file in the source's own terms, and tries fixes.
//!
//! The real tools give the `evidence`: the compiler's remarks and syntax tree, its IR, and LLVM's
//! analyses of that. Each kind of question is a module that makes cases of it. A case is an answer,
//! and a search for an edit after which the compiler does what was wanted. No edit is offered until
//! a `trial` has shown that.
//!
//! The crate starts no process and opens no file. A [`Compiler`] does that for it.

#![cfg_attr(not(test), warn(clippy::expect_used, clippy::panic, clippy::unwrap_used))]

mod calls;
mod checks;
mod compiler;
mod edit;
mod evidence;
pub mod gcc;
mod globals;
pub mod heat;
mod loads;
mod loop_access;
mod loops;
mod names;
mod no_alias;
mod operations;
mod program;
mod reloads;
pub mod remarks;
mod remedies;
mod simulation;
mod sources;
pub mod survey;
mod syntax;
mod trial;

use std::io;
use std::thread::{self, Scope, ScopedJoinHandle};

use cutaway_core::advice::{Report, Trials};
use cutaway_core::cost::Costs;
use cutaway_core::passes::Remark;
use cutaway_core::workspace::{FixScope, Language, Subject};
use rustc_hash::FxHashMap;

pub use self::compiler::{Compiled, Compiler, Printed, Run, ToolError};
use self::evidence::Evidence;
pub use self::simulation::Simulator;
pub use self::trial::Budget;
use self::trial::Case;

/// The questions about single operations. Each row finds the cases of one.
const QUESTIONS: &[for<'a> fn(&'a Evidence<'a>) -> Vec<Case<'a>>] =
    &[loads::cases, calls::direct::cases, calls::indirect::cases, checks::cases];

/// The most remarks that a report has.
const MAX_REMARKS: usize = 20_000;

/// Syntax trees are read by recursion, and generated code nests deeply.
const STACK: usize = 64 << 20;

/// Compiles a unit, answers the questions about it, and tries the fixes that are wanted.
pub fn advise(
    compiler: &dyn Compiler,
    wanted: &FixScope,
    budget: Budget,
) -> Result<(Report, Trials), ToolError> {
    if !matches!(compiler.language(), Language::C | Language::Cpp | Language::Rust) {
        let compiled = compiler.compile(&Run { passes: remarks::PASSES, ..Run::default() })?;
        let mut report = Report { commands: vec![compiled.command], ..Report::default() };
        list_remarks(&mut report, &remarks::read(&compiled.remarks));
        return Ok((report, Trials::default()));
    }
    let work = || Ok(answer(&Evidence::gather(compiler)?, wanted, budget));
    thread::scope(|scope| join(spawn(scope, work)?))
}

fn answer<'a>(evidence: &'a Evidence<'a>, wanted: &FixScope, budget: Budget) -> (Report, Trials) {
    let mut report = Report {
        caveats: evidence.caveats.clone(),
        commands: evidence.commands.clone(),
        ..Report::default()
    };
    let mut searches = Vec::new();
    for (source_loop, search) in loops::cases(evidence) {
        searches.extend(search.map(|search| (source_loop.answer.subject.clone(), search)));
        report.loops.push(source_loop);
    }

    for Case { mut answer, search } in QUESTIONS.iter().flat_map(|cases| cases(evidence)) {
        answer.has_candidates = search.is_some();
        searches.extend(search.map(|it| (answer.subject.clone(), it)));
        report.operations.push(answer);
    }
    report
        .operations
        .sort_by_cached_key(|it| (it.subject.position().cloned(), it.subject.question()));
    list_remarks(&mut report, &evidence.records);

    searches.retain(|(subject, _)| wanted.has(subject));
    let tried = match wanted {
        FixScope::One(subject @ Subject::NoAlias { function, parameter }) => {
            no_alias::carry(evidence, subject, function, parameter, budget)
        }
        _ => trial::run(evidence, searches.into_iter(), budget, &mut |_| {}),
    };
    (report, Trials { tried })
}

/// Estimates what a unit's loops cost, as they are and after the fixes that are wanted.
pub fn estimate(
    compiler: &dyn Compiler,
    simulator: Simulator,
    wanted: &FixScope,
    budget: Budget,
) -> Result<Costs, ToolError> {
    let work = || {
        let evidence = Evidence::gather(compiler)?;
        let copies = loops::MainCopies::find(&evidence);
        let mut costs = copies.estimate(simulator)?;
        if *wanted != FixScope::Nothing && !costs.cpu.is_empty() {
            let cases = loops::cases(&evidence).into_iter();
            let searches = cases.filter_map(|(it, search)| Some((it.answer.subject, search?)));
            let searches = searches.filter(|(subject, _)| wanted.has(subject));
            trial::run(&evidence, searches, budget, &mut |fixed| {
                copies.add_fixed(&mut costs, simulator, fixed);
            });
            // Trials end in any order.
            costs.loops.sort_by_cached_key(|it| (it.subject.clone(), it.fix.clone()));
        }
        Ok(costs)
    };
    thread::scope(|scope| join(spawn(scope, work)?))
}

/// Gives the report each remark once. Until then, its loops name records by their places.
fn list_remarks(report: &mut Report, records: &[remarks::Record]) {
    let mut places = FxHashMap::<Remark, usize>::default();
    let mut list = |record: &remarks::Record| {
        let remark = record.to_remark()?;
        if !places.contains_key(&remark) && places.len() < MAX_REMARKS {
            places.insert(remark.clone(), places.len());
            report.remarks.push(remark.clone());
        }
        places.get(&remark).copied()
    };
    for source_loop in &mut report.loops {
        let own = source_loop.remarks.iter().filter_map(|&place| list(&records[place]));
        source_loop.remarks = own.collect();
        source_loop.remarks.sort_unstable();
        source_loop.remarks.dedup();
    }
    records.iter().for_each(|record| _ = list(record));
    if report.remarks.len() == MAX_REMARKS {
        report.caveats.push(format!("Only the first {MAX_REMARKS} remarks are listed.").into());
    }
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work)
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
