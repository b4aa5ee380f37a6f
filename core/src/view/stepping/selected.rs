//! What the selected operation or block did in a run.

use super::{StepContext, StepView, step_link};
use crate::analysis::alias::Switches;
use crate::interpreter::Replay;
use crate::prose;
use crate::text::Span;
use crate::view::panel::{Item, Piece, code, count, line};

impl StepContext<'_> {
    pub(super) fn describe_selection(
        &self,
        replay: &mut Replay,
        span: Span,
        aliasing: Switches,
        view: &mut StepView,
    ) {
        let sites = self.stops.sites_at(span);
        let Some(&first) = sites.first() else { return };
        view.selected = self.values_at(span);
        let latest = self.stops.latest(replay, self.after.step(), &sites);
        let [so_far, all] = [&self.after, replay.end()].map(|it| it.executions(first) as usize);
        let who = if self.after.block().is_some() { " by all threads together" } else { "" };
        let last = latest.map(|step| prose![", last at ", step_link(step, self.stops.thread)]);
        view.selected.push(Item::Aside(match all {
            _ if self.conceals_outcome => {
                prose![format!("Run {}{who}", count(so_far, "time")), last.unwrap_or_default(), "."]
            }
            0 => "It is never run.".into(),
            _ => prose![
                format!("Run {so_far} of {}{who}", count(all, "time")),
                last.unwrap_or_default(),
                "."
            ],
        }));
        if self.function.op_at(span).is_some() {
            if latest.is_some() || !self.conceals_outcome {
                view.warp = self.warp_picture(replay, span, latest);
            }
            if let Some(step) = latest {
                self.describe_feeding(replay, span, step, aliasing, view);
            }
        }
    }

    /// Each value in full, with the way that it came, and where its poison is from.
    fn values_at(&self, span: Span) -> Vec<Item> {
        let (mut items, Some(activation)) = (Vec::new(), self.activation()) else {
            return Vec::new();
        };
        for definition in self.definitions().iter().filter(|it| it.span == span) {
            let Some(words) = activation.value(definition) else { continue };
            let value = self.after.write_value(&definition.operand.ty, words);
            let way = self.came_from(activation, definition);
            let way =
                way.map(|(block, name)| prose![", by way of ", Piece::Anchor(block, name.into())]);
            items.push(line(prose![
                code(&definition.name),
                " is ",
                code(value),
                way.unwrap_or_default(),
                "."
            ]));
            let taint = words.iter().map(|word| word.mark).max().and_then(|mark| mark.taint());
            items.extend(taint.map(|it| line(self.linked(self.narrator(&self.after).taint(it)))));
        }
        items
    }
}
