//! What a real tool's analysis said of one function. A link holds the reports that are on screen,
//! so it shows them without a server.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Output, ToolAnalysis, Workspace};

/// The setting in which the first release kept `opt`'s uniformity verdicts, as JSON.
const UNIFORMITY_SETTING: &str = "graph.uniformity";

/// Which analysis, of which version of which function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReportKey {
    /// What the tool was asked for.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub analysis: ToolAnalysis,
    /// The [digest](Self::digest) of the function's text.
    pub function: u32,
    /// That of its module's text, whose attributes and metadata bear on the analysis too; or of the
    /// tool's flags, if it is given any. A report that was moved from the setting `graph.uniformity` has none.
    pub module: Option<u32>,
}

impl ReportKey {
    /// Whether a report with this key serves where one with `wanted` is asked for.
    pub fn serves(&self, wanted: &Self) -> bool {
        (self.analysis, self.function) == (wanted.analysis, wanted.function)
            && (self.module.is_none() || self.module == wanted.module)
    }

    /// The FNV-1a hash of a text, which is the same in every release.
    pub fn digest(text: &str) -> u32 {
        let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        text.bytes().fold(0x811c_9dc5, step)
    }
}

/// A tool's answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ToolReport {
    /// What it is about.
    pub key: ReportKey,
    /// What the tool printed.
    pub text: String,
    /// The command that the server ran. A report that is read from a document has none, because
    /// nobody vouches for it.
    #[serde(default)]
    pub command: Option<String>,
}

impl ToolReport {
    /// The report in the output that the server has just made.
    pub fn new(key: ReportKey, output: &Output) -> Self {
        Self { key, text: output.text.clone(), command: Some(output.command.clone()) }
    }

    /// As a document holds it.
    pub(super) fn stored(self) -> Self {
        Self { command: None, ..self }
    }
}

/// Reads a document's reports, and skips those of analyses that a later release added.
pub(super) fn read_stored<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<ToolReport>, D::Error> {
    let reports = Vec::<serde_json::Value>::deserialize(from)?.into_iter();
    Ok(reports.filter_map(|it| serde_json::from_value(it).ok()).map(ToolReport::stored).collect())
}

impl Workspace {
    /// Turns the setting `graph.uniformity` into a report.
    pub(super) fn move_uniformity_setting(&mut self) {
        #[derive(Deserialize)]
        struct Verdicts {
            digest: u32,
        }
        if let Some(text) = self.focus.settings.remove(UNIFORMITY_SETTING)
            && let Ok(Verdicts { digest }) = serde_json::from_str(&text)
        {
            let key =
                ReportKey { analysis: ToolAnalysis::Uniformity, function: digest, module: None };
            self.reports.push(ToolReport { key, text, command: None });
        }
    }
}
