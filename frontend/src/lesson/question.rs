//! A step's question, and what came of the last answer.

use cutaway_core::lesson::{QuestionKind, QuestionOutline, Verdict};
use cutaway_core::view::panel::Tone;
use cutaway_page::event::LessonEvent;
use cutaway_page::state::Check;
use leptos::html;
use leptos::prelude::*;

use super::prediction::PredictionField;
use crate::widgets::desk::Desk;
use crate::widgets::sections::{items, tone_class};

#[component]
pub(super) fn Asking(question: QuestionOutline) -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let QuestionOutline { text, hint, explanation, kind, solution } = question;
    let verdict = page.select(|state| match &state.check {
        Check::Done(verdict) => Some(verdict.clone()),
        Check::Idle | Check::Wanted => None,
    });
    let outcome = NodeRef::<html::Div>::new();
    Effect::new(move |_| {
        let shown = outcome.get().filter(|_| verdict.read().is_some())?;
        request_animation_frame(move || shown.scroll_into_view_with_bool(false));
        Some(())
    });
    let told = move |Verdict { tone, reasons }| {
        let (word, more) = match tone {
            Tone::Good => ("Right", explanation.clone()),
            Tone::Bad => ("Not yet", hint.clone()),
            _ => ("No answer", Vec::new()),
        };
        view! { <span class=format!("badge {}", tone_class(tone))>{word}</span> {items(desk, [reasons, more].concat())} }
    };
    let cannot_compile = kind == QuestionKind::Change
        && solution.input.needs_compiler()
        && page.peek(|state| state.site.server.is_none());
    view! {
        <div class="question" class:by-click={kind != QuestionKind::Change} role="group" aria-label="Question">
            {items(desk, text)}
            <p class="aside" hidden=!cannot_compile>
                "This page has no compiler to try a change with. “Show me” has the outcome of one."
            </p>
            {(kind == QuestionKind::Predict).then(|| view! { <PredictionField /> })}
            <div class="choices">
                <button class="button primary" on:click=move |_| page.send(LessonEvent::Check)>"Check"</button>
                <button class="button" on:click=move |_| page.send(LessonEvent::ShowSolution)>"Show me"</button>
                <button class="button" on:click=move |_| page.send(LessonEvent::Restart)>"Restart"</button>
            </div>
            <div class="verdict" role="status" node_ref=outcome>{move || verdict.get().map(&told)}</div>
        </div>
    }
}
