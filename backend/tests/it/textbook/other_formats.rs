//! Phis and constants of SPIR-V and MLIR, against those formats' own optimisers.

use std::process::Command;

use cutaway_core::ir::Value;
use cutaway_core::ir::meaning::Origin;
use cutaway_core::textbook::constants::{self, Holder};
use cutaway_core::textbook::{Order, Procedure, VariableKind, ssa};

use super::{label, open, procedures, succeed};

/// The assembly of the sample shader, after some passes. Its ids stay what they were.
fn shader(passes: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str], stdin| {
        succeed(Command::new(program).args(arguments).current_dir(&folder), stdin).stdout
    };
    run("glslang", &["-V", "--stdin", "-S", "comp"], include_str!("../../textbook/flow.comp"));
    run("spirv-opt", &[passes, &["comp.spv", "-o", "after.spv"]].concat(), "");
    run("spirv-dis", &["--raw-id", "after.spv"], "")
}

/// The values that leave a function: those that it returns, or stores to what is no variable.
fn outputs(procedure: &Procedure) -> Vec<Value> {
    let (ir, mut values) = (&procedure.code.ir, Vec::new());
    for (_, statement) in procedure.statements() {
        let Some(op) = statement.op else { continue };
        match ir.op_name(op) {
            "func.return" | "return" => values.extend(ir.operands(op)),
            "OpStore" if statement.defines.is_empty() => values.extend(ir.operands(op).nth(1)),
            _ => {}
        }
    }
    values
}

/// The outputs of a module are constant just where they are literals once it is optimised.
#[track_caller]
fn check_constants(before: &str, after: &str, expected: &str) {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for (_, procedure) in procedures(&*open(before), VariableKind::Slots) {
        let constants = constants::propagate(&procedure, Order::ValuesFirst).unwrap();
        let end = constants.after(constants.steps.len());
        for value in outputs(&procedure) {
            let cell = constants.cells.iter().position(|it| it.holder == Holder::Value(value));
            ours.push(end.values[cell.unwrap()].to_string());
        }
    }
    for (_, procedure) in procedures(&*open(after), VariableKind::Slots) {
        let literal = |value| match procedure.code.meaning.origins[value] {
            Origin::Integer(number) => number.to_string(),
            _ => "⊥".to_owned(),
        };
        theirs.extend(outputs(&procedure).into_iter().map(literal));
    }
    assert_eq!(ours, theirs);
    assert_eq!(ours.join(" "), expected);
}

#[test]
fn a_shader_gets_the_phis_of_spirv_opt() {
    let module = open(&shader(&[]));
    let (_, procedure) = &procedures(&*module, VariableKind::Slots)[0];
    let phis = ssa::build(procedure).unwrap().phis;
    let mut ours = Vec::from_iter(phis.iter().map(|phi| label(procedure, phi.node)));
    let (mut theirs, mut block, after) = (Vec::new(), "", shader(&["--ssa-rewrite"]));
    for (result, instruction) in after.lines().filter_map(|line| line.trim().split_once(" = ")) {
        if instruction == "OpLabel" {
            block = result;
        } else if instruction.starts_with("OpPhi") {
            theirs.push(block);
        }
    }
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs);
    assert_eq!(ours.len(), 10);
}

#[test]
fn a_shader_has_the_constants_of_spirv_opt() {
    check_constants(&shader(&[]), &shader(&["--ssa-rewrite", "--ccp"]), "⊥ 42");
}

#[test]
fn mlir_has_the_constants_of_mlir_opt() {
    let before = include_str!("../../textbook/constants.mlir");
    let after = succeed(Command::new("mlir-opt").arg("--sccp"), before).stdout;
    check_constants(before, &after, "1 ⊥ 4 3 ⊥ 5 ⊥ -2 254 ⊥");
}
