//! What the page reads from the browser: its address, its history and its storage.

use cutaway_core::lesson::Progress;
use cutaway_page::Event;
use cutaway_page::event::AuthoringEvent;
use cutaway_page::state::{LessonDraft, Opening, Site, Visit};
use leptos::ev;
use leptos::prelude::*;

use super::Page;
use crate::host;

/// The key in `localStorage` of the entry that the user last worked in.
pub(super) const LATEST: &str = "cutaway.latest";

/// Nothing, if the user has turned storage off.
pub fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

pub(super) fn stored(key: &str) -> Option<String> {
    local_storage()?.get_item(key).ok()?
}

fn is_progress(key: &str) -> bool {
    key.starts_with(&Progress::key(""))
}

pub(super) fn site() -> Site {
    let base = document().base_uri().ok().flatten().unwrap_or_default();
    let query = window().location().search().unwrap_or_default();
    let keys = local_storage().into_iter().flat_map(|storage| {
        (0..storage.length().unwrap_or(0)).filter_map(move |place| storage.key(place).ok()?)
    });
    let progress = |key: String| Some((key.clone(), Progress::read(&stored(&key)?)));
    Site {
        address: base.split(['?', '#']).next().unwrap_or_default().to_owned(),
        is_local: ["localhost", "127.0.0.1", "[::1]"]
            .contains(&&*window().location().hostname().unwrap_or_default()),
        is_embedded: query.split(['?', '&']).any(|pair| pair.split('=').next() == Some("embed")),
        saved_workspace: host::saved_workspace(),
        has_secret: host::has_secret(),
        seed: host::random_seed(),
        progress: keys.filter(|key| is_progress(key)).filter_map(progress).collect(),
        ..Site::default()
    }
}

pub(super) fn visit() -> Opening {
    Opening::Visit(Visit {
        address: window().location().href().unwrap_or_default(),
        entry: window().history().and_then(|it| it.state()).ok().and_then(|it| it.as_string()),
        latest: stored(LATEST),
    })
}

pub(super) fn lesson_draft() -> AuthoringEvent {
    AuthoringEvent::Stored(stored(LessonDraft::KEY).unwrap_or_default())
}

pub(super) fn listen(page: Page) {
    window_event_listener_untyped("popstate", move |_| page.send(visit()));
    window_event_listener_untyped("beforeunload", move |event| {
        page.send(Event::SaveDue);
        if host::is_draft_at_risk() {
            event.prevent_default();
        }
    });
    for leaving in ["pagehide", "visibilitychange"] {
        window_event_listener_untyped(leaving, move |_| page.send(Event::SaveDue));
    }
    window_event_listener(ev::storage, move |event| {
        if let Some(key) = event.key().filter(|key| is_progress(key)) {
            page.send(Event::ProgressStored { key, text: event.new_value().unwrap_or_default() });
        } else if event.key().as_deref() == Some(LessonDraft::KEY) {
            page.send(lesson_draft());
        }
    });
}
