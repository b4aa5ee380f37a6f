//! The lesson that is being written, with all of its steps, hints and explanations at once.

use cutaway_core::lesson::{LessonOutline, QuestionOutline, SceneOutline, StepOutline};
use cutaway_core::view::panel::Item;
use cutaway_core::workspace::View;
use cutaway_page::Shared;
use cutaway_page::event::AuthoringEvent;
use leptos::html;
use leptos::prelude::*;

use crate::widgets::desk::Desk;
use crate::widgets::sections::items;

/// A sample, for someone who has written nothing yet.
const QUESTION: &str =
    "### Question\n\nWhat does it return?\n\n```cutaway\npredict: run result\n```";

/// It scrolls to the step that has the line of the `caret`.
#[component]
pub(super) fn Preview(caret: RwSignal<u32>) -> impl IntoView {
    let (desk, element) = (Desk::get(), NodeRef::<html::Div>::new());
    let outline = desk.page.select(|state| state.authoring.preview.clone());
    let begun = Memo::new(move |_| {
        let (lesson, caret) = (outline.get()?, caret.get());
        Some(lesson.steps.iter().filter(|step| step.scene.line <= caret).count())
    });
    Effect::new(move |_| {
        let (selector, element) =
            (format!("article:nth-of-type({})", begun.get()?), element.get()?);
        request_animation_frame(move || {
            element.query_selector(&selector).ok().flatten().inspect(|it| it.scroll_into_view());
        });
        Some(())
    });
    let whole = move |lesson: Shared<LessonOutline>| {
        let steps =
            lesson.steps.iter().cloned().enumerate().map(|it| step(desk, it)).collect_view();
        view! { <h3 class="title">{lesson.entry.title.clone()}</h3> <p class="aside">{lesson.entry.summary.clone()}</p> {steps} }
    };
    view! {
        <div class="lesson-preview" role="region" aria-label="Preview" tabindex="0" node_ref=element>
            {move || outline.get().map_or_else(guide, |lesson| whole(lesson).into_any())}
        </div>
    }
}

fn guide() -> AnyView {
    view! {
        <p>"Close this dialog, set up a view, and press " <strong>"Add this view as a step"</strong> ". Then write the step's text under its heading."</p>
        <p>"A step can end with a question:"</p>
        <pre>{QUESTION}</pre>
        <p>"In place of " <code>"predict"</code> ", " <code>"answer: op store | in-loop"</code> " asks for a click, and " <code>"goal: no op load"</code> " for a change of the code."</p>
    }
    .into_any()
}

/// Such as `sum.c · -O1 · view: loops`.
fn description(SceneOutline { input, focus, .. }: &SceneOutline) -> String {
    let view = View::from_id(&focus.view).map(|view| format!("view: {}", view.id()));
    let names = input.files.iter().map(|file| file.name.clone());
    let parts = names.chain([input.flags.clone()]).chain(focus.function.clone()).chain(view);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" · ")
}

fn step(
    desk: Desk,
    (place, StepOutline { title, text, scene, question }): (usize, StepOutline),
) -> AnyView {
    let try_it = move |_| {
        desk.close();
        desk.page.send(AuthoringEvent::Try(place));
    };
    let part = move |name: &'static str, text: Vec<Item>| {
        (!text.is_empty()).then(|| view! { <span class="badge">{name}</span> {items(desk, text)} })
    };
    let asked = move |QuestionOutline { text, hint, explanation, .. }| {
        view! { <div class="question">{items(desk, text)} {part("Hint", hint)} {part("Solution", explanation)}</div> }
    };
    view! {
        <article>
            <header>
                <h3>{title}</h3>
                <button class="button" aria-label=format!("Try step {}", place + 1) on:click=try_it>"Try"</button>
            </header>
            <p class="aside mono">{description(&scene)}</p>
            {items(desk, text)}
            {question.map(asked)}
        </article>
    }
    .into_any()
}
