//! Keeps the worker's session in step with the page, and asks it things.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cutaway_core::session::what_if;
use cutaway_core::session::{Choose, Open, Pane, Pick, Place, Request};
use cutaway_core::view::panel::Tone;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::Focus;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::timer::sleep;
use super::{App, Freshness, Notice};
use crate::host;
use crate::worker::{self, Failure};

/// In milliseconds.
const IDLE_POLL: u32 = 50;

/// The worker reads one text at a time. Those that pile up meanwhile are skipped for the newest.
#[derive(Default)]
pub struct Showing {
    busy: bool,
    /// A newer text waits.
    waiting: bool,
    /// The selection is in the text that the worker has, rather than in the one that waits.
    carries: bool,
    /// The worker's crashes since the user last asked for something else.
    crashes: u32,
    /// A place in the source to select as soon as there is something to select.
    first_pick: Option<Pick>,
}

impl App {
    /// Asks the worker. There is no reply if it crashes, which the user is told.
    pub async fn ask<R: Request>(self, request: R) -> Option<R::Reply> {
        *self.unanswered.write() += 1;
        let reply = worker::ask(request).await;
        *self.unanswered.write() -= 1;
        reply.map_err(|failure| self.recover(failure)).ok()
    }

    /// The reply to a request that is made again whenever its signals or the subject change. It
    /// keeps its last value while the worker is busy.
    pub fn query<R: Request>(
        self,
        request: impl Fn() -> Option<R> + 'static,
    ) -> Signal<Option<Arc<R::Reply>>> {
        let reply = RwSignal::new(None);
        let next = Rc::new(RefCell::new(None));
        let busy = Rc::new(Cell::new(false));
        Effect::new(move || {
            self.subject.track();
            next.replace(Some(request()));
            if busy.replace(true) {
                return;
            }
            let (next, busy) = (next.clone(), busy.clone());
            spawn_local(async move {
                while let Some(request) = next.take() {
                    let answer = match request {
                        Some(request) => self.ask(request).await,
                        None => None,
                    };
                    if next.borrow().is_none() {
                        reply.try_set(answer.map(Arc::new));
                    }
                }
                busy.set(false);
            });
        });
        reply.into()
    }

    /// Turns to another function, as a step that Back undoes.
    pub fn choose(self, function: Choose) {
        self.showing.write_value().crashes = 0;
        spawn_local(async move { self.move_to(self.ask(function).await.flatten()) });
    }

    /// Selects what is at a place in an editor.
    pub fn pick(self, pane: Pane, line: u32, column: u32) {
        let pick = Pick { pane, line, column };
        spawn_local(async move { self.move_to(self.ask(pick).await.flatten()) });
    }

    /// Shows another of the compiler's outputs, as a step that Back undoes.
    pub fn show_output(self, name: String) {
        self.add_history_step();
        self.output.set(Some(name));
        self.selection.set(Selection::default());
        self.show_afresh();
    }

    /// Whether there is a module to show.
    pub fn has_module(self) -> bool {
        matches!(*self.module.read(), Some(Ok(_)))
    }

    /// Whether "What if" edits have changed the module on screen.
    pub fn is_edited(self) -> bool {
        matches!(&*self.module.read(), Some(Ok(module)) if module.edited)
    }

    /// Shows the module with another history of "What if" edits. The buttons that offer one are
    /// for the text on screen, so they do nothing while another is being read.
    pub fn set_edits(self, history: Option<String>) {
        if !self.showing.read_value().busy {
            self.set_setting(what_if::SETTING, history);
            self.show_revision();
        }
    }

    /// Whether the picture is of an earlier input than the present one.
    pub fn is_stale(self) -> bool {
        let (latest, drawn) = (self.compilation.get(), self.last_good.get());
        let is_latest = latest.zip(drawn.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(&a, b));
        drawn.is_some() && !(is_latest && self.freshness.read().is_settled())
    }

    /// Whether the server or the worker is still at work on what will be shown.
    pub fn is_busy(self) -> bool {
        self.unanswered.get() > 0 || self.freshness.get() == Freshness::Compiling
    }

    /// Waits until nothing is at work.
    pub async fn until_idle(self) {
        sleep(IDLE_POLL).await;
        while self.is_busy() {
            sleep(IDLE_POLL).await;
        }
    }

    /// Whether the worker is still reading a text.
    pub fn is_showing(self) -> bool {
        self.showing.read_value().busy
    }

    pub(super) fn pick_when_shown(self, pick: Option<Pick>) {
        self.showing.write_value().first_pick = pick;
    }

    /// Ends the worker. Unless reading was what took long, a new one lists the module's functions.
    pub(super) fn stop_worker(self) {
        host::stop_worker();
        let Showing { busy, waiting, .. } = *self.showing.read_value();
        self.showing.write_value().carries = false;
        self.subject.set(None);
        self.module.set(None);
        // A newer text that waits behind the cancelled work is still wanted.
        self.cancelled.set(!waiting);
        if !busy {
            self.show();
        }
    }

    /// Does again what was cancelled.
    pub fn resume_work(self) {
        self.show_afresh();
    }

    /// Shows a text that the selection is in.
    pub(super) fn show_afresh(self) {
        self.cancelled.set(false);
        self.showing.update_value(|showing| {
            (showing.carries, showing.crashes, showing.first_pick) = (false, 0, None);
        });
        self.show();
    }

    /// Shows the next version of the text on screen, and carries the selection over.
    pub(super) fn show_revision(self) {
        self.cancelled.set(false);
        self.showing.write_value().crashes = 0;
        self.show();
    }

    fn show(self) {
        self.showing.write_value().waiting = true;
        if std::mem::replace(&mut self.showing.write_value().busy, true) {
            return;
        }
        spawn_local(async move {
            while std::mem::take(&mut self.showing.write_value().waiting) {
                self.open_in_worker().await;
            }
            self.showing.write_value().busy = false;
        });
    }

    async fn open_in_worker(self) {
        let Some(open) = self.open_request() else {
            self.module.set(None);
            return self.subject.set(None);
        };
        self.showing.write_value().carries = true;
        let Some(mut module) = self.ask(open).await else { return };
        if !self.showing.read_value().carries {
            return; // Another workspace has been loaded since.
        }
        match module.as_mut().ok().and_then(|opened| opened.place.take()) {
            Some(Place { subject, selection }) => {
                self.function.set(Some(subject.name.clone()));
                self.selection.set(selection);
                self.subject.set(Some(subject));
            }
            None => self.subject.set(None),
        }
        if let Some(text) = module.as_mut().ok().and_then(|opened| opened.whereabouts.take()) {
            self.notice.set(Some(Notice { tone: Tone::Plain, text }));
        }
        self.module.set(Some(module));
        let first_pick = self.showing.write_value().first_pick.take();
        if let Some(Pick { pane, line, column }) = first_pick {
            self.pick(pane, line, column);
        }
    }

    fn open_request(self) -> Option<Open> {
        let focus = Focus { selection: self.selection.get().spans().collect(), ..self.focus() };
        let open = Open::of(&self.input.read(), self.last_good.get().as_deref(), &focus)?;
        let showing = self.showing.read_value();
        Some(Open {
            revised: showing.carries,
            bare: showing.crashes > 1 || self.cancelled.get(),
            ..open
        })
    }

    fn move_to(self, place: Option<Place>) {
        // With nothing to show, the worker still has the module before.
        let Some(Place { subject, selection }) = place.filter(|_| self.has_module()) else {
            return;
        };
        if self.subject.read().as_ref().is_none_or(|shown| shown.serial != subject.serial) {
            self.add_history_step();
            self.cancelled.set(false);
            self.function.set(Some(subject.name.clone()));
            self.subject.set(Some(subject));
        }
        if self.selection.get() != selection {
            self.selection.set(selection);
        }
    }

    /// Fills the new worker, with less each time in case the same thing ends it again: first
    /// without the selection, then without the function, and then not at all.
    fn recover(self, failure: Failure) {
        let Failure::Crash(reason) = failure else { return };
        self.complain(format!(
            "The analysis crashed, which is a fault in Cutaway, and has been started again. Your \
             text is safe. To report it, share a link and quote this: {reason}"
        ));
        self.selection.set(Selection::default());
        self.showing.write_value().crashes += 1;
        match self.showing.with_value(|showing| showing.crashes) {
            1 | 2 => self.show(),
            3 => {
                self.module.set(Some(Err("reading it crashes".into())));
                self.subject.set(None);
            }
            _ => {}
        }
    }
}
