//! The buttons and the slider that move through a sequence of steps.

use leptos::prelude::*;

/// Where the user asks to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    First,
    Back,
    Forward,
    Last,
    /// The slider's place.
    To(u32),
}

impl Move {
    /// The step that it leads to, where a move back or forward is by one.
    pub fn target(self, step: u32, last: u32) -> u32 {
        match self {
            Self::First => 0,
            Self::Back => step.saturating_sub(1),
            Self::Forward => last.min(step + 1),
            Self::Last => last,
            Self::To(step) => last.min(step),
        }
    }
}

/// Steps are counted from 0, which is the state before the first, to `last`.
#[component]
pub fn Stepper(
    #[prop(into)] step: Signal<u32>,
    #[prop(into)] last: Signal<u32>,
    #[prop(into)] go: Callback<Move>,
) -> impl IntoView {
    // A disabled button would drop the focus.
    let button = move |to: Move, label: &'static str, icon: &'static str| {
        let is_idle = move || to.target(step.get(), last.get()) == step.get();
        view! {
            <button class="icon-button" aria-label=label title=label aria-disabled=move || is_idle().to_string() on:click=move |_| go.run(to)>
                <svg viewBox="0 0 12 12" aria-hidden="true"><path d=icon /></svg>
            </button>
        }
    };
    let words = move || format!("step {} of {}", step.get(), last.get());
    let slide = move |event| {
        if let Ok(step) = event_target_value(&event).parse() {
            go.run(Move::To(step));
        }
    };
    view! {
        <div class="transport" role="group" aria-label="Steps">
            {button(Move::First, "To the start", "M1 1h2v10H1zM11 1v10L3.5 6z")}
            {button(Move::Back, "Step back", "M9.5 1v10L2 6z")}
            {button(Move::Forward, "Step forward", "M2.5 1v10L10 6z")}
            {button(Move::Last, "To the end", "M9 1h2v10H9zM1 1v10l7.5-5z")}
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
