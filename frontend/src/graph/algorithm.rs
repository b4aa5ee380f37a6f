//! What a step of a textbook algorithm adds to the picture.

use cutaway_core::text::Span;
use cutaway_core::view::camera::Cover;
use cutaway_core::view::graph::Picture;
use cutaway_core::view::graph::overlay::{HotEdge, Warmth};
use cutaway_core::view::textbook::{BlockLabel, Illustration};
use leptos::prelude::*;

use super::canvas::Canvas;
use super::node::px;
use crate::page::Page;

/// A part of the step on screen.
fn illustrated<T: Default + PartialEq + Send + Sync + 'static>(
    page: Page,
    part: fn(&Illustration) -> T,
) -> Memo<T> {
    let answer = page.select(|state| state.screen.answers.algorithm.clone());
    Memo::new(move |_| {
        let answer = answer.get();
        let step = answer.as_deref().and_then(Option::as_ref);
        step.and_then(|step| step.shown.as_ref().ok()).map(part).unwrap_or_default()
    })
}

/// The sets above and below the blocks that are in sight.
#[component]
pub fn BlockLabels(canvas: Canvas, cover: Memo<Cover>) -> impl IntoView {
    let labels = illustrated(canvas.page, |it| it.labels.clone());
    let placed = move || {
        let Some(scene) = canvas.scene.get().filter(|it| it.picture != Picture::DataFlow) else {
            return Vec::new();
        };
        let place = |label: BlockLabel| {
            let spot =
                scene.find(label.block).filter(|_| scene.fold_over(label.block).is_none())?;
            let rect = scene.nodes[spot.node].rect;
            rect.overlaps(cover.get().rect).then_some((rect, label))
        };
        labels.get().into_iter().filter_map(place).collect()
    };
    view! {
        <For each=placed key=Clone::clone let((rect, label))>
            <div
                class="block-label"
                class:below=label.is_below
                class:new=label.is_new
                style:left=px(rect.x)
                style:top=px(if label.is_below { rect.bottom() } else { rect.y })
                style:width=px(rect.width)
            >
                <span>{label.text}</span>
            </div>
        </For>
    }
}

/// The edges that constant propagation has found to be executable.
#[component]
pub fn ExecutableEdges(canvas: Canvas) -> impl IntoView {
    let edges = illustrated(canvas.page, |it| it.edges.clone());
    let path = move || {
        let edge = |ends: (Span, Span)| HotEdge { ends, warmth: Warmth::Hot };
        let edges = Vec::from_iter(edges.get().into_iter().map(edge));
        canvas.scene.get()?.hot_wires(&edges).into_values().next()
    };
    move || path().map(|path| view! { <path class="executable" d=path.0 /> })
}
