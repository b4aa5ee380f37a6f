//! Dependences as arrows, each from an operation to what it depends on.

use super::Memory;
use super::words::verdict_word;
use crate::analysis::alias::Switches;
use crate::analysis::memdep::Dependence;
use crate::ir::{Block, Ir, Op};
use crate::text::Span;
use crate::view::graph::{Arrow, Material};

/// The arrows into and out of the selected operation and, with `all`, those between any others.
pub fn arrows(
    material: Material,
    switches: Switches,
    selected: Option<Span>,
    all: bool,
) -> Vec<Arrow> {
    let mut memory = Memory::of(material, switches);
    let function = memory.function.clone();
    let ir = &function.code.ir;
    let selected = selected.and_then(|span| material.subject.target(span)?.op());
    let mut arrows = Vec::new();
    if selected.is_none() && !all {
        return arrows;
    }
    for (asker, answer) in memory.answers() {
        for finding in &answer.findings {
            let far = finding.dependence.op();
            let is_selected = selected.is_some_and(|op| *asker == op || far == Some(op));
            if is_selected || all && far.is_some() {
                arrows.extend(arrow(ir, *asker, finding.dependence, finding.block));
            }
        }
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
    Some(Arrow { from: ir.op_span(asker), to, tone, label, dashed: dependence.op().is_none() })
}
