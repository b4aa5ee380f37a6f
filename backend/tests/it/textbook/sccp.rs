//! Each constant and each dead block is one that `sccp` finds too.
//!
//! `sccp` finds more, since it also follows ranges of values, floats and constant memory. To see
//! what it finds, each block is given calls that take its integers.

use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::ir::meaning::Shape;
use cutaway_core::textbook::constants::{self, Holder, Lattice};
use cutaway_core::textbook::{Algorithm, Order, Procedure, VariableKind};

use super::{OPTIMISED, UNOPTIMISED, bodies, compile, label, open, opt, procedures};

/// What is known of a function's blocks, such as `runs`, and of its integers, such as `7` or `⊥`.
/// Nothing is known of what never runs.
type Findings = BTreeMap<String, String>;

/// A block and its integers, each with the argument of the call that reports it.
fn probes(procedure: &Procedure, node: usize) -> Vec<(String, String)> {
    let (code, block) = (&procedure.code, procedure.blocks[node].block);
    let mut probes = vec![(label(procedure, node), "ptr null".to_owned())];
    for op in code.ir.ops(block).filter(|&op| !code.is_terminator(op)) {
        if let Some(value) = code.ir.result(op)
            && let Shape::Integer(bits) = code.meaning.shapes[value]
        {
            let name = code.value_name(value);
            probes.push((name.to_owned(), format!("i{bits} {name}")));
        }
    }
    probes
}

fn probed(ir: &str, procedures: &[(&str, Procedure)]) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for (_, procedure) in procedures {
        for (node, block) in procedure.blocks.iter().enumerate() {
            let end = block.statements.last().unwrap().span.start as usize;
            text += &ir[std::mem::replace(&mut copied, end)..end];
            for (name, argument) in probes(procedure, node) {
                let name = name.replace('"', "\\22");
                text += &format!("call void (...) @probe({argument}) \"of\"=\"{name}\"\n");
            }
        }
    }
    text + &ir[copied..] + "declare void @probe(...)\n"
}

/// The findings of `sccp` for each function. It prints each set of attributes once, by a number.
fn theirs(probed: &str) -> Vec<Findings> {
    let after = opt("mem2reg,sccp", probed).stdout;
    let names =
        after.lines().filter_map(|it| it.strip_prefix("attributes ")?.split_once(" = { \"of\"=\""));
    let names =
        BTreeMap::from_iter(names.map(|(number, rest)| (number, rest.trim_end_matches("\" }"))));
    let finding = |line: &str| {
        let (argument, number) = line.split_once("@probe(")?.1.rsplit_once(") ")?;
        let known = match argument.split_once(' ')?.1 {
            "null" => "runs",
            value @ ("true" | "false" | "undef" | "poison") => value,
            value if value.parse::<i128>().is_ok() => value,
            _ => "⊥",
        };
        Some((names[number].replace("\\22", "\""), known.to_owned()))
    };
    bodies(&after).map(|body| body.filter_map(finding).collect()).collect()
}

fn ours(procedure: &Procedure, order: Order) -> Findings {
    let constants = constants::propagate(procedure, order).unwrap();
    let end = constants.after(constants.steps.len());
    let reached = Vec::from_iter(procedure.graph.nodes().filter(|&node| end.is_reached[node]));
    let probed =
        BTreeSet::from_iter(reached.iter().flat_map(|&it| probes(procedure, it)).map(|it| it.0));
    let mut findings =
        Findings::from_iter(reached.iter().map(|&it| (label(procedure, it), "runs".into())));
    for (cell, &known) in constants.cells.iter().zip(&end.values) {
        assert_eq!(known == Lattice::Top, !end.is_reached[cell.node]);
        if let Holder::Value(value) = cell.holder
            && let Some(name) = probed.get(procedure.code.value_name(value))
        {
            findings.insert(name.clone(), known.to_string());
        }
    }
    findings
}

/// Our findings and those of `sccp`, for each function, once ours are seen to be among theirs.
pub fn check(ir: &str) -> Vec<[Findings; 2]> {
    let module = open(ir);
    let procedures = procedures(&*module, VariableKind::Slots);
    let compare = |((function, procedure), theirs): (&(&str, Procedure), Findings)| {
        let mut found = Algorithm::Constants.orders().iter().map(|&order| ours(procedure, order));
        let ours = found.next().unwrap();
        assert!(found.all(|other| other == ours), "{function}");
        for (name, known) in &theirs {
            let own = ours.get(name).unwrap_or_else(|| panic!("{function}: {name} can run"));
            assert!(own == "⊥" || own == known, "{function}: {name} is {known}, not {own}");
        }
        [ours, theirs]
    };
    procedures.iter().zip(theirs(&probed(ir, &procedures))).map(compare).collect()
}

#[test]
fn nothing_is_found_that_sccp_does_not_find() {
    let findings = UNOPTIMISED.iter().chain(&*OPTIMISED).flat_map(|ir| check(ir));
    let values = findings.flat_map(|[ours, _]| ours.into_values());
    let constants = values.filter(|known| known != "⊥" && known != "runs").count();
    assert!(constants > 100, "{constants}");
}

#[test]
fn without_ranges_all_is_found_that_sccp_finds() {
    let with_slots = compile(include_str!("../../textbook/constants.c"), &["-xc", "-O0"]);
    for ir in [opt("mem2reg", &with_slots).stdout, with_slots] {
        let functions = check(&ir);
        assert_eq!(functions.len(), 9);
        functions.iter().for_each(|[ours, theirs]| assert_eq!(ours, theirs));
    }
}
