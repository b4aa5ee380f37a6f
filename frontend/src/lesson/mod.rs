//! The panel of the lesson that is open, the list of those that can be, and their editor.

mod editor;
mod list;
mod prediction;
mod preview;
mod question;

use cutaway_core::lesson::{LessonOutline, StepOutline};
use cutaway_page::Shared;
use cutaway_page::event::LessonEvent;
use cutaway_page::state::Missing;
use leptos::html;
use leptos::prelude::*;

pub use self::editor::{AuthoringBar, LessonEditor};
pub use self::list::LessonList;
use self::list::NextLesson;
use self::question::Asking;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::sections::items;

#[component]
pub fn LessonPanel() -> impl IntoView {
    let outline = Page::get().select(|state| Some(state.document.lesson.as_ref()?.outline.clone()));
    let panel = move || match outline.get()? {
        Ok(lesson) => Some(view! { <Pages lesson /> }.into_any()),
        Err(Missing::Failed(why)) => {
            Some(view! { <p class="refusal">"This lesson cannot be read: " {why}</p> }.into_any())
        }
        Err(Missing::Pending) => None,
    };
    view! { <section class="lesson" aria-label="Lesson">{panel}</section> }
}

#[component]
fn Pages(lesson: Shared<LessonOutline>) -> impl IntoView {
    let page = Page::get();
    let last = lesson.steps.len() - 1;
    let place =
        page.select(move |it| it.document.lesson.as_ref().map_or(0, |it| it.step().min(last)));
    let answered = page.select(|state| state.answered_steps());
    let is_turning = page.select(|state| state.is_opening());
    let folded = RwSignal::new(false);
    let dot = |(at, step): (usize, &StepOutline)| {
        let is_answered = move || answered.read().get(at) == Some(&true);
        let name = format!("Step {}: {}", at + 1, step.title);
        view! {
            <button
                class="dot"
                class:answered=is_answered
                title=name.clone()
                aria-label=move || if is_answered() { format!("{name}, answered") } else { name.clone() }
                aria-current=move || (place.get() == at).then_some("step")
                on:click=move |_| page.send(LessonEvent::Turn(at))
            >
                {move || if is_answered() { "✓".into() } else { (at + 1).to_string() }}
            </button>
        }
    };
    let (title, dots) =
        (lesson.entry.title.clone(), lesson.steps.iter().enumerate().map(dot).collect_view());
    let current = move || view! { <StepPage step=lesson.steps[place.get()].clone() /> };
    let next = move |_| page.send(LessonEvent::Turn(place.get() + 1));
    let onward = move || match place.get() == last {
        true => view! { <NextLesson /> }.into_any(),
        false => view! { <button class="button" on:click=next>"Next"</button> }.into_any(),
    };
    view! {
        <header>
            <h2>{title}</h2>
            <button
                class="icon-button"
                aria-label="Show the lesson's text"
                aria-expanded=move || (!folded.get()).to_string()
                on:click=move |_| folded.update(|it| *it = !*it)
            >
                {move || if folded.get() { "+" } else { "−" }}
            </button>
            <button class="icon-button" aria-label="Leave the lesson" on:click=move |_| page.send(LessonEvent::Leave)>"×"</button>
        </header>
        <div class="pages" hidden=folded aria-busy=move || is_turning.get().to_string()>
            <div class="progress" hidden=move || !is_turning.get()></div>
            {current}
        </div>
        <nav aria-label="Steps" hidden=folded><div class="dots">{dots}</div>{onward}</nav>
    }
}

/// One step. It takes the focus, so that a screen reader and the keyboard start from its top.
#[component]
fn StepPage(step: StepOutline) -> impl IntoView {
    let (desk, element) = (Desk::get(), NodeRef::<html::Div>::new());
    Effect::new(move |_| element.get().filter(|_| !desk.page.is_embedded).map(|it| it.focus()));
    view! {
        <div class="page" tabindex="0" node_ref=element>
            <h3>{step.title}</h3>
            {items(desk, step.text)}
            {step.question.map(|question| view! { <Asking question /> })}
        </div>
    }
}
