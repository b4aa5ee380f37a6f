//! A button that turns one of the views' options on and off.

use cutaway_page::event::Setting;
use cutaway_page::state::Switch;
use leptos::prelude::*;

use crate::page::Page;

#[component]
pub fn Chip(
    switch: Switch,
    #[prop(into)] label: String,
    #[prop(into)] hint: String,
) -> impl IntoView {
    let (page, read) = (Page::get(), switch.clone());
    let is_on = page.select(move |state| state.settings().is_on(&read));
    view! {
        <button
            class="chip"
            title=hint
            aria-pressed=move || is_on.get().to_string()
            on:click=move |_| page.send(Setting::Flip(switch.clone()))
        >
            {label}
        </button>
    }
    .into_any()
}
