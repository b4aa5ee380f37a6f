//! The Compare view's inspector: the two pipelines side by side.

use cutaway_core::session::passes::Line;
use leptos::html;
use leptos::prelude::*;

use crate::host::reveal_child;
use crate::passes::Passes;
use crate::passes::inspector::Command;
use crate::shell::inspector::IrInspector;

#[component]
pub fn CompareInspector() -> impl IntoView {
    let passes = Passes::get();
    let opposed = Memo::new(move |_| passes.standing.read().opposed.clone());
    let current = Memo::new(move |_| passes.standing.read().line);
    let parting = move || opposed.get()?.parting;
    let lines = move || opposed.get().map(|it| it.lines.clone()).unwrap_or_default();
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
                on:click=move |_| passes.go_to_line(Some(place))
            >
                {names.clone().map(name)}
            </button>
        }
    };
    let command = Memo::new(move |_| passes.standing.read().command.clone());
    view! {
        <section aria-label="Pipelines" hidden=move || opposed.get().is_none_or(|it| it.lines.is_empty())>
            <h2>"Passes that changed A and B"</h2>
            <div class="pipelines" node_ref=list>
                {move || lines().into_iter().enumerate().map(line).collect_view()}
            </div>
        </section>
        <IrInspector />
        <Command command of="B" />
    }
}
