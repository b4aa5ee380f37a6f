//! Draws the [`Iterations`] of a loop that carries a dependence.

use cutaway_core::view::advice::iterations::{BOX_HEIGHT, Iterations};
use leptos::prelude::*;

/// The size of text that the picture's lengths are for, in pixels.
const REM: f32 = 16.0;

pub fn picture(iterations: &Iterations) -> AnyView {
    let ((width, height), top, box_width) =
        (iterations.size(), iterations.top(), iterations.box_width());
    let iteration = |(place, number): (usize, &Option<u64>)| {
        let left = iterations.left(place);
        let frame = number
            .map(|_| view! { <rect x=left y=top width=box_width height=BOX_HEIGHT rx="3" /> });
        let (x, y) = (left + box_width / 2.0, top + BOX_HEIGHT / 2.0);
        view! { {frame} <text x=x y=y>{number.map_or("…".into(), |it| it.to_string())}</text> }
    };
    view! {
        <svg
            class="iterations"
            class:obstacle=iterations.is_obstacle
            role="img"
            aria-label=iterations.description()
            viewBox=format!("0 0 {width} {height}")
            style:width=format!("{}rem", width / REM)
        >
            {iterations.boxes.iter().enumerate().map(iteration).collect_view()}
            <path d=iterations.path() />
        </svg>
    }
    .into_any()
}
