//! The inspector's parts about passes, and the commands behind what is on screen.

use std::sync::Arc;

use cutaway_core::view::session::passes::{Account, Accounted, Event};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Passes;
use crate::host;
use crate::shell::inspector::{Sections, tone_class};

/// What the worker says of the current stop and the selection.
fn account(passes: Passes, history: Signal<bool>) -> Signal<Arc<Accounted>> {
    let reply = passes.app.query(move || {
        passes.overview.get()?;
        Some(Account { selected: passes.app.selection.get().first, history: history.get() })
    });
    Signal::derive(move || reply.get().unwrap_or_default())
}

/// The pass that the timeline is at.
#[component]
pub fn CurrentPass() -> impl IntoView {
    let account = account(Passes::get(), false.into());
    view! { <Sections sections=Memo::new(move |_| account.read().pass.clone()) /> }
}

/// The optimiser's remarks, the selection's history, and the commands.
#[component]
pub fn PassDetails() -> impl IntoView {
    let passes = Passes::get();
    let app = passes.app;
    let asked = RwSignal::new(false);
    let is_traced =
        Signal::derive(move || asked.get() || passes.overview.get().is_some_and(|it| it.is_light));
    let account = account(passes, is_traced);
    let events = Memo::new(move |_| account.read().history.clone());
    let can_ask = move || {
        !is_traced.get() && passes.overview.read().is_some() && app.selection.get().first.is_some()
    };
    let event = move |Event { stop, tone, what, pass }| {
        let is_current = move || passes.stop().is_some_and(|it| it.dump == stop.dump);
        view! {
            <p aria-current=move || is_current().then_some("step")>
                <span class=format!("badge {}", tone_class(tone))>{what}</span>
                " "
                <button class="anchor" on:click=move |_| passes.go(Some(stop))>{pass}</button>
            </p>
        }
    };
    let command = Memo::new(move |_| match app.stop() {
        Some(_) => Some(passes.made.get()?.0.ok()?.command.clone()),
        None => app.shown_output(|output| output.command.clone()),
    });
    view! {
        <Sections sections=Memo::new(move |_| account.read().remarks.clone()) />
        <Show when=move || !events.read().is_empty() || can_ask()>
            <section class="history" aria-label="History">
                <h2>"History"</h2>
                {move || events.get().into_iter().map(event).collect_view()}
                <button class="button" hidden=move || !can_ask() on:click=move |_| asked.set(true)>
                    "Trace it through the passes"
                </button>
            </section>
        </Show>
        <Command command />
    }
}

/// A command line, ready to copy.
#[component]
pub fn Command(command: Memo<Option<String>>) -> impl IntoView {
    move || {
        let line = command.get().filter(|line| !line.is_empty())?;
        let copied = RwSignal::new(false);
        let copy = move |_| {
            spawn_local(async move {
                let line = command.get_untracked().unwrap_or_default();
                copied.try_set(host::copy(&line).await.is_truthy());
            });
        };
        Some(view! {
            <details class="command">
                <summary>"The command behind this"</summary>
                <pre>{line}</pre>
                <button class="button" on:click=copy>
                    {move || if copied.get() { "Copied" } else { "Copy the command" }}
                </button>
            </details>
        })
    }
}
