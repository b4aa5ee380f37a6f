//! Stepping through a run of the interpreter: the bar under the graph, and its part of the inspector.

mod bar;
mod form;
mod memory;
mod warp;

use cutaway_core::view::panel::Section;
use cutaway_core::view::stepping::StepView;
use leptos::prelude::*;

pub use self::bar::RunBar;
use self::form::RunForm;
use self::memory::Memory;
use self::warp::Warp;
use crate::page::Page;
use crate::widgets::sections::Sections;

/// A part of the step on screen.
fn select_from_step<T: Default + PartialEq + Send + Sync + 'static>(
    page: Page,
    part: fn(&StepView) -> T,
) -> Memo<T> {
    page.select(move |state| state.run_step().map(part).unwrap_or_default())
}

/// The arguments, and what the run holds at the step on screen.
#[component]
pub fn RunPanel() -> impl IntoView {
    let page = Page::get();
    let has_run = page.select(|state| state.interpreted().is_some());
    let selected = |step: &StepView| {
        Vec::from_iter(
            (!step.selected.is_empty()).then(|| Section::new("In this run", step.selected.clone())),
        )
    };
    view! {
        <Show when=move || has_run.get()>
            <div class="run-panel">
                <RunForm />
                <Sections sections=select_from_step(page, |it| it.findings.clone()) />
                <Warp />
                <Sections sections=select_from_step(page, selected) />
                <Memory />
                <Sections sections=select_from_step(page, |it| it.sections.clone()) />
            </div>
        </Show>
    }
}
