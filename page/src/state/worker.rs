//! What the worker holds, as far as its replies have said, and which of its answers are on screen.
//!
//! The worker holds nothing that the document does not give again, so a new one can take its place.

use cutaway_core::advice::Report;
use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::heat::Profile;
use cutaway_core::passes::Stop;
use cutaway_core::session::advice::Locate;
use cutaway_core::session::assembly::Tie;
use cutaway_core::session::interpreter::Run;
use cutaway_core::session::passes::{ComparisonPlan, Overview};
use cutaway_core::session::{Choose, Inspection, Opened, Pane, Summary};
use cutaway_core::view::selection::Selection;
use cutaway_core::view::stepping::{Direction, Stride};
use cutaway_core::workspace::{Compilation, Input, Language, Output, ReportKey};

use super::{HeldAssembly, State};
use crate::effect::Ticket;
use crate::protocol::{Answers, Questions};
use crate::shared::Shared;

#[derive(Default)]
pub(crate) struct Worker {
    pub asked: Option<(Ticket, Asked)>,
    pub held: Option<Held>,
    /// What it has answered ahead, while the reply that brought it is taken in.
    pub ahead: Option<(Box<Questions>, Answers)>,
    /// Rises whenever it turns to another text or function.
    pub version: u32,
    pub setback: Option<Setback>,
}

/// The request that the worker is at, by what its reply is taken for.
pub(crate) enum Asked {
    /// The second is the name of the file whose lines the IR is linked to.
    Open(ModuleKey, String),
    /// Another function or place; the selection is the one at the time of asking.
    Move(Selection),
    Turn(Option<Stop>, Selection),
    Relink(String),
    Report(Shared<Report>),
    Profile(Option<Shared<Profile>>),
    Estimate(Option<ReportKey>),
    Follow(TimelineKey, Selection),
    Comparison(ComparisonKey),
    Assembly(Shared<Output>),
    /// The first is the serial number of the function.
    Tie(u32, Tie),
    /// Moves through a run, from this place in it.
    Seek(Run),
    Picture(Box<Questions>),
    Details(Box<Questions>),
    Task,
}

pub(crate) struct Held {
    pub key: ModuleKey,
    pub module: Result<Shared<Opened>, String>,
    pub function: Option<Summary>,
    /// The name of the file whose lines the IR is linked to.
    pub linked_file: String,
    pub report: Option<Shared<Report>>,
    pub heat: HeldHeat,
    pub timeline: Option<(TimelineKey, Result<Shared<Overview>, String>)>,
    pub comparison: Option<(ComparisonKey, Result<Shared<ComparisonPlan>, String>)>,
    /// The symbol of the function on side B.
    pub counterpart: Option<String>,
    pub assembly: Option<HeldAssembly>,
    /// The questions whose answers on screen still hold.
    pub answered: Questions,
}

/// What the worker works out heat from.
#[derive(Default)]
pub(crate) struct HeldHeat {
    pub profile: Option<Shared<Profile>>,
    /// The part of it that is about the module.
    pub excerpt: Option<Shared<Profile>>,
    pub estimate: Option<ReportKey>,
}

/// All that decides the text of a module.
#[derive(Clone, PartialEq)]
pub(crate) struct ModuleKey {
    pub lineage: u32,
    pub text: ModuleText,
    pub naming: Option<Naming>,
    pub edits: Option<String>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum ModuleText {
    Written(Shared<Input>),
    /// A compile, and the name of one of its outputs.
    Compiled(Shared<Compilation>, String),
}

#[derive(Clone, PartialEq)]
pub(crate) enum TimelineKey {
    /// The module is the outcome of a log of dumps.
    Log,
    Recorded(Shared<Output>),
}

#[derive(Clone, PartialEq)]
pub(crate) struct ComparisonKey {
    pub module: Shared<Output>,
    pub timeline: Option<Shared<Output>>,
    pub report: Option<Shared<Output>>,
}

/// The worker crashed or was cancelled on a module, so it is given less to do with that one.
pub(crate) struct Setback {
    pub module: ModuleKey,
    pub limit: Limit,
    pub was_cancelled: bool,
}

/// How much is still asked of the worker. Each is less than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Limit {
    Everything,
    /// No timeline, comparison or verification.
    Picture,
    /// The list of functions, from which a smaller one can be chosen.
    Functions,
    Nothing,
}

/// Where the user has asked to go. The position changes when the worker has found the place.
#[derive(Default)]
pub(crate) struct Moves {
    pub function: Option<Choose>,
    /// A place in the function picker's list, which may still be that of fewer letters.
    pub found_function: Option<usize>,
    pub caret: Option<Caret>,
    pub subject: Option<Locate>,
    pub stop: Option<Option<Stop>>,
    /// What was selected in the assembly, which the position has yet to follow.
    pub instruction: Option<Selection>,
    /// The moves through a run of the interpreter, in order.
    pub strides: Vec<(Direction, Stride)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Caret {
    /// Without one, it is in the editor, whose text may be ahead of the module.
    pub pane: Option<Pane>,
    pub line: u32,
    pub column: u32,
}

/// One function of one text, and answers that are all about it. It stays until all that replaces it
/// has come.
#[derive(Default)]
pub struct Screen {
    pub module: Option<Result<Shared<Opened>, String>>,
    pub function: Option<Summary>,
    pub selection: Selection,
    pub answers: Answers,
    /// The assembly that the selection and the picture are of, if not of the module.
    pub(crate) assembly: Option<Shared<Output>>,
    /// The worker's version that it is of.
    pub(crate) version: u32,
}

impl Screen {
    pub fn opened(&self) -> Option<&Opened> {
        self.module.as_ref()?.as_deref().ok()
    }

    pub fn inspection(&self) -> Option<&Inspection> {
        self.answers.inspection.as_deref()
    }

    /// Whether "What if" edits have changed the module.
    pub fn is_edited(&self) -> bool {
        self.opened().is_some_and(|module| module.edited)
    }
}

impl State {
    /// The module that the document stands for, if it has one.
    pub(crate) fn module_key(&self) -> Option<ModuleKey> {
        let document = &self.document;
        let text = match &document.drawable {
            _ if document.input.language == Language::Command => return None,
            _ if !document.input.needs_compiler() => ModuleText::Written(document.input.clone()),
            Some(drawable) => {
                ModuleText::Compiled(drawable.compilation.clone(), document.output()?.name.clone())
            }
            None => return None,
        };
        let (naming, edits) = (self.settings().naming(), self.settings().edits().map(Into::into));
        Some(ModuleKey { lineage: self.lineage, text, naming, edits })
    }

    /// What the worker holds, if the position is in it.
    pub(crate) fn held(&self) -> Option<&Held> {
        self.worker.held.as_ref().filter(|held| held.key.lineage == self.lineage)
    }

    /// Whether the spans on screen are those of the text that the position is in.
    pub(crate) fn is_screen_current(&self) -> bool {
        self.held().is_some() && self.screen.version == self.worker.version
    }

    /// Whether the position is at a stop whose timeline the worker does not have yet.
    pub(crate) fn is_stop_unreached(&self) -> bool {
        let function = self.held().and_then(|held| held.function.as_ref());
        function.and_then(|function| function.stop) != self.document.position.stop
    }

    /// What is selected in the text that the worker holds.
    pub(crate) fn held_selection(&self) -> Selection {
        if self.is_stop_unreached() {
            Selection::default()
        } else {
            self.document.position.selection
        }
    }

    /// What is selected in the text that is on screen.
    pub(crate) fn shown_selection(&self) -> Selection {
        let chosen = Some(self.settings().instruction()).filter(|it| it.first.is_some());
        match (&self.screen.assembly, self.tied()) {
            (None, _) => self.held_selection(),
            (Some(_), Some(Ok(tied)))
                if self.assembly() == self.screen.assembly.clone().map(Ok) =>
            {
                tied.selection
            }
            (Some(_), _) => chosen.unwrap_or(self.screen.selection),
        }
    }

    pub(crate) fn limit(&self) -> Limit {
        self.worker.setback.as_ref().map_or(Limit::Everything, |setback| setback.limit)
    }

    /// Why the worker was given less to do, as a phrase.
    pub(crate) fn setback_reason(&self) -> &'static str {
        match &self.worker.setback {
            Some(setback) if setback.was_cancelled => "the analysis was cancelled",
            _ => "the analysis crashed",
        }
    }
}
