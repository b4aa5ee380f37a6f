//! What the compiler's own register allocator made of the function on screen.

use std::collections::BTreeSet;

use super::{AssemblyError, namesake, open};
use crate::formats::Module;
use crate::machine::AccessKind;
use crate::prose;
use crate::session::Session;
use crate::view::assembly::registers::Registers;
use crate::view::assembly::spills::SpillKind;
use crate::view::function::FunctionState;
use crate::view::graph::FunctionContext;
use crate::view::names::short_name;
use crate::view::panel::{Item, code, count, line, list};

/// The registers that no allocator hands out.
const RESERVED: [&str; 6] = ["flags", "rsp", "rip", "sp", "exec", "scc"];
/// How many registers are named before the rest are folded away.
const NAMED: usize = 16;

const CAVEAT: &str = "That is after all the passes, with the machine's own registers and calling \
                      convention. Unoptimised code keeps its variables on the stack, and those do \
                      not count as spills. Where the caller's registers are saved by stores, as on \
                      AArch64 and RISC-V, those do.";

/// The registers that the function's instructions write, and its spills, in the module's assembly.
pub fn allocation(session: &Session, assembly: &str) -> Result<Vec<Item>, AssemblyError> {
    let shown = session.shown().ok_or(AssemblyError::NotAssembly)?;
    let name = &shown.module.symbols()[shown.state.index].name;
    let module = open(assembly.to_owned())?;
    let state = namesake(module.symbols(), name)
        .and_then(|index| FunctionState::read(&module, index, None));
    let state =
        &state.ok_or_else(|| AssemblyError::NoFunction { name: short_name(name).into_owned() })?;

    let registers = Registers::of(FunctionContext { module: &module, state });
    let mut written = BTreeSet::new();
    for access in state.ops().filter_map(|op| registers?.accesses(op)).flatten() {
        if matches!(access.kind, AccessKind::Write | AccessKind::MayWrite) {
            let wholes = access.registers.iter().map(|register| register.whole.as_str());
            written.extend(
                wholes.filter(|whole| !RESERVED.contains(whole)).map(|whole| (whole.len(), whole)),
            );
        }
    }
    let number_of = |kind| {
        let spans = state.ops().map(|op| state.function.code.ir.op_span(op));
        spans.filter(|&span| SpillKind::of(&module, span) == Some(kind)).count()
    };
    let [spills, reloads] = [SpillKind::Spill, SpillKind::Reload].map(number_of);
    let marked = format!("It marks {} and {}.", count(spills, "spill"), count(reloads, "reload"));
    let names = list(written.iter().map(|(_, name)| code(*name)), NAMED);
    let used = match written.len() {
        0 => prose!["The assembly writes no register that Cutaway knows. "],
        number => {
            prose![format!("The assembly writes {}: ", count(number, "register")), names, ". "]
        }
    };
    Ok(vec![line(prose![used, marked]), Item::Aside(CAVEAT.into())])
}
