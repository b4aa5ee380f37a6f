//! The switches that turn each alias analysis off, to see what it contributed.

use cutaway_core::analysis::alias::{Analysis, Switches};
use leptos::prelude::*;

use crate::app::App;

/// Shown with any answer about memory, and for as long as an analysis is off.
#[component]
pub fn AliasSwitches() -> impl IntoView {
    let app = App::get();
    let is_idle = move || {
        let is_relevant =
            app.inspection.read().about_memory || app.aliasing() != Switches::default();
        app.subject.read().is_none() || !is_relevant
    };
    let chip = move |analysis: Analysis| {
        let is_on = move || app.aliasing().uses(analysis);
        view! {
            <button
                class="chip"
                title=analysis.purpose()
                aria-pressed=move || is_on().to_string()
                on:click=move |_| app.flip_analysis(analysis)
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
