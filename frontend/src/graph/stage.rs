//! Paints what is in sight: frames and nodes as elements, and over them one SVG for all the lines.
//!
//! An element lasts for as long as it looks the same, so an edit repaints only what it changed.

use cutaway_core::layout::Rect;
use cutaway_core::view::camera::Cover;
use cutaway_core::view::graph::{Cursor, Curve, Frame, FrameKind, Label, Path, Sketch, WireKind};
use leptos::prelude::*;

use super::algorithm::{BlockLabels, ExecutableEdges};
use super::canvas::Canvas;
use super::node::{Shading, node_box, px};

/// The most arrows that are painted at once.
const MAX_CURVES: usize = 300;

#[component]
pub fn Stage(canvas: Canvas) -> impl IntoView {
    let cover =
        Memo::new(move |before: Option<&Cover>| canvas.lens.camera.get().cover(before.copied()));
    let scene = Memo::new(move |_| canvas.scene.get().unwrap_or_default());
    let sketch = Memo::new(move |_| scene.read().sketch(cover.get().rect, cover.get().scale));
    let far = Memo::new(move |_| sketch.read().far);
    let shading: Shading = Memo::new(move |_| scene.read().shading(&canvas.marks.read()));
    let frames = move || {
        let (scene, loops) = (scene.get(), canvas.frames_loops.get());
        let mut frames =
            sketch.with(|it| Vec::from_iter(it.frames.iter().map(|&at| scene.frames[at].clone())));
        frames.retain(|frame| loops || frame.kind != FrameKind::Loop);
        frames
    };
    let nodes = move || {
        let scene = scene.get();
        sketch.with(|it| Vec::from_iter(it.nodes.iter().map(|&index| (index, scene.clone()))))
    };
    let curves = Memo::new(move |_| {
        let (all, window) = (canvas.curves.read(), cover.get().rect);
        Vec::from_iter(all.iter().filter(|it| it.bounds.overlaps(window)).take(MAX_CURVES).cloned())
    });
    let tints = move || {
        let tints = if far.get() { scene.get().tints(&canvas.marks.read()) } else { Vec::new() };
        tints
            .into_iter()
            .map(|(shade, path)| line(format!("tint {}", shade.class()), path))
            .collect_view()
    };
    let hot_wires = move || {
        let paths = scene.read().hot_wires(&canvas.hot_edges.read()).into_iter();
        paths.map(|(warmth, path)| line(format!("glow {}", warmth.class()), path)).collect_view()
    };
    let highlight = move |class: &str, cursor: Option<Cursor>| {
        let (path, heads) = scene.get().wires_at(cursor?);
        let class = if cursor?.wire().is_some() { class } else { "attached" };
        Some(arrow(format!("wire {class}"), path, heads))
    };
    let pointed_part = move || {
        let mut path = Path::default();
        path.rect(scene.read().outline.entries.get(canvas.pointed_part.get()?)?.rect.grown(4));
        Some(line("pointed-part".into(), path))
    };
    let (run_under, run_over) = super::run::lines(canvas);
    view! {
        <div
            class="scene"
            class:far=far
            data-function=move || scene.read().name.clone()
            style=("--pixel", move || px(if far.get() { 1.0 / cover.get().scale } else { 1.0 }))
        >
            <For
                each=frames
                key=|frame| (frame.rect, frame.title.clone(), frame.fold.clone())
                children=move |frame| frame_box(canvas, &frame)
            />
            <For
                each=nodes
                key=|(index, scene)| (*index, scene.nodes[*index].look())
                children=move |(index, scene)| node_box(canvas, &scene.nodes[index], index, cover, shading)
            />
            <svg class="lines" aria-hidden="true">
                {hot_wires}
                {run_under}
                <ExecutableEdges canvas />
                {move || wires(&sketch.read())}
                {move || shapes(&sketch.read())}
                {tints}
                <g class="ports">{labels(sketch, |sketch| &sketch.ports)}</g>
                {run_over}
                <g class="names">{labels(sketch, |sketch| &sketch.names)}</g>
                <g class="gists">{labels(sketch, |sketch| &sketch.gists)}</g>
                <g class="frame-names">{labels(sketch, |sketch| &sketch.frame_names)}</g>
                {pointed_part}
                {move || highlight("hovered", canvas.hovered.get().filter(|it| it.wire().is_some()))}
                {move || highlight("chosen", canvas.cursor.get())}
                {move || curves.get().into_iter().map(|it| arrow(it.class(), it.line, it.head)).collect_view()}
            </svg>
            <BlockLabels canvas cover />
            {move || curves.read().iter().filter_map(|curve| pill(canvas, curve)).collect_view()}
        </div>
    }
}

fn wires(sketch: &Sketch) -> impl IntoView + use<> {
    let kind = |(index, kind): (usize, WireKind)| {
        arrow(
            format!("wire {}", kind.class()),
            sketch.wires[index].clone(),
            sketch.heads[index].clone(),
        )
    };
    WireKind::ALL.into_iter().enumerate().map(kind).collect_view()
}

fn shapes(sketch: &Sketch) -> impl IntoView + use<> {
    let paths = Sketch::SHAPES.into_iter().zip(sketch.shapes.clone());
    paths.map(|(class, path)| line(class.into(), path)).collect_view()
}

fn line(class: String, path: Path) -> impl IntoView {
    view! { <path class=class d=path.0 /> }
}

fn arrow(class: String, path: Path, head: Path) -> impl IntoView {
    view! { <g class=class>{line("line".into(), path)} {line("head".into(), head)}</g> }
}

fn labels(sketch: Memo<Sketch>, which: fn(&Sketch) -> &Vec<Label>) -> impl IntoView {
    view! {
        <For each=move || which(&sketch.read()).clone() key=Label::clone let:label>
            <text x=label.at.0 y=label.at.1>{label.text}</text>
        </For>
    }
}

fn frame_box(canvas: Canvas, frame: &Frame) -> impl IntoView + use<> {
    let (Rect { x, y, width, height }, fold) = (frame.rect, frame.fold.clone());
    view! {
        <div
            class=format!("frame {}", frame.kind.class())
            style:left=px(x)
            style:top=px(y)
            style:width=px(width)
            style:height=px(height)
            style:z-index=(2 * frame.level).to_string()
        >
            <button tabindex="-1" title="Fold (Space)" on:click=move |_| {
                canvas.toggle_fold(&fold);
                canvas.lens.focus();
            }>{frame.title.clone()}</button>
        </div>
    }
}

/// An arrow's label, which leads to its far end.
fn pill(canvas: Canvas, curve: &Curve) -> Option<impl IntoView + use<>> {
    let arrow = Some(curve.arrow.clone()).filter(|_| curve.label.width > 0)?;
    let words = arrow.label.clone();
    let follow = move |_| {
        canvas.jump_to(arrow.far_from(canvas.selection.get().first).unwrap_or(arrow.to));
        canvas.lens.focus();
    };
    Some(view! {
        <button
            class=format!("pill {}", curve.class())
            tabindex="-1"
            title="Go to the other end"
            style:left=px(curve.label.x)
            style:top=px(curve.label.y)
            on:click=follow
        >
            {words}
        </button>
    })
}
