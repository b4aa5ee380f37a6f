//! The views that are one text: the module's, or what a compiler printed in place of IR.

use cutaway_core::session::Pane;
use cutaway_core::workspace::Language;
use cutaway_page::event::Go;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::editor::{CodeEditor, Handle};

#[component]
pub fn IrView() -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    let listing = page.select(|state| state.screen.answers.listing.clone());
    Effect::new(move || handle.fill(listing.read().as_deref().map_or("", String::as_str), false));
    handle.follow_function(page, |state, function| {
        Some(state.screen.answers.main_loop.as_ref()?.unwrap_or(function.line))
    });
    let language = page.select(|state| {
        let format = state.screen.opened().map(|module| module.format);
        format.and_then(Language::of_format).map_or("", Language::id)
    });
    let marks = page.select(|state| state.marks(Pane::Ir));
    let problems = page.select(|state| state.reader_problems());
    let pointed =
        Callback::new(move |(line, column)| page.send(Go::Place { pane: Pane::Ir, line, column }));
    view! { <CodeEditor handle label="IR text" language marks problems pointed /> }
}

/// Such as rustc's MIR, or clang's preprocessed source.
#[component]
pub fn PrintedView() -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    let compilation = page.select(|it| Some(it.document.drawable.as_ref()?.compilation.clone()));
    Effect::new(move |_| compilation.get()?.printed().map(|it| handle.fill(&it.text, false)));
    view! { <CodeEditor handle label="Compiler's output" language="" /> }
}
