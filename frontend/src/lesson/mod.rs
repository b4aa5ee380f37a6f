//! The panel of the lesson that is open, and the list of those that can be.

mod list;
mod question;

use std::sync::Arc;

use cutaway_core::lesson::{Lesson, Step};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::list::LessonList;
use self::list::NextLesson;
use self::question::Asking;
use crate::app::{App, Progress, Showing, Tutor};
use crate::shell::inspector::items;

/// What the parts of the panel share.
#[derive(Clone, Copy)]
struct Reading {
    tutor: Tutor,
    progress: RwSignal<Progress>,
    /// Whether a step is being fetched or compiled.
    turning: RwSignal<bool>,
}

impl Reading {
    fn turn(self, step: usize, showing: Showing) {
        if !self.turning.get_untracked() {
            self.turning.set(true);
            spawn_local(async move {
                self.tutor.turn(step, showing).await;
                self.turning.try_set(false);
            });
        }
    }
}

#[component]
#[inline(never)] // See xtask/src/web/split.
pub fn LessonPanel() -> impl IntoView {
    let app = App::get();
    let text = Memo::new(move |_| app.lesson.read().as_ref().map(|open| open.text.clone()));
    let panel = move |text: String| match Lesson::read(&text) {
        Ok(lesson) => view! { <Pages lesson=Arc::new(lesson) /> }.into_any(),
        Err(why) => {
            view! { <p class="refusal">"This lesson cannot be read: " {why.to_string()}</p> }
                .into_any()
        }
    };
    view! { <section class="lesson" aria-label="Lesson">{move || text.get().map(panel)}</section> }
}

#[component]
fn Pages(lesson: Arc<Lesson>) -> impl IntoView {
    let app = App::get();
    let progress = RwSignal::new(Progress::of(&lesson.title));
    let reading = Reading { tutor: Tutor(app), progress, turning: RwSignal::default() };
    let last = lesson.steps.len() - 1;
    let place = Memo::new(move |_| app.lesson.read().as_ref().map_or(0, |it| it.step.min(last)));
    let folded = RwSignal::new(false);
    let dot = |(at, step): (usize, &Step)| {
        let is_answered = move || progress.read().answered.contains(&at);
        let name = format!("Step {}: {}", at + 1, step.title);
        view! {
            <button
                class="dot"
                class:answered=is_answered
                title=name.clone()
                aria-label=move || if is_answered() { format!("{name}, answered") } else { name.clone() }
                aria-current=move || (place.get() == at).then_some("step")
                on:click=move |_| reading.turn(at, Showing::Start)
            >
                {move || if is_answered() { "✓".into() } else { (at + 1).to_string() }}
            </button>
        }
    };
    let (title, dots) =
        (lesson.title.clone(), lesson.steps.iter().enumerate().map(dot).collect_view());
    let page = move || {
        let (at, step) = (place.get(), lesson.steps[place.get()].clone());
        view! { <Page reading at step /> }
    };
    let onward = move || {
        match place.get() {
        at if at == last => view! { <NextLesson /> }.into_any(),
        at => view! { <button class="button" on:click=move |_| reading.turn(at + 1, Showing::Start)>"Next"</button> }.into_any(),
    }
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
            <button class="icon-button" aria-label="Leave the lesson" on:click=move |_| reading.tutor.close()>"×"</button>
        </header>
        <div class="pages" hidden=folded aria-busy=move || reading.turning.get().to_string()>
            <div class="progress" hidden=move || !reading.turning.get()></div>
            {page}
        </div>
        <nav aria-label="Steps" hidden=folded><div class="dots">{dots}</div>{onward}</nav>
    }
}

/// One step. It takes the focus, so that a screen reader and the keyboard start from its top.
#[component]
fn Page(reading: Reading, at: usize, step: Step) -> impl IntoView {
    let page = NodeRef::<html::Div>::new();
    Effect::new(move |_| page.get().filter(|_| !reading.tutor.0.embedded).map(|page| page.focus()));
    view! {
        <div class="page" tabindex="0" node_ref=page>
            <h3>{step.title}</h3>
            {items(reading.tutor.0, step.text)}
            {step.question.map(|question| view! { <Asking reading at question /> })}
        </div>
    }
}
