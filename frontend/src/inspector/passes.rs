//! The inspector's parts about passes and their outcome.

use cutaway_core::session::passes::Event as PassEvent;
use cutaway_core::view::costs;
use cutaway_core::view::panel::Section;
use cutaway_page::event::Go;
use cutaway_page::state::Missing;
use leptos::html;
use leptos::prelude::*;

use super::remarks::RemarksSection;
use crate::host;
use crate::page::Page;
use crate::widgets::command::Command;
use crate::widgets::sections::{Sections, tone_class};

/// What static/src/signs.ts sends to the window.
const SIGN_CLICKED: &str = "cutaway-remark";

/// The cost on a GPU, the optimiser's remarks, the selection's history, and the commands.
#[component]
pub fn PassDetails() -> impl IntoView {
    view! {
        <GpuCost />
        <Remarks />
        <History />
        <Command command=Page::get().select(|state| state.command()) />
    }
}

/// The cost of the function on screen, from its assembly. It stays while the next is on its way.
#[component]
pub fn GpuCost() -> impl IntoView {
    let source = Page::get().select(|state| {
        state.screen.opened().filter(|module| module.is_for_gpu)?;
        Some((state.assembly()?, state.screen.function.as_ref()?.name.clone()))
    });
    let sections = Memo::new(move |before: Option<&Vec<Section>>| match source.get() {
        Some((Ok(assembly), function)) => Vec::from_iter(costs::section(&assembly.text, &function)),
        Some((Err(Missing::Pending), _)) => before.cloned().unwrap_or_default(),
        _ => Vec::new(),
    });
    view! { <Sections sections /> }
}

/// A click on a sign in the editor's margin scrolls here, once the selection has followed it.
#[component]
fn Remarks() -> impl IntoView {
    let page = Page::get();
    let (element, is_wanted) = (NodeRef::<html::Div>::new(), RwSignal::new(false));
    let listener = window_event_listener_untyped(SIGN_CLICKED, move |_| is_wanted.set(true));
    on_cleanup(move || listener.remove());
    let is_waiting = page.select(|state| state.awaits_picture());
    Effect::new(move || {
        if !is_waiting.get() && is_wanted.get() {
            is_wanted.set(false);
            element.get_untracked().inspect(|element| host::reveal_child(element, 0));
        }
    });
    view! { <div node_ref=element><RemarksSection /></div> }
}

#[component]
fn History() -> impl IntoView {
    let page = Page::get();
    let events = page.select_from(|it| &it.history, |it| it.history.clone());
    let can_ask = page.select(|state| {
        !state.is_traced() && state.timeline().is_ok() && state.screen.selection.first.is_some()
    });
    let dump = page.select(|state| state.heading().map(|stop| stop.dump));
    let event = move |PassEvent { stop, tone, what, pass }| {
        view! {
            <p aria-current=move || (dump.get() == Some(stop.dump)).then_some("step")>
                <span class=format!("badge {}", tone_class(tone))>{what}</span>
                " "
                <button class="anchor" on:click=move |_| page.send(Go::Stop(Some(stop)))>{pass}</button>
            </p>
        }
    };
    view! {
        <Show when=move || !events.read().is_empty() || can_ask.get()>
            <section class="history" aria-label="History">
                <h2>"History"</h2>
                {move || events.get().into_iter().map(event).collect_view()}
                <button class="button" hidden=move || !can_ask.get() on:click=move |_| page.send(Go::Trace)>
                    "Trace it through the passes"
                </button>
            </section>
        </Show>
    }
}
