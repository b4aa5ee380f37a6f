//! The compiler's report on the module that is looked at.

use cutaway_core::advice::Report;
use cutaway_core::workspace::{Extra, ModuleId, Output, Want};
use serde::de::DeserializeOwned;

use super::{Missing, Outcome, State};
use crate::shared::Shared;

/// An extra, and what its JSON holds or why that cannot be read.
pub(crate) struct Parsed<T> {
    pub output: Shared<Output>,
    pub value: Outcome<Shared<T>>,
}

impl<T: DeserializeOwned> Parsed<T> {
    pub fn new(output: Shared<Output>) -> Self {
        let damaged = |error| Missing::Failed(format!("the report is damaged: {error}"));
        Self { value: serde_json::from_str(&output.text).map_err(damaged), output }
    }
}

impl State {
    /// The report on the module that is looked at.
    pub fn report(&self) -> Outcome<Shared<Report>> {
        let extra = self.report_extra().ok_or("this compiler makes no report")?;
        let output = self.document.extra(&extra)?;
        let parsed = self.parsed_report.as_ref().filter(|parsed| parsed.output == output);
        parsed.ok_or(Missing::Pending)?.value.clone()
    }

    pub(crate) fn report_extra(&self) -> Option<Extra> {
        let output = self.document.output().filter(|output| output.capabilities.remarks)?;
        Some(Extra::new(Want::Advice(ModuleId::of(output))))
    }
}
