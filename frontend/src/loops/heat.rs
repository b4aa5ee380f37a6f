//! Above the loops: where their heat comes from, the hottest functions, and loading a profile.

use cutaway_core::heat::percent;
use cutaway_core::view::heat::{HotFunction, Ranking};
use cutaway_page::state::ChosenAs;
use cutaway_page::{Event, State};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::HtmlInputElement;

use crate::page::Page;
use crate::widgets::chip::Chip;
use crate::widgets::reading::open_files;

/// How many functions are named. The function picker has them all.
const LISTED: usize = 6;

const KINDS: &str = "What perf script or perf report prints with source lines, or a .profdata";

/// The buttons, for a header.
#[component]
pub fn HeatControls() -> impl IntoView {
    let page = Page::get();
    let switch = page.select(|state| state.shows_own_loops().then(|| state.heat_switch()));
    let has_profile = page.select(|state| state.profile_name().is_some());
    let press = move |_| match has_profile.get_untracked() {
        true => page.send(Event::RemoveProfile),
        false => choose_profile(page),
    };
    let hint = "By the profile, or else by LLVM's estimate";
    view! {
        <div class="heat-controls">
            {move || switch.get().map(|switch| view! { <Chip switch label="Hottest first" hint /> })}
            <button class="chip" title=KINDS on:click=press>
                {move || if has_profile.get() { "Remove the profile" } else { "Load a profile…" }}
            </button>
        </div>
    }
    .into_any()
}

fn choose_profile(page: Page) {
    let Ok(chooser) = document().create_element("input") else { return };
    let chooser = chooser.unchecked_into::<HtmlInputElement>();
    let chosen = Closure::once_into_js(move |event: web_sys::Event| {
        if let Some(files) = event_target::<HtmlInputElement>(&event).files() {
            open_files(page, &files, ChosenAs::Profile);
        }
    });
    chooser.set_type("file");
    chooser.set_onchange(Some(chosen.unchecked_ref()));
    chooser.click();
}

#[component]
pub fn HeatSummary() -> impl IntoView {
    let page = Page::get();
    let words = page.select(|state| {
        Some(state.ranking()?.map_or_else(|why| why, |ranking| ranking.caption.clone()))
    });
    let caveats =
        page.select(|state| ranking(state).map(|it| it.caveats.clone()).unwrap_or_default());
    let functions = page.select(|state| {
        Vec::from_iter(ranking(state).iter().flat_map(|it| &it.functions).take(LISTED).cloned())
    });
    let function = move |function: HotFunction| {
        let (name, share) = (function.name.clone(), percent(function.share));
        let show = move |_| page.send(Event::ShowHotFunction(function.clone()));
        view! { <li><button class="anchor mono" on:click=show>{name}</button> " " {share}</li> }
    };
    view! {
        <div class="heat-summary" hidden=move || words.read().is_none()>
            <p class="trials">{words}</p>
            <ol aria-label="The hottest functions" hidden=move || functions.read().is_empty()>
                {move || functions.get().into_iter().map(function).collect_view()}
            </ol>
        </div>
        {move || caveats.get().into_iter().map(|it| view! { <p class="caveat">{it}</p> }).collect_view()}
    }
    .into_any()
}

/// The title of a table's column of heat.
pub fn column_title(state: &State) -> &'static str {
    ranking(state).map_or("Heat, estimated", Ranking::title)
}

fn ranking(state: &State) -> Option<&Ranking> {
    state.ranking()?.ok()
}
