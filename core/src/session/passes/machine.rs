//! The steps of the code generator, whose snapshots are machine code.
//!
//! Their operations have no values by which to match them, so two steps are compared as the Diff
//! view compares them, line by line, and a selection is carried by its text or its place in the source.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Stop;
use crate::formats::Module;
use crate::formats::assembly::count_slots;
use crate::passes::diff;
use crate::session::Session;
use crate::view::assembly::spills::SpillKind;
use crate::view::assembly::ties;
use crate::view::function::FunctionState;
use crate::view::graph::FunctionContext;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::selection::Selection;

/// The function that was on screen before a step was taken.
pub(super) struct Departure {
    module: Rc<dyn Module>,
    index: usize,
}

impl Session {
    pub(super) fn departure(&self) -> Option<Departure> {
        let module = Rc::clone(&self.document.as_ref()?.module);
        Some(Departure { module, index: self.function.as_ref()?.index })
    }

    /// What a selection has become, if the step that was taken began or ended in machine code.
    pub(super) fn carry_machine_code(
        &self,
        from: &Departure,
        selection: Selection,
    ) -> Option<Selection> {
        let (module, shown) = (&*from.module, self.shown()?);
        if !module.conventions().is_machine_code && !shown.module.conventions().is_machine_code {
            return None;
        }
        let carried = selection.first.and_then(|span| {
            let state = &FunctionState::read(module, from.index, shown.state.source.as_deref())?;
            ties::counterpart(FunctionContext { module, state }, span, shown)
        });
        Some(carried.into_iter().collect())
    }

    /// What a machine pass changed, and the spills and reloads that the function has by then.
    pub(super) fn machine_marks(&mut self, stop: Stop) -> Vec<Mark> {
        self.changes(stop).into_iter().chain(self.spills()).flatten().collect()
    }

    /// A dump does not say which stack slots are for spills. They are those that the function gets
    /// after it has left SSA form.
    fn spills(&mut self) -> Option<Vec<Mark>> {
        let (replay, _) = self.replay()?;
        let steps = Vec::from_iter(replay.end()..replay.timeline().steps.len());
        let in_ssa =
            steps.partition_point(|&it| replay.snapshot(it).is_some_and(|it| it.contains("IsSSA")));
        let first_slot = count_slots(&replay.snapshot(*steps[..in_ssa].last()?)?);
        let function = self.function.as_ref()?;
        let code = &function.function.code;
        let mark = |op| {
            Some(SpillKind::of_machine_ir(code.op_text(op), first_slot)?.mark(code.ir.op_span(op)))
        };
        Some(function.ops().filter_map(mark).collect())
    }

    /// Marks the instructions that a machine pass added, or is about to remove.
    fn changes(&mut self, stop: Stop) -> Option<Vec<Mark>> {
        let (replay, _) = self.replay()?;
        let step = replay.step_of(stop).filter(|&step| step > replay.end())?;
        let (old, new) = (replay.snapshot(step - 1)?, replay.snapshot(step)?);
        let shared = diff::shared(&Vec::from_iter(old.lines()), &Vec::from_iter(new.lines()));
        let kept = FxHashSet::from_iter(
            shared.iter().map(|&(old, new)| if stop.before { old } else { new }),
        );

        let (shade, tag) = if stop.before { (Shade::Removed, "−") } else { (Shade::Added, "+") };
        let (document, function) = (self.document.as_ref()?, self.function.as_ref()?);
        if !document.module.conventions().is_machine_code {
            return None;
        }
        let spans = function.ops().map(|op| function.function.code.ir.op_span(op));
        let changed = spans.filter(|span| {
            let (line, _) = document.lines().position(span.start);
            !span.is_empty() && !kept.contains(&(line as usize - 1))
        });
        Some(changed.map(|span| Mark { span, shade, tag: tag.to_owned() }).collect())
    }
}
