//! The objects' elements, with those that the step read and wrote marked.

use cutaway_core::view::panel::count;
use cutaway_core::view::stepping::{MemoryCell, ObjectRows, Touch};
use leptos::prelude::*;

use super::select_from_step;
use crate::page::Page;

#[component]
pub fn Memory() -> impl IntoView {
    let panel = select_from_step(Page::get(), |it| it.memory.clone());
    let omitted = move || {
        let omitted = panel.read().omitted;
        (omitted > 0).then(|| format!(" {} not shown.", count(omitted, "more object")))
    };
    view! {
        <section class="run-memory" aria-label="Memory of the run" hidden=move || panel.read().objects.is_empty()>
            <h2>"Memory"</h2>
            {move || panel.get().objects.into_iter().map(object).collect_view()}
            <p class="aside">
                "This step " <span class="key read">"read"</span> " and " <span class="key written">"wrote"</span> " what is marked so."
                {omitted}
            </p>
        </section>
    }
}

fn object(ObjectRows { name, about, is_single, rows }: ObjectRows) -> AnyView {
    let row = |(first, cells): (u64, Vec<MemoryCell>)| {
        view! { <tr><th scope="row" hidden=is_single>{first.to_string()}</th>{cells.into_iter().map(cell).collect_view()}</tr> }
    };
    let rows = rows.into_iter().map(row).collect_view();
    view! {
        <div class="object" class:single=is_single>
            <p><code>{name.clone()}</code> " " <span class="aside">{about}</span></p>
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
