//! The page's state, and the actions that change it.
//!
//! Components read the signals and call the actions. An action does its own follow-up (an edit
//! compiles, a compile shows), so the order of events can be read off the code.

mod aliasing;
mod aside;
mod compile;
mod examples;
mod extras;
mod files;
mod follow;
mod history;
mod import;
mod links;
mod local;
mod server;
mod shader;
mod show;
mod timer;
mod tutor;
mod verifier;
mod work;

use std::collections::BTreeMap;
use std::sync::Arc;

use cutaway_core::protocol::Server;
use cutaway_core::session::{Inspect, Inspection, Opened, Summary};
use cutaway_core::text::Span;
use cutaway_core::view::panel::Tone;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Compilation, Focus, Input, Language, OpenLesson, Workspace};
use futures::future::join;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::compile::Freshness;
pub use self::examples::Example;
pub use self::extras::Made;
pub use self::history::local_storage;
pub use self::links::LinkKind;
pub use self::tutor::{Progress, Showing, Tutor};
pub use self::verifier::Verifier;
pub use self::work::Work;

/// A message across the top of the page, until it is dismissed or another workspace is loaded.
#[derive(Clone, PartialEq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

/// Where the outputs on screen come from.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Provenance {
    /// This site: its server's compiler, or an example's recorded outputs.
    #[default]
    Here,
    /// This site's compiler, given the user's own files.
    Disk,
    /// A link whose outputs this server once made.
    Stored,
    /// A link or a file that anyone could have written.
    Foreign,
}

/// Handles to all the state. It is cheap to copy.
#[derive(Clone, Copy)]
pub struct App {
    /// Whether the page is a read-only part of another.
    pub embedded: bool,
    /// Whether the first workspace has been loaded.
    pub started: RwSignal<bool>,
    /// Whether the code that the first picture does without has been fetched.
    pub is_whole: RwSignal<bool>,
    /// What the server can do; nothing, on a static host.
    pub server: RwSignal<Option<Server>>,
    pub examples: RwSignal<Vec<Example>>,

    /// Change it with [`Self::edit`].
    pub input: RwSignal<Input>,
    pub language: Memo<Language>,
    pub flags: Memo<String>,
    /// Notifies when the source has been replaced by other means than typing. It holds whether
    /// the new one is another file, rather than a revision.
    pub replaced: RwSignal<bool>,
    /// The latest compile, which is of the present input only while [`Freshness::is_settled`].
    pub compilation: RwSignal<Option<Arc<Compilation>>>,
    /// The latest compile that gave something to draw.
    pub last_good: RwSignal<Option<Arc<Compilation>>>,
    pub extras: extras::Extras,
    pub freshness: RwSignal<Freshness>,
    pub provenance: RwSignal<Provenance>,
    /// Whether compiles may read the headers of `cutaway open`.
    local_access: RwSignal<bool>,
    pub lesson: RwSignal<Option<Arc<OpenLesson>>>,

    /// The name of the view.
    pub view: RwSignal<String>,
    /// The name of the output that is shown; without one, the first IR.
    pub output: RwSignal<Option<String>>,
    /// The symbol of the function that is wanted.
    function: RwSignal<Option<String>>,
    pub selection: RwSignal<Selection>,
    settings: RwSignal<BTreeMap<String, String>>,

    /// What the worker made of the text that is shown.
    pub module: RwSignal<Option<Result<Opened, String>>>,
    /// The function on screen. It notifies whenever that has been read anew.
    pub subject: RwSignal<Option<Summary>>,
    pub inspection: RwSignal<Arc<Inspection>>,
    /// The other operations that come from the selection's source line.
    pub echoes: Signal<Vec<Span>>,
    /// The places of the inspector's current step.
    pub lit: RwSignal<Vec<Span>>,
    /// How many requests the worker has yet to answer.
    unanswered: RwSignal<u32>,
    /// The user has stopped the worker, and has asked for nothing since.
    pub cancelled: RwSignal<bool>,
    errands: work::Errands,

    /// What the view says of itself in the status bar.
    pub status: RwSignal<String>,
    /// The parts of the flags that the view lights.
    pub flag_marks: RwSignal<Vec<Span>>,
    /// The byte of the flags that the pointer or the caret is at.
    pub flag_pointed: RwSignal<Option<u32>>,
    pub notice: RwSignal<Option<Notice>>,

    compiler: StoredValue<compile::Compiler, LocalStorage>,
    history: StoredValue<history::History>,
    showing: StoredValue<show::Showing>,
}

impl App {
    /// Makes the state, offers it to every component below, and opens what the address names.
    pub fn start() -> Self {
        let app = Self::new();
        provide_context(app);
        let aliasing = Memo::new(move |_| app.aliasing());
        let inspection = app.query(move || {
            Some(Inspect { selection: app.selection.get(), aliasing: aliasing.get() })
        });
        Effect::new(move || {
            app.inspection.set(inspection.get().unwrap_or_default());
            app.lit.set(Vec::new());
        });
        provide_context(Verifier::new(app));
        app.keep_history();
        spawn_local(async move {
            let (server, examples) = join(server::describe(), examples::list()).await;
            app.server.set(server);
            app.examples.set(examples);
            app.visit().await;
            app.started.set(true);
            app.until_idle().await;
            crate::host::prefetch().await;
            app.is_whole.set(true);
            app.follow_opened_file().await;
        });
        app
    }

    /// The state, from inside a component.
    pub fn get() -> Self {
        expect_context()
    }

    fn new() -> Self {
        let input = RwSignal::new(Input::new(Language::C, "", ""));
        let inspection = RwSignal::<Arc<Inspection>>::default();
        Self {
            embedded: links::is_embedded(),
            started: RwSignal::default(),
            is_whole: RwSignal::default(),
            server: RwSignal::default(),
            examples: RwSignal::default(),
            input,
            language: Memo::new(move |_| input.read().language),
            flags: Memo::new(move |_| input.read().flags.clone()),
            replaced: RwSignal::default(),
            compilation: RwSignal::default(),
            last_good: RwSignal::default(),
            extras: Default::default(),
            freshness: RwSignal::default(),
            provenance: RwSignal::default(),
            local_access: RwSignal::default(),
            lesson: RwSignal::default(),
            view: RwSignal::default(),
            output: RwSignal::default(),
            function: RwSignal::default(),
            selection: RwSignal::default(),
            settings: RwSignal::default(),
            module: RwSignal::default(),
            subject: RwSignal::default(),
            inspection,
            echoes: Signal::derive(move || inspection.read().echoes.clone()),
            lit: RwSignal::default(),
            unanswered: RwSignal::default(),
            cancelled: RwSignal::default(),
            errands: Default::default(),
            status: RwSignal::default(),
            flag_marks: RwSignal::default(),
            flag_pointed: RwSignal::default(),
            notice: RwSignal::default(),
            compiler: StoredValue::new_local(Default::default()),
            history: StoredValue::default(),
            showing: StoredValue::default(),
        }
    }

    /// Changes the source or its settings, and brings the picture up to date.
    pub fn edit(self, change: impl FnOnce(&mut Input)) {
        self.begin_draft();
        self.input.update(change);
        self.extras.resumed.set(None);
        self.refresh(compile::TYPING_PAUSE);
    }

    pub fn select(self, span: Span) {
        self.selection.set([span].into_iter().collect());
    }

    /// Adds a second thing to the selection, or takes one out of it.
    pub fn select_second(self, span: Span) {
        self.selection.update(|selection| *selection = selection.toggled(span));
    }

    /// Turns to another view, as a step that Back undoes.
    pub fn set_view(self, name: &str) {
        self.add_history_step();
        self.view.set(name.to_owned());
    }

    /// One of the views' options, which links and drafts keep.
    pub fn setting(self, key: &'static str) -> Memo<Option<String>> {
        Memo::new(move |_| self.read_setting(key))
    }

    /// The same, inside a closure that does not mind running again when any option changes.
    pub fn read_setting(self, key: &str) -> Option<String> {
        self.settings.read().get(key).cloned()
    }

    /// Sets an option; without a value, it goes back to its default.
    pub fn set_setting(self, key: &str, value: impl Into<Option<String>>) {
        match value.into() {
            Some(value) => self.settings.write().insert(key.to_owned(), value),
            None => self.settings.write().remove(key),
        };
    }

    pub fn complain(self, text: impl Into<String>) {
        self.notice.set(Some(Notice { tone: Tone::Bad, text: text.into() }));
    }

    /// The name of the first file.
    pub fn file_name(self) -> String {
        self.input.read().files.first().map(|file| file.name.clone()).unwrap_or_default()
    }

    fn focus(self) -> Focus {
        self.with_stop(Focus {
            view: self.view.get(),
            text: self.output.get(),
            function: self.function.get(),
            selection: self.selection.get().spans().collect(),
            settings: self.settings.get(),
        })
    }

    fn set_focus(self, mut focus: Focus) {
        self.extras.resume(&mut focus);
        self.view.set(focus.view);
        self.output.set(focus.text);
        self.function.set(focus.function);
        self.selection.set(focus.selection.into_iter().collect());
        self.settings.set(focus.settings);
    }

    /// What is on screen, with outputs only if they are of the present input.
    fn workspace(self) -> Workspace {
        let compilation = self.compilation.get().filter(|_| self.freshness.get().is_settled());
        let mut compilation = compilation.map(Arc::unwrap_or_clone);
        if let Some(compilation) = compilation.as_mut().filter(|_| !self.is_stale()) {
            compilation.outputs.extend(self.linked_extras());
        }
        let lesson = self.lesson.get().map(Arc::unwrap_or_clone);
        Workspace { input: self.input.get(), compilation, focus: self.focus(), lesson }
    }

    /// Replaces all that is on screen. A draft brings the last good picture of its own.
    fn load(self, workspace: Workspace, provenance: Provenance, last_good: Option<Compilation>) {
        let Workspace { mut input, compilation, focus, lesson } = workspace;
        if input.files.is_empty() {
            input.files = Input::new(input.language, "", "").files;
        }
        self.cancel_compile();
        self.input.set(input);
        self.replaced.set(true);
        self.set_focus(focus);
        self.notice.set(None);
        self.provenance.set(provenance);
        self.set_local_access(provenance == Provenance::Disk);
        self.lesson.set(lesson.map(Arc::new));
        self.compilation.set(None);
        self.extras.replace(Vec::new());
        self.last_good.set(last_good.map(Arc::new));
        self.freshness.set(Freshness::Fresh);
        match compilation {
            Some(compilation) => self.accept(compilation),
            None if self.needs_compiler() => self.refresh(0),
            None => {}
        }
        self.show_afresh();
    }
}
