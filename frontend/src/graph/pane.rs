//! A scene that another view has had drawn, to pan, zoom and click.

use cutaway_core::text::Span;
use cutaway_core::view::graph::overlay::{Mark, Shade};
use cutaway_core::view::graph::{Action, Cursor};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::canvas::{Canvas, Shown, is_on_button};
use super::stage::Stage;
use crate::page::Page;
use crate::widgets::viewport::Viewport;

#[component]
pub fn GraphPane(
    label: &'static str,
    scene: Memo<Option<Shown>>,
    marks: Memo<Vec<Mark>>,
    /// What is lit and kept in sight.
    selected: Memo<Option<Span>>,
    /// Hears what was clicked.
    chosen: Callback<Option<Span>>,
) -> impl IntoView {
    let lit = move || selected.get().map(|span| Mark::new(span, Shade::Selected));
    let shaded = Memo::new(move |_| Vec::from_iter(marks.get().into_iter().chain(lit())));
    let canvas = Canvas::still(Page::get(), scene, shaded);
    let lens = canvas.lens;
    Effect::new(move |before: Option<Option<Shown>>| {
        let scene = scene.get()?;
        if lens.is_steered() && before.flatten().is_some_and(|it| it.name == scene.name) {
            lens.steer(|camera| camera);
        } else {
            lens.open_whole();
        }
        Some(scene)
    });
    Effect::new(move |before: Option<Option<Span>>| {
        let (span, scene) = (selected.get(), scene.get_untracked());
        let rect = scene.and_then(|scene| Some(scene.rect(scene.find(span?)?)));
        if let Some(rect) = rect.filter(|_| before.is_some()) {
            lens.steer(|camera| camera.revealing(rect));
        }
        span
    });
    let click = move |event: MouseEvent| match canvas.under(&event) {
        _ if is_on_button(&event) => {}
        Some((scene, Cursor::Spot(spot))) => match scene.action(spot) {
            Action::Select(span) => chosen.run(Some(*span)),
            Action::Toggle(fold) => canvas.toggle_fold(fold),
            Action::None | Action::Open(_) => {}
        },
        _ => chosen.run(None),
    };
    view! { <div class="graph" on:click=click on:dblclick=move |event| canvas.double_click(&event)><Viewport lens label><Stage canvas /></Viewport></div> }
}
