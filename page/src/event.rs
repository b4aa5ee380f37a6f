//! All that can happen to the page.

use cutaway_core::analysis::alias::Analysis;
use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::passes::Stop;
use cutaway_core::session::Pane;
use cutaway_core::session::passes::ListRemarks;
use cutaway_core::text::Span;
use cutaway_core::textbook::{Algorithm, Order};
use cutaway_core::view::driver::{Fold, Level, Pick};
use cutaway_core::view::graph::Picture;
use cutaway_core::view::heat::HotFunction;
use cutaway_core::view::selection::Selection;
use cutaway_core::view::stepping::Stride;
use cutaway_core::workspace::{File, Language, Position, Subject, View};

use crate::effect::Ticket;
use crate::protocol::Reply;
use crate::shared::Shared;
use crate::state::{
    AssemblyPane, ChosenAs, Dialog, DraftSummary, OfferedFix, Opening, Response, Switch, Way,
};

pub enum Event {
    // What the user does.
    Edit(Edit),
    Open(Opening),
    Go(Go),
    Set(Setting),
    Fix(FixEvent),
    Interpreter(InterpreterEvent),
    Step(Move),
    Lesson(LessonEvent),
    Authoring(AuthoringEvent),
    Share(ShareEvent),
    Project(ProjectEvent),
    ShowDialog(Option<Dialog>),
    DeleteDraft(String),
    DownloadHeaders,
    RemoveProfile,
    ShowHotFunction(HotFunction),
    /// Compiles now, with a compiler that the server has.
    Recompile,
    /// Builds the program, and runs it once.
    Run,
    /// Lets compiles read the files of `cutaway open`.
    AllowLocalFiles,
    /// Ends every compile, and whatever the worker is doing.
    Cancel,
    /// Asks again for all that was cancelled or refused.
    Retry,
    DismissNotice,

    // What the browser reports.
    Responded(Ticket, Response),
    /// The worker's reply, or the reason why it crashed.
    Answered(Ticket, Result<Reply, String>),
    /// The files of an [`Opening::Reading`], or a sentence that says why one was not read.
    FilesRead(Shared<ChosenAs>, Result<Vec<File>, String>),
    DraftLoaded(Ticket, Option<String>),
    DraftsListed(Ticket, Vec<DraftSummary>),
    /// This tab or another has stored a lesson's progress.
    ProgressStored {
        key: String,
        text: String,
    },
    /// The time to save has come, or the page is about to be left.
    SaveDue,
    /// An effect failed, as this sentence says.
    Failed(String),
}

/// A change of what the compiler is given.
pub enum Edit {
    /// The editor's whole text, and what was pasted to make it so.
    Typed {
        text: String,
        pasted: Option<String>,
    },
    Flags(String),
    Compiler(String),
    Language(Language),
    /// One of the input's options. An empty value unsets it.
    Option {
        key: &'static str,
        value: String,
    },
    /// A pipeline for MLIR, by its label.
    Lowering(String),
    AddFile(File),
    RenameFile {
        old: String,
        new: String,
    },
    RemoveFile(String),
    /// Puts side B's copy of the editor's file in the editor.
    Variant,
    /// Makes the compiler keep the functions that it would drop.
    KeepFunctions,
    /// Goes back to the text that the edits of the graph were made on.
    RestoreEdited,
}

/// A change of what is looked at.
pub enum Go {
    View(View),
    File(String),
    /// One of the compiler's outputs, by its name.
    Module(String),
    /// By its place among the module's functions.
    Function(usize),
    /// Opens the function picker with these words, or closes it.
    FindFunction(Option<String>),
    /// The function at this place of the picker's list.
    FoundFunction(usize),
    FindInGraph(String),
    /// Opens, filters or closes the list of remarks.
    ListRemarks(Option<ListRemarks>),
    /// The bar at this place of the timeline.
    Bar(usize),
    Stop(Option<Stop>),
    /// A line of the pipelines that are compared, or else their results.
    PipelineLine(Option<usize>),
    /// Selects what is at a line and column of the editor.
    Caret {
        line: u32,
        column: u32,
    },
    /// Selects what is at a line and column of a text that the module itself names or has.
    Place {
        pane: Pane,
        line: u32,
        column: u32,
    },
    /// Selects what is at a line and column of one of the Assembly view's texts.
    Listed {
        pane: AssemblyPane,
        line: u32,
        column: u32,
    },
    /// Shows a place of any file, as it was compiled. In one of the input's files, what is there is
    /// selected. Any other, such as a library's header, is shown read-only.
    Source(Position),
    /// Selects a loop or an operation that the report has an answer for.
    Subject(Subject),
    Select(Selection),
    /// Adds a second thing to the selection, or takes one out of it.
    Toggle(Span),
    /// Finds the selection's history, although that takes long.
    Trace,
    /// The IR that the selected action of the driver made or came from.
    ActionGraph,
}

/// A change of one of the views' options, which links keep.
pub enum Setting {
    Flip(Switch),
    Picture(Picture),
    Fold(String),
    /// Puts every fold of the function back as it started.
    ResetFolds,
    Alias(Analysis),
    Algorithm(AlgorithmSetting),
    Naming(Option<Naming>),
    /// The history of "What if" edits.
    Edits(Option<String>),
    /// The id of the processor that costs are estimated for.
    Cpu(String),
    FlagsOfB(String),
    CompilerOfB(String),
    /// What the Run view gives the program.
    Arguments(String),
    Stdin(String),
    DriverLevel(Level),
    DriverFold(Fold),
    DriverEntry(usize),
    DriverPick(Option<Pick>),
    /// The command line that the driver's is compared with.
    DriverB(Option<String>),
}

/// A change of the textbook algorithm that is stepped on the graph.
pub enum AlgorithmSetting {
    /// Starts one from its first step, or with `None` closes it.
    Choose(Option<Algorithm>),
    Order(Order),
    Registers(usize),
}

pub enum FixEvent {
    Apply(OfferedFix),
    /// Makes the patched input side B of the Compare view.
    Compare(OfferedFix),
    /// Takes back the fix that made the input what it is.
    Undo,
}

pub enum InterpreterEvent {
    /// Starts to step through a run of the function on screen, or stops.
    Toggle,
    /// Makes the function with this symbol the run's first.
    StartAt(String),
    /// The text of the argument at this place. A blank one is filled in.
    Argument(usize, String),
    Block(String),
    Thread(u32),
    Stride(Stride),
    /// Shows more elements of the object with this name, or of none.
    Expand(Option<String>),
}

/// A move through the steps of the run or the algorithm that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    First,
    /// By one step of an algorithm, or by one stride of a run.
    Back,
    Forward,
    Last,
    /// To a step, or to the last if there are fewer.
    To(u32),
}

pub enum ProjectEvent {
    /// Opens the project's menu with these words, or closes it.
    Search(Option<String>),
    /// Opens or closes the folder of the tree that has this path.
    ToggleFolder(String),
    /// Stops compiling the project's units, or goes on with that.
    CancelSurvey,
    ResumeSurvey,
}

pub enum LessonEvent {
    /// Goes to a step, as the learner left it.
    Turn(usize),
    Restart,
    ShowSolution,
    /// The whole text of the answer to a prediction.
    Predict(String),
    Check,
    Leave,
}

pub enum AuthoringEvent {
    /// Shows the editor of the lesson that is being written.
    Open,
    /// Stops offering to add steps to it. Its text stays.
    PutAway,
    /// The editor's whole text.
    Typed(String),
    /// Takes the text of the lesson on screen, if nothing has been written.
    CopyOpenLesson,
    /// Adds what is on screen as its last step.
    AddStep,
    Check,
    /// Opens one of its steps as a learner gets it.
    Try(usize),
    Save,
    /// What the browser has stored of it, from an earlier visit or another tab.
    Stored(String),
}

pub enum ShareEvent {
    Opened,
    Closed,
    Make(Way),
    /// Whether the browser allowed the link to be copied.
    Copied(bool),
    SavePage,
}

macro_rules! from_parts {
    ($($part:ty => $variant:ident),*) => {
        $(impl From<$part> for Event {
            fn from(part: $part) -> Self {
                Self::$variant(part)
            }
        })*
    };
}

from_parts!(
    Edit => Edit, Opening => Open, Go => Go, Setting => Set, FixEvent => Fix,
    LessonEvent => Lesson, ShareEvent => Share, ProjectEvent => Project,
    InterpreterEvent => Interpreter, Move => Step, AuthoringEvent => Authoring
);
