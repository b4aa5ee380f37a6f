//! What the page knows, and what follows from it for each part of the screen.

mod advice;
mod algorithm;
mod assembly;
mod authoring;
mod bands;
mod compare;
mod costs;
mod document;
mod draft;
mod driver;
mod fixes;
mod heat;
mod history;
mod included;
mod interpreter;
mod lesson;
mod lines;
mod loops;
mod middle;
mod opening;
mod project;
mod resources;
mod run;
mod settings;
mod share;
mod site;
mod source;
mod timeline;
mod worker;

use cutaway_core::lesson::Entry;
use cutaway_core::protocol::Compiler;
use cutaway_core::session::passes::ListRemarks;
use cutaway_core::session::what_if::{Replies, Verdict};
use cutaway_core::view::panel::Tone;
use cutaway_core::workspace::{Extra, File, Identity, ReportKey, ToolReport};

pub(crate) use self::advice::{Advice, ParsedTrials};
pub(crate) use self::assembly::HeldAssembly;
pub use self::authoring::{Audit, Authoring, LessonDraft};
pub use self::bands::{AssemblyPane, Band};
pub use self::document::{Document, Drawable, Freshness, Pause, Position, Provenance, Setup};
pub use self::draft::DraftSummary;
pub use self::driver::{DriverModel, DriverPlan};
pub(crate) use self::fixes::AppliedFix;
pub use self::fixes::{OfferedFix, TrialResults};
pub(crate) use self::heat::{LoadedProfile, ProfileSource};
pub(crate) use self::history::{History, HistoryEntry, Home};
pub use self::included::IncludedFile;
pub use self::lesson::{Check, LessonInProgress};
pub(crate) use self::lines::LineMap;
pub use self::loops::Mention;
pub use self::middle::{Offer, Work};
pub use self::opening::{ChosenAs, Example, Opening, Paste, Visit};
pub(crate) use self::project::SurveyHeat;
pub use self::project::{Destination, Project, ProjectEntry, ProjectLoop, SurveyStatus, Target};
pub use self::resources::{Missing, Outcome, Response};
pub(crate) use self::resources::{ProjectCall, Resources, optional};
pub(crate) use self::run::Run;
pub use self::settings::{Settings, Switch};
pub use self::share::{Share, ShareStep, Way};
pub use self::site::Site;
pub use self::source::{SourceVersion, sentence};
pub use self::worker::Screen;
pub(crate) use self::worker::{
    Asked, Caret, ComparisonKey, Held, HeldHeat, Limit, ModuleKey, Moves, Setback, TimelineKey,
    Worker,
};
use crate::effect::{Effect, Ticket};
use crate::shared::Shared;

pub struct State {
    pub site: Site,
    /// Whether the first workspace has been loaded.
    pub has_started: bool,
    /// What the user wrote and chose, and what a compiler made of it. All else follows from this.
    pub document: Document,
    pub source_version: SourceVersion,
    /// The worker's answers that are on screen.
    pub screen: Screen,
    pub driver: Option<DriverModel>,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    /// The site's lessons and the stored drafts, while they are listed.
    pub lessons: Option<Shared<Vec<Entry>>>,
    pub drafts: Option<Shared<Vec<DraftSummary>>>,
    /// The words in the function picker, while it is open.
    pub function_search: Option<String>,
    pub graph_search: String,
    /// What the list of remarks shows, while it is open.
    pub remark_list: Option<ListRemarks>,
    pub share: Option<Share>,
    pub check: Check,
    pub authoring: Authoring,
    pub project: Project,

    // What the user has asked for, and does not yet have.
    pub(crate) opening: Option<Opening>,
    pub(crate) paste: Option<Paste>,
    pub(crate) moves: Moves,
    pub(crate) is_saving_page: bool,
    pub(crate) is_downloading_headers: bool,
    pub(crate) traces_slowly: bool,
    /// The last run of the program, which may have ended.
    pub(crate) run: Option<Run>,

    /// The extras and the tools' reports that the screen rests on.
    pub(crate) shown_extras: Vec<Extra>,
    pub(crate) reports: Vec<ToolReport>,
    pub(crate) report_failures: Vec<(ReportKey, String)>,
    pub(crate) advice: Option<Advice>,
    pub(crate) loaded_profile: Option<LoadedProfile>,
    /// Whether the one of `cutaway open` has come. The user may have removed it since.
    pub(crate) has_fetched_profile: bool,
    /// The latest fixes that were applied, oldest first, whether or not they have been undone.
    pub(crate) applied_fixes: Vec<AppliedFix>,
    /// The variants that comparing with a fix last made, which are not the user's own work.
    pub(crate) fixed_variants: Vec<File>,
    /// What the real tools said of edited texts.
    pub(crate) rulings: Replies,
    /// The document as it was when "What if" edits last fitted its text.
    pub(crate) last_edited: Option<Document>,
    /// Rises when the position is put into another text, from which no selection is carried over.
    pub(crate) lineage: u32,

    pub(crate) history: History,
    pub(crate) worker: Worker,
    pub(crate) resources: Resources,
    pub(crate) tickets: Ticket,
    pub(crate) effects: Vec<Effect>,
}

/// A message across the top of the page, until it is dismissed or another workspace is loaded.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
    /// Whether it offers `Edit::RestoreEdited`.
    pub offers_undo: bool,
}

/// What can lie over the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Palette,
    Shortcuts,
    Gallery,
    Lessons,
    LessonEditor,
    Drafts,
}

impl State {
    /// An empty page. Its first event is an [`Opening::Visit`].
    pub fn new(site: Site) -> Self {
        Self {
            history: History::new(site.seed),
            site,
            has_started: false,
            document: Document::default(),
            source_version: SourceVersion::default(),
            screen: Screen::default(),
            driver: None,
            notice: None,
            dialog: None,
            lessons: None,
            drafts: None,
            function_search: None,
            graph_search: String::new(),
            remark_list: None,
            share: None,
            check: Check::Idle,
            authoring: Authoring::default(),
            project: Project::default(),
            opening: None,
            paste: None,
            moves: Moves::default(),
            is_saving_page: false,
            is_downloading_headers: false,
            traces_slowly: false,
            run: None,
            shown_extras: Vec::new(),
            reports: Vec::new(),
            report_failures: Vec::new(),
            advice: None,
            loaded_profile: None,
            has_fetched_profile: false,
            applied_fixes: Vec::new(),
            fixed_variants: Vec::new(),
            rulings: Replies::default(),
            last_edited: None,
            lineage: 0,
            worker: Worker::default(),
            resources: Resources::default(),
            tickets: Ticket::default(),
            effects: Vec::new(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.document.position.settings
    }

    /// The server's compilers for the language, its default first.
    pub fn compilers(&self) -> Vec<Identity> {
        let compilers = self.site.compilers_for(self.document.input.language);
        compilers.map(|compiler| compiler.identity.clone()).collect()
    }

    /// The one that the input names, or else the default.
    pub(crate) fn chosen_compiler(&self) -> Option<&Compiler> {
        let input = &self.document.input;
        let compilers = self.site.compilers_for(input.language);
        compilers.min_by_key(|it| Some(&it.identity.id) != input.compiler.as_ref())
    }

    /// Whether there is something to compile, and a compiler that the user may run on it.
    pub fn can_compile(&self) -> bool {
        !self.site.is_embedded
            && self.document.input.needs_compiler()
            && !self.compilers().is_empty()
    }

    /// Whether the user could let what is on screen read the project's headers, and has not.
    pub fn can_allow_local_files(&self) -> bool {
        (self.site.has_opened_file() || self.site.has_project())
            && self.site.has_secret
            && !self.document.reads_local_files
    }

    /// The verdict on the edited text. There is none while the text on screen is not edited.
    pub fn verdict(&self) -> Option<Verdict> {
        let report = Option::as_ref(self.screen.answers.verification.as_deref()?)?;
        report.verdict(self.screen.function.as_ref()?.serial, &self.rulings)
    }

    pub(crate) fn complain(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { tone: Tone::Bad, text: text.into(), offers_undo: false });
    }
}
