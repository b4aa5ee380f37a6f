//! Erasing and moving operations.

use super::editor::{Editor, Replacement};
use super::{Change, Edit};
use crate::formats::Format;
use crate::ir::Op;
use crate::ir::meaning::Traits;
use crate::text::Span;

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
        (!self.is_pinned(op)).then_some(())?;
        let span = self.ir.op_span(op);
        self.edit("Erase".into(), Change::Erase(span), self.removal(op))
    }

    /// Removes an operation, and what only annotates its results.
    pub fn removal(&self, op: Op) -> Vec<Replacement> {
        let names = self.ir.results(op).iter().map(|&result| self.code.value_name(result));
        let annotations = names.flat_map(|name| self.remove_annotations(name));
        annotations.chain([self.remove(self.ir.op_span(op))]).collect()
    }

    pub fn move_before(&self, op: Op, anchor: Op, title: &str) -> Option<Edit> {
        let ir = self.ir;
        let stays = matches!(ir.op_name(op), "OpVariable" | "OpSampledImage");
        let is_pointless =
            ir.next_op(op) == Some(anchor) || ir.ancestors(anchor).any(|it| it == op);
        let may_move =
            !stays && !is_pointless && !self.is_pinned(op) && !self.code.is_terminator(op);
        (may_move && self.has_room_before(anchor)).then_some(())?;

        let span = ir.op_span(op);
        let mut replacements = self.renaming(op, anchor);
        let mut moved = span.of(self.text).to_owned();
        for (inner, name) in replacements.iter().rev().filter(|each| span.contains(each.0.start)) {
            let start = (inner.start - span.start) as usize;
            moved.replace_range(start..start + inner.range().len(), name);
        }
        replacements.extend([self.remove(span), self.insert_before(anchor, &moved)]);
        self.edit(title.into(), Change::Move(span, ir.op_span(anchor)), replacements)
    }

    /// Gives a moved result a name of its own, if its old one will not do in its new place. LLVM's
    /// numbers have to rise, and MLIR's names may be taken in another region.
    fn renaming(&self, op: Op, anchor: Op) -> Vec<Replacement> {
        let ir = self.ir;
        let region = |op| ir.block_of(op).and_then(|block| ir.region_of(block));
        let name = ir.result(op).map_or("", |result| self.code.value_name(result));
        let name = name.split('#').next().unwrap_or(name);
        let scope: Option<Span> = match self.format {
            Format::Llvm if name.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => {
                Some(self.scope())
            }
            Format::Mlir if self.is_defined_again(op, name) => region(op)
                .filter(|&own| Some(own) != region(anchor) || !ir.regions(anchor).is_empty())
                .map(|own| ir.region_span(own)),
            _ => None,
        };
        let fresh = self.fresh("%moved");
        let mentions = scope.map(|scope| self.mentions(scope, name)).unwrap_or_default();
        let is_its_own = |at: &Span| self.format != Format::Mlir || self.means_result(op, *at);
        mentions.into_iter().filter(is_its_own).map(|at| (at, fresh.clone())).collect()
    }

    fn is_defined_again(&self, op: Op, name: &str) -> bool {
        let is_other = |value| self.ir.defining_op(value) != Some(op);
        let is_named = |value| self.code.value_name(value).split('#').next() == Some(name);
        self.ir.values().any(|value| is_other(value) && is_named(value))
    }

    /// Whether the name at `at` is that of `op`'s results, where they are defined or used.
    fn means_result(&self, op: Op, at: Span) -> bool {
        let ir = self.ir;
        let uses = ir.results(op).iter().flat_map(|&result| ir.uses(result));
        let in_region =
            |user| ir.regions(user).iter().any(|&it| ir.region_span(it).contains(at.start));
        let mut users = uses.map(|place| ir.user(place)).chain([op]);
        users.any(|user| ir.op_span(user).contains(at.start) && !in_region(user))
    }
}
