//! Opening a lesson, and moving through it. Each step is a draft of its own, so Back works.

use std::sync::Arc;

use cutaway_core::lesson::{self, Entry, Judge, Lesson, Scene, SetUp, Verdict};
use cutaway_core::workspace::{Compilation, Input, OpenLesson, Recorded, Workspace};
use leptos::prelude::*;
use web_sys::AbortController;

use super::{App, Provenance, local_storage, server};

/// The actions that concern lessons.
#[derive(Clone, Copy)]
pub struct Tutor(pub App);

/// Which of a step's workspaces.
#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Start,
    Solution,
}

impl Tutor {
    /// The site's lessons, each under its whole name.
    pub async fn list() -> Vec<Entry> {
        let mut all = Vec::new();
        for folder in lesson::FOLDERS {
            let entries = server::get::<Vec<Entry>>(&format!("{folder}/{}", lesson::INDEX)).await;
            let named = |entry: Entry| Entry { name: format!("{folder}/{}", entry.name), ..entry };
            all.extend(entries.unwrap_or_default().into_iter().map(named));
        }
        all
    }

    /// Opens one of the site's lessons, where the learner left off.
    pub async fn open_named(self, name: String) {
        self.show(self.named(&name).await);
    }

    /// Opens a lesson's file at its start.
    pub async fn open_text(self, text: String) {
        self.show(
            self.workspace(OpenLesson { text, ..OpenLesson::default() }, Showing::Start).await,
        );
    }

    /// Goes to a step of the lesson on screen.
    pub async fn turn(self, step: usize, showing: Showing) {
        let Some(open) = self.0.lesson.get_untracked() else { return };
        self.show(self.workspace(OpenLesson { step, ..Arc::unwrap_or_clone(open) }, showing).await);
    }

    /// Leaves the lesson, and keeps the rest of the screen.
    pub fn close(self) {
        self.0.add_draft();
        self.0.lesson.set(None);
    }

    /// Asks the analyses whether what is on screen answers the step's question.
    pub async fn check(self) -> Option<Verdict> {
        self.0.until_idle().await;
        self.0.ask(Judge(self.0.workspace().to_json())).await.flatten()
    }

    fn show(self, made: Result<(Workspace, Provenance), String>) {
        match made {
            Ok((workspace, provenance)) => {
                self.0.add_draft();
                self.0.load(workspace, provenance, None);
            }
            Err(reason) => self.0.complain(format!("The lesson was not opened: {reason}.")),
        }
    }

    pub(super) async fn named(self, name: &str) -> Result<(Workspace, Provenance), String> {
        lesson::outputs_path(name).ok_or("that is not a lesson's name")?;
        let reply = server::send(&format!("{name}.md"), None, None).await;
        let text = reply.map_err(|refused| refused.reason)?.body();
        let lesson = Lesson::read(&text).map_err(|fault| fault.to_string())?;
        let step = Progress::of(&lesson.title).resuming(&lesson);
        let open = OpenLesson { text, step, name: Some(name.to_owned()), outputs: Vec::new() };
        self.workspace(open, Showing::Start).await
    }

    async fn workspace(
        self,
        open: OpenLesson,
        showing: Showing,
    ) -> Result<(Workspace, Provenance), String> {
        let lesson = Lesson::read(&open.text).map_err(|fault| fault.to_string())?;
        let step = lesson.steps.get(open.step).ok_or("it has no such step")?;
        let solution = step.question.as_ref().filter(|_| showing == Showing::Solution);
        let scene = solution.map_or(&step.scene, |question| &question.solution);
        let (compilation, provenance) = self.outputs(&open, scene).await.unzip();
        let (input, focus) = (scene.input.clone(), scene.focus.clone());
        let mut workspace = Workspace { input, compilation, focus, lesson: Some(open) };
        let set_up = SetUp { workspace: workspace.to_json(), solved: solution.is_some() };
        workspace.focus = self.0.ask(set_up).await.flatten().unwrap_or(workspace.focus);
        Ok((workspace, provenance.unwrap_or_default()))
    }

    /// Recorded outputs come first, since the text was written for them. But nobody vouches for
    /// those that a link carries, so they give way to the same compiler's own.
    async fn outputs(self, open: &OpenLesson, scene: &Scene) -> Option<(Compilation, Provenance)> {
        if !scene.input.needs_compiler() {
            return None;
        }
        let of_site: Vec<Recorded> = match open.name.as_deref().and_then(lesson::outputs_path) {
            Some(path) if crate::host::saved_workspace().is_none() => {
                server::get(&path).await.unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let [own, carried] = [&of_site, &open.outputs].map(|all| Recorded::find(all, &scene.input));
        match (own, carried) {
            (Some(own), _) if carried.is_none_or(|it| it == own) => {
                Some((own.clone(), Provenance::Here))
            }
            (_, Some(carried)) => {
                Some(match self.compile(scene, Some(&carried.compiler.id)).await {
                    Some(fresh) => (fresh, Provenance::Here),
                    None => (carried.clone(), Provenance::Foreign),
                })
            }
            (_, None) => Some((self.compile(scene, None).await?, Provenance::Here)),
        }
    }

    async fn compile(self, scene: &Scene, compiler: Option<&str>) -> Option<Compilation> {
        self.0.server.read_untracked().as_ref()?;
        let input = Input { compiler: compiler.map(str::to_owned), ..scene.input.clone() };
        let signal = AbortController::new().ok()?.signal();
        let run = async |input: &Input| {
            self.0.post(serde_json::to_string(input).ok()?, &signal).await.ok()
        };
        let mut compilation = run(&input).await?;
        if let Some(extra) = scene.missing(&compilation) {
            compilation.outputs.extend(run(&extra.request(&input)).await?.take_extras());
        }
        Some(compilation)
    }

    /// Gives a lesson the outputs of all its steps, so that a link to it needs no compiler.
    pub(super) async fn pack(self, open: &mut OpenLesson) {
        let Ok(lesson) = Lesson::read(&open.text) else { return };
        let mut outputs = Vec::new();
        for scene in lesson.scenes() {
            let known = Recorded::find(&outputs, &scene.input);
            if known.is_none_or(|known| scene.missing(known).is_some())
                && let Some((compilation, _)) = self.outputs(open, scene).await
            {
                Recorded::keep(&mut outputs, &scene.input, compilation);
            }
        }
        open.outputs = outputs;
    }
}

/// The steps of one lesson whose questions have been answered in this browser.
#[derive(Clone, PartialEq)]
pub struct Progress {
    key: String,
    pub answered: Vec<usize>,
}

impl Progress {
    /// A lesson is known by its title, however it was opened.
    pub fn of(title: &str) -> Self {
        let key = format!("cutaway.lesson.{title}");
        let stored = local_storage().and_then(|it| it.get_item(&key).ok()?).unwrap_or_default();
        Self { key, answered: stored.split(' ').filter_map(|step| step.parse().ok()).collect() }
    }

    pub fn add(&mut self, step: usize) {
        if !self.answered.contains(&step) {
            self.answered.push(step);
        }
        let steps: Vec<_> = self.answered.iter().map(usize::to_string).collect();
        local_storage().map(|storage| storage.set_item(&self.key, &steps.join(" ")));
    }

    /// The step after the last answer before the first open question.
    fn resuming(&self, lesson: &Lesson) -> usize {
        let open = lesson.questions().find(|step| !self.answered.contains(step)).unwrap_or(0);
        lesson.questions().filter(|&step| step < open).last().map_or(0, |last| last + 1)
    }
}
