//! Finding blocks and operations, whether or not they are drawn.
//!
//! Exact matches come first: a value's definition, a block's label, an opcode, a source variable, a
//! source line. Then come the uses of a value, and last whatever merely contains the words.

use super::FunctionContext;
use crate::ir::{Block, Op, Value};
use crate::text::Span;
use crate::view::selection::Target;

/// How well something matches; the best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Exact,
    Use,
    PartOfName,
    PartOfRow,
}

/// The spans of what matches: `%sum`, `for.body`, `store`, `line 12` or `:12`, or any text.
pub fn search(context: FunctionContext, query: &str) -> Vec<Span> {
    let query = query.trim();
    if query.is_empty() {
        return Vec::new();
    }
    let line = query.strip_prefix(':').or_else(|| query.strip_prefix("line "));
    match line.and_then(|line| line.trim().parse().ok()) {
        Some(line) => from_line(context, line),
        None => Search { context, query, lowered: query.to_ascii_lowercase() }.run(),
    }
}

fn from_line(context: FunctionContext, line: u32) -> Vec<Span> {
    let positions = |op| context.notes().positions.get(&op).into_iter().flatten();
    let ops = context.state.ops().filter(|&op| positions(op).any(|at| at.line == line));
    ops.map(|op| context.ir().op_span(op)).collect()
}

struct Search<'a> {
    context: FunctionContext<'a>,
    query: &'a str,
    lowered: String,
}

impl Search<'_> {
    fn run(&self) -> Vec<Span> {
        let state = self.context.state;
        let rank = |&target: &Target| {
            let rank = match target {
                Target::Block(block) => self.block(block),
                Target::Op(op) => self.op(op),
            };
            Some((rank?, state.span(target)))
        };
        let mut found: Vec<_> = state.targets().iter().filter_map(rank).collect();
        found.sort_unstable();
        // A search for `%1` must not match `%10` to `%199` too.
        if found.first().is_some_and(|best| best.0 <= Match::Use) {
            found.retain(|each| each.0 <= Match::Use);
        }
        found.into_iter().map(|each| each.1).collect()
    }

    fn block(&self, block: Block) -> Option<Match> {
        let name = self.context.block_name(block);
        if self.is_name(name)
            || self.context.ir().arguments(block).iter().any(|&each| self.is(each))
        {
            return Some(Match::Exact);
        }
        self.is_in(name).then_some(Match::PartOfName)
    }

    fn op(&self, op: Op) -> Option<Match> {
        let ir = self.context.ir();
        if ir.op_name(op).eq_ignore_ascii_case(self.query)
            || ir.results(op).iter().any(|&each| self.is(each))
        {
            Some(Match::Exact)
        } else if ir.operands(op).any(|each| self.is(each)) {
            Some(Match::Use)
        } else {
            let row = self.context.line(op, false);
            let written = ir.regions(op).is_empty() && self.is_in(self.context.code().op_text(op));
            (written || self.is_in(row.text())).then_some(Match::PartOfRow)
        }
    }

    fn is(&self, value: Value) -> bool {
        let notes = self.context.notes();
        let variable = notes.variables.get(&value).or_else(|| notes.addresses.get(&value));
        let name = self.context.code().value_name(value);
        (name.starts_with(['%', '@']) && self.is_name(name))
            || variable.is_some_and(|name| name == self.query)
    }

    fn is_name(&self, name: &str) -> bool {
        let sigils = ['%', '@', '^'];
        name.trim_start_matches(sigils) == self.query.trim_start_matches(sigils)
    }

    fn is_in(&self, text: &str) -> bool {
        text.to_ascii_lowercase().contains(&self.lowered)
    }
}
