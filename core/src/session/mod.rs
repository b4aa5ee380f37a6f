//! What the web worker keeps between questions: one module, and one function of it.
//!
//! The page holds the state, which is a workspace. A session only holds what was worked out from
//! it, so a crashed one is replaced by opening the same text again. Each kind of question is a
//! type that implements [`Request`], and is about the module and function that are current.

pub mod advice;
pub mod assembly;
mod carry;
mod complaints;
mod functions;
pub mod graph;
pub mod heat;
mod identify;
mod inlined;
mod inspect;
pub mod interpreter;
mod open;
mod own;
pub mod passes;
mod pick;
#[cfg(test)]
mod tests;
pub mod textbook;
pub mod what_if;

use std::cell::OnceCell;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::complaints::Complaints;
pub use self::functions::{Choose, Entry, Find, Found};
pub use self::identify::Identify;
pub use self::inspect::{Inspect, Inspection};
pub use self::open::{Listing, MainLoop, ModuleOverview, Open, Opened};
pub use self::pick::{Pane, Pick, Relink};
use self::what_if::{Changes, Edited};
use crate::advice::Report;
use crate::formats::assembly::ListingLine;
use crate::formats::{Inlined, Module};
use crate::text::Lines;
use crate::view::case_labels::CaseLabels;
use crate::view::function::{FunctionState, is_source};
use crate::view::graph::{CallGraph, FunctionContext};
use crate::view::names::Demangler;
use crate::view::problem::{self, Problem};
use crate::view::selection::Selection;

/// A question to a [`Session`]. It and its reply travel in a format that does not describe itself,
/// so neither may use serde's `skip_serializing_if`, `flatten` or `untagged`.
pub trait Request: Serialize + DeserializeOwned + 'static {
    /// What comes back.
    type Reply: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Works out the reply.
    fn answer(self, session: &mut Session) -> Self::Reply;
}

/// A module, and the function of it that is on screen.
#[derive(Default)]
pub struct Session {
    document: Option<Document>,
    function: Option<FunctionState>,
    serial: u32,
    passes: passes::Passes,
    overlays: crate::overlays::Cache,
    report: Option<Report>,
    heat: heat::HeatSources,
    case_labels: Rc<CaseLabels>,
    /// The last run of the interpreter.
    recording: Option<interpreter::Recording>,
    /// What that run is of, if it is a snapshot with its callees added.
    linked: Option<Document>,
    textbook: Option<textbook::Recording>,
    /// The session of the assembly that was made of the module.
    assembly: Option<Box<Session>>,
}

struct Document {
    module: Rc<dyn Module>,
    /// The name of the file that it was compiled from.
    source: Option<String>,
    lines: OnceCell<Lines>,
    /// Each function's demangled name.
    labels: OnceCell<Vec<String>>,
    inlined: OnceCell<Vec<Inlined>>,
    /// For assembly, the lines that are worth reading.
    listing: OnceCell<Vec<ListingLine>>,
    calls: CallGraph,
    /// The log of pass dumps that the module is the outcome of.
    log: Option<String>,
    /// There is none for a snapshot of the timeline, which cannot be edited.
    edited: Option<Edited>,
    complaints: Complaints,
}

impl Document {
    fn new(module: Rc<dyn Module>, source: Option<String>) -> Self {
        let (lines, labels, inlined, listing, calls, log, complaints) = Default::default();
        Self {
            module,
            source,
            lines,
            labels,
            inlined,
            listing,
            calls,
            log,
            edited: None,
            complaints,
        }
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.module.text()))
    }

    fn changes(&self) -> Option<&Changes> {
        self.edited.as_ref()?.changes.as_ref()
    }

    fn read(&self, index: usize) -> Option<FunctionState> {
        let mut function = FunctionState::read(&*self.module, index, self.source.as_deref())?;
        if let Some(changes) = self.changes() {
            function.notes.changed = changes.edges(index, &function.function);
        }
        if !self.complaints.messages.is_empty() {
            self.complain_of(&mut function);
        }
        Some(function)
    }

    /// The function that is written around this offset.
    fn function_at(&self, offset: u32) -> Option<usize> {
        self.module.symbols().iter().rposition(|symbol| symbol.span.contains(offset))
    }
}

/// What the page knows of the function on screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Rises whenever a function is read.
    pub serial: u32,
    /// Its place among the module's functions.
    pub index: usize,
    /// Its symbol.
    pub name: String,
    /// Its symbol, demangled.
    pub label: String,
    /// The same, without parameters and generic arguments.
    pub short_name: String,
    /// The line of the IR on which it starts.
    pub line: u32,
    /// The line of the editor's file on which it is defined, if it is defined there.
    pub source_line: Option<u32>,
    /// What its reader found wrong.
    pub problems: Vec<Problem>,
    /// Where on its timeline it is, unless at the end.
    pub stop: Option<passes::Stop>,
    /// Whether its operations are a machine's instructions there.
    pub is_machine_code: bool,
}

/// Where a request has left the session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The function.
    pub function: Summary,
    /// What is selected in it.
    pub selection: Selection,
}

impl Session {
    /// The module.
    pub fn module(&self) -> Option<&dyn Module> {
        self.document.as_ref().map(|document| &*document.module)
    }

    /// The function on screen, and its module.
    pub fn function(&mut self) -> Option<(&dyn Module, &mut FunctionState)> {
        Some((&*self.document.as_ref()?.module, self.function.as_mut()?))
    }

    /// The same, to be read.
    fn shown(&self) -> Option<FunctionContext<'_>> {
        Some(FunctionContext { module: self.module()?, state: self.function.as_ref()? })
    }

    /// The same, as the Graph view takes them.
    fn context(&mut self) -> Option<(FunctionContext<'_>, &mut CallGraph)> {
        let Document { module, calls, .. } = self.document.as_mut()?;
        self.function.as_mut()?.case_labels = self.case_labels.clone();
        Some((FunctionContext { module: &**module, state: self.function.as_ref()? }, calls))
    }

    /// The function on screen, and the edits that its module has had.
    fn edited(&self) -> Option<(FunctionContext<'_>, Option<&Edited>)> {
        let Document { module, edited, .. } = self.document.as_ref()?;
        Some((
            FunctionContext { module: &**module, state: self.function.as_ref()? },
            edited.as_ref(),
        ))
    }

    /// The module's text, as it was before any edit.
    fn original_text(&self) -> Option<&str> {
        let document = self.document.as_ref()?;
        Some(document.changes().map_or(&document.module, |changes| &changes.original).text())
    }

    /// The [`Summary::serial`] of the function on screen.
    fn serial(&self) -> u32 {
        self.serial
    }

    /// Puts a function on screen, unless it is there.
    fn turn_to(&mut self, index: usize) -> Option<()> {
        if self.function.as_ref().is_none_or(|function| function.index != index) {
            self.function = Some(self.document.as_ref()?.read(index)?);
            self.serial += 1;
        }
        Some(())
    }

    fn place(&self, selection: Selection) -> Option<Place> {
        let (document, function) = (self.document.as_ref()?, self.function.as_ref()?);
        let symbol = document.module.symbols().get(function.index)?;
        let diagnostics = function.function.code.diagnostics.iter().take(problem::MOST);
        let whole = self.passes.parked.as_ref().unwrap_or(document);
        let demangler = Demangler::of(whole.module.text());
        let defined = document.module.defined_at(function.index);
        let defined =
            defined.filter(|at| at.line > 0 && is_source(document.source.as_deref(), &at.file));
        let summary = Summary {
            serial: self.serial,
            index: function.index,
            name: symbol.name.clone(),
            label: demangler.label(&symbol.name),
            short_name: demangler.short_name(&symbol.name),
            line: document.lines().position(symbol.span.start).0,
            source_line: defined.map(|at| at.line),
            problems: diagnostics.map(|each| Problem::read(each, document.lines())).collect(),
            stop: self.passes.stop,
            is_machine_code: document.module.conventions().is_machine_code,
        };
        Some(Place { function: summary, selection })
    }
}
