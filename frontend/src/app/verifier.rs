//! Gets the verdict on an edited text. `core` decides what to ask the server, and what to show.

use cutaway_core::session::what_if::{Replies, Verdict, Verify};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::AbortController;

use super::App;

/// It is cheap to copy.
#[derive(Clone, Copy)]
pub struct Verifier {
    /// There is none while the text on screen is not edited.
    pub verdict: Memo<Option<Verdict>>,
    replies: RwSignal<Replies>,
}

impl Verifier {
    pub(super) fn new(app: App) -> Self {
        let replies = RwSignal::<Replies>::default();
        let report = app.query(move || {
            app.is_edited().then(|| Verify {
                compilers: app.server.get().map(|server| server.compilers).unwrap_or_default(),
                chosen: app.input.read_untracked().compiler.clone(),
            })
        });
        let question = Memo::new(move |_| {
            let report = report.get()?;
            Option::as_ref(&report)?.question(&replies.read()).cloned()
        });
        Effect::new(move |running: Option<Option<AbortController>>| {
            running.flatten().inspect(|running| running.abort());
            let (question, controller) = (question.get()?, AbortController::new().ok()?);
            let (body, signal) = (serde_json::to_string(&question).ok()?, controller.signal());
            spawn_local(async move {
                let reply = app.post(body, &signal).await;
                if !signal.aborted() {
                    replies.write().add(question, reply);
                }
            });
            Some(controller)
        });
        let verdict = Memo::new(move |_| {
            let (report, serial) = (report.get()?, app.subject.read().as_ref()?.serial);
            Option::as_ref(&report)?.verdict(serial, &replies.read())
        });
        Self { verdict, replies }
    }

    /// The page's one, from inside a component.
    pub fn get() -> Self {
        expect_context()
    }

    pub fn ask_again(self) {
        self.replies.set(Replies::default());
    }
}
