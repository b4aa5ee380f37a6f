//! What the page and its worker say to each other.

use cutaway_core::heat::{self, Profile};
use cutaway_core::lesson::{
    AddStep, Choices, FindChoices, FindMissing, Judge, LessonOutline, ReadLesson, Review,
    ReviewLesson, SetUp, Verdict,
};
use cutaway_core::session::advice::{Locate, SetReport};
use cutaway_core::session::assembly::{
    self, AssemblyDiff, AssemblyError, FollowInstruction, ListAssembly, Routed, SetAssembly, Tie,
    Tied,
};
use cutaway_core::session::graph::{ComputeOverlay, Search};
use cutaway_core::session::heat::{Rank, SetEstimate, SetProfile};
use cutaway_core::session::interpreter::{Interpret, Seek};
use cutaway_core::session::passes::{
    Account, Compare, CompareOutcomes, Diff, Follow, ListRemarks, LookAhead, Redraw, RemarksAt,
    SetComparison, Turn,
};
use cutaway_core::session::textbook::StepAlgorithm;
use cutaway_core::session::what_if::{Unedited, Verify, WhatIf};
use cutaway_core::session::{
    self, Choose, Find, Identify, Inspect, Listing, MainLoop, ModuleOverview, Open, Pick, Place,
    Relink, Request as _, Session,
};
use cutaway_core::view::panel::Item;
use cutaway_core::view::problem::Problem;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Extra, File, Focus, Language, Output};
use serde::{Deserialize, Serialize};

use crate::shared::Shared;

type ReplyTo<R> = <R as session::Request>::Reply;

/// All but the last two change what the worker holds.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Open(Open),
    Choose(Choose),
    Pick(Pick),
    Locate(Locate),
    Turn(Turn),
    Relink(Relink),
    SetReport(SetReport),
    SetProfile(SetProfile),
    SetEstimate(SetEstimate),
    Follow(Follow),
    SetComparison(SetComparison),
    SetAssembly(SetAssembly),
    Tie(Tie),
    FollowInstruction(FollowInstruction),
    Seek(Seek),
    /// A request that leads to a place, and questions to ask about that place.
    Ahead(Box<Request>, Box<Questions>),
    Questions(Box<Questions>),
    Task(Task),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Opened(Box<ReplyTo<Open>>),
    Moved(Option<Place>),
    Relinked,
    ReportSet,
    ProfileSet(ReplyTo<SetProfile>),
    EstimateSet(ReplyTo<SetEstimate>),
    Followed(ReplyTo<Follow>),
    ComparisonSet(ReplyTo<SetComparison>),
    AssemblySet(ReplyTo<SetAssembly>),
    Tied(Tied),
    Sought(ReplyTo<Seek>),
    /// The questions are as they were answered: about the selection that the reply gives.
    Ahead(Box<Reply>, Box<Questions>, Answers),
    Answers(Answers),
    Task(TaskResult),
}

impl Reply {
    fn place(&self) -> Option<&Place> {
        match self {
            Self::Opened(module) => module.as_ref().as_ref().ok()?.place.as_ref(),
            Self::Moved(place) => place.as_ref(),
            _ => None,
        }
    }
}

impl Request {
    /// What the worker does.
    pub fn answer(self, session: &mut Session) -> Reply {
        match self {
            Self::Open(request) => Reply::Opened(Box::new(request.answer(session))),
            Self::Choose(request) => Reply::Moved(request.answer(session)),
            Self::Pick(request) => Reply::Moved(request.answer(session)),
            Self::Locate(request) => Reply::Moved(request.answer(session)),
            Self::Turn(request) => Reply::Moved(request.answer(session)),
            Self::Relink(request) => {
                request.answer(session);
                Reply::Relinked
            }
            Self::SetReport(request) => {
                request.answer(session);
                Reply::ReportSet
            }
            Self::SetProfile(request) => Reply::ProfileSet(request.answer(session)),
            Self::SetEstimate(request) => Reply::EstimateSet(request.answer(session)),
            Self::Follow(request) => Reply::Followed(request.answer(session)),
            Self::SetComparison(request) => Reply::ComparisonSet(request.answer(session)),
            Self::SetAssembly(request) => Reply::AssemblySet(request.answer(session)),
            Self::Tie(request) => Reply::Tied(request.answer(session)),
            Self::FollowInstruction(request) => Reply::Moved(request.answer(session)),
            Self::Seek(request) => Reply::Sought(request.answer(session)),
            Self::Ahead(request, mut questions) => {
                let reply = request.answer(session);
                let Some(place) = reply.place() else { return reply };
                questions.select(place.selection);
                let answers = Questions::clone(&questions).answer(session);
                Reply::Ahead(Box::new(reply), questions, answers)
            }
            Self::Questions(questions) => Reply::Answers(questions.answer(session)),
            Self::Task(task) => Reply::Task(match task {
                Task::Identify(task) => TaskResult::Language(task.answer(session)),
                Task::ReadLesson(task) => TaskResult::Lesson(task.answer(session).map(Into::into)),
                Task::ReadProfile(file) => {
                    let read = heat::read_perf(&file.name, &file.bytes().unwrap_or_default());
                    TaskResult::Profile(read.map(Shared::from).map_err(|error| error.to_string()))
                }
                Task::SetUp(task) => TaskResult::Focus(task.answer(session)),
                Task::FindMissing(task) => TaskResult::Missing(task.answer(session)),
                Task::FindChoices(task) => TaskResult::Choices(task.answer(session)),
                Task::AddStep(task) => TaskResult::StepAdded(task.answer(session)),
                Task::ReviewLesson(task) => {
                    let Review { outline, errors } = task.answer(session);
                    TaskResult::Review(outline.map(Shared::from), errors)
                }
                Task::Judge(task) => TaskResult::Verdict(task.answer(session)),
            }),
        }
    }
}

/// Work that has nothing to do with the module that the worker holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Identify(Identify),
    ReadLesson(ReadLesson),
    ReadProfile(Shared<File>),
    SetUp(SetUp),
    Judge(Judge),
    FindMissing(FindMissing),
    FindChoices(FindChoices),
    AddStep(AddStep),
    ReviewLesson(ReviewLesson),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TaskResult {
    Language(Option<Language>),
    Lesson(Result<Shared<LessonOutline>, String>),
    Profile(Result<Shared<Profile>, String>),
    Focus(Option<Focus>),
    Verdict(Option<Verdict>),
    Missing(Vec<Extra>),
    Choices(Option<Choices>),
    StepAdded(ReplyTo<AddStep>),
    Review(Option<Shared<LessonOutline>>, Vec<Problem>),
}

/// Asks how the function on screen differs between the assembly of A and of B. Without an output
/// for A, that is the worker's own module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareAssembly(pub Option<Shared<Output>>, pub Shared<Output>);

impl session::Request for CompareAssembly {
    type Reply = Result<AssemblyDiff, (usize, AssemblyError)>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        assembly::diff(session, self.0.as_ref().map(|a| a.text.as_str()), &self.1.text)
    }
}

/// Asks which registers the function on screen has in the module's assembly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RealAllocation(pub Shared<Output>);

impl session::Request for RealAllocation {
    type Reply = Result<Vec<Item>, AssemblyError>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        assembly::allocation(session, &self.0.text)
    }
}

/// Makes [`Questions`] and [`Answers`], with one field of each for every kind of question.
macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident: $request:ty,)*) => {
        /// Questions about the function that the worker holds. They are answered together, so that
        /// the screen never mixes the answers for two functions.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct Questions {
            $($(#[$doc])* pub $name: Option<$request>,)*
        }

        #[derive(Clone, Default, Serialize, Deserialize)]
        pub struct Answers {
            $(pub $name: Option<Shared<ReplyTo<$request>>>,)*
        }

        impl Questions {
            fn answer(self, session: &mut Session) -> Answers {
                session.apply_heat();
                Answers { $($name: self.$name.map(|it| it.answer(session).into()),)* }
            }

            pub(crate) fn is_empty(&self) -> bool {
                $(self.$name.is_none())&&*
            }

            /// Those that are not among `answered`.
            pub(crate) fn without(self, answered: &Self) -> Self {
                Self { $($name: self.$name.filter(|it| Some(it) != answered.$name.as_ref()),)* }
            }

            pub(crate) fn extend(&mut self, more: Self) {
                $(self.$name = more.$name.or(self.$name.take());)*
            }

            /// Forgets each kind of question that is not among `wanted`, and its answer.
            pub(crate) fn retain(&mut self, answers: &mut Answers, wanted: &Self) {
                $(if wanted.$name.is_none() {
                    (self.$name, answers.$name) = (None, None);
                })*
            }
        }

        impl Answers {
            pub(crate) fn extend(&mut self, more: Self) {
                $(self.$name = more.$name.or(self.$name.take());)*
            }
        }
    };
}

questions! {
    scene: Routed<Redraw>,
    annotations: Routed<ComputeOverlay>,
    matches: Routed<Search>,
    algorithm: StepAlgorithm,
    allocation: RealAllocation,
    inspection: Inspect,
    /// What the Assembly view has selected.
    instruction: Routed<Inspect>,
    assembly: ListAssembly,
    assembly_diff: CompareAssembly,
    what_if: WhatIf,
    /// The current pass.
    account: Account,
    remarks: RemarksAt,
    remark_list: ListRemarks,
    diff: Diff,
    compared: Compare,
    outcomes: CompareOutcomes,
    listing: Listing,
    main_loop: MainLoop,
    /// What the editor holds in place of a binary.
    unedited: Unedited,
    module_overview: ModuleOverview,
    functions: Find,
    ranking: Rank,
    /// What the passes did to the selection.
    history: Account,
    verification: Verify,
    /// A step of the interpreter.
    run: Interpret,
    look_ahead: LookAhead,
}

impl Questions {
    /// Takes out those that can take long, and that the picture does not wait for.
    pub(crate) fn take_details(&mut self) -> Self {
        let (history, verification) = (self.history.take(), self.verification.take());
        let (run, look_ahead) = (self.run.take(), self.look_ahead.take());
        Self { history, verification, run, look_ahead, ..Self::default() }
    }

    /// Has those of the picture ask about another selection.
    fn select(&mut self, selection: Selection) {
        let first = selection.first;
        self.scene.iter_mut().for_each(|it| it.request.0.around = it.request.0.around.and(first));
        self.annotations.iter_mut().for_each(|it| it.request.selection = selection);
        self.algorithm.iter_mut().for_each(|it| it.selected = first);
        self.inspection.iter_mut().for_each(|it| it.selection = selection);
        self.instruction.iter_mut().for_each(|it| it.request.selection = selection);
        self.what_if.iter_mut().for_each(|it| it.0 = selection);
        self.account.iter_mut().for_each(|it| it.selected = first);
        self.remarks.iter_mut().for_each(|it| it.0 = first);
    }

    /// Those whose answers hold for any function of the module.
    pub(crate) fn about_module(self) -> Self {
        let Self { listing, unedited, module_overview, ranking, .. } = self;
        Self { listing, unedited, module_overview, ranking, ..Self::default() }
    }

    /// Those whose answers hold whatever the report, the function's timeline and side B are.
    pub(crate) fn about_function(mut self) -> Self {
        let (scene, what_if, run) = (self.scene.take(), self.what_if.take(), self.run.take());
        Self { scene, what_if, run, ..self.about_module() }
    }
}
