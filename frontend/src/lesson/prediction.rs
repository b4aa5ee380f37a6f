//! The field in which a prediction is typed, and the names that it can be picked from.

use cutaway_page::event::LessonEvent;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use crate::page::Page;

#[component]
pub(super) fn PredictionField() -> impl IntoView {
    let page = Page::get();
    let answer = page.select(|state| state.prediction().to_owned());
    let choices = page.select(|state| state.choices().cloned().unwrap_or_default());
    let choice = move |name: String| {
        let (shown, picked) = (name.clone(), name.clone());
        let is_picked = move || choices.read().is_picked(&answer.read(), &shown).to_string();
        let pick = move |_| {
            let text = choices.read_untracked().toggle(&answer.read_untracked(), &picked);
            page.send(LessonEvent::Predict(text));
        };
        view! { <button class="chip mono" aria-pressed=is_picked on:click=pick>{name}</button> }
    };
    let press = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            page.send(LessonEvent::Check);
        }
    };
    view! {
        <div class="prediction">
            <input
                class="field mono"
                aria-label="Your prediction"
                placeholder=move || if choices.read().is_set { "A set, in any order" } else { "Your prediction" }
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                maxlength="2000"
                prop:value=answer
                on:input=move |event| page.send(LessonEvent::Predict(event_target_value(&event)))
                on:keydown=press
            />
            <div class="choices" role="group" aria-label="Choices">
                {move || choices.get().names.into_iter().map(choice).collect_view()}
            </div>
        </div>
    }
}
