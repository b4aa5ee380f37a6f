//! The names of the frames around what is in sight, at the top of the graph.

use leptos::prelude::*;

use super::canvas::Canvas;

/// Of more frames than this, the innermost are named.
const NAMED: usize = 4;

#[component]
pub fn Surroundings(canvas: Canvas) -> impl IntoView {
    let frames = Memo::new(move |_| {
        let (scene, window) =
            (canvas.scene.get().unwrap_or_default(), canvas.lens.camera.get().window());
        let mut frames =
            Vec::from_iter(scene.frames_around(window).map(|it| (it.title.clone(), it.rect)));
        frames.drain(..frames.len().saturating_sub(NAMED));
        frames
    });
    let name = move |(title, rect)| {
        let show = move |_| canvas.lens.steer(|camera| camera.fitted(rect));
        view! { <button title="Show all of it" on:click=show>{title}</button> }
    };
    view! {
        <div class="surroundings" role="group" aria-label="Enclosing frames" hidden=move || frames.read().is_empty()>
            {move || frames.get().into_iter().map(|(title, rect): (String, _)| name((title, rect))).collect_view()}
        </div>
    }
}
