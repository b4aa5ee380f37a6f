//! What each side of a comparison is: a compiler, flags and a source. B's can be changed here.

use cutaway_page::event::{Edit, Setting};
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::menu::Select;

#[component]
pub fn HeadOfA() -> impl IntoView {
    let page = Page::get();
    let compiler = page.select(|it| Some(it.document.drawn_compilation()?.compiler.name.clone()));
    view! {
        <div class="compare-head">
            <strong>"A"</strong>
            <span class="muted">{compiler}</span>
            <code>{page.select(|state| state.document.input.flags.clone())}</code>
        </div>
    }
}

#[component]
pub fn HeadOfB() -> impl IntoView {
    let page = Page::get();
    // A link may name a compiler that this server does not have.
    let options = page.select(|state| {
        let named = state.settings().compiler_of_b();
        let mut all = Vec::from_iter(state.compilers().into_iter().map(|it| (it.id, it.name)));
        let gone = named.filter(|id| all.iter().all(|(known, _)| known != id));
        all.extend(gone.map(|id| (id.to_owned(), id.to_owned())));
        if all.len() > 1 || named.is_some() { all } else { Vec::new() }
    });
    let value = page.select(|state| {
        let ours = state.document.drawn_compilation().map(|it| it.compiler.id.as_str());
        state.settings().compiler_of_b().or(ours).unwrap_or_default().to_owned()
    });
    let flags = page.select(|state| {
        state.settings().flags_of_b().unwrap_or(&state.document.input.flags).to_owned()
    });
    view! {
        <div class="compare-head">
            <strong>"B"</strong>
            <Select label="Compiler of B" options value chosen=move |id| page.send(Setting::CompilerOfB(id)) />
            <input
                class="field mono"
                aria-label="Compare with"
                placeholder="B's flags"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                hidden=page.select(|it| !it.takes_flags() && it.settings().flags_of_b().is_none())
                prop:value=flags
                on:input=move |event| page.send(Setting::FlagsOfB(event_target_value(&event)))
            />
            <button
                class="button"
                title="Give B its own copy of the file in the editor"
                hidden=page.select(|state| state.site.is_embedded || state.is_binary())
                on:click=move |_| page.send(Edit::Variant)
            >
                "Edit source"
            </button>
        </div>
    }
}
