//! What the page asks of the worker for the Graph view.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::analysis::alias::Switches;
use crate::overlays::{self, Annotations, Context, ToolAnswers};
use crate::session::{Request, Session};
use crate::text::Span;
use crate::view::graph::{FunctionContext, Options, Picture, Scene, search};
use crate::view::problem;
use crate::view::selection::Selection;
use crate::workspace::{Language, ReportKey, ToolReport};

/// Draws the function on screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw(pub Options);

impl Request for Draw {
    type Reply = Scene;

    fn answer(self, session: &mut Session) -> Scene {
        session.context().map(|(context, calls)| context.draw(&self.0, calls)).unwrap_or_default()
    }
}

/// Finds what is shown over the graph: what the current pass did, the problems, and the overlays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComputeOverlay {
    /// What is selected.
    pub selection: Selection,
    /// What the graph shows.
    pub picture: Picture,
    /// The alias analyses that Cutaway's dependences rest on.
    pub aliasing: Switches,
    /// Each setting whose value is on or off, by its key.
    pub switches: BTreeMap<String, bool>,
    /// What real tools have reported.
    pub reports: Vec<ToolReport>,
    /// The reports that could not be had, each with the reason.
    pub failures: Vec<(ReportKey, String)>,
    /// The languages that the server has a tool for.
    pub languages: Vec<Language>,
    /// The id of the processor that costs are estimated for, if one is chosen.
    pub cpu: Option<String>,
    /// Whether the server has not seen the module.
    pub is_pasted: bool,
    /// Whether there is a server, and it is on another machine.
    pub is_server_remote: bool,
}

impl Request for ComputeOverlay {
    type Reply = Annotations;

    fn answer(self, session: &mut Session) -> Annotations {
        let mut marks = session.pass_marks().unwrap_or_default();
        let (Some(document), Some(function)) = (&session.document, &session.function) else {
            return Annotations::default();
        };
        marks.extend(problem::marks(function));
        let shown = FunctionContext { module: &*document.module, state: function };
        let context = Context {
            function: shown,
            selected: self.selection.first,
            paired: self.selection.second,
            picture: self.picture,
            aliasing: self.aliasing,
            switches: &self.switches,
            cpu: self.cpu.as_deref(),
            report: session.report.as_ref(),
            profile_notes: &session.heat.notes,
            // At a stop, each step would be drawn twice.
            needs_heat: session.passes.parked.is_none() && shown.is_large() && !self.is_pasted,
            is_private: self.is_pasted && self.is_server_remote,
        };
        let Self { reports, failures, languages, .. } = &self;
        let answers = ToolAnswers { reports, failures, languages };
        overlays::annotate(&context, &answers, session.overlays.of_version(session.serial), marks)
    }
}

/// Searches the function on screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search(pub String);

/// What a [`Search`] found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matches {
    /// What was asked.
    pub query: String,
    /// The blocks and operations, best first.
    pub spans: Vec<Span>,
}

impl Request for Search {
    type Reply = Matches;

    fn answer(self, session: &mut Session) -> Matches {
        let spans = session.context().map(|(context, _)| search::search(context, &self.0));
        Matches { query: self.0, spans: spans.unwrap_or_default() }
    }
}
