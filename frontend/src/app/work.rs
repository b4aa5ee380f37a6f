//! Work that takes time: what is being waited for, and cancelling it.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::{App, Freshness};

/// Why a compile that the user cancelled has no answer.
pub const CANCELLED: &str = "the compile was cancelled";

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Compiling,
    /// The server has said to ask again later.
    Queueing,
    Reading,
    Analysing,
}

/// The compiles that the server has yet to answer, of the source or for a view.
#[derive(Clone, Copy, Default)]
pub struct Errands(RwSignal<Vec<(AbortController, Work)>, LocalStorage>);

/// One of them, until it is dropped.
pub struct Errand {
    all: Errands,
    controller: AbortController,
}

impl Errands {
    pub fn start(self) -> Option<Errand> {
        let controller = AbortController::new().ok()?;
        self.0.write().push((controller.clone(), Work::Compiling));
        Some(Errand { all: self, controller })
    }
}

impl Errand {
    /// Fires when the user cancels, or when the answer is `unwanted`.
    pub fn signal(&self, unwanted: &AbortSignal) -> AbortSignal {
        AbortSignal::any(&Array::of2(unwanted, &self.controller.signal()))
    }

    pub fn is_cancelled(&self) -> bool {
        self.controller.signal().aborted()
    }

    pub fn note_queueing(&self) {
        let mut all = self.all.0.write();
        all.iter_mut().filter(|it| it.0 == self.controller).for_each(|it| it.1 = Work::Queueing);
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.all.0.write().retain(|it| it.0 != self.controller);
    }
}

impl App {
    /// What the page is waiting for.
    pub fn work(self) -> Option<Work> {
        match self.unanswered.get() {
            0 => self.errands.0.read().first().map(|&(_, work)| work),
            _ if self.is_showing() => Some(Work::Reading),
            _ => Some(Work::Analysing),
        }
    }

    /// For how many seconds there has been work without a break.
    pub fn seconds_at_work(self) -> Signal<u32> {
        let seconds = RwSignal::new(0);
        let is_at_work = Memo::new(move |_| self.work().is_some());
        Effect::new(move |clock: Option<Option<IntervalHandle>>| {
            clock.flatten().inspect(|clock| clock.clear());
            seconds.set(0);
            let tick = move || *seconds.write() += 1;
            is_at_work.get().then(|| set_interval_with_handle(tick, Duration::from_secs(1)).ok())?
        });
        seconds.into()
    }

    /// Ends every compile, and whatever the worker is doing. The user's text is not touched.
    pub fn cancel(self) {
        let errands = std::mem::take(&mut *self.errands.0.write());
        errands.iter().for_each(|(controller, _)| controller.abort());
        if self.freshness.get_untracked() == Freshness::Compiling {
            self.cancel_compile();
            self.freshness.set(Freshness::Refused(CANCELLED.into()));
        }
        if self.unanswered.get_untracked() > 0 {
            self.stop_worker();
        }
    }
}
