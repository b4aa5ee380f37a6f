//! Erasing and moving operations.

use super::editor::{Editor, Replacement};
use super::{Change, Edit};
use crate::formats::Format;
use crate::ir::meaning::Traits;
use crate::ir::{Op, Value};

impl Editor<'_> {
    /// Whether the format has a rule of its own on where the operation stands.
    fn is_pinned(&self, op: Op) -> bool {
        let name = self.ir.op_name(op);
        self.code.meaning.traits[op].contains(Traits::IMPLICIT)
            || self.is_merge(op)
            || self.is_in_closed_region(op)
            || matches!(name, "landingpad" | "catchpad" | "cleanuppad" | "catchswitch")
            || matches!(name, "scf.reduce" | "scf.forall.in_parallel" | "llvm.landingpad")
    }

    pub fn erase(&self, op: Op) -> Option<Edit> {
        if self.is_pinned(op) {
            return None;
        }
        let replacements = [self.removal(op), self.forget(self.ir.results(op))].concat();
        Some(self.edit("Erase".into(), Change::Erase(self.ir.op_span(op)), replacements))
    }

    /// Removes an operation, and leaves what follows it numbered as it is.
    pub fn removal(&self, op: Op) -> Vec<Replacement> {
        let mut replacements = vec![self.remove(self.ir.op_span(op))];
        if self.format == Format::Llvm {
            replacements.extend(self.spell_next_number(op));
        }
        replacements
    }

    /// What has to change elsewhere when the definitions of these values go.
    pub fn forget(&self, values: &[Value]) -> Vec<Replacement> {
        if self.format == Format::Mlir {
            return self.rename_for_erasure(values);
        }
        let names = values.iter().map(|&value| self.code.value_name(value));
        names.flat_map(|name| self.remove_annotations(name)).collect()
    }

    pub fn move_before(&self, op: Op, anchor: Op, title: &str) -> Option<Edit> {
        if !self.may_move(op, anchor) {
            return None;
        }
        let mut replacements = match self.format {
            Format::Llvm => self.name_moved_result(op)?,
            Format::Mlir => self.rename_for_move(op, anchor),
            Format::Spirv => Vec::new(),
        };
        replacements.sort_by_key(|(span, _)| *span);
        let span = self.ir.op_span(op);
        let mut moved = span.of(self.text).to_owned();
        for (inner, name) in replacements.iter().rev().filter(|each| span.contains(each.0.start)) {
            let start = (inner.start - span.start) as usize;
            moved.replace_range(start..start + inner.range().len(), name);
        }
        replacements.extend([self.remove(span), self.insert_before(anchor, &moved)]);
        Some(self.edit(title.into(), Change::Move(span, self.ir.op_span(anchor)), replacements))
    }

    fn may_move(&self, op: Op, anchor: Op) -> bool {
        let ir = self.ir;
        let stays = matches!(ir.op_name(op), "OpVariable" | "OpSampledImage")
            || self.is_pinned(op)
            || self.code.is_terminator(op);
        let is_pointless =
            ir.next_op(op) == Some(anchor) || ir.ancestors(anchor).any(|it| it == op);
        let leaves_image =
            ir.block_of(op) != ir.block_of(anchor) && self.sampled_images(op).next().is_some();
        !stays && !is_pointless && !leaves_image && self.has_room_before(anchor)
    }

    /// The `OpSampledImage`s whose results `op` takes. SPIR-V wants them in the same block.
    pub fn sampled_images(&self, op: Op) -> impl Iterator<Item = Op> {
        let makers = self.ir.operands(op).filter_map(|value| self.ir.defining_op(value));
        makers.filter(|&maker| self.ir.op_name(maker) == "OpSampledImage")
    }
}
