//! The whole scene in a corner, while some of it is out of sight. Pressing on it goes there.

use cutaway_core::layout::{Point, Rect};
use cutaway_core::view::graph::{FrameKind, Path};
use leptos::prelude::*;
use web_sys::{Element, PointerEvent};

use super::canvas::Canvas;

/// The most that it measures on the screen, and the least. A long thin scene is stretched.
const LARGEST: (f64, f64) = (150.0, 190.0);
const SMALLEST: f64 = 64.0;

#[component]
pub fn Minimap(canvas: Canvas) -> impl IntoView {
    let lens = canvas.lens;
    let bounds =
        Memo::new(move |_| canvas.scene.get().map(|scene| scene.bounds()).unwrap_or_default());
    let extent = Memo::new(move |_| {
        let Rect { width, height, .. } = bounds.get();
        (f64::from(width.max(1)), f64::from(height.max(1)))
    });
    let size = Memo::new(move |_| {
        let (width, height) = extent.get();
        let scale = (LARGEST.0 / width).min(LARGEST.1 / height);
        ((width * scale).max(SMALLEST).round(), (height * scale).max(SMALLEST).round())
    });
    let needed = Memo::new(move |_| !lens.camera.get().window().grown(24).encloses(bounds.get()));
    // The window, as the left, top, width and height of its outline.
    let outline = move |side: usize| {
        let (window, (width, height)) = (lens.camera.get().window(), size.get());
        let (across, down) = (width / extent.get().0, height / extent.get().1);
        let scaled =
            [(window.x, across), (window.y, down), (window.width, across), (window.height, down)];
        format!("{:.0}px", f64::from(scaled[side].0) * scaled[side].1)
    };
    let paths = move || {
        let scene = canvas.scene.get()?;
        let (mut frames, mut nodes) = (Path::default(), Path::default());
        let loops = scene.frames.iter().filter(|frame| frame.kind == FrameKind::Loop);
        loops.for_each(|frame| frames.rect(frame.rect));
        scene.nodes.iter().for_each(|node| nodes.rect(node.rect));
        Some(view! { <path class="frames" d=frames.0 /> <path class="nodes" d=nodes.0 /> })
    };
    let marked = move || {
        let tints = canvas.scene.get()?.tints(&canvas.marks.read());
        Some(
            tints
                .into_iter()
                .map(|(shade, path)| view! { <path class=shade.class() d=path.0 /> })
                .collect_view(),
        )
    };
    let go = move |event: PointerEvent| {
        if event.buttons() & 1 == 0 {
            return;
        }
        let _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        let x = f64::from(event.offset_x()) / size.get().0 * extent.get().0;
        let y = f64::from(event.offset_y()) / size.get().1 * extent.get().1;
        lens.steer(|camera| camera.centred(Rect::around([Point { x: x as i32, y: y as i32 }])));
    };
    view! {
        <div
            class="minimap"
            aria-hidden="true"
            hidden=move || !needed.get()
            style:width=move || format!("{}px", size.get().0)
            style:height=move || format!("{}px", size.get().1)
            on:pointerdown=go
            on:pointermove=go
        >
            <svg viewBox=move || format!("0 0 {} {}", extent.get().0, extent.get().1) preserveAspectRatio="none">
                {paths}
                <g class="marked">{marked}</g>
            </svg>
            <div
                class="outline"
                style:translate=move || format!("{} {}", outline(0), outline(1))
                style:width=move || outline(2)
                style:height=move || outline(3)
            ></div>
        </div>
    }
}
