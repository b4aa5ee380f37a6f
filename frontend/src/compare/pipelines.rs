//! The Compare view's inspector: what came out otherwise, and the two pipelines side by side.

use cutaway_core::session::passes::Line;
use cutaway_page::event::Go;
use leptos::html;
use leptos::prelude::*;

use crate::host::reveal_child;
use crate::inspector::IrInspector;
use crate::page::Page;
use crate::widgets::command::Command;
use crate::widgets::cost::CpuPicker;
use crate::widgets::sections::Sections;

#[component]
pub fn CompareInspector() -> impl IntoView {
    let page = Page::get();
    let plan = page.select(|state| state.comparison().ok());
    let current = page.select(|state| state.compared()?.line);
    let parting = move || plan.get()?.parting;
    let lines = move || plan.get().map(|it| it.lines.clone()).unwrap_or_default();
    let list = NodeRef::<html::Div>::new();
    Effect::new(move || {
        if let Some((list, place)) = list.get().zip(current.get().or_else(parting)) {
            reveal_child(&list, place);
        }
    });
    let line = move |(place, Line { passes: names, .. }): (usize, Line)| {
        let name = |name: Option<String>| view! { <span title=name.clone()>{name.clone().unwrap_or("·".into())}</span> };
        view! {
            <button
                class:alone=names.contains(&None)
                class:parting=move || parting() == Some(place)
                aria-current=move || (current.get() == Some(place)).then_some("step")
                on:click=move |_| page.send(Go::PipelineLine(Some(place)))
            >
                {names.clone().map(name)}
            </button>
        }
    };
    let command = page.select(|state| state.command_of_b());
    let outcomes = page.select(|it| it.outcomes().map_or(vec![], |it| it.sections.clone()));
    view! {
        <Sections sections=page.select(|it| Vec::from_iter(it.compared_costs())) />
        <CpuPicker />
        <Sections sections=outcomes />
        <section aria-label="Pipelines" hidden=move || plan.get().is_none_or(|it| it.lines.is_empty())>
            <h2>"Passes that changed A and B"</h2>
            <div class="pipelines" node_ref=list>
                {move || lines().into_iter().enumerate().map(line).collect_view()}
            </div>
        </section>
        <IrInspector />
        <Command command of="B" />
    }
}
