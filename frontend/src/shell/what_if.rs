//! The inspector's buttons that edit the IR, and what the last edit did.

use cutaway_core::session::what_if::{Choice, Choices, WhatIf};
use leptos::prelude::*;

use super::inspector::Sections;
use crate::app::{App, Verifier};

/// What the edits so far have done. It goes first in the inspector, and `children` after it.
#[component]
pub fn WhatIfPanel(children: Children) -> impl IntoView {
    let app = App::get();
    let reply =
        app.query(move || app.subject.read().is_some().then(|| WhatIf(app.selection.get())));
    let part = move |pick: fn(&Choices) -> &Vec<Choice>| {
        Memo::new(move |_| reply.read().as_ref().map(|it| pick(it).clone()).unwrap_or_default())
    };
    let (edits, steps) = (part(|it| &it.edits), part(|it| &it.steps));
    let sections =
        Memo::new(move |_| reply.read().as_ref().map(|it| it.sections.clone()).unwrap_or_default());
    let verifier = Verifier::get();
    let verdict = Memo::new(move |_| Vec::from_iter(verifier.verdict.get().map(|it| it.section)));
    let is_unanswered = move || verifier.verdict.read().as_ref().is_some_and(|it| it.is_unanswered);
    let buttons = move |choices: Memo<Vec<Choice>>| {
        let button = move |Choice { label, history }| {
            view! { <button class="chip" on:click=move |_| app.set_edits(history.clone())>{label}</button> }
        };
        view! { <div class="choices">{move || choices.get().into_iter().map(button).collect_view()}</div> }
    };
    view! {
        <section aria-label="Edited" hidden=move || app.embedded || steps.read().is_empty()>
            <h2>"Edited"</h2>
            {buttons(steps)}
        </section>
        <Sections sections=verdict />
        <section hidden=move || !is_unanswered()>
            <button class="chip" on:click=move |_| verifier.ask_again()>"Ask again"</button>
        </section>
        <Sections sections />
        {children()}
        <section aria-label="What if" hidden=move || app.embedded || edits.read().is_empty()>
            <h2>"What if"</h2>
            {buttons(edits)}
        </section>
    }
}
