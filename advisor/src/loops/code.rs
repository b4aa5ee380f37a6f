//! What the output shows of a loop, and the vectoriser's remarks leave out.

use cutaway_core::ir::Op;

use crate::names::callee_name;
use crate::program::{IrFunction, Program};
use crate::sources::Extent;

/// The intrinsics that are a library's functions on every processor. Code generation makes a call
/// for each element of a vector.
const TRANSCENDENTAL: &str =
    "acos asin atan atan2 cos cosh exp exp10 exp2 log log10 log2 pow sin sincos sinh tan tanh";

/// Those that are so on x86 before SSE4.1.
const ROUNDING: &str = "ceil floor nearbyint rint round roundeven trunc";

/// Whether a sum of floats takes in the elements of each vector one by one, as on AArch64.
pub fn adds_in_order(output: &Program, extent: Extent) -> bool {
    output.ops_in(extent).any(|(function, op)| {
        let mut words = function.code().op_text(op).split(' ');
        function.callee(op).is_some_and(|it| it.starts_with("llvm.vector.reduce.fadd"))
            && !words.any(|word| ["reassoc", "fast"].contains(&word))
    })
}

/// Whether a check of what scalar evolution has assumed stands before the vector loop.
pub fn checks_assumptions(output: &Program, extent: Extent) -> bool {
    output.ops_in(extent).any(|(function, op)| {
        let block = function.ir().block_of(op);
        block.is_some_and(|it| function.code().block_name(it).starts_with("vector.scevcheck"))
    })
}

/// The mathematical function that a vector loop still calls once for each element.
pub fn scalarised_call(output: &Program, extent: Extent, machine: &Machine) -> Option<String> {
    let is_in = |list: &str, name: &str| list.split(' ').any(|it| it == name);
    output.ops_in(extent).filter(|&(function, op)| function.has_vectors(op)).find_map(|(it, op)| {
        let name = callee_name(it.callee(op).filter(|symbol| symbol.starts_with("llvm."))?);
        let is_call = (is_in(TRANSCENDENTAL, &name) && !machine.has_vector_library)
            || (is_in(ROUNDING, &name) && !machine.can_round);
        is_call.then_some(name)
    })
}

/// What decides whether a mathematical function has a vector form.
pub struct Machine {
    has_vector_library: bool,
    can_round: bool,
}

impl Machine {
    /// `description` is a module, or its triple and its attributes.
    pub fn new(description: &str, flags: &[String]) -> Self {
        let library = flags.iter().rev().find_map(|flag| flag.strip_prefix("-fveclib="));
        let is_baseline = description.contains(r#""target-cpu"="x86-64""#);
        Self {
            has_vector_library: library.is_some_and(|it| it != "none"),
            can_round: !is_baseline || description.contains("+sse4.1"),
        }
    }
}

/// Whether a loop that was left scalar computes with vectors within one iteration.
pub fn has_vector_body(output: &Program, extent: Extent) -> bool {
    let is_own = |function: &IrFunction, op: Op| {
        let ir_loop = function.loop_of(op).filter(|it| !it.has_property("llvm.loop.isvectorized"));
        ir_loop.is_some_and(|it| it.comes_from(extent))
    };
    output.ops_in(extent).any(|(function, op)| {
        function.has_vectors(op)
            && !function.body().effect(op).touches_memory()
            && is_own(function, op)
    })
}
