//! What the loops of the module are estimated to cost.

use cutaway_core::advice::{Fix, Sentence};
use cutaway_core::cost::{Costs, Cpu};
use cutaway_core::view::advice::cost::{self, CostCell, FixCost};
use cutaway_core::view::panel::Section;
use cutaway_core::workspace::{Extra, FixScope, ModuleId, Subject, View, Want};

use super::{Missing, State};
use crate::shared::Shared;

impl State {
    /// The processor that the estimates on screen are for.
    pub fn cpu(&self) -> Option<Cpu> {
        if matches!(self.view(), View::Loops | View::Compare) {
            return Cpu::named(&self.costs(None)?.cpu);
        }
        let mut queries = self.screen.answers.annotations.iter().flat_map(|it| &it.queries);
        queries.find_map(|query| Cpu::in_flags(&query.request.input.flags))
    }

    /// The estimate for a loop, and what bounds it.
    pub fn cost_of_loop(&self, subject: &Subject) -> Option<Sentence> {
        cost::of_loop(self.costs(Some(subject))?, subject)
    }

    pub fn cost_of_fix(&self, subject: &Subject, fix: &Fix) -> Option<FixCost> {
        cost::of_fix(self.costs(Some(subject))?, subject, fix)
    }

    /// One for each loop, or none at all while there are no estimates.
    pub fn cost_cells(&self) -> Vec<CostCell> {
        let (Ok(report), Some(_)) = (self.latest_report(), self.cpu()) else { return Vec::new() };
        let cell = |subject| self.costs(Some(subject)).map(|costs| cost::cell(costs, subject));
        report.loops.iter().map(|it| cell(&it.answer.subject).unwrap_or_default()).collect()
    }

    /// Why the Loops view has no estimates, although they were asked for.
    pub fn cost_failure(&self) -> Option<String> {
        let mut asked = self.shown_extras.iter().filter(|it| matches!(it.want, Want::Cost { .. }));
        asked.find_map(|extra| match self.document.extra(extra) {
            Err(Missing::Failed(reason)) if self.costs(None).is_none() => Some(reason),
            _ => None,
        })
    }

    /// The loops of the function that is compared, on both sides.
    pub fn compared_costs(&self) -> Option<Section> {
        let (held, theirs) = (self.held()?, self.cost_of_b()?);
        let mut parsed = self.advice.as_ref()?.costs.iter();
        let theirs = &parsed.find(|(extra, _)| *extra == theirs)?.1;
        let functions = [&*held.function.as_ref()?.name, held.counterpart.as_deref()?];
        cost::compared([self.costs(None)?, theirs], functions)
    }

    /// The estimates for the chosen processor. Those that have a subject's fixes come first.
    fn costs(&self, subject: Option<&Subject>) -> Option<&Shared<Costs>> {
        let usable = self.advice.as_ref()?.costs.iter().filter_map(|(extra, costs)| match extra {
            Extra { want: Want::Cost { cpu, fixes, .. }, variant: None }
                if cpu == self.wanted_cpu() =>
            {
                Some((subject.is_some_and(|it| fixes.has(it)), costs))
            }
            _ => None,
        });
        usable.max_by_key(|&(has_fixes, _)| has_fixes).map(|(_, costs)| costs)
    }

    fn wanted_cpu(&self) -> &str {
        cutaway_core::settings::cost_cpu(&self.settings().0)
    }

    pub(crate) fn cost_extra(&self, fixes: FixScope) -> Option<Extra> {
        let (module, cpu) = (ModuleId::of(self.document.output()?), self.wanted_cpu().to_owned());
        Some(Extra::new(Want::Cost { module, cpu, fixes }))
    }

    pub(crate) fn cost_of_b(&self) -> Option<Extra> {
        Some(Extra { variant: self.report_of_b()?.variant, ..self.cost_extra(FixScope::Nothing)? })
    }
}
