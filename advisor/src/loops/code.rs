//! What the output shows of a loop, and the vectoriser's remarks leave out.

use cutaway_core::ir::meaning::Origin;
use cutaway_core::ir::{Op, Value};

use crate::names::callee_name;
use crate::program::{IrFunction, IrLoop, Program};
use crate::sources::Extent;

/// The intrinsics that are a library's functions on every processor. Code generation makes a call
/// for each element of a vector.
const TRANSCENDENTAL: &str =
    "acos asin atan atan2 cos cosh exp exp10 exp2 fmod log log10 log2 pow sin sincos sinh tan tanh";

/// Those that are so on x86-64 without SSE4.1.
const LATER_INSTRUCTIONS: &str = "ceil floor fma nearbyint rint round roundeven trunc";

/// Whether a sum of floats takes in the elements of each vector one by one, as on AArch64.
pub fn adds_in_order(output: &Program, extent: Extent) -> bool {
    output.ops_in(extent).any(|(function, op)| {
        let mut words = function.code().op_text(op).split(' ');
        function.callee(op).is_some_and(|it| it.starts_with("llvm.vector.reduce.fadd"))
            && !words.any(|word| ["reassoc", "fast"].contains(&word))
            // After the loop, it only adds up the partial sums.
            && function.loop_of(op).is_some_and(IrLoop::is_vectorized)
    })
}

/// What scalar evolution has assumed, and a check before the vector loop makes sure of.
pub enum Assumption<'a> {
    UnitStride(&'a IrFunction, Value),
    /// No index wraps around, or steps over its bound.
    NoWrap,
}

/// The vectoriser's checks are known by the names that it gives to their values and blocks.
/// `host` is the symbol of the function whose copy is meant.
pub fn assumptions<'a>(
    output: &'a Program,
    extent: Extent,
    host: Option<&str>,
) -> impl Iterator<Item = Assumption<'a>> {
    let ops =
        output.ops_in(extent).filter(move |(it, _)| host.is_none_or(|host| host == it.symbol));
    ops.filter_map(|(function, op)| {
        let (code, result) = (function.code(), function.ir().result(op)?);
        let &Origin::Compare(_, value, constant) = function.body().origin(result) else {
            return None;
        };
        let name = code.value_name(result).trim_start_matches('%');
        if name.starts_with("ident.check") {
            let is_stride = matches!(function.body().origin(constant), Origin::Integer(1));
            return Some(if is_stride {
                Assumption::UnitStride(function, value)
            } else {
                Assumption::NoWrap
            });
        }
        let block = code.block_name(function.ir().block_of(op)?);
        (block.starts_with("vector.scevcheck") && name.starts_with(char::is_numeric))
            .then_some(Assumption::NoWrap)
    })
}

/// The mathematical function that a vector loop still calls once for each element. `machine` is the
/// module's text, or only its attributes.
pub fn scalarised_call(
    output: &Program,
    extent: Extent,
    machine: &str,
    flags: &[String],
) -> Option<String> {
    let library = flags.iter().rev().find_map(|flag| flag.strip_prefix("-fveclib="));
    if library.is_some_and(|it| it != "none") {
        return None;
    }
    let is_baseline =
        || machine.contains(r#""target-cpu"="x86-64""#) && !machine.contains("+sse4.1");
    output.ops_in(extent).filter(|&(function, op)| function.has_vectors(op)).find_map(|(it, op)| {
        let name = match it.ir().op_name(op) {
            "frem" => "fmod".into(),
            _ => callee_name(it.callee(op).filter(|symbol| symbol.starts_with("llvm."))?),
        };
        let is_in = |list: &str| list.split(' ').any(|it| it == name);
        let is_call = is_in(TRANSCENDENTAL) || (is_in(LATER_INSTRUCTIONS) && is_baseline());
        is_call.then_some(name)
    })
}

/// Whether a loop that was left scalar computes with vectors within one iteration.
pub fn has_vector_body(output: &Program, extent: Extent) -> bool {
    let computes_vectors = |&(function, op): &(&IrFunction, Op)| {
        function.has_vectors(op) && !function.body().effect(op).touches_memory()
    };
    let mut loops = IrLoop::around(output.ops_in(extent).filter(computes_vectors));
    loops.any(|it| !it.is_vectorized() && it.comes_from(extent))
}
