//! Finds the instructions that stand where no function's picture would show them.
//!
//! `spirv-as` takes instructions in any order, so these are warnings.

use spirv::Op as Opcode;

use super::debug::is_annotation;
use super::instruction::Instruction;
use super::program::At;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Module,
    /// After the `OpFunction` at this index, and before its first label.
    Header(At),
    Body(At),
}

/// Each misplaced instruction, with what to say of it. Of several in a row, only the first.
pub fn faults(instructions: &[Instruction]) -> Vec<(At, &'static str)> {
    const UNENDED: &str = "this function has no OpFunctionEnd";
    let (mut faults, mut place, mut has_reported) = (Vec::new(), Place::Module, false);
    for (at, instruction) in instructions.iter().enumerate() {
        let before = place;
        let fault = match (instruction.opcode(), place) {
            (Some(Opcode::Function), _) => {
                if let Place::Header(start) | Place::Body(start) = place {
                    faults.push((start, UNENDED));
                }
                place = Place::Header(at);
                None
            }
            (_, Place::Module) if belongs_in_a_function(instruction) => {
                Some("this is outside any function, and is left out")
            }
            (Some(Opcode::FunctionEnd), _) => {
                place = Place::Module;
                None
            }
            (Some(Opcode::Label), Place::Header(start)) => {
                place = Place::Body(start);
                None
            }
            (Some(Opcode::FunctionParameter), _) => None,
            (_, Place::Header(_)) if !is_annotation(instruction) && !instruction.is_extended() => {
                Some("this comes before its function's first OpLabel, and is left out")
            }
            _ => None,
        };
        has_reported &= place == before;
        if let Some(message) = fault.filter(|_| !has_reported) {
            faults.push((at, message));
            has_reported = true;
        }
    }
    if let Place::Header(start) | Place::Body(start) = place {
        faults.push((start, UNENDED));
    }
    faults
}

fn belongs_in_a_function(instruction: &Instruction) -> bool {
    use Opcode::{FunctionCall, FunctionEnd, FunctionParameter, Label, Load, Store};
    let opcodes = [Label, Load, Store, FunctionCall, FunctionParameter, FunctionEnd];
    instruction.is_terminator() || opcodes.iter().any(|&opcode| instruction.is(opcode))
}
