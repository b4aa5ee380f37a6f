//! The switches that turn each alias analysis off, to see what it contributed.

use cutaway_core::analysis::alias::{Analysis, Switches};
use cutaway_page::event::Setting;
use leptos::prelude::*;

use crate::page::Page;

/// Shown with any answer about memory, and for as long as an analysis is off.
#[component]
pub fn AliasSwitches() -> impl IntoView {
    let page = Page::get();
    let aliasing = page.select(|state| state.settings().aliasing());
    let is_idle = page.select(|state| {
        let all_are_on = state.settings().aliasing() == Switches::default();
        state.screen.inspection().is_none_or(|inspection| !inspection.about_memory && all_are_on)
    });
    let chip = move |analysis: Analysis| {
        view! {
            <button
                class="chip"
                title=analysis.purpose()
                aria-pressed=move || aliasing.get().uses(analysis).to_string()
                on:click=move |_| page.send(Setting::Alias(analysis))
            >
                {analysis.name()}
            </button>
        }
    };
    view! {
        <section aria-label="Alias analyses" hidden=is_idle>
            <h2>"Alias analyses"</h2>
            <div class="alias-switches">{Analysis::ALL.map(chip)}</div>
            <p class="aside">"Switch one off to see what it contributes."</p>
        </section>
    }
}
