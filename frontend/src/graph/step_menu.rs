//! The menu that opens a run of the interpreter, or a textbook algorithm.

use cutaway_core::textbook::Algorithm;
use cutaway_core::workspace::View;
use cutaway_page::Event;
use cutaway_page::event::{AlgorithmSetting, InterpreterEvent, Setting};
use leptos::prelude::*;

use crate::widgets::desk::Desk;
use crate::widgets::menu::{Menu, MenuItem};

#[component]
pub fn StepMenu() -> impl IntoView {
    let (desk @ Desk { page, .. }, open) = (Desk::get(), RwSignal::new(false));
    let choose = move |event: Event| {
        open.set(false);
        desk.inspector.show();
        page.send(event);
    };
    let run = move || {
        let (title, about) = match page.peek(|state| state.is_interpreting()) {
            false => ("Interpret", "Run the function with any arguments (Y)"),
            true => ("Stop interpreting", "Close the run (Y)"),
        };
        let chosen = move |()| choose(InterpreterEvent::Toggle.into());
        page.peek(|state| state.offers_interpreter())
            .then(|| view! { <MenuItem title about chosen /> <hr /> })
    };
    let algorithm = move |(algorithm, _, title): (Algorithm, _, &'static str)| {
        let start =
            move |_| choose(Setting::Algorithm(AlgorithmSetting::Choose(Some(algorithm))).into());
        view! { <button class="menu-item" on:click=start>{title}</button> }
    };
    let is_offered = page.select(|state| state.view() == View::Graph);
    view! {
        <Show when=move || is_offered.get()>
            <Menu label="Step through" id="step-through" title="A run, or a textbook algorithm (W)" open toggled=move |it| open.set(it)>
                {run()} {Algorithm::ALL.map(algorithm)}
            </Menu>
        </Show>
    }
}
