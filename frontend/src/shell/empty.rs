//! What the middle pane says when it has nothing to show, and what it offers to do next.

use cutaway_core::workspace::Identity;
use cutaway_page::Event;
use cutaway_page::event::Edit;
use cutaway_page::state::{Dialog, Offer};
use leptos::prelude::*;

use crate::host;
use crate::page::Page;
use crate::widgets::desk::Desk;

#[component]
pub fn EmptyView() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let emptiness = page.select(|state| state.emptiness());
    let has_examples = page.select(|it| !it.site.is_embedded && !it.site.examples.is_empty());
    let label = move || match emptiness.read().1 {
        Offer::Examples if has_examples.get() => Some("Pick an example"),
        Offer::Retry => Some("Start again"),
        _ => None,
    };
    let accept = move |_| match emptiness.get_untracked().1 {
        Offer::Retry => page.send(Event::Retry),
        _ => desk.open(Dialog::Gallery),
    };
    let llvm = page.select(|state| state.llvm_compiler());
    let switch = move |Identity { id, name, .. }| {
        let choose = move |_| {
            page.send(Edit::Compiler(id.clone()));
            host::enter(".view");
        };
        view! { <button class="button" on:click=choose>{format!("Compile with {name}")}</button> }
    };
    view! {
        <div class="empty">
            <p role="status">{move || emptiness.get().0}</p>
            <button class="button" hidden=move || label().is_none() on:click=accept>{label}</button>
            <Show when=move || emptiness.read().1 == Offer::Keep><KeepFunctions /></Show>
            {move || llvm.get().filter(|_| emptiness.read().1 == Offer::Llvm).map(switch)}
        </div>
    }
}

/// The button that makes the compiler keep the functions that it would drop.
#[component]
pub fn KeepFunctions() -> impl IntoView {
    let page = Page::get();
    view! {
        <button
            class="button keep"
            title="Adds a flag and two pragmas, with which clang keeps every function of this file"
            hidden=page.select(|state| state.with_functions_kept().is_none())
            on:click=move |_| page.send(Edit::KeepFunctions)
        >
            "Keep inline and static functions"
        </button>
    }
}
