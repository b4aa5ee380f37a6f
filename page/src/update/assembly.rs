//! Keeps the worker's assembly in step with the document, and takes in what is selected there.

use cutaway_core::session::assembly::{FollowInstruction, SetAssembly};
use cutaway_core::view::selection::Selection;

use crate::protocol::Request;
use crate::state::{Asked, AssemblyPane, Missing, State};

/// The first thing in which the worker's assembly differs from what the Assembly view needs.
pub fn next(state: &mut State) -> Option<(Asked, Request)> {
    if let Some(selection) = state.moves.instruction.take() {
        let is_beside = state.screen.assembly.is_some();
        let request = Request::FollowInstruction(FollowInstruction { selection, is_beside });
        return Some((Asked::Move(state.document.position.selection), request));
    }
    let output = state.wanted_assembly()?.ok()?;
    if state.held()?.assembly.as_ref().is_none_or(|held| held.output != output) {
        let request = Request::SetAssembly(SetAssembly(output.text.clone()));
        return Some((Asked::Assembly(output), request));
    }
    let (serial, tie) = state.wanted_tie();
    (state.tied()? == Err(Missing::Pending)).then_some((Asked::Tie(serial, tie), Request::Tie(tie)))
}

/// Selects in the assembly beside the module. The selection in the IR follows.
pub fn select(state: &mut State, selection: Selection) {
    let wanted = state.wanted_assembly().and_then(Result::ok);
    if state.is_screen_current() && wanted.is_some() && wanted == state.screen.assembly {
        state.document.position.settings.select_instruction(selection);
        (state.moves.caret, state.moves.subject) = (None, None);
        state.moves.instruction = Some(selection).filter(|it| it.first.is_some());
        if selection.first.is_none() {
            state.document.position.selection = selection;
        }
    }
}

/// What a click at a line and a column of one of the Assembly view's texts selects.
pub fn pointed_at(state: &State, pane: AssemblyPane, line: u32, column: u32) -> Option<Selection> {
    let (span, register) = state.listed_code(pane)?.at(line, column)?;
    Some(Selection { first: Some(span), second: register })
}
