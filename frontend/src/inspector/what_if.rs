//! The buttons that edit the IR, and what the edits have done.

use cutaway_core::session::what_if::Choice;
use cutaway_page::Event;
use cutaway_page::event::Setting;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::hand_focus_up;
use crate::widgets::sections::{Sections, prose};

/// The verdict and Undo. It stands over the view, so it is in sight wherever the inspector is.
#[component]
pub fn EditBar() -> impl IntoView {
    let (page, desk) = (Page::get(), Desk::get());
    let steps = page.select_from(|it| &it.what_if, |it| it.steps.clone());
    let headline = page.select(|state| state.verdict().map(|verdict| verdict.headline));
    view! {
        <div class="edit-bar" role="group" aria-label="Edits" tabindex="-1" hidden=move || steps.read().is_empty()>
            <p role="status">{move || headline.get().map(|headline| prose(desk, headline))}</p>
            {(!page.is_embedded).then(|| buttons(page, steps))}
        </div>
    }
}

#[component]
pub fn EditsSoFar() -> impl IntoView {
    let page = Page::get();
    let verdict = page.select(|state| state.verdict());
    let section = Memo::new(move |_| Vec::from_iter(verdict.get().map(|it| it.section)));
    let is_answered = move || verdict.read().as_ref().is_none_or(|it| !it.is_unanswered);
    view! {
        <Sections sections=section />
        <section hidden=is_answered>
            <button class="chip" on:click=move |_| page.send(Event::Retry)>"Ask again"</button>
        </section>
        <Sections sections=page.select_from(|it| &it.what_if, |it| it.sections.clone()) />
    }
}

#[component]
pub fn EditsOffered() -> impl IntoView {
    let page = Page::get();
    let edits = page.select_from(|it| &it.what_if, |it| it.edits.clone());
    view! {
        <section aria-label="What if" hidden=move || page.is_embedded || edits.read().is_empty()>
            <h2>"What if"</h2>
            <div class="choices">{buttons(page, edits)}</div>
        </section>
    }
}

fn buttons(page: Page, choices: Memo<Vec<Choice>>) -> impl IntoView {
    let button = move |Choice { label, history }| {
        let choose = move |event: MouseEvent| {
            hand_focus_up(&event);
            page.send(Setting::Edits(history.clone()));
        };
        view! { <button class="chip" on:click=choose>{label}</button> }
    };
    move || choices.get().into_iter().map(button).collect_view()
}
