//! A run of the interpreter on the graph: the edges that it has taken, and where it is.

use cutaway_core::view::graph::overlay::Shade;
use cutaway_core::view::graph::{Path, WireCount};
use cutaway_core::view::panel::Tone;
use cutaway_core::view::stepping::StepView;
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

/// What a run adds to the scene's lines: what goes under them, and what goes over them.
pub fn lines(canvas: Canvas) -> (impl IntoView, impl IntoView) {
    let traversals = select_from_run(canvas.page, |it| it.traversals.clone());
    let current = select_from_run(canvas.page, |it| it.current);
    let taken =
        Memo::new(move |_| canvas.scene.get().unwrap_or_default().taken_wires(&traversals.read()));
    let count = |WireCount { at, is_right, text }: &WireCount| {
        view! { <text x=at.x y=at.y class:right=*is_right>{text.clone()}</text> }
    };
    let pointer = move || {
        let scene = canvas.scene.get()?;
        let row = scene.rect(scene.find(current.get()?)?);
        Some(format!("M{} {}l8 5-8 5z", row.x - 10, row.y + 4))
    };
    // The selection takes the place of a row's shade, and leaves its outline.
    let faults = select_from_run(canvas.page, |it| {
        let faults = it.marks.iter().filter(|it| it.shade == Shade::Toned(Tone::Bad));
        Vec::from_iter(faults.map(|it| it.span))
    });
    let outlines = move || {
        let (scene, mut path) = (canvas.scene.get()?, Path::default());
        for spot in faults.read().iter().filter_map(|&span| scene.find(span)) {
            path.rect(scene.rect(spot));
        }
        Some(path.0)
    };
    let under = view! {
        <path class="faults" d=outlines />
        <path class="taken" d=move || taken.read().all.0.clone() />
        <path class="taken latest" d=move || taken.read().latest.0.clone() />
    };
    let over = view! {
        <g class="uses">{move || taken.read().counts.iter().map(count).collect_view()}</g>
        <path class="counter" d=pointer />
    };
    (under, over)
}
