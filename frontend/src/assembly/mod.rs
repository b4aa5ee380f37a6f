//! The Assembly view: a function's instructions as text beside its IR, or as a graph.

mod text;

use cutaway_page::Event;
use cutaway_page::state::{AssemblyPane, Missing, Switch};
use leptos::prelude::*;

use self::text::ListedText;
use crate::graph::GraphView;
use crate::inspector::GpuCost;
use crate::page::Page;
use crate::widgets::chip::Chip;
use crate::widgets::command::Command;
use crate::widgets::cost::CpuPicker;
use crate::widgets::sections::Sections;

#[component]
pub fn AssemblyView() -> impl IntoView {
    let page = Page::get();
    let missing = page.select(|state| state.assembly_text().err());
    let is_drawn = page.select(|state| state.draws_assembly());
    let has_ir = page.select(|state| state.listed_code(AssemblyPane::Ir).is_some());
    let shows_ir = page.select(|state| {
        state.listed_code(AssemblyPane::Ir).is_some()
            && state.settings().is_on(&Switch::ASSEMBLY_IR)
    });
    let caveat = page.select(|state| state.assembly_caveat());
    let body = move || match (missing.get(), is_drawn.get()) {
        (Some(missing), _) => untrack(|| excuse(page, missing).into_any()),
        (None, true) => untrack(|| GraphView().into_any()),
        (None, false) => view! {
            <div class="listed">
                <Show when=move || shows_ir.get()><ListedText pane=AssemblyPane::Ir /></Show>
                <ListedText pane=AssemblyPane::Assembly />
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="assembly">
            <div class="assembly-tools chips" role="group" aria-label="Assembly">
                <Chip switch=Switch::ASSEMBLY_GRAPH label="As a graph" hint="The function's blocks, and the jumps between them" />
                <Show when=move || !is_drawn.get()>
                    <Show when=move || has_ir.get()>
                        <Chip switch=Switch::ASSEMBLY_IR label="With its IR" hint="The function's IR, with its instructions" />
                    </Show>
                    <Chip switch=Switch::WHOLE_ASSEMBLY label="Whole file" hint="Every function, and all the data" />
                </Show>
                <IntelChip />
                <CpuPicker />
            </div>
            {move || caveat.get().map(|words| view! { <p class="assembly-caveat" role="status">{words}</p> })}
            <div class="assembly-body">{body}</div>
        </div>
    }
}

#[component]
pub fn IntelChip() -> impl IntoView {
    let is_offered = Page::get().select(|state| state.offers_intel());
    view! {
        <Show when=move || is_offered.get()>
            <Chip switch=Switch::INTEL label="Intel syntax" hint="Have the compiler write destinations first" />
        </Show>
    }
}

fn excuse(page: Page, missing: Missing) -> impl IntoView {
    let (words, has_failed) = match missing {
        Missing::Failed(reason) => (format!("There is no assembly: {reason}."), true),
        Missing::Pending => ("Compiling…".to_owned(), false),
    };
    // What a compiler has made would come out the same again.
    let may_help = page.select(move |state| {
        has_failed && state.can_compile() && state.assembly().is_some_and(|made| made.is_err())
    });
    view! {
        <div class="empty">
            <p>{words}</p>
            <button class="button" hidden=move || !may_help.get() on:click=move |_| page.send(Event::Recompile)>
                "Compile again"
            </button>
        </div>
    }
}

#[component]
pub fn AssemblyInspector() -> impl IntoView {
    let page = Page::get();
    let command = page.select(|state| match state.assembly() {
        Some(made) => Some(made.ok()?.command.clone()),
        None => Some(state.document.output()?.command.clone()),
    });
    view! {
        <Sections sections=page.select_from(|it| &it.annotations, |it| it.sections.clone()) />
        <Sections sections=page.select_from(|it| &it.instruction, |it| it.sections.clone()) />
        <GpuCost />
        <Command command />
    }
}
