//! The Assembly view.

use cutaway_core::session::Pane;
use cutaway_core::view::panel::{Item, Section};
use cutaway_page::Event;
use cutaway_page::event::Go;
use cutaway_page::state::Missing;
use leptos::prelude::*;

use crate::inspector::GpuCost;
use crate::page::Page;
use crate::widgets::command::Command;
use crate::widgets::editor::{CodeEditor, Handle};
use crate::widgets::sections::Sections;

#[component]
pub fn AssemblyView() -> impl IntoView {
    let page = Page::get();
    let failure = page.select(|state| match state.assembly() {
        Some(Err(Missing::Failed(reason))) => Some(reason),
        _ => state.listing.as_ref()?.assembly.clone().err(),
    });
    let listing = page.select(|state| state.listing.as_ref()?.assembly.clone().ok());
    let handle = Handle::new();
    Effect::new(move |_| listing.get().map(|listing| handle.fill(&listing.text, false)));

    let source_lines = page.select_from(|it| &it.inspection, |it| it.source_lines.clone());
    let marks = Memo::new(move |_| {
        [Vec::new(), listing.get().map_or(Vec::new(), |it| it.lines_from(&source_lines.read()))]
    });
    // A line that was pointed at here is in sight, so the listing does not scroll for it.
    let was_pointed_at = StoredValue::new(false);
    let pointed = Callback::new(move |(line, _): (u32, u32)| {
        let origin = listing.get_untracked().and_then(|it| *it.origins.get(line as usize - 1)?);
        if let Some((line, column)) = origin {
            was_pointed_at.set_value(!source_lines.read_untracked().contains(&line));
            page.send(Go::Place { pane: Pane::Source, line, column });
        }
    });
    let function = page.select(|state| state.screen.function.as_ref().map(|it| it.name.clone()));
    handle.keep(move |editor| {
        let (Some(listing), [_, lines]) = (listing.get(), marks.get()) else { return };
        let own = listing.functions.iter().find(|it| Some(&it.name) == function.read().as_ref());
        let start = own.map_or(1, |function| function.line);
        if !std::mem::take(&mut *was_pointed_at.write_value()) {
            editor.reveal(lines.into_iter().find(|&line| line >= start).unwrap_or(start));
        }
    });

    let caveat = page.select(|state| state.assembly_caveat());
    let can_compile = page.select(|state| state.can_compile());
    let excuse = move || match failure.get() {
        Some(reason) => Some((format!("There is no assembly: {reason}."), true)),
        _ => listing.read().is_none().then(|| ("Compiling…".to_owned(), false)),
    };
    let excused = move |(words, has_failed): (String, bool)| {
        view! {
            <div class="empty">
                <p>{words}</p>
                <button
                    class="button"
                    hidden=move || !(has_failed && can_compile.get())
                    on:click=move |_| page.send(Event::Recompile)
                >
                    "Compile again"
                </button>
            </div>
        }
    };
    view! {
        {move || excuse().map(excused)}
        {move || caveat.get().map(|words| view! { <p class="assembly-caveat" role="status">{words}</p> })}
        <div class="editor" hidden=move || excuse().is_some()>
            <CodeEditor handle label="Assembly text" language="assembly" marks pointed />
        </div>
    }
}

#[component]
pub fn AssemblyInspector() -> impl IntoView {
    let hint = "Select a line of the source to light its instructions, or an instruction to light \
        its line.";
    let hint = vec![Section::new("Assembly", [Item::Aside(hint.into())])];
    let command = Page::get().select(|state| Some(state.assembly()?.ok()?.command.clone()));
    view! { <GpuCost /> <Sections sections=hint /> <Command command /> }
}
