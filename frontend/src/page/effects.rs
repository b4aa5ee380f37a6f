//! Carries out the state's effects, and sends their outcomes back as events.

use std::time::Duration;

use cutaway_core::lesson::Progress;
use cutaway_core::protocol::MADE_HERE;
use cutaway_page::event::ShareEvent;
use cutaway_page::protocol::{Reply, Request};
use cutaway_page::state::{LessonDraft, Response};
use cutaway_page::{Effect, Event, HttpRequest, Ticket};
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Blob};

use super::browser::{LATEST, stored};
use super::{Page, local_storage};
use crate::host;

/// Each effect starts at once, so they keep their order, and one can be done as the page unloads.
pub(super) fn carry_out(page: Page, effect: Effect) {
    match effect {
        Effect::Send(ticket, request) => send(page, ticket, request),
        Effect::Abort(ticket) => {
            page.requests.write_value().remove(&ticket).inspect(|request| request.abort());
        }
        Effect::Ask(ticket, request) => ask(page, ticket, *request),
        Effect::StopWorker => host::stop_worker(),

        Effect::LoadDraft(ticket, key) => then(page, host::load_draft(&key), move |draft| {
            Some(Event::DraftLoaded(ticket, draft.ok().and_then(|it| it.as_string())))
        }),
        Effect::ListDrafts(ticket) => then(page, host::list_drafts(), move |json| {
            let json = json.ok().and_then(|it| it.as_string()).unwrap_or_default();
            Some(Event::DraftsListed(ticket, serde_json::from_str(&json).unwrap_or_default()))
        }),
        Effect::SaveDraft { key, text, is_pristine } => {
            let words = "The browser refuses to store this draft, so leaving would lose it.";
            let saving = host::save_draft(&key, &text, is_pristine);
            then(page, saving, move |saved| saved.err().map(|_| Event::Failed(words.into())));
        }
        Effect::DeleteDraft(key) => then(page, host::delete_draft(&key), |deleted| {
            deleted.err().map(|_| Event::Failed("The browser did not delete the draft.".into()))
        }),

        Effect::PushEntry { entry, address } => {
            let history = window().history();
            _ = history
                .and_then(|it| it.push_state_with_url(&entry.into(), "", address.as_deref()));
        }
        Effect::ReplaceEntry(entry) => {
            _ = window().history().and_then(|history| history.replace_state(&entry.into(), ""));
        }
        Effect::StoreLatest(entry) => _ = local_storage().map(|it| it.set_item(LATEST, &entry)),
        Effect::MergeProgress { key, mut progress } => {
            progress.merge(&Progress::read(&stored(&key).unwrap_or_default()));
            local_storage().map(|storage| storage.set_item(&key, &progress.to_string()));
        }
        Effect::StoreLessonDraft(text) => {
            if local_storage().is_none_or(|it| it.set_item(LessonDraft::KEY, &text).is_err()) {
                let words = "The browser refuses to store your lesson, so a reload would lose it.";
                page.send(Event::Failed(words.into()));
            }
        }
        Effect::ScheduleSave(delay) => {
            set_timeout(move || page.send(Event::SaveDue), Duration::from_millis(delay.into()));
        }

        Effect::CopyLink(text) => spawn_local(async move {
            page.send(ShareEvent::Copied(host::copy(&text).await.is_truthy()));
        }),
        Effect::Download { name, text } => {
            let file = Blob::new_with_str_sequence(&Array::of1(&text.into()));
            file.iter().for_each(|file| host::download(&name, file));
        }
        Effect::SavePage { name, title, workspace } => {
            then(page, host::standalone_page(&title, &workspace), move |file| {
                let words = "The page was not saved: the app's files cannot be fetched.";
                let saved = file.map(|file| host::download(&name, file.unchecked_ref()));
                saved.err().map(|_| Event::Failed(words.into()))
            });
        }
    }
}

type Settled = Result<wasm_bindgen::JsValue, wasm_bindgen::JsValue>;

/// Sends the event that a promise leads to, if it leads to one.
fn then(
    page: Page,
    promise: js_sys::Promise,
    event: impl FnOnce(Settled) -> Option<Event> + 'static,
) {
    spawn_local(async move {
        if let Some(event) = event(JsFuture::from(promise).await) {
            page.send(event);
        }
    });
}

fn send(page: Page, ticket: Ticket, HttpRequest { path, body, with_secret, delay }: HttpRequest) {
    let Ok(controller) = AbortController::new() else { return };
    let sending = host::request(&path, body, with_secret, delay, controller.signal());
    page.requests.write_value().insert(ticket, controller);
    then(page, sending, move |reply| {
        page.requests.write_value().remove(&ticket);
        let reply: host::Reply = reply.ok()?.unchecked_into();
        let response = Response {
            status: reply.status(),
            body: reply.body(),
            retry_after: reply.header("retry-after").and_then(|seconds| seconds.parse().ok()),
            made_here: reply.header(MADE_HERE).is_some_and(|value| value == "true"),
        };
        Some(Event::Responded(ticket, response))
    });
}

fn ask(page: Page, ticket: Ticket, request: Request) {
    let bytes = postcard::to_allocvec(&request).unwrap_or_default();
    drop(request);
    then(page, host::ask(Uint8Array::from(&*bytes)), move |reply| {
        let reply = reply.map_err(|reason| reason.as_string().unwrap_or_default());
        let read = |bytes: Uint8Array| postcard::from_bytes::<Reply>(&bytes.to_vec());
        let reply = reply.and_then(|it| read(it.unchecked_into()).map_err(|it| it.to_string()));
        Some(Event::Answered(ticket, reply))
    });
}
