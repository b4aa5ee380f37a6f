//! The inspector's parts about passes, and the commands behind what is on screen.

use std::sync::Arc;

use cutaway_core::session::passes::{Account, Accounted, Event};
use cutaway_core::workspace::{Extra, ExtraKind};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{AbortController, Blob};

use super::gpu::GpuCost;
use super::{Passes, is_for_gpu, reaches_assembly};
use crate::app::App;
use crate::host;
use crate::shell::inspector::{Sections, tone_class};

/// What static/src/remarks.ts sends to the window.
const SIGN_CLICKED: &str = "cutaway-remark";

/// What the worker says of the current stop and the selection.
fn account(passes: Passes, history: Signal<bool>) -> Signal<Arc<Accounted>> {
    let reply = passes.app.query(move || {
        passes.overview.get()?;
        Some(Account { selected: passes.app.selection.get().first, history: history.get() })
    });
    Signal::derive(move || reply.get().unwrap_or_default())
}

/// The pass that the timeline is at, and what the overlay of divergence says.
#[component]
pub fn CurrentPass() -> impl IntoView {
    let passes = Passes::get();
    let account = account(passes, false.into());
    let divergence = move || passes.divergence.get().map(|it| it.section.clone());
    let sections =
        Memo::new(move |_| Vec::from_iter(account.read().pass.iter().cloned().chain(divergence())));
    view! { <Sections sections /> }
}

/// The cost on a GPU, the optimiser's remarks, the selection's history, and the commands.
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
    let remarks = NodeRef::<html::Div>::new();
    let listener = window_event_listener_untyped(SIGN_CLICKED, move |_| {
        spawn_local(async move {
            app.until_idle().await;
            remarks.try_get_untracked().flatten().inspect(|it| host::reveal_child(it, 0));
        });
    });
    on_cleanup(move || listener.remove());
    let command = Memo::new(move |_| match app.stop() {
        Some(_) => Some(passes.made.get()?.0.ok()?.command.clone()),
        None => app.shown_output(|output| output.command.clone()),
    });
    view! {
        <Show when=move || is_for_gpu(app) && reaches_assembly(app.language.get())><GpuCost /></Show>
        <div node_ref=remarks>
            <Sections sections=Memo::new(move |_| account.read().remarks.clone()) />
        </div>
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
pub fn Command(
    command: Memo<Option<String>>,
    /// What it made.
    #[prop(default = "this")]
    of: &'static str,
) -> impl IntoView {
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
                <summary>"The command behind " {of}</summary>
                <pre tabindex="0">{line.clone()}</pre>
                {line.contains(" .cutaway/include ").then(Headers)}
                <button class="button" on:click=copy>
                    {move || if copied.get() { "Copied" } else { "Copy the command" }}
                </button>
            </details>
        })
    }
}

/// The way to the headers that a command needs where the server has no vendor's SDK.
#[component]
fn Headers() -> impl IntoView {
    let app = App::get();
    let download = async move || {
        let (maker, controller) = (app.last_good.get_untracked()?, AbortController::new().ok()?);
        let headers = Extra::new(ExtraKind::Headers);
        match app.make_extra(&headers, &maker.compiler, &controller.signal()).await.0 {
            Ok(script) => {
                let parts = js_sys::Array::of1(&script.text.as_str().into());
                host::download("cutaway-headers.sh", &Blob::new_with_str_sequence(&parts).ok()?);
            }
            Err(reason) => app.complain(format!("The headers were not fetched: {reason}.")),
        }
        Some(())
    };
    view! {
        <p class="aside">
            "It uses Cutaway's stand-ins for the vendor's headers. First run "
            <button class="anchor" on:click=move |_| spawn_local(async move { _ = download().await })>
                "the script that writes them"
            </button>
            "."
        </p>
    }
}
