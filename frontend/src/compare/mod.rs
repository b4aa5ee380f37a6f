//! The Compare view: the function with two sets of flags, compilers or sources, side by side.

mod heads;
mod pipelines;

use cutaway_core::text::Span;
use cutaway_page::event::{Go, Setting};
use cutaway_page::state::{Missing, Switch, sentence};
use leptos::prelude::*;

use self::heads::{HeadOfA, HeadOfB};
pub use self::pipelines::CompareInspector;
use crate::assembly::IntelChip;
use crate::graph::GraphPane;
use crate::page::Page;
use crate::passes::diff;
use crate::widgets::chip::Chip;
use crate::widgets::desk::Desk;
use crate::widgets::sections::prose;

#[component]
pub fn CompareView() -> impl IntoView {
    let page = Page::get();
    let as_text = page.select(|state| state.settings().is_on(&Switch::COMPARE_TEXT));
    let is_drawn = page.select(|state| {
        state.compared().is_some()
            && !state.compares_assembly()
            && !state.settings().is_on(&Switch::COMPARE_TEXT)
    });
    let lines = page.select_from(|it| &it.compared, |it| it.as_ref().map(|it| it.text.clone()));
    let is_diffed = page.select(|state| state.compares_assembly());
    let text = move || {
        lines.read().as_deref().filter(|_| as_text.get() && !is_diffed.get()).map(diff::listing)
    };
    view! {
        <div class="compare">
            <HeadOfA />
            <HeadOfB />
            <Verdict as_text />
            <div class="compared" class:outdated=page.select(|state| state.comparison().is_err())>
                <Show when=move || is_drawn.get()>{side(page, 0)} {side(page, 1)}</Show>
                {text}
                <Show when=move || is_diffed.get()><AssemblyDiff /></Show>
            </div>
        </div>
    }
}

#[component]
fn AssemblyDiff() -> impl IntoView {
    let page = Page::get();
    let missing = page.select(|state| state.assembly_diff().err());
    let answer = page.select(|state| state.screen.answers.assembly_diff.clone());
    move || match (missing.get(), answer.get().as_deref()) {
        (Some(Missing::Failed(reason)), _) => {
            view! { <p class="empty">{sentence(&reason)}</p> }.into_any()
        }
        (_, Some(Ok(compared))) => diff::listing(&compared.lines).into_any(),
        _ => view! { <p class="empty">"Compiling…"</p> }.into_any(),
    }
}

/// The outcome, and then where the pipelines part or what keeps them from being compared.
#[component]
fn Verdict(as_text: Memo<bool>) -> impl IntoView {
    let page = Page::get();
    let parting = page.select(|state| state.comparison().ok()?.parting);
    let line = page.select(|state| state.compared()?.line);
    let (desk, headline) = (Desk::get(), page.select(|state| state.comparison_headline()));
    let is_diffed = page.select(|state| state.compares_assembly());
    let offers_assembly = page.select(|state| state.offers_assembly_diff());
    let is_there = move || parting.get() == line.get();
    view! {
        <div class="verdict-bar">
            <div role="status">
                <p class="headline" hidden=move || headline.read().0.is_empty()>
                    {move || prose(desk, headline.get())}
                </p>
                <p>{page.select(|state| state.comparison_verdict())}</p>
            </div>
            <button
                class="chip"
                hidden=move || parting.get().is_none() || is_diffed.get()
                aria-pressed=move || is_there().to_string()
                on:click=move |_| page.send(Go::PipelineLine(parting.get().filter(|_| !is_there())))
            >
                "Where they part"
            </button>
            <Show when=move || is_diffed.get()><IntelChip /></Show>
            <Show when=move || offers_assembly.get()>
                <Chip switch=Switch::COMPARE_ASSEMBLY label="Assembly" hint="A diff of the two sides' assembly" />
            </Show>
            <button
                class="chip"
                hidden=page.select(|state| !state.has_side_b() || state.compares_assembly())
                aria-pressed=move || as_text.get().to_string()
                on:click=move |_| page.send(Setting::Flip(Switch::COMPARE_TEXT))
            >
                "Text"
            </button>
        </div>
    }
}

/// The selection is A's. B lights its counterpart, and a click in B selects that.
fn side(page: Page, side: usize) -> impl IntoView {
    let across = |pairs: &[[Span; 2]], span: Option<Span>, from: usize, to: usize| match from == to
    {
        true => span,
        false => Some(pairs.iter().find(|pair| Some(pair[from]) == span)?[to]),
    };
    let answer = page.select(|state| state.screen.answers.compared.clone());
    let own = Memo::new(move |_| Some(Option::as_ref(&*answer.get()?)?.sides[side].clone()));
    let scene = Memo::new(move |_| own.read().as_ref().map(|own| own.scene.clone().into()));
    let marks = Memo::new(move |_| own.read().as_ref().map_or(vec![], |own| own.marks.clone()));
    let selected =
        page.select(move |it| across(&it.compared()?.pairs, it.screen.selection.first, 0, side));
    let chosen = Callback::new(move |span| {
        let span = page.peek(|state| across(&state.compared()?.pairs, span, side, 0));
        page.send(Go::Select(span.into_iter().collect()));
    });
    let caption = move || own.read().as_ref().map(|own| own.caption.clone());
    let (name, label) = [("A", "Graph of A"), ("B", "Graph of B")][side];
    view! {
        <section aria-label=name>
            <GraphPane label scene marks selected chosen />
            <p class="badge">{name} " · " {caption}</p>
        </section>
    }
}
