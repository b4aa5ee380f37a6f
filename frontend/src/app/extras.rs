//! The outputs that views ask for once the picture is there: timelines, assembly and the like.

use std::sync::Arc;

use cutaway_core::session::passes::Stop;
use cutaway_core::session::{Place, passes::Turn};
use cutaway_core::text::Severity;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{
    Compilation, Extra, ExtraKind, Focus, Identity, Input, Message, Output,
};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{AbortController, AbortSignal};

use super::compile::TYPING_PAUSE;
use super::timer::sleep;
use super::{App, Freshness};

/// How many extras of one compilation are kept.
const KEPT: usize = 8;
/// A timeline longer than this goes into a link only if the link shows a part of it.
const SMALL: usize = 64 << 10;
/// How long a compile waits for the picture to be drawn, and for the user to move on.
const PAUSE: u32 = 50;
/// In milliseconds.
const ANSWER_POLL: u32 = 4;

/// An extra, or why there is none. Two are equal if they are the same one.
#[derive(Clone)]
pub struct Made(pub Result<Arc<Output>, String>);

impl Made {
    /// From the server's answer to a request for an extra.
    pub fn of(answer: Result<Compilation, String>) -> Self {
        Self(answer.and_then(|mut compilation| {
            let made = compilation.take_extras().pop().map(Arc::new);
            let error = compilation.diagnostics.iter().find(|it| it.severity == Severity::Error);
            made.ok_or_else(|| match error {
                Some(Message { message, position: Some(at), .. }) => {
                    format!("{}:{}: {message}", at.file, at.line)
                }
                Some(error) => error.message.clone(),
                None => "the compiler wrote nothing".into(),
            })
        }))
    }
}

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
            ExtraKind::Passes | ExtraKind::MachinePasses => {
                self.subject.read().as_ref()?.name.clone()
            }
            _ => String::new(),
        };
        Some(Extra {
            module: self.shown_output(|it| it.name.clone())?,
            function,
            ..Extra::new(kind)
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
            // `wanted` is read first. Leptos misses a change of a memo that it meets behind another.
            let extra = wanted.get()?;
            self.server.track();
            if made.read().is_some() || self.freshness.get() != Freshness::Fresh {
                return None;
            }
            let (maker, controller) = (self.last_good.get()?, AbortController::new().ok()?);
            let signal = controller.signal();
            spawn_local(async move {
                // Another side's flags are being typed.
                sleep(if extra.flags.is_some() { TYPING_PAUSE } else { PAUSE }).await;
                let made = self.make_extra(&extra, &maker.compiler, &signal).await;
                if !signal.aborted() {
                    let (mut all, shown) = (all.write(), shown.read_untracked());
                    all.insert(0, (extra.to_string(), made));
                    let mut places = 0..;
                    all.retain(|(name, _)| places.next() < Some(KEPT) || shown.contains(name));
                }
            });
            Some(controller)
        });
        made
    }

    /// Asks the server for an extra of what `maker` compiled.
    pub async fn make_extra(self, extra: &Extra, maker: &Identity, signal: &AbortSignal) -> Made {
        let compilers = self.compilers();
        let missing = match &extra.compiler {
            Some(id) => compilers.iter().all(|it| it.id != *id).then_some(id),
            None => (!compilers.contains(maker)).then_some(&maker.name),
        };
        if let Some(name) = missing {
            return Made(Err(format!("this needs a server with {name}")));
        }
        let input = Input { compiler: Some(maker.id.clone()), ..self.input.get_untracked() };
        let body = serde_json::to_string(&extra.request(&input)).unwrap_or_default();
        Made::of(self.post(body, signal).await)
    }

    /// Where on its timeline the function on screen is, unless at the end.
    pub fn stop(self) -> Option<Stop> {
        self.subject.read().as_ref()?.stop
    }

    /// Moves along the timeline, and waits until the views have had their answers there.
    pub async fn turn(self, stop: Option<Stop>) {
        if let Some(Some(place)) = self.ask(Turn(stop, self.selection.get_untracked())).await {
            self.show_version(place);
        }
        sleep(0).await;
        while self.unanswered.get_untracked() > 0 {
            sleep(ANSWER_POLL).await;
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
