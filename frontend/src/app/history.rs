//! Reloading, Back and Forward.
//!
//! Each entry of the browser's history holds a focus, and names where the rest is: in a draft, or
//! at the entry's own address. A link is never written to; the first edit starts a draft in a new
//! entry. A visit with no link and no history continues from a copy of the latest draft, so two
//! tabs do not write to one.

use std::sync::Arc;

use cutaway_core::workspace::{Compilation, Focus, Workspace};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::JsFuture;

use super::timer::sleep;
use super::{App, Provenance, links};
use crate::host;

/// The key in `localStorage` of the entry that the user last worked in.
const LATEST: &str = "cutaway.latest";

/// How long changes gather before they are written, in milliseconds.
const GATHER: u32 = 100;

/// Writing a large draft holds up the page, so it waits until the picture has been drawn.
const BYTES_PER_EXTRA_MILLISECOND: u32 = 8000;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Entry {
    draft: Option<String>,
    focus: Focus,
}

/// What a draft holds on its second line. The first is a workspace's document.
#[derive(Default, Serialize, Deserialize)]
struct Surroundings {
    provenance: Provenance,
    last_good: Option<Compilation>,
}

#[derive(Default)]
pub struct History {
    /// The key of the draft on screen.
    draft: Option<String>,
    /// The address of the link on screen.
    link: Option<String>,
    /// The draft has changed since it was written.
    unsaved: bool,
    /// A write is on its way.
    gathering: bool,
    /// The browser's current entry is the one on screen, so it may be written to.
    arrived: bool,
}

impl App {
    /// Shows what the current entry of the browser's history stands for.
    pub(super) async fn visit(self) {
        self.save_draft();
        let state = window().history().and_then(|history| history.state()).ok();
        let entry = state.and_then(|state| serde_json::from_str(&state.as_string()?).ok());
        self.history.write_value().arrived = false;
        self.arrive(entry).await;
        self.history.write_value().arrived = true;
        self.save_soon();
    }

    async fn arrive(self, entry: Option<Entry>) {
        let address = window().location().href().ok();
        if let Some(Entry { draft, focus }) = entry.clone() {
            let on_screen = self.history.with_value(|history| {
                history.draft == draft && (draft.is_some() || history.link == address)
            });
            if on_screen {
                self.set_focus(focus);
                return self.show_afresh();
            }
            if let Some(key) = draft
                && self.restore(&key, focus).await
            {
                return self.set_home(Some(key), None);
            }
        }
        match self.read_link().await {
            Some(Ok((mut workspace, provenance))) => {
                workspace.focus = entry.map_or(workspace.focus, |entry| entry.focus);
                self.load(workspace, provenance, None);
                self.set_home(None, address);
            }
            Some(Err(reason)) => {
                if !self.embedded && self.history.read_value().draft.is_none() {
                    self.resume().await;
                }
                self.complain(format!("The link was not opened: {reason}."));
            }
            None if entry.as_ref().is_some_and(|entry| entry.draft.is_none()) => {
                self.begin(entry.map(|entry| entry.focus)).await;
            }
            None => self.resume().await,
        }
    }

    /// Continues from the latest draft, or else shows the first example.
    async fn resume(self) {
        let latest = local_storage().and_then(|storage| storage.get_item(LATEST).ok()?);
        let latest = latest.and_then(|entry| serde_json::from_str(&entry).ok());
        if let Some(Entry { draft: Some(key), focus }) = latest.filter(|_| !self.embedded)
            && self.restore(&key, focus).await
        {
            self.set_home(Some(host::new_draft_key()), None);
        } else {
            self.begin(None).await;
        }
    }

    /// Shows the first example, which is what the app's own address stands for.
    async fn begin(self, focus: Option<Focus>) {
        self.load_first_example(focus).await;
        self.set_home(None, window().location().href().ok());
    }

    async fn restore(self, key: &str, focus: Focus) -> bool {
        let Some(draft) = host::load_draft(key).await.as_string() else { return false };
        let (document, surroundings) = draft.split_once('\n').unwrap_or((&draft, ""));
        let Ok(workspace) = Workspace::from_json(document) else { return false };
        let Surroundings { provenance, last_good } =
            serde_json::from_str(surroundings).unwrap_or_default();
        self.load(Workspace { focus, ..workspace }, provenance, last_good);
        true
    }

    fn set_home(self, draft: Option<String>, link: Option<String>) {
        self.history.update_value(|history| (history.draft, history.link) = (draft, link));
    }

    /// Writes each change, and follows Back and Forward.
    pub(super) fn keep_history(self) {
        window_event_listener_untyped("popstate", move |_| spawn_local(self.visit()));
        window_event_listener_untyped("beforeunload", move |event| {
            self.save();
            if host::is_draft_at_risk() {
                event.prevent_default();
            }
        });
        for leaving in ["pagehide", "visibilitychange"] {
            window_event_listener_untyped(leaving, move |_| self.save());
        }
        Effect::new(move || {
            self.input.track();
            self.compilation.track();
            self.lesson.track();
            self.history.write_value().unsaved = true;
            self.save_soon();
        });
        Effect::new(move || {
            self.focus();
            self.save_soon();
        });
    }

    /// Makes the place on screen one that Back returns to.
    pub(super) fn add_history_step(self) {
        self.save();
        self.push_entry(None);
    }

    /// Starts an entry for another workspace, which the caller loads at once.
    pub(super) fn add_draft(self) {
        self.save();
        self.set_home(Some(host::new_draft_key()), None);
        self.push_entry(Some(&links::app_address()));
    }

    /// Starts an entry for a workspace that can be fetched again from the app's own address.
    pub(super) fn leave_draft(self) {
        if self.has_draft() {
            self.save();
            self.set_home(None, Some(links::app_address()));
            self.push_entry(Some(&links::app_address()));
        }
    }

    /// Makes sure that what is on screen is a draft, before it is changed.
    pub(super) fn begin_draft(self) {
        if !self.has_draft() {
            self.add_draft();
        }
        self.history.write_value().unsaved = true;
    }

    pub(super) fn has_draft(self) -> bool {
        self.history.read_value().draft.is_some()
    }

    fn entry(self) -> String {
        let draft = self.history.read_value().draft.clone();
        serde_json::to_string(&Entry { draft, focus: self.focus() }).unwrap_or_default()
    }

    fn push_entry(self, address: Option<&str>) {
        if !self.embedded {
            let state = self.entry().into();
            let _ = window().history().and_then(|it| it.push_state_with_url(&state, "", address));
        }
    }

    fn save_soon(self) {
        if !std::mem::replace(&mut self.history.write_value().gathering, true) {
            spawn_local(async move {
                let size: usize = self.input.read().files.iter().map(|file| file.text.len()).sum();
                sleep(GATHER + size as u32 / BYTES_PER_EXTRA_MILLISECOND).await;
                self.history.write_value().gathering = false;
                self.save();
            });
        }
    }

    fn save(self) {
        if self.embedded || !self.history.read_value().arrived {
            return;
        }
        self.save_draft();
        let entry = self.entry();
        if let Some(storage) = local_storage().filter(|_| self.has_draft()) {
            let _ = storage.set_item(LATEST, &entry);
        }
        let _ = window().history().and_then(|history| history.replace_state(&entry.into(), ""));
    }

    fn save_draft(self) {
        let unsaved = std::mem::take(&mut self.history.write_value().unsaved);
        let Some(key) = self.history.read_value().draft.clone().filter(|_| unsaved) else { return };
        let workspace = self.workspace();
        let last_good =
            self.last_good.get().filter(|it| workspace.compilation.as_ref() != Some(it));
        let surroundings = Surroundings {
            provenance: match self.local_access.get() {
                true => Provenance::Disk,
                false => self.provenance.get(),
            },
            last_good: last_good.map(Arc::unwrap_or_clone),
        };
        let surroundings = serde_json::to_string(&surroundings).unwrap_or_default();
        let saving = host::save_draft(&key, &(workspace.to_json() + "\n" + &surroundings));
        spawn_local(async move {
            if !JsFuture::from(saving).await.is_ok_and(|saved| saved.is_truthy()) {
                self.complain(
                    "The browser refuses to store this draft, so a reload would lose it.",
                );
            }
        });
    }
}

/// Nothing, if the user has turned storage off.
pub fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}
