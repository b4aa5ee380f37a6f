//! What the overlays work out once for a version of a function, so that a click never costs as
//! much as its whole module.

use std::cell::OnceCell;

use super::tool::{Findings, Reader};
use super::{OVERLAYS, Overlay};
use crate::passes::definition;
use crate::view::graph::FunctionContext;
use crate::workspace::{ReportKey, ToolAnalysis, ToolReport};

/// What is known of one version of one function.
#[derive(Default)]
pub struct Cache {
    version: u32,
    overlays: OnceCell<Vec<&'static Overlay>>,
    /// Those of the function and of its module.
    digests: OnceCell<(u32, u32)>,
    excerpt: OnceCell<Option<String>>,
    /// The latest report of each analysis, and what was made of it.
    readings: Vec<(ToolReport, Option<Box<dyn Findings>>)>,
}

impl Cache {
    /// The cache, emptied if it was last used for a version with another number.
    pub fn of_version(&mut self, version: u32) -> &mut Self {
        if self.version != version {
            *self = Self { version, ..Self::default() };
        }
        self
    }

    /// The overlays that apply to the function's module.
    pub(super) fn overlays(&self, function: FunctionContext) -> Vec<&'static Overlay> {
        let applies = |overlay: &&Overlay| (overlay.applies_to)(function.module);
        self.overlays.get_or_init(|| OVERLAYS.iter().filter(applies).collect()).clone()
    }

    pub(crate) fn key(&self, analysis: ToolAnalysis, function: FunctionContext) -> ReportKey {
        let &(function, module) = self.digests.get_or_init(|| {
            let written = definition(function.module, function.state.index);
            (ReportKey::digest(written), ReportKey::digest(function.module.text()))
        });
        ReportKey { analysis, function, module: Some(module) }
    }

    /// The function as a module of its own.
    pub(super) fn excerpt(&self, function: FunctionContext) -> Option<&str> {
        self.excerpt.get_or_init(|| function.module.excerpt(&function.state.function)).as_deref()
    }

    /// What a report says of the function, if it fits.
    pub(super) fn findings(
        &mut self,
        function: FunctionContext,
        report: &ToolReport,
        read: Reader,
    ) -> Option<&dyn Findings> {
        if self.readings.iter().all(|(known, _)| known != report) {
            self.readings.retain(|(known, _)| known.key.analysis != report.key.analysis);
            self.readings.push((report.clone(), read(function, report)));
        }
        self.readings.iter().find(|(known, _)| known.key == report.key)?.1.as_deref()
    }
}
