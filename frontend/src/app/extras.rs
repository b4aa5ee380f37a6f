//! The outputs that views ask for once the picture is there: timelines and assembly.

use std::sync::Arc;

use cutaway_core::view::selection::Selection;
use cutaway_core::view::session::passes::Stop;
use cutaway_core::view::session::{Place, passes::Turn};
use cutaway_core::workspace::{Compilation, Extra, ExtraKind, Focus, Output};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::AbortController;

use super::timer::sleep;
use super::{App, Freshness};

/// How many extras of one compilation are kept.
const KEPT: usize = 8;
/// A timeline longer than this goes into a link only if the link shows a part of it.
const SMALL: usize = 64 << 10;
/// How long a compile waits for the picture to be drawn, and for the user to move on.
const PAUSE: u32 = 50;

/// An extra, or why there is none. Two are equal if they are the same one.
#[derive(Clone)]
pub struct Made(pub Result<Arc<Output>, String>);

impl PartialEq for Made {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Ok(ours), Ok(theirs)) => Arc::ptr_eq(ours, theirs),
            (ours, theirs) => ours.as_ref().err() == theirs.as_ref().err(),
        }
    }
}

/// The extras of the compilation on screen.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    made: RwSignal<Vec<(String, Made)>>,
    /// The names of those that some view shows.
    shown: RwSignal<Vec<String>>,
    /// Where a link was on its timeline, and what was selected there, until that has been loaded.
    pub resumed: RwSignal<Option<(Stop, Selection)>>,
}

impl Extras {
    pub(super) fn replace(self, outputs: Vec<Output>) {
        let entry = |output: Output| (output.name.clone(), Made(Ok(Arc::new(output))));
        self.made.set(outputs.into_iter().map(entry).collect());
    }

    /// The one of this name, if it has been made or refused.
    pub fn find(self, name: &str) -> Option<Made> {
        self.made.read().iter().find(|(known, _)| known == name).map(|(_, made)| made.clone())
    }

    pub(super) fn resume(self, focus: &mut Focus) {
        let stop = focus.settings.remove(Stop::SETTING).and_then(|stop| Stop::read(&stop));
        self.resumed.set(stop.map(|stop| (stop, focus.selection.drain(..).collect())));
    }
}

impl App {
    /// The IR output that is on screen, if a compiler made it.
    pub fn shown_output<T>(self, read: impl FnOnce(&Output) -> T) -> Option<T> {
        self.shown_in(&*self.last_good.get()?).map(read)
    }

    pub(super) fn shown_in(self, compilation: &Compilation) -> Option<&Output> {
        compilation.shown(self.output.read().as_deref())
    }

    /// The extra of this kind that goes with what is on screen.
    pub fn extra_of(self, kind: ExtraKind) -> Option<Extra> {
        let function = match kind {
            ExtraKind::Assembly => String::new(),
            _ => self.subject.read().as_ref()?.name.clone(),
        };
        Some(Extra {
            kind,
            module: self.shown_output(|it| it.name.clone())?,
            function,
            flags: None,
        })
    }

    /// The extra that `wanted` names, from the link or else from the compiler. There is none while
    /// it is awaited.
    pub fn extra(self, wanted: Memo<Option<Extra>>) -> Memo<Option<Made>> {
        let Extras { made: all, shown, .. } = self.extras;
        let made = Memo::new(move |_| self.extras.find(&wanted.get()?.to_string()));
        Effect::new(move |_| {
            let name = wanted.get()?.to_string();
            shown.write().push(name.clone());
            on_cleanup(move || _ = shown.try_update(|all| all.retain(|it| *it != name)));
            Some(())
        });
        Effect::new(move |running: Option<Option<AbortController>>| {
            running.flatten().inspect(|running| running.abort());
            let is_due = made.read().is_none() && self.freshness.get() == Freshness::Fresh;
            let extra = wanted.get().filter(|_| is_due)?;
            let compiler = self.last_good.get()?.compiler.clone();
            let mut request = extra.request(&self.input.read_untracked());
            request.compiler = Some(compiler.id.clone());
            let is_installed = self.compilers().contains(&compiler);
            let (controller, body) =
                (AbortController::new().ok()?, serde_json::to_string(&request).ok()?);
            let (signal, name) = (controller.signal(), extra.to_string());
            spawn_local(async move {
                sleep(PAUSE).await;
                let answer = match is_installed {
                    true => self.post(body, &signal).await.and_then(|mut compilation| {
                        let complaint = compilation.diagnostics.pop().map(|it| it.message);
                        compilation.take_extras().pop().ok_or(complaint.unwrap_or_default())
                    }),
                    false => Err(format!("this needs a server with {}", compiler.name)),
                };
                if !signal.aborted() {
                    let mut all = all.write();
                    all.insert(0, (name, Made(answer.map(Arc::new))));
                    all.truncate(KEPT);
                }
            });
            Some(controller)
        });
        made
    }

    /// Where on its timeline the function on screen is, unless at the end.
    pub fn stop(self) -> Option<Stop> {
        self.subject.read().as_ref()?.stop
    }

    /// Moves along the timeline.
    pub async fn turn(self, stop: Option<Stop>) {
        if let Some(Some(place)) = self.ask(Turn(stop, self.selection.get_untracked())).await {
            self.show_version(place);
        }
    }

    /// Shows another version of the same function, which is no step for Back to undo.
    pub fn show_version(self, Place { subject, selection }: Place) {
        if self.subject.read_untracked().as_ref().is_some_and(|it| it.serial < subject.serial) {
            self.selection.set(selection);
            self.subject.set(Some(subject));
        }
    }

    pub(super) fn with_stop(self, mut focus: Focus) -> Focus {
        let resumed = self.extras.resumed.get();
        if let Some(stop) = resumed.map(|(stop, _)| stop).or(self.stop()) {
            focus.settings.insert(Stop::SETTING.to_owned(), stop.to_string());
        }
        if let Some((_, selection)) = resumed {
            focus.selection = selection.spans().collect();
        }
        focus
    }

    /// The extras that a link needs in order to show what is on screen.
    pub(super) fn linked_extras(self) -> Vec<Output> {
        let is_in_view = self.stop().is_some() || self.view.get() != "graph";
        let mut names = self.extras.shown.get();
        names.sort();
        let outputs = names.iter().filter_map(|name| self.extras.find(name)?.0.ok());
        outputs
            .filter(|it| is_in_view || it.text.len() <= SMALL)
            .map(Arc::unwrap_or_clone)
            .collect()
    }
}
