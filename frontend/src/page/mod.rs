//! Runs the page's state in the browser: events go in, and its effects are carried out.

mod browser;
mod effects;

use std::collections::HashMap;
use std::time::Duration;

use cutaway_page::protocol::Answers;
use cutaway_page::{Effect, Event, Shared, State, Ticket, update};
use leptos::prelude::*;
use web_sys::AbortController;

pub use self::browser::local_storage;

/// How long the screen waits for the picture of a timeline's step. A browser paints once in 17 ms,
/// so painting the slider first would hold back a picture that is only a few ms behind.
const STEP_WAIT: Duration = Duration::from_millis(10);

/// The handle by which components read the state and send it events. It is cheap to copy.
#[derive(Clone, Copy)]
pub struct Page {
    /// Whether the page is a read-only part of another.
    pub is_embedded: bool,
    state: RwSignal<State>,
    /// The HTTP requests that are on their way.
    requests: StoredValue<HashMap<Ticket, AbortController>, LocalStorage>,
}

impl Page {
    /// Makes the state, offers it to every component below, and opens what the address names.
    pub fn start() -> Self {
        let site = browser::site();
        let page = Self {
            is_embedded: site.is_embedded,
            state: RwSignal::new(State::new(site)),
            requests: StoredValue::new_local(HashMap::new()),
        };
        provide_context(page);
        browser::listen(page);
        page.send(browser::visit());
        page.send(browser::lesson_draft());
        page
    }

    /// The handle, from inside a component.
    pub fn get() -> Self {
        expect_context()
    }

    pub fn send(self, event: impl Into<Event>) {
        let effects = self.state.try_update_untracked(|state| update(state, event.into()));
        let effects = effects.unwrap_or_default();
        if effects.iter().any(Effect::asks_for_step) {
            set_timeout(move || self.state.notify(), STEP_WAIT);
        } else {
            self.state.notify();
        }
        for effect in effects {
            effects::carry_out(self, effect);
        }
    }

    /// Something that follows from the state. It notifies only when it has changed.
    ///
    /// Prefer this to a memo of another memo. Leptos misses a change of a memo that a closure reads
    /// after an unchanged one that is derived from it.
    pub fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        derive: impl Fn(&State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.state.with(&derive))
    }

    /// A part of one of the worker's answers, which is copied only when another answer comes.
    pub fn select_from<A: Send + Sync + 'static, T: Default + PartialEq + Send + Sync + 'static>(
        self,
        answer: fn(&Answers) -> &Option<Shared<A>>,
        part: fn(&A) -> T,
    ) -> Memo<T> {
        let answer = self.select(move |state| answer(&state.screen.answers).clone());
        Memo::new(move |_| answer.read().as_deref().map(part).unwrap_or_default())
    }

    /// Reads the state as it is now, without following it.
    pub fn peek<T>(self, read: impl FnOnce(&State) -> T) -> T {
        self.state.with_untracked(read)
    }
}
