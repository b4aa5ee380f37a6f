//! Where in the source a block comes from, and what it is called from afar.
//!
//! A block's operations may come from many lines and calls. Its last one with a place decides, as
//! that is the least likely to have been moved there. A plain jump counts only if it is alone.

use super::FunctionContext;
use super::line::readable;
use super::scene::Sign;
use crate::ir::{Block, InlinedCallId, Op, SourcePosition};

/// The longest name of a function on a sign.
pub const NAME_COLUMNS: usize = 32;

impl<'a> FunctionContext<'a> {
    /// The operation that says where a block comes from.
    pub(super) fn key_op(self, block: Block) -> Option<Op> {
        let mut placed = self.ir().ops(block).rev().filter(|&op| self.is_placed(op));
        let last = placed.next()?;
        if self.ir().edges(last).len() == 1 { placed.next().or(Some(last)) } else { Some(last) }
    }

    pub(super) fn is_placed(self, op: Op) -> bool {
        let has_line = |all: &Vec<SourcePosition>| all.first().is_some_and(|at| at.line > 0);
        self.notes().positions.get(&op).is_some_and(has_line) && self.code().phi(op).is_none()
    }

    /// The innermost call that an operation was inlined through.
    pub(super) fn inlined_call_of(self, op: Op) -> Option<InlinedCallId> {
        self.notes().inlined_through.get(&op).copied()
    }

    /// Where an operation is in the body of an inlined call, or with none in the function's own.
    pub(super) fn position_in(
        self,
        op: Op,
        body: Option<InlinedCallId>,
    ) -> Option<&'a SourcePosition> {
        let notes = self.notes();
        let positions = notes.positions.get(&op)?;
        let Some(body) = body else { return positions.last() };
        let (mut position, mut call) = (positions.first(), self.inlined_call_of(op)?);
        while call != body {
            let inlined = &notes.inlined_calls[call];
            (position, call) = (inlined.site.as_ref(), inlined.parent?);
        }
        position
    }

    /// The name of an inlined function, without its generic arguments.
    pub(super) fn inlined_name(self, call: InlinedCallId) -> String {
        let name = self.notes().inlined_calls[call].callee.as_str();
        let plain = name.split_once('<').map(|(plain, _)| plain);
        let plain = plain.filter(|plain| !plain.is_empty() && !plain.starts_with("operator"));
        readable(plain.unwrap_or(name), NAME_COLUMNS).into_owned()
    }

    /// The functions that a block calls, without LLVM's intrinsics.
    pub(super) fn callees(self, block: Block) -> impl Iterator<Item = &'a str> {
        self.ir()
            .ops(block)
            .filter_map(move |op| self.state.callee(op))
            .filter(|name| !name.starts_with("llvm."))
    }

    /// A block's name, unless that is a mere number.
    pub(super) fn telling_name(self, block: Block) -> Option<&'a str> {
        Some(self.block_name(block)).filter(|name| name.contains(char::is_alphabetic))
    }

    /// A block's line, with the function that was inlined there; and then what it calls.
    pub(super) fn sign(self, block: Block) -> Sign {
        let notes = self.notes();
        let callee =
            self.callees(block).next().map(|name| format!("{}()", readable(name, NAME_COLUMNS)));
        let name = self.telling_name(block).map(|name| readable(name, NAME_COLUMNS).into_owned());
        let Some(op) = self.key_op(block) else {
            let mut words = name.into_iter().chain(callee);
            let title = words.next().unwrap_or_else(|| format!("block {}", self.block_name(block)));
            return Sign { title, line: None, gist: words.collect() };
        };
        let line = notes.positions[&op][0].line;
        let title = match self.inlined_call_of(op) {
            Some(call) => {
                format!("{}:{line}", self.inlined_name(call))
            }
            None => format!("line {line}"),
        };
        Sign { title, line: Some(line), gist: callee.into_iter().chain(name).collect() }
    }
}
