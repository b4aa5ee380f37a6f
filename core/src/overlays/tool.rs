//! Overlays whose analysis is done by one of LLVM's tools.
//!
//! The tool is given the very function on screen, so its report holds at any step of a timeline and
//! after any edit. The page runs the query, and keeps the report in the workspace.

use serde::{Deserialize, Serialize};

use super::{Cache, Context, Layer};
use crate::prose;
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Prose, code};
use crate::workspace::{
    CompileRequest, Input, Language, ReportKey, ToolAnalysis, ToolReport, Want,
};

/// What to ask a tool for, and how to read its report.
pub(super) struct Tool {
    pub analysis: ToolAnalysis,
    /// What the tool is given. Without it, there is nothing to ask.
    pub input: fn(&Context, &Cache) -> Option<Input>,
    pub read: Reader,
}

/// Places a report on a function's blocks and operations, unless it does not fit them.
pub(super) type Reader = fn(FunctionContext, &ToolReport) -> Option<Box<dyn Findings>>;

/// What a report says of one function.
pub(super) trait Findings {
    fn layer(&self, context: &Context) -> Layer;
}

/// A report that an overlay rests on, and how to get it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolQuery {
    /// What to file the answer under.
    pub key: ReportKey,
    /// What to send to the server. Its one output is the report.
    pub request: CompileRequest,
}

/// What has come of the queries so far.
#[derive(Clone, Copy, Default)]
pub struct ToolAnswers<'a> {
    /// The reports, of this function and of any other.
    pub reports: &'a [ToolReport],
    /// The queries that gave none, each with the reason.
    pub failures: &'a [(ReportKey, String)],
    /// The languages that the server has a tool for.
    pub languages: &'a [Language],
}

impl ToolAnswers<'_> {
    pub(crate) fn report(&self, key: &ReportKey) -> Option<&ToolReport> {
        self.reports.iter().find(|report| report.key.serves(key))
    }

    pub(crate) fn why_missing(&self, key: &ReportKey) -> Prose {
        let (program, language) = key.analysis.tool();
        match self.failures.iter().find(|(failed, _)| failed == key) {
            _ if !self.languages.contains(&language) => {
                format!("This needs a server with {program}.")
            }
            Some((_, reason)) => {
                format!("{program} gave no verdicts: {}.", reason.trim_end_matches(['.', '!']))
            }
            None => format!("Asking {program}…"),
        }
        .into()
    }
}

/// The function as a module of its own, for `opt`.
pub(super) fn excerpt(context: &Context, cache: &Cache) -> Option<Input> {
    Some(Input::new(Language::Llvm, cache.excerpt(context.function)?, ""))
}

impl Tool {
    pub fn query(&self, context: &Context, cache: &Cache) -> Option<ToolQuery> {
        let (input, mut key) =
            ((self.input)(context, cache)?, cache.key(self.analysis, context.function));
        if !input.flags.is_empty() {
            key.module = Some(ReportKey::digest(&input.flags));
        }
        Some(ToolQuery { key, request: CompileRequest::new(input, Want::Analysis(self.analysis)) })
    }

    /// What the report says and where it comes from, or else why there is nothing to show.
    pub fn layer(
        &self,
        key: &ReportKey,
        context: &Context,
        answers: &ToolAnswers,
        cache: &mut Cache,
    ) -> Layer {
        let Some(report) = answers.report(key) else {
            return Layer {
                items: vec![Item::Aside(answers.why_missing(key))],
                ..Layer::default()
            };
        };
        let mut layer = match cache.findings(context.function, report, self.read) {
            Some(findings) => findings.layer(context),
            None => Layer {
                items: vec![Item::Line(mismatch(self.analysis).into())],
                ..Layer::default()
            },
        };
        layer.items.push(Item::Aside(match &report.command {
            Some(command) => prose!["From ", code(command)],
            None => "The verdicts came with this workspace.".into(),
        }));
        layer
    }
}

fn mismatch(analysis: ToolAnalysis) -> String {
    let (program, _) = analysis.tool();
    format!(
        "{program}'s report does not match this function's instructions, so nothing is marked. This \
         happens when {program} rewrites them as it reads them."
    )
}

/// The lines of a report that are about one function. `heading` gives the name in a line that
/// starts a function's part.
pub(super) fn lines_about<'a>(
    function: FunctionContext,
    report: &'a str,
    heading: fn(&str) -> Option<&str>,
) -> Option<Vec<&'a str>> {
    let symbol = &function.module.symbols().get(function.state.index)?.name;
    // To LLVM, a function such as `@0` has no name.
    let is_numbered = symbol.parse::<u32>().is_ok();
    let is_ours = |name: &str| name == symbol || (name.is_empty() && is_numbered);
    let mut lines = report.lines();
    lines.find(|line| heading(line).is_some_and(is_ours))?;
    Some(lines.take_while(|line| heading(line).is_none()).collect())
}
