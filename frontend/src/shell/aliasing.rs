//! The switches that turn each alias analysis off, to see what it contributed.

use cutaway_core::analysis::alias::{Analysis, Switches};
use leptos::prelude::*;

use crate::app::App;

fn key(analysis: Analysis) -> String {
    format!("alias.{}", analysis.name())
}

/// The analyses that the workspace leaves on.
pub fn switches(app: App) -> Switches {
    Switches::without(
        Analysis::ALL.into_iter().filter(|&each| app.read_setting(&key(each)).is_some()),
    )
}

/// Shown with any answer about memory, and for as long as an analysis is off.
#[component]
pub fn AliasSwitches() -> impl IntoView {
    let app = App::get();
    let is_idle = move || {
        let is_relevant =
            app.inspection.read().about_memory || switches(app) != Switches::default();
        app.subject.read().is_none() || !is_relevant
    };
    let chip = move |analysis: Analysis| {
        let is_on = move || switches(app).uses(analysis);
        view! {
            <button
                class="chip"
                title=analysis.purpose()
                aria-pressed=move || is_on().to_string()
                on:click=move |_| app.set_setting(&key(analysis), is_on().then(|| "off".to_owned()))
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
