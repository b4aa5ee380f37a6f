//! A run of the interpreter on the graph: the edges that it has taken, and where it is.

use cutaway_core::layout::Point;
use cutaway_core::view::stepping::StepView;
use cutaway_page::event::InterpreterEvent;
use leptos::prelude::*;

use super::canvas::Canvas;
use crate::page::Page;

/// A part of the step on screen, which is copied only when another step comes.
pub fn select_from_run<T: Default + PartialEq + Send + Sync + 'static>(
    page: Page,
    part: fn(&StepView) -> T,
) -> Memo<T> {
    let answer = page.select(|state| state.placed_run().cloned());
    Memo::new(move |_| {
        answer
            .with(|it| Some(part(it.as_deref()?.as_ref()?.step.as_ref().ok()?)))
            .unwrap_or_default()
    })
}

#[component]
pub fn InterpretChip() -> impl IntoView {
    let page = Page::get();
    view! {
        <button
            class="chip"
            title="Run the function, and step through it (Y)"
            hidden=page.select(|state| !state.offers_interpreter())
            aria-pressed=page.select(|state| state.is_interpreting().to_string())
            on:click=move |_| page.send(InterpreterEvent::Toggle)
        >
            "Interpret"
        </button>
    }
}

/// What a run adds to the scene's lines.
pub fn lines(canvas: Canvas) -> impl IntoView {
    let traversals = select_from_run(canvas.page, |it| it.traversals.clone());
    let current = select_from_run(canvas.page, |it| it.current);
    let taken =
        Memo::new(move |_| canvas.scene.get().unwrap_or_default().taken_wires(&traversals.read()));
    let count = |&(Point { x, y }, count): &(Point, u64)| view! { <text x={x - 6} y={y + 14}>{format!("{count}×")}</text> };
    let pointer = move || {
        let scene = canvas.scene.get()?;
        let row = scene.rect(scene.find(current.get()?)?);
        Some(format!("M{} {}l8 5-8 5z", row.x - 10, row.y + 4))
    };
    view! {
        <path class="taken" d=move || taken.read().all.0.clone() />
        <path class="taken latest" d=move || taken.read().latest.0.clone() />
        <g class="uses">{move || taken.read().counts.iter().map(count).collect_view()}</g>
        <path class="counter" d=pointer />
    }
}
