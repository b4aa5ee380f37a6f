//! The buttons and the slider that move through the run or the algorithm that is open.

use cutaway_page::event::Move;
use leptos::prelude::*;

use crate::page::Page;

/// Steps are counted from 0, which is the state before the first, to `last`.
#[component]
pub fn Stepper(#[prop(into)] step: Signal<u32>, #[prop(into)] last: Signal<u32>) -> impl IntoView {
    let page = Page::get();
    // A disabled button would drop the focus.
    let button = move |to: Move, label: &'static str, key: char, icon: &'static str| {
        let end = move || if matches!(to, Move::First | Move::Back) { 0 } else { last.get() };
        view! {
            <button
                class="icon-button"
                aria-label=label
                title=format!("{label}. Shortcut: {key}")
                aria-disabled=move || (step.get() == end()).to_string()
                on:click=move |_| page.send(to)
            >
                <svg viewBox="0 0 12 12" aria-hidden="true"><path d=icon /></svg>
            </button>
        }
    };
    let words = move || format!("step {} of {}", step.get(), last.get());
    let slide = move |event| {
        if let Ok(step) = event_target_value(&event).parse() {
            page.send(Move::To(step));
        }
    };
    view! {
        <div class="transport" role="group" aria-label="Steps">
            {button(Move::First, "To the start", '(', "M1 1h2v10H1zM11 1v10L3.5 6z")}
            {button(Move::Back, "Step back", ',', "M9.5 1v10L2 6z")}
            {button(Move::Forward, "Step forward", '.', "M2.5 1v10L10 6z")}
            {button(Move::Last, "To the end", ')', "M9 1h2v10H9zM1 1v10l7.5-5z")}
            <input
                type="range"
                aria-label="Step"
                aria-valuetext=words
                min="0"
                max=move || last.get().to_string()
                prop:value=move || step.get().min(last.get()).to_string()
                on:input=slide
            />
            <span class="transport-place">{words}</span>
        </div>
    }
}
