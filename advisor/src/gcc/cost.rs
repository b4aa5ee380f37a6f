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
    let code = machine_loop.function.code();
    machine_loop.ops().any(|op| {
        let mnemonic = code.ir.op_name(op).trim_start_matches('v');
        let is_packed = ["ups", "upd", "dqu"].iter().any(|it| mnemonic.contains(it))
            || [
                "padd",
                "psub",
                "pmul",
                "addp",
                "subp",
                "mulp",
                "divp",
                "maxp",
                "minp",
                "fmadd132p",
                "fmadd213p",
                "fmadd231p",
            ]
            .iter()
            .any(|it| mnemonic.starts_with(it));
        is_packed || [".16b", ".8h", ".4s", ".2d"].iter().any(|it| code.op_text(op).contains(it))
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
