//! The objects' elements, with those that the step read and wrote marked.

use cutaway_core::view::panel::count;
use cutaway_core::view::stepping::{MemoryCell, ObjectRows, Touch};
use cutaway_page::event::InterpreterEvent;
use leptos::prelude::*;

use super::select_from_step;
use crate::page::Page;

#[component]
pub fn Memory() -> impl IntoView {
    let page = Page::get();
    let panel = select_from_step(page, |it| it.memory.clone());
    let omitted = move || {
        let omitted = panel.read().omitted;
        (omitted > 0).then(
            || view! { <p class="aside">{format!("and {}", count(omitted, "more object"))}</p> },
        )
    };
    view! {
        <section class="run-memory" aria-label="Memory of the run" hidden=move || panel.read().objects.is_empty()>
            <header>
                <h2>"Memory"</h2>
                <p class="aside">"This step " <span class="key read">"read"</span> " " <span class="key written">"wrote"</span></p>
            </header>
            {move || panel.get().objects.into_iter().map(|rows| object(page, rows)).collect_view()}
            {omitted}
        </section>
    }
}

fn object(
    page: Page,
    ObjectRows { name, about, is_single, is_expanded, rows }: ObjectRows,
) -> AnyView {
    let row = |(first, cells): (u64, Vec<MemoryCell>)| {
        view! { <tr><th scope="row" hidden=is_single>{first.to_string()}</th>{cells.into_iter().map(cell).collect_view()}</tr> }
    };
    let rows = rows.into_iter().map(row).collect_view();
    let expander = is_expanded.map(|is_expanded| {
        let (wanted, words) = if is_expanded { (None, "fewer") } else { (Some(name.clone()), "more") };
        let expand = move |_| page.send(InterpreterEvent::Expand(wanted.clone()));
        view! { <button class="anchor aside" aria-label=format!("Show {words} elements of {name}") on:click=expand>{words}</button> }
    });
    view! {
        <div class="object" class:single=is_single>
            <p><code>{name.clone()}</code> " " <span class="aside">{about}</span> {expander}</p>
            <table aria-label=name><tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}

fn cell(MemoryCell { text, touch }: MemoryCell) -> impl IntoView {
    let touch = touch.map(|touch| match touch {
        Touch::Read => "read",
        Touch::Written => "written",
    });
    view! { <td class=touch title=touch>{text}</td> }
}
