//! The outputs that a scene needs besides its module, so that it shows with no compiler at hand.

use super::evaluator::Evaluator;
use super::{Measure, Scene};
use crate::settings;
use crate::textbook::Algorithm;
use crate::workspace::{Compilation, Extra, FixScope, ModuleId, View, Want};

impl Scene {
    /// The extras that it needs, and that `compilation` lacks.
    pub fn missing(&self, compilation: &Compilation) -> Vec<Extra> {
        let Some(output) = compilation.shown(self.focus.text.as_deref()) else { return Vec::new() };
        let (module, mut wants) = (ModuleId::of(output), Vec::new());
        if self.needs_loops() && output.capabilities.remarks {
            let cpu = settings::cost_cpu(&self.focus.settings).to_owned();
            wants.extend([
                Want::Advice(module.clone()),
                Want::Fixes { module: module.clone(), subject: None },
                Want::Cost { module: module.clone(), cpu, fixes: FixScope::EveryLoop },
            ]);
        }
        if self.needs_assembly() && output.capabilities.assembly {
            let is_intel = settings::is_on(&self.focus.settings, settings::ASSEMBLY_INTEL);
            wants.push(if is_intel { Want::IntelAssembly(module) } else { Want::Assembly(module) });
        }
        let mut extras = Vec::from_iter(wants.into_iter().map(Extra::new));
        extras.retain(|extra| compilation.output(&extra.to_string()).is_none());
        if self.at.is_some() {
            let evaluator = Evaluator::new(&self.input, Some(compilation), &self.focus);
            extras.extend(evaluator.missing_timeline());
        }
        extras
    }

    /// Whether any compilation can lack something that it needs.
    pub(super) fn needs_extras(&self) -> bool {
        self.at.is_some() || self.needs_loops() || self.needs_assembly()
    }

    fn needs_loops(&self) -> bool {
        let mut claimed = self.claims.iter().filter_map(|claim| claim.measure());
        self.focus.view == View::Loops.id()
            || self.asks_of_loops
            || claimed.any(Measure::is_of_loop)
    }

    fn needs_assembly(&self) -> bool {
        let algorithm = settings::algorithm(&self.focus.settings).map(|setup| setup.algorithm);
        self.focus.view == View::Assembly.id() || algorithm == Some(Algorithm::Colouring)
    }
}
