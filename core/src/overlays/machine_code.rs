//! What is marked on machine code: the definitions and uses of registers, and spills.

use super::{Context, Layer, Overlay, Source};

use crate::formats::assembly::AssemblyModule;
use crate::machine::AccessKind;
use crate::machine::reaching::Relation;
use crate::view::assembly::registers::{Chain, Registers};
use crate::view::assembly::spills::SpillKind;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{Arrow, Picture};
use crate::view::panel::Tone;

/// A register with more definitions or uses than this has them shaded, but no threads to them.
const MAX_THREADS: usize = 12;

pub(super) const REGISTERS: Overlay = Overlay {
    setting: "graph.registers",
    label: "Registers",
    hint: "The definitions and uses of the selection's registers",
    starts_on: true,
    in_menu: false,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| module.conventions().is_machine_code,
    source: Source::Cutaway(registers),
};

pub(super) const SPILLS: Overlay = Overlay {
    setting: "graph.spills",
    label: "Spills and reloads",
    hint: "The instructions that the compiler marks as spills and reloads",
    in_menu: true,
    applies_to: |module| module.downcast::<AssemblyModule>().is_some(),
    source: Source::Cutaway(spills),
    ..REGISTERS
};

fn registers(context: &Context) -> Layer {
    let (function, mut layer) = (context.function, Layer::default());
    let Some(selected) = context.selected else { return layer };
    let (Some(op), Some(registers)) = (function.op_at(selected), Registers::of(function)) else {
        return layer;
    };
    for Chain { access, ends, .. } in registers.chains(op, context.paired) {
        let is_read = access.kind.is_read();
        let (shade, word) = if is_read { (Shade::Definition, "def") } else { (Shade::Use, "use") };
        for &(end, relation) in &ends {
            let span = function.ir().op_span(end);
            let is_sure = access.kind != AccessKind::MayRead
                && !matches!(relation, Relation::Unknown | Relation::Does(AccessKind::MayRead));
            let tag = format!("{word} {}{}", access.name, if is_sure { "" } else { "?" });
            layer.marks.push(Mark { span, shade, tag });
            let (from, to) = if is_read { (span, selected) } else { (selected, span) };
            let thread = Arrow { dashed: !is_sure, ..Arrow::new(from, to, Tone::Plain, "") };
            if ends.len() <= MAX_THREADS && from != to && !layer.arrows.contains(&thread) {
                layer.arrows.push(thread);
            }
        }
    }
    layer
}

fn spills(context: &Context) -> Layer {
    let function = context.function;
    let Some(module) = function.module.downcast() else { return Layer::default() };
    let mark = |op| {
        let span = function.ir().op_span(op);
        Some(SpillKind::of(module, span)?.mark(span))
    };
    Layer { marks: function.state.ops().filter_map(mark).collect(), ..Layer::default() }
}
