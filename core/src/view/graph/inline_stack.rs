//! The calls that an operation was inlined through, each with its function and its place.

use super::FunctionContext;
use crate::ir::{Op, SourcePosition};
use crate::prose;
use crate::view::function::base_name;
use crate::view::names::short_name;
use crate::view::panel::{Item, Piece, code, line};
use crate::workspace::Position;

/// A place in one function. Either may be unknown.
struct StackFrame<'a> {
    function: Option<String>,
    position: Option<&'a SourcePosition>,
}

/// A place of the source, which a click shows.
pub(super) fn place(&SourcePosition { ref file, line, column }: &SourcePosition) -> Piece {
    let position = Position { file: file.to_string(), line, column };
    Piece::Source(position, format!("{}:{line}", base_name(file)))
}

/// A line for each frame, the innermost first. There are none if the operation was not inlined.
pub(super) fn items(context: FunctionContext, op: Op) -> Vec<Item> {
    let item = |(depth, StackFrame { function, position })| {
        let lead = if depth == 0 { "In " } else { "inlined in " };
        let function = function.map_or("a function".into(), code);
        let place = position.map(|at| prose![" at ", place(at)]);
        line(prose![lead, function, place.unwrap_or_default()])
    };
    let frames = frames(context, op);
    if frames.len() > 1 { frames.into_iter().enumerate().map(item).collect() } else { Vec::new() }
}

fn frames(context: FunctionContext<'_>, op: Op) -> Vec<StackFrame<'_>> {
    let notes = context.notes();
    let positions = notes.positions.get(&op).map_or(&[][..], Vec::as_slice);
    let innermost = notes.inlined_through.get(&op).map(|&id| &notes.inlined_calls[id]);
    let calls = std::iter::successors(innermost, |call| Some(&notes.inlined_calls[call.parent?]));
    let calls = Vec::from_iter(calls);
    let mut frames = match calls[..] {
        // Only LLVM IR names the callees.
        [] => {
            let known = positions.iter().filter(|at| at.line > 0);
            Vec::from_iter(known.map(|at| StackFrame { function: None, position: Some(at) }))
        }
        _ => {
            // The positions leave out each frame that has no line.
            let sites = calls.iter().map(|call| call.site.as_ref());
            let own =
                positions.first().filter(|_| positions.len() > sites.clone().flatten().count());
            let callees =
                calls.iter().map(|call| Some(call.callee.clone()).filter(|it| !it.is_empty()));
            let places = callees.chain([None]).zip([own].into_iter().chain(sites));
            Vec::from_iter(places.map(|(function, position)| StackFrame { function, position }))
        }
    };
    if let Some(outermost) = frames.last_mut() {
        let symbol = &context.module.symbols()[context.state.index].name;
        outermost.function = Some(short_name(symbol).into_owned());
    }
    frames
}
