//! A file that the input lacks, such as a library's header, read-only over the editor.

use cutaway_core::view::function::base_name;
use cutaway_page::event::Go;
use cutaway_page::state::{Missing, sentence};
use leptos::prelude::*;

use crate::host;
use crate::page::Page;
use crate::widgets::editor::{CodeEditor, Handle};

#[component]
pub fn IncludedTab() -> impl IntoView {
    let page = Page::get();
    let path = page.select(|state| state.included_file().map(|it| it.path).unwrap_or_default());
    let close = move |_| {
        page.send(Go::File(page.peek(|state| state.document.edited_file().name.clone())));
        host::enter("[aria-label=Source]");
    };
    let name = move || base_name(&path.read()).to_owned();
    view! {
        <span class="tab file only">
            <button aria-pressed="true" title=path>{name}</button>
            <button class="icon-button" aria-label=move || format!("Close {}", name()) on:click=close>"×"</button>
        </span>
    }
    .into_any()
}

#[component]
pub fn IncludedText() -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    let content = page.select(|state| state.included_file()?.content.ok());
    Effect::new(move || handle.fill(content.read().as_ref().map_or("", |it| &it.text), true));
    let language = page.select(|state| state.document.input.language.id());
    let marks = page.select(|state| {
        [Vec::from_iter(state.included_file().and_then(|file| file.line)), Vec::new()]
    });
    let note = page.select(|state| {
        let file = state.included_file()?;
        Some(match file.content {
            Ok(_) => format!("Read-only: {}", file.path),
            Err(Missing::Pending) => format!("Fetching {}…", file.path),
            Err(Missing::Failed(reason)) => sentence(&reason),
        })
    });
    view! {
        <p class="source-note" role="status">{note}</p>
        <CodeEditor handle label="Included file" language marks />
    }
    .into_any()
}
