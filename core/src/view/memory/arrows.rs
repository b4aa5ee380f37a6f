//! Dependences as arrows, each from an operation to what it depends on.

use super::Memory;
use super::words::verdict_word;
use crate::analysis::alias::Switches;
use crate::analysis::memdep::{Dependence, Finding};
use crate::ir::{Block, Ir, Op};
use crate::text::Span;
use crate::view::graph::{Arrow, FunctionContext};

/// The arrows into and out of the selected operation and, with `all`, those between any others.
pub fn arrows(
    context: FunctionContext,
    switches: Switches,
    selected: Option<Span>,
    all: bool,
) -> Vec<Arrow> {
    let mut memory = Memory::of(context, switches);
    let function = memory.function.clone();
    let ir = &function.code.ir;
    let selected = selected.and_then(|span| context.state.target(span)?.op());
    let mut arrows = Vec::new();
    if all {
        for (asker, answer) in memory.answers() {
            let is_shown = |it: &&Finding| selected == Some(*asker) || it.dependence.op().is_some();
            let shown = answer.findings.iter().filter(is_shown);
            arrows.extend(shown.filter_map(|it| arrow(ir, *asker, it.dependence, it.block)));
        }
    } else if let Some(op) = selected {
        if memory.has_answer(op) {
            let own = memory.dependences().of(op).findings.into_iter();
            arrows.extend(own.filter_map(|it| arrow(ir, op, it.dependence, it.block)));
        }
        let others = memory.dependents(op).found.into_iter().filter(|&(asker, _)| asker != op);
        arrows.extend(others.filter_map(|(asker, on)| arrow(ir, asker, on, ir.block_of(op)?)));
    }
    arrows
}

fn arrow(ir: &Ir, asker: Op, dependence: Dependence, block: Block) -> Option<Arrow> {
    let (tone, word) = verdict_word(dependence);
    let label = match dependence {
        Dependence::NonLocal => return None,
        Dependence::NonFuncLocal => "from the caller".to_owned(),
        _ => word.to_lowercase(),
    };
    let to = dependence.op().map_or(ir.block_span(block), |op| ir.op_span(op));
    Some(Arrow {
        dashed: dependence.op().is_none(),
        ..Arrow::new(ir.op_span(asker), to, tone, label)
    })
}
