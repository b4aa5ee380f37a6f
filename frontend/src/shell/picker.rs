//! The function picker.

use cutaway_page::event::Go;
use leptos::prelude::*;

use super::empty::KeepFunctions;
use crate::page::Page;
use crate::widgets::finder::{Finder, Row};
use crate::widgets::menu::Menu;

#[component]
pub fn FunctionPicker() -> impl IntoView {
    let page = Page::get();
    let open = page.select(|state| state.function_search.is_some());
    let toggled = move |open: bool| page.send(Go::FindFunction(open.then(String::new)));
    on_cleanup(move || toggled(false));
    let label = page.select(|state| {
        state.screen.function.as_ref().map_or("Choose a function", |it| &it.label).to_owned()
    });
    let has_none = page.select(|it| it.screen.opened().is_none_or(|module| module.functions == 0));
    view! {
        <div class="menu picker" hidden=has_none>
            <Menu label open toggled title="Choose a function"><Search /></Menu>
        </div>
    }
}

#[component]
fn Search() -> impl IntoView {
    let page = Page::get();
    let found = page.select_from(|it| &it.functions, |it| Some(it.clone()));
    let active = RwSignal::new(0);
    Effect::new(move || {
        let shown = page.peek(|state| {
            let is_unfiltered = state.function_search.as_deref() == Some("");
            state.screen.function.as_ref().filter(|_| is_unfiltered).map(|it| it.index)
        });
        let found = found.read();
        let mut entries = found.iter().flat_map(|found| &found.entries);
        active.set(entries.position(|entry| Some(entry.index) == shown).unwrap_or(0));
    });
    let rows = Memo::new(move |_| {
        let entries = found.get().map(|found| found.entries).unwrap_or_default();
        entries
            .into_iter()
            .map(|entry| Row {
                label: entry.label,
                detail: entry.heat.unwrap_or_default(),
                ..Row::default()
            })
            .collect()
    });
    let note = Signal::derive(move || {
        found.get().and_then(|found| match (found.entries.len(), found.total) {
            (_, 0) => Some("No function has that in its name. Try fewer letters.".to_owned()),
            (listed, all) => {
                (listed < all).then(|| format!("{listed} of {all}. Type to narrow them."))
            }
        })
    });
    let typed = Callback::new(move |words| page.send(Go::FindFunction(Some(words))));
    let chosen = Callback::new(move |place| page.send(Go::FoundFunction(place)));
    view! {
        <Finder label="Find a function" typed rows active note chosen />
        <KeepFunctions on:click=move |_| page.send(Go::FindFunction(None)) />
    }
}
