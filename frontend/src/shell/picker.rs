//! The function picker.

use cutaway_core::session::{Choose, Entry, Find};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::finder::{Finder, Row};
use super::keep::KeepFunctions;
use super::menu::Menu;
use crate::app::App;

#[component]
pub fn FunctionPicker() -> impl IntoView {
    let app = App::get();
    let open = RwSignal::new(false);
    let label = Signal::derive(move || {
        app.subject.read().as_ref().map_or("Choose a function".into(), |it| it.label.clone())
    });
    let has_none = move || !matches!(&*app.module.read(), Some(Ok(module)) if module.functions > 0);
    view! {
        <div class="menu picker" hidden=has_none>
            <Menu label open title="Choose a function"><Search open /></Menu>
        </div>
    }
}

#[component]
fn Search(open: RwSignal<bool>) -> impl IntoView {
    let app = App::get();
    let words = RwSignal::new(String::new());
    let found = app.query(move || Some(Find(words.get())));
    let entries = Memo::new(move |_| found.get().map(|it| it.entries.clone()).unwrap_or_default());
    let active = RwSignal::new(0);
    Effect::new(move || {
        let shown = app.subject.read_untracked().as_ref().map(|subject| subject.index);
        let place = entries.read().iter().position(|entry| Some(entry.index) == shown);
        active.set(place.filter(|_| words.read_untracked().is_empty()).unwrap_or(0));
    });
    // The list may still be that of fewer letters, so ask again.
    let chosen = Callback::new(move |place: usize| {
        let find = Find(words.get_untracked());
        spawn_local(async move {
            if let Some(entry) = app.ask(find).await.unwrap_or_default().entries.get(place) {
                app.choose(Choose::Index(entry.index));
                open.set(false);
            }
        });
    });
    let row = |entry: Entry| Row { label: entry.label, keys: Vec::new() };
    let rows = Memo::new(move |_| entries.get().into_iter().map(row).collect());
    let note = Signal::derive(move || {
        found.get().and_then(|found| match (found.entries.len(), found.total) {
            (_, 0) => Some("No function has that in its name. Try fewer letters.".to_owned()),
            (listed, all) => {
                (listed < all).then(|| format!("{listed} of {all}. Type to narrow them."))
            }
        })
    });
    view! {
        <Finder label="Find a function" words rows active note chosen />
        <KeepFunctions on:click=move |_| open.set(false) />
    }
}
