//! Requests about a whole text.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::carry::{Version, carry};
use super::{Complaints, Document, Place, Request, Session, what_if};
use crate::formats::{self, Format, Module, Naming};
use crate::passes;
use crate::text::Span;
use crate::view::case_labels::CaseLabels;
use crate::view::format::{self, Presentation};
use crate::view::function::FunctionState;
use crate::view::panel::Section;
use crate::view::problem::{self, Problem};
use crate::view::selection::Selection;
use crate::workspace::{Compilation, Encoding, File, Focus, Input, Language, Output};

/// Makes a text the session's module, and turns to a function of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Open {
    /// The module, as a workspace holds it.
    pub text: String,
    /// How `text` stands for its bytes.
    pub encoding: Encoding,
    /// The name of the file that it was compiled from, if that file is in the editor.
    pub source: Option<String>,
    /// What the sources that it was compiled from call the cases of switches.
    pub case_labels: CaseLabels,
    /// The symbol of the function to turn to, if the module has it.
    pub function: Option<String>,
    /// What to select.
    pub selection: Selection,
    /// The text is the next version of the session's module, and `selection` is in the old one.
    pub revised: bool,
    /// Turn to no function.
    pub bare: bool,
    /// How to show it, in a format that has several texts.
    pub spirv: Presentation,
    /// What the tool that it comes from said of `source`.
    pub complaints: Complaints,
    /// The history of its [edits](what_if), as the workspace holds it.
    pub edits: Option<String>,
}

/// What [`Open`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opened {
    /// The kind of IR.
    pub format: Format,
    /// How many functions have a body.
    pub functions: usize,
    /// Whether the text is a log of pass dumps, of which the module is the outcome.
    pub is_log: bool,
    /// Whether it is LLVM IR for a GPU.
    pub is_for_gpu: bool,
    /// Whether spans point into the text that was given, rather than into a listing made from it.
    pub verbatim: bool,
    /// Whether "What if" edits have changed the text.
    pub edited: bool,
    /// Whether the history of edits belongs to another text, and was left aside.
    pub stale_edits: bool,
    /// What is wrong outside the functions.
    pub problems: Vec<Problem>,
    /// Where the function that was asked for went, if it has been inlined away.
    pub whereabouts: Option<String>,
    /// The function that was turned to.
    pub place: Option<Place>,
    /// The name and the text of the source that the module holds.
    pub embedded_source: Option<(String, String)>,
    /// The ways in which its ids can be written, the default first. `None` is as they came.
    pub namings: Vec<Option<Naming>>,
}

impl Request for Open {
    type Reply = Result<Opened, String>;

    fn answer(mut self, session: &mut Session) -> Self::Reply {
        let old = session.document.take().zip(session.function.take()).filter(|_| self.revised);
        (session.passes, session.report, session.assembly, session.heat) = Default::default();
        session.case_labels = std::mem::take(&mut self.case_labels).into();
        let is_binary = self.encoding != Encoding::Utf8;
        session.passes.naming = self.spirv.naming.or(is_binary.then_some(Naming::Friendly));
        let log = self.take_log();
        let bytes = decode(std::mem::take(&mut self.text), self.encoding)?;
        let length = bytes.len();
        let opened: Rc<dyn Module> = formats::open(bytes).map_err(|it| it.to_string())?.into();
        let shown = self.spirv.apply(&opened);
        let is_relisted = shown.naming.is_some();
        let (module, edited) = what_if::apply(&opened, shown, self.edits.as_deref());
        let (is_edited, stale_edits) = (edited.changes.is_some(), edited.is_stale);
        let view = format::of(&*opened);
        let (embedded_source, namings) = (view.embedded_source(), view.namings());
        let source = self.source.take().or_else(|| Some(embedded_source.as_ref()?.0.clone()));
        // A tool's messages do not apply to the text once it is edited.
        let complaints =
            if is_edited { Complaints::default() } else { std::mem::take(&mut self.complaints) };
        let document =
            Document { log, edited: Some(edited), complaints, ..Document::new(module, source) };

        let index = self.function_in(&document, old.as_ref().map(|(_, function)| function.index));
        session.function = if self.bare { None } else { document.read(index) };
        session.serial += 1;
        let selection = session.function.as_ref().map_or_else(Selection::default, |function| {
            self.selection_in(Version(&*document.module, function), old.as_ref())
        });

        let diagnostics = document.module.diagnostics().iter().take(problem::MOST);
        let opened = Opened {
            format: document.module.format(),
            functions: document.module.symbols().len(),
            is_log: document.log.is_some(),
            is_for_gpu: crate::overlays::is_for_gpu(document.module.text()),
            verbatim: self.encoding == Encoding::Utf8
                && !is_relisted
                && document.log.is_none()
                && !is_edited
                && length.abs_diff(document.module.text().len()) <= '\u{feff}'.len_utf8(),
            problems: diagnostics.map(|each| Problem::read(each, document.lines())).collect(),
            edited: is_edited,
            stale_edits,
            whereabouts: self.function.as_ref().and_then(|symbol| document.whereabouts(symbol)),
            place: None,
            embedded_source,
            namings,
        };
        session.document = Some(document);
        Ok(Opened { place: session.place(selection), ..opened })
    }
}

impl Open {
    /// What opens the text that a workspace shows, if it has one.
    pub fn of(input: &Input, compilation: Option<&Compilation>, focus: &Focus) -> Option<Self> {
        let naming = focus.settings.get(Naming::SETTING).and_then(|id| Naming::from_id(id));
        let mut open = Self {
            function: focus.function.clone(),
            selection: focus.selection.iter().copied().collect(),
            spirv: Presentation { naming, complaints: Vec::new() },
            edits: focus.settings.get(what_if::SETTING).cloned(),
            ..Self::default()
        };
        let file = input.files.first()?;
        if !input.needs_compiler() {
            let (text, encoding) = (file.text.clone(), file.encoding);
            return (input.language != Language::Command).then_some(Self {
                text,
                encoding,
                ..open
            });
        }
        let output = compilation?.shown(focus.text.as_deref())?;
        open.spirv.complaints = compilation?.messages_about(output).cloned().collect();
        if input.language == Language::Mlir {
            open.complaints.messages.clone_from(&compilation?.diagnostics);
            open.complaints.refused = output.name == Output::INPUT;
        }
        let edited = input.edited(focus.settings.get(File::SETTING))?;
        let source = (input.language != Language::Spirv).then(|| edited.linked_name().to_owned());
        Some(Self { text: output.text.clone(), encoding: output.encoding, source, ..open })
    }

    /// If the text is a log of pass dumps, takes it, and leaves its outcome in its place.
    fn take_log(&mut self) -> Option<String> {
        let log = passes::log::is_log(&self.text).then(|| self.text.replace("\r\n", "\n"))?;
        self.text = Some(passes::final_state(&log)).filter(|state| !state.is_empty())?;
        Some(log)
    }

    /// Names can repeat, as in an offload bundle, so a function's place counts as well as its name.
    fn function_in(&self, document: &Document, before: Option<usize>) -> usize {
        let is_news = document.complaints.refused && (self.revised || self.function.is_none());
        if is_news && let Some(faulty) = document.faulty_function() {
            return faulty;
        }
        let symbols = document.module.symbols();
        let is_named = |&index: &usize| Some(&symbols[index].name) == self.function.as_ref();
        let near = match self.selection.first {
            Some(span) if !self.revised => document.function_at(span.start),
            _ => before.filter(|&index| index < symbols.len()),
        };
        if let Some(named) = near.filter(is_named).or_else(|| (0..symbols.len()).find(is_named)) {
            return named;
        }
        if let Some(host) = self.function.as_ref().and_then(|symbol| document.host_of(symbol)) {
            return host;
        }
        let own = document.own_functions();
        let near = near.filter(|index| own.is_empty() || own.contains(index));
        near.or(own.first().copied()).unwrap_or(0)
    }

    fn selection_in(&self, new: Version<'_>, old: Option<&(Document, FunctionState)>) -> Selection {
        let found = self.selection.spans().filter_map(|span| match old {
            Some((document, function)) => format::of(&*document.module)
                .same_instruction(span, new.0)
                .or_else(|| carry(span, Version(&*document.module, function), new)),
            None if new.1.target(span).is_some() => Some(span),
            None if self.is_register(new, span) => Some(span),
            None => format::of(new.0).instruction_span(span),
        });
        found.collect()
    }

    /// Whether `span` is a part of the selected instruction, as a register is.
    fn is_register(&self, Version(module, function): Version<'_>, span: Span) -> bool {
        let instruction = self.selection.first.filter(|&first| function.target(first).is_some());
        module.conventions().is_machine_code
            && instruction.is_some_and(|it| it.contains(span.start))
    }
}

fn decode(text: String, encoding: Encoding) -> Result<Vec<u8>, String> {
    match encoding {
        Encoding::Utf8 => Ok(text.into_bytes()),
        _ => Ok(encoding.decode(&text).ok_or("the file's encoding is damaged")?.into_owned()),
    }
}

/// Asks for the text that the module's spans point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing;

impl Request for Listing {
    type Reply = String;

    fn answer(self, session: &mut Session) -> String {
        session.module().map(|module| module.text().to_string()).unwrap_or_default()
    }
}

/// Asks for the line of the [`Listing`] on which the function's main loop starts, if it has a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MainLoop;

impl Request for MainLoop {
    type Reply = Option<u32>;

    fn answer(self, session: &mut Session) -> Option<u32> {
        let header = session.shown()?.main_loop()?;
        Some(session.document.as_ref()?.lines().position(header.start).0)
    }
}

/// Asks for the overview of the session's module. It is empty if its format has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleOverview;

impl Request for ModuleOverview {
    type Reply = Vec<Section>;

    fn answer(self, session: &mut Session) -> Vec<Section> {
        session.module().map(|module| format::of(module).overview()).unwrap_or_default()
    }
}
