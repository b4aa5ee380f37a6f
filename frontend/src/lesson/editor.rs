//! Writing a lesson: the dialog with its Markdown, and the bar that stays while a view is set up.

use cutaway_core::view::panel::count;
use cutaway_core::view::problem::Problem;
use cutaway_page::event::AuthoringEvent;
use cutaway_page::state::Audit;
use leptos::prelude::*;

use super::preview::Preview;
use crate::page::Page;
use crate::widgets::editor::{CodeEditor, Handle};

const ADD_STEP: &str = "Add this view as a step";

#[component]
pub fn AuthoringBar() -> impl IntoView {
    let page = Page::get();
    view! {
        <section class="authoring" aria-label="Your lesson">
            <button class="button primary" on:click=move |_| page.send(AuthoringEvent::AddStep)>{ADD_STEP}</button>
            <button class="button" on:click=move |_| page.send(AuthoringEvent::Open)>"Edit the lesson"</button>
            <button
                class="icon-button"
                aria-label="Put the lesson away"
                title="Put the lesson away. Its text is kept"
                on:click=move |_| page.send(AuthoringEvent::PutAway)
            >
                "×"
            </button>
        </section>
    }
}

#[component]
pub fn LessonEditor() -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    let caret = RwSignal::new(0);
    let go_to = move |line| {
        handle.editor().inspect(|editor| editor.go_to(line, 1));
        caret.set(line);
    };
    let revision = page.select(|state| state.authoring.revision);
    Effect::new(move |shown: Option<Option<u32>>| {
        let revision = handle.editor().and(Some(revision.get()))?;
        let (text, line) =
            page.peek(|it| (it.authoring.draft.text.clone(), it.authoring.added_line));
        match shown.flatten() {
            Some(_) => handle.revise(&text),
            None => handle.fill(&text, true),
        }
        line.into_iter().for_each(|line| untrack(|| go_to(line + 1)));
        Some(revision)
    });
    let problems = page.select(|state| state.authoring.errors.clone());
    let edited = Callback::new(move |(text, _)| page.send(AuthoringEvent::Typed(text)));
    let pointed = Callback::new(move |(line, _)| caret.set(line));
    let is_blank = page.select(|state| state.authoring.is_blank());
    let cannot_copy = page.select(|it| !it.authoring.is_blank() || it.document.lesson.is_none());
    let error = move |Problem { line, message, .. }| {
        view! { <li><button class="anchor" on:click=move |_| go_to(line)>{format!("Line {line}")}</button> ": " {message}</li> }
    };
    let status =
        page.select(|state| match (&state.authoring.audit, state.authoring.errors.len()) {
            (Audit::Wanted, _) => "Checking each step…".to_owned(),
            (Audit::Failed(reason), _) => format!("It was not checked: {reason}."),
            (Audit::Done, 0) => {
                "✓ Each step compiles, each claim is true, and each question has an answer."
                    .to_owned()
            }
            (Audit::Idle, 0) => String::new(),
            (Audit::Idle | Audit::Done, errors) => count(errors, "error"),
        });
    view! {
        <div class="lesson-editor">
            <div class="lesson-source">
                <CodeEditor handle label="The lesson's Markdown" language=Signal::stored("markdown") problems pointed edited=Some(edited) />
                <ul class="lesson-errors" aria-label="Errors">{move || problems.get().into_iter().map(error).collect_view()}</ul>
            </div>
            <Preview caret />
        </div>
        <div class="lesson-actions">
            <button class="button" on:click=move |_| page.send(AuthoringEvent::AddStep)>{ADD_STEP}</button>
            <button class="button" hidden=cannot_copy on:click=move |_| page.send(AuthoringEvent::CopyOpenLesson)>"Start from the open lesson"</button>
            <p role="status">{status}</p>
            <button class="button" disabled=is_blank on:click=move |_| page.send(AuthoringEvent::Check)>"Check the lesson"</button>
            <button class="button primary" disabled=is_blank on:click=move |_| page.send(AuthoringEvent::Save)>"Save as Markdown"</button>
        </div>
    }
}
