//! How the run ends, the controls that move through it, and what the step on screen did.

use cutaway_core::view::panel::Prose;
use cutaway_core::view::stepping::Stride;
use cutaway_page::Event;
use cutaway_page::event::InterpreterEvent;
use cutaway_page::state::Missing;
use leptos::prelude::*;

use super::select_from_step;
use crate::host;
use crate::widgets::desk::Desk;
use crate::widgets::menu::Select;
use crate::widgets::sections::prose;
use crate::widgets::stepper::Stepper;

#[component]
pub fn RunBar() -> impl IntoView {
    let desk = Desk::get();
    let is_on = desk.page.select(|state| state.is_interpreting());
    move || is_on.get().then(|| untrack(|| bar(desk)))
}

fn bar(desk @ Desk { page, .. }: Desk) -> impl IntoView {
    let ending = page.select(|state| match state.run_step() {
        Ok(step) => step.ending.clone(),
        Err(Missing::Pending) => Prose::from("Running…"),
        Err(Missing::Failed(reason)) => Prose::from(reason),
    });
    let comparison = page.select(|state| state.interpreted()?.comparison.clone());
    let now = select_from_step(page, |it| it.now.clone());
    let strides =
        Vec::from(Stride::ALL.map(|(_, name, title)| (name.to_owned(), title.to_owned())));
    let stride = page.select(|state| state.settings().stride().name().to_owned());
    let chosen = move |name: String| {
        page.send(InterpreterEvent::Stride(Stride::named(&name).unwrap_or_default()))
    };
    let close = move |_| {
        page.send(InterpreterEvent::Toggle);
        host::enter(".view");
    };
    view! {
        <section class="run-bar" aria-label="Interpreter" tabindex="-1">
            <button class="icon-button" aria-label="Close the run" on:click=close>"×"</button>
            <div role="status">
                <p>
                    {move || prose(desk, ending.get())} " "
                    <button class="anchor" hidden=page.select(|it| !it.is_run_set_back()) on:click=move |_| page.send(Event::Retry)>
                        "Run again"
                    </button>
                </p>
                {move || comparison.get().map(|words| view! { <p>{prose(desk, words)}</p> })}
            </div>
            <div class="run-controls" hidden=page.select(|state| state.run_step().is_err())>
                <Stepper step=select_from_step(page, |it| it.step) last=select_from_step(page, |it| it.last) />
                <Select label="Stride" options=strides value=stride chosen />
                <p class="run-now" aria-live="polite">{move || prose(desk, now.get())}</p>
            </div>
        </section>
    }
}
