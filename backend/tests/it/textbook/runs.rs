//! No run does what the data-flow analyses rule out. Where every path can run, runs also do all
//! that they allow.

use std::collections::{HashMap, HashSet};

use cutaway_core::textbook::available::{self, Expressions, Term};
use cutaway_core::textbook::constants::{self, Holder, Lattice};
use cutaway_core::textbook::solver::{Meet, Solution};
use cutaway_core::textbook::{
    Order, Procedure, Set, Variable, VariableKind, colouring, liveness, reaching,
};

use super::trace::{Call, Event, trace};
use super::{OPTIMISED, PROGRAMS, UNOPTIMISED, label, open, opt, procedures};

/// The facts that have been seen at the start and at the end of each block. For a problem about all
/// paths, those that have been seen not to hold.
struct Seen<'a> {
    procedure: &'a Procedure,
    sets: Vec<[Set; 2]>,
}

/// How many facts were seen, of how many that an analysis allows.
pub type Coverage = [usize; 2];

impl<'a> Seen<'a> {
    fn new(procedure: &'a Procedure) -> Self {
        Self { procedure, sets: vec![Default::default(); procedure.blocks.len()] }
    }

    fn note(&mut self, event: Event, facts: &Set) {
        match event {
            Event::Enter(node) => self.sets[node][0].union_with(facts),
            Event::Leave(node) => self.sets[node][1].union_with(facts),
            _ => {}
        }
    }

    #[track_caller]
    fn check(self, solution: &Solution) -> Coverage {
        let (end, mut coverage) = (solution.fixed_point(), [0; 2]);
        for (node, sets) in self.sets.iter().enumerate() {
            for (seen, mut allowed) in
                sets.iter().zip([end.ins[node].clone(), end.outs[node].clone()])
            {
                if solution.problem.meet == Meet::Intersection {
                    allowed.toggle_range(..);
                }
                assert!(seen.is_subset(&allowed), "{}", label(self.procedure, node));
                coverage =
                    [coverage[0] + seen.count_ones(..), coverage[1] + allowed.count_ones(..)];
            }
        }
        coverage
    }
}

/// A variable is live in a run if its next event is a read.
fn check_liveness(procedure: &Procedure, calls: &[Call]) -> Coverage {
    let (solution, mut seen) =
        (liveness::solve(procedure, Order::Postorder).unwrap(), Seen::new(procedure));
    let dead = liveness::dead_definitions(procedure, &solution);
    let dead = HashSet::<_>::from_iter(dead.iter().map(|it| it.span));
    for call in calls {
        let mut live = Set::with_capacity(procedure.variables.len());
        for &event in call.iter().rev() {
            seen.note(event, &live);
            match event {
                Event::Read(variable, _) => live.insert(variable),
                Event::Write(variable, span) => {
                    assert!(!(live[variable] && dead.contains(&span)));
                    live.remove(variable);
                }
                _ => {}
            }
        }
    }
    seen.check(&solution)
}

/// A definition reaches as long as it is the last write of its variable.
fn check_reaching(procedure: &Procedure, calls: &[Call]) -> Coverage {
    let (definitions, solution) = reaching::solve(procedure, Order::ReversePostorder).unwrap();
    let numbers = definitions.all.iter().map(|it| (it.variable, it.span)).zip(0..);
    let numbers = HashMap::<_, usize>::from_iter(numbers);
    let chains = definitions.chains(procedure, &solution).into_iter();
    let chains = HashMap::<_, _>::from_iter(chains.map(|(load, stores)| (load.span, stores)));
    let mut seen = Seen::new(procedure);
    for call in calls {
        let (mut last, mut reaching) = (HashMap::new(), Set::with_capacity(numbers.len()));
        for &event in call {
            seen.note(event, &reaching);
            match event {
                Event::Write(variable, span) => {
                    let number = numbers[&(variable, span)];
                    last.insert(variable, number).into_iter().for_each(|old| reaching.remove(old));
                    reaching.insert(number);
                }
                Event::Read(variable, span) if procedure.kind == VariableKind::Slots => {
                    assert!(last.get(&variable).is_none_or(|&store| chains[&span][store]));
                }
                _ => {}
            }
        }
    }
    seen.check(&solution)
}

fn mentions(expressions: &Expressions, number: usize, variable: Variable) -> bool {
    expressions.all[number].operands.iter().any(|&term| match term {
        Term::Expression(inner) => mentions(expressions, inner, variable),
        _ => term == Term::Variable(variable),
    })
}

/// An expression is stale until it is computed, and again once one of its variables is written. A
/// computation that is called redundant has to give what the one before it gave.
fn check_available(procedure: &Procedure, calls: &[Call]) -> Coverage {
    let (expressions, solution) = available::solve(procedure, Order::ReversePostorder).unwrap();
    let count = expressions.all.len();
    let computed = procedure.statements().filter_map(|(_, it)| it.op.zip(expressions.computed(it)));
    let computed = HashMap::<_, _>::from_iter(computed);
    let redundant = expressions.redundant(procedure, &solution);
    let redundant = HashSet::<_>::from_iter(redundant.iter().filter_map(|it| it.0.op));
    let spoiled =
        |variable| Set::from_iter((0..count).filter(|&it| mentions(&expressions, it, variable)));
    let spoiled = Vec::from_iter((0..procedure.variables.len()).map(spoiled));
    let mut seen = Seen::new(procedure);
    for call in calls {
        let (mut stale, mut results) = (Set::from_iter(0..count), vec![None; count]);
        for &event in call {
            seen.note(event, &stale);
            match event {
                Event::Write(variable, _) => stale.union_with(&spoiled[variable]),
                Event::Result(op, bits) if let Some(&number) = computed.get(&op) => {
                    // Two operations that promise different things may differ in poison.
                    let differs = results[number].zip(bits).is_some_and(|(old, new)| old != new);
                    let text = procedure.code.op_text(op);
                    assert!(!(redundant.contains(&op) && (stale[number] || differs)), "{text}");
                    stale.remove(number);
                    results[number] = bits;
                }
                _ => {}
            }
        }
    }
    seen.check(&solution)
}

/// Each variable that has been written is still in its register when it is read.
fn check_registers(procedure: &Procedure, calls: &[Call], k: usize) {
    let registers = colouring::allocate(procedure, k).unwrap().registers;
    for call in calls {
        let (mut holders, mut is_written) = (vec![None; k], vec![false; registers.len()]);
        for &event in call {
            match event {
                Event::Write(variable, _) if let Some(register) = registers[variable] => {
                    (holders[register], is_written[variable]) = (Some(variable), true);
                }
                Event::Read(variable, span) if is_written[variable] => {
                    let holder = holders[registers[variable].unwrap()];
                    assert_eq!(holder, Some(variable), "{}", span.of(&procedure.code.text));
                }
                _ => {}
            }
        }
    }
}

/// No dead block runs, and each constant is the value that the run has.
fn check_constants(procedure: &Procedure, calls: &[Call]) {
    let constants = constants::propagate(procedure, Order::ValuesFirst).unwrap();
    let (end, mut known) = (constants.after(constants.steps.len()), HashMap::new());
    for (cell, &value) in constants.cells.iter().zip(&end.values) {
        if let (Holder::Value(result), Lattice::Constant(it)) = (cell.holder, value) {
            let bits = it.number as u64 & (u64::MAX >> 64_u32.saturating_sub(it.bits));
            known.extend(procedure.code.ir.defining_op(result).map(|op| (op, bits)));
        }
    }
    for &event in calls.iter().flatten() {
        match event {
            Event::Enter(node) => assert!(end.is_reached[node], "{}", label(procedure, node)),
            Event::Result(op, Some(bits)) if let Some(&constant) = known.get(&op) => {
                assert_eq!(bits, constant, "{}", procedure.code.op_text(op));
            }
            _ => {}
        }
    }
}

/// Runs a program. It gives the coverage of the three analyses, for each function but `main`.
pub fn check(ir: &str, kind: VariableKind) -> Vec<[Coverage; 3]> {
    let module = open(ir);
    let (procedures, mut coverage) = (procedures(&*module, kind), Vec::new());
    for ((name, procedure), calls) in procedures.iter().zip(trace(&*module, &procedures)) {
        let seen =
            [check_liveness, check_reaching, check_available].map(|it| it(procedure, &calls));
        coverage.extend((*name != "main").then_some(seen));
        check_constants(procedure, &calls);
        if procedure.variables.len() <= 1000 {
            [1, 3, 8].into_iter().for_each(|k| check_registers(procedure, &calls, k));
        }
    }
    coverage
}

#[test]
fn no_run_contradicts_an_analysis() {
    let slots = UNOPTIMISED[..PROGRAMS.len()].iter().map(|ir| (ir, VariableKind::Slots));
    let values = UNOPTIMISED[..1].iter().chain(&OPTIMISED[..PROGRAMS.len()]);
    for (ir, kind) in slots.chain(values.map(|ir| (ir, VariableKind::Values))) {
        check(ir, kind);
    }
}

#[test]
fn where_every_path_runs_the_analyses_are_exact() {
    let with_slots = UNOPTIMISED.last().unwrap();
    let with_phis = &opt("mem2reg", with_slots).stdout;
    for (ir, kind) in [(with_slots, VariableKind::Slots), (with_phis, VariableKind::Values)] {
        let coverage = check(ir, kind).concat();
        assert!(coverage.iter().all(|[seen, allowed]| seen == allowed), "{coverage:?}");
        let facts: usize = coverage.iter().map(|[seen, _]| seen).sum();
        assert!(facts > 1500, "{facts}");
    }
}
