//! A step's question, and what came of the last answer.

use cutaway_core::lesson::{Question, Task, Verdict};
use cutaway_core::view::panel::Tone;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Reading;
use crate::app::Showing;
use crate::shell::inspector::{items, tone_class};

#[component]
pub(super) fn Asking(reading: Reading, at: usize, question: Question) -> impl IntoView {
    let app = reading.tutor.0;
    let Question { text, hint, explanation, task, solution } = question;
    let (verdict, outcome) = (RwSignal::new(None::<Verdict>), NodeRef::<html::Div>::new());
    let check = move |_| {
        verdict.set(None);
        spawn_local(async move {
            let judged = reading.tutor.check().await;
            if judged.as_ref().is_some_and(|it| it.tone == Tone::Good) {
                reading.progress.try_update(|progress| progress.add(at));
            }
            verdict.try_set(judged);
        });
    };
    Effect::new(move |_| {
        let shown = outcome.get().filter(|_| verdict.read().is_some())?;
        request_animation_frame(move || shown.scroll_into_view_with_bool(false));
        Some(())
    });
    let show = move |showing| {
        verdict.set(None);
        reading.turn(at, showing);
    };
    let told = move |Verdict { tone, reasons }| {
        let (word, more) = match tone {
            Tone::Good => ("Right", explanation.clone()),
            Tone::Bad => ("Not yet", hint.clone()),
            _ => ("No answer", Vec::new()),
        };
        view! { <span class=format!("badge {}", tone_class(tone))>{word}</span> {items(app, [reasons, more].concat())} }
    };
    let cannot_compile = matches!(task, Task::Change(_))
        && solution.input.needs_compiler()
        && app.server.read_untracked().is_none();
    view! {
        <div class="question" class:by-click=matches!(task, Task::Click(_)) role="group" aria-label="Question">
            {items(app, text)}
            <p class="aside" hidden=!cannot_compile>
                "This page has no compiler to try a change with. “Show me” has the outcome of one."
            </p>
            <div class="choices">
                <button class="button primary" on:click=check>"Check"</button>
                <button class="button" on:click=move |_| show(Showing::Solution)>"Show me"</button>
                <button class="button" on:click=move |_| show(Showing::Start)>"Restart"</button>
            </div>
            <div class="verdict" role="status" node_ref=outcome>{move || verdict.get().map(&told)}</div>
        </div>
    }
}
