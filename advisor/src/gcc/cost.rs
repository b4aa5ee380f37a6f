//! Which loop of GCC's assembly does the work of a source loop, and how many elements it takes at once.

use cutaway_core::workspace::{Question, Subject};

use super::loops::Gathered;
use crate::program::IrLoop;
use crate::simulation::MainLoop;
use crate::sources::Sources;

/// The records do not name machine loops. So with several of one kind, the elements stay unknown.
pub fn main_loop<'a>(gathered: &Gathered<'a>, sources: &Sources) -> Option<MainLoop<'a>> {
    let vectorizations = gathered.analyses.iter().filter_map(|it| it.vectorization());
    let mut widths = Vec::from_iter(vectorizations.map(|it| it.factor));
    widths.dedup();
    let mut loops = gathered.machine_loops.clone();
    loops.retain(|&it| it.is_innermost() && (widths.is_empty() || has_vectors(it)));
    // What GCC unrolls completely is a remainder, or a loop inside.
    let repeats = |words: &str| words.contains("unroll") && !words.contains("completely");
    let is_unrolled = gathered.deeds.iter().any(|record| repeats(&record.message));
    let elements = match widths[..] {
        _ if is_unrolled => None,
        [] if !loops.iter().any(|&it| has_copies(it)) => Some(1),
        [width] if loops.len() == gathered.analyses.len() => width,
        _ => None,
    };
    let position = sources.position(gathered.extent.start());
    let subject = Subject::At { question: Question::Loop, position };
    Some(MainLoop { subject, machine_loop: *loops.first()?, elements })
}

/// Whether some instruction works on all the lanes of a vector, in x86's or AArch64's words.
fn has_vectors(machine_loop: IrLoop) -> bool {
    const ARITHMETIC: [&str; 8] = ["add", "sub", "mul", "div", "max", "min", "sqrt", "fm"];
    const SHAPES: [&str; 6] = ["ymm", "zmm", ".16b", ".8h", ".4s", ".2d"];
    let code = machine_loop.function.code();
    machine_loop.ops().any(|op| {
        let (mnemonic, text) = (code.ir.op_name(op).trim_start_matches('v'), code.op_text(op));
        let (is_of_floats, of_integers) =
            (mnemonic.ends_with("ps") || mnemonic.ends_with("pd"), mnemonic.strip_prefix('p'));
        let computes = |name: &str| ARITHMETIC.iter().any(|stem| name.starts_with(stem));
        // Scalar code too moves whole registers, constants and spills.
        let is_of_array =
            text.contains(['(', '[']) && !text.contains("rip") && !text.contains("rsp");
        let is_whole_move = ["movap", "movup", "movdq"].iter().any(|it| mnemonic.starts_with(it));
        (is_of_floats && computes(mnemonic))
            || of_integers.is_some_and(computes)
            || (is_whole_move && is_of_array)
            || SHAPES.iter().any(|shape| text.contains(shape))
    })
}

/// Whether most of a loop's instructions have a twin from the same place. Some passes unroll, and
/// leave no record of it.
fn has_copies(machine_loop: IrLoop) -> bool {
    let function = machine_loop.function;
    let mut all = Vec::from_iter(
        machine_loop
            .ops()
            .map(|op| (function.frame(op).map(|it| it.point), function.ir().op_name(op))),
    );
    all.sort_unstable();
    let twins = all.chunk_by(|a, b| a == b).map(<[_]>::len).filter(|&length| length > 1);
    2 * twins.sum::<usize>() > all.len()
}
