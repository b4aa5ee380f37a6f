//! Keeps the camera on what the user is looking at, as scenes and selections change.

use cutaway_core::layout::{Point, Rect};
use cutaway_core::text::Span;
use cutaway_core::view::graph::{Morph, NodeKind, Scene};
use cutaway_core::view::selection::Selection;
use cutaway_page::event::Setting;
use leptos::prelude::*;

use super::canvas::{Canvas, Shown, with_arrow_room};
use crate::widgets::desk::Desk;

pub fn scenes_and_selections(canvas: Canvas) {
    // What has to be brought into sight, once the folds over it are open.
    let wanted = RwSignal::new(None::<Span>);
    let height = StoredValue::new(0);

    Effect::new(move |before: Option<Option<Shown>>| {
        let scene = canvas.scene.get()?;
        untrack(|| {
            canvas.hovered.set(None);
            let Canvas { lens, selection, .. } = canvas;
            let fits = lens.camera.get().fitted(lens.picture.get()).is_legible();
            match &before.flatten() {
                Some(before) if !is_same_picture(before, &scene) => {
                    canvas.trail.set(Vec::new());
                    lens.open(start(canvas, &scene));
                    // A click in an editor can turn to another function, and into a long block.
                    let is_in_long_block =
                        |span: &Span| scene.find(*span).is_some_and(|it| it.row.is_some());
                    wanted.set(selection.get().first.filter(is_in_long_block));
                }
                Some(before) if let Some(morph) = Morph::between(before, &scene) => {
                    step(canvas, &morph, &scene);
                }
                Some(before) if lens.is_steered() || !fits => keep_place(canvas, before, &scene),
                _ => lens.open(start(canvas, &scene)),
            }
            let fold = canvas.last_fold.try_update_value(Option::take).flatten();
            if let Some(rect) = fold.and_then(|fold| scene.fold_rect(&fold)) {
                canvas.lens.steer(|camera| camera.revealing(rect));
            }
            // The place that was kept in a tall picture may be beside a far shorter one.
            let shorter = height.try_update_value(|last| {
                2 * scene.size.height < std::mem::replace(last, scene.size.height)
            });
            if shorter == Some(true) && scene.size.height < lens.camera.get().window().height {
                lens.steer(|camera| camera.revealing(scene.bounds()));
            }
        });
        Some(scene)
    });

    // A selection that only follows an edit of the text does not pull the camera after it.
    let serial = canvas.page.select(|state| state.screen.function.as_ref().map(|it| it.serial));
    Effect::new(move |before: Option<(Option<u32>, Selection)>| {
        let serial = serial.get();
        let selection = canvas.selection.get();
        let is_news = before.is_some_and(|(earlier, selected)| {
            earlier == serial && selected.first != selection.first
        });
        if is_news && !canvas.made(selection) {
            wanted.set(selection.first);
        }
        (serial, selection)
    });

    let lit = Desk::get().lit;
    Effect::new(move || {
        if let Some(&first) = lit.get().first() {
            wanted.set(Some(first));
        }
    });

    Effect::new(move |opened_in: Option<Option<Shown>>| {
        let (scene, span) = (canvas.scene.get()?, wanted.get()?);
        if let Some(fold) = scene.fold_over(span) {
            if opened_in.flatten().as_ref() != Some(&scene) {
                canvas.page.send(Setting::Fold(fold.to_owned()));
            }
            return Some(scene);
        }
        if let Some(spot) = scene.find(span) {
            canvas.lens.steer(|camera| camera.revealing(scene.rect(spot)));
        }
        wanted.update_untracked(|wanted| *wanted = None);
        None
    });
}

fn is_same_picture(a: &Scene, b: &Scene) -> bool {
    (&a.name, a.picture, a.focused) == (&b.name, b.picture, b.focused)
}

/// What to show first of a scene that is too large to be shown whole.
fn start(canvas: Canvas, scene: &Scene) -> Rect {
    let selected = canvas.cursor.get().map(|cursor| scene.extent(cursor));
    let centre = scene.nodes.iter().find(|node| node.kind == NodeKind::Centre);
    let rect =
        selected.or(centre.or(scene.nodes.first()).map(|node| node.rect)).unwrap_or_default();
    with_arrow_room(rect)
}

/// Goes to another step of the timeline: one block keeps its place, the selection stays in sight,
/// and the other blocks glide.
fn step(canvas: Canvas, morph: &Morph, scene: &Scene) {
    let (lens, before) = (canvas.lens, canvas.lens.camera.get());
    let drift = morph.drift(before.window(), canvas.selection.get().first);
    lens.steer(|camera| camera.following(drift));
    if let Some(row) = canvas.cursor.get().map(|cursor| scene.extent(cursor))
        && !lens.camera.get().window().overlaps(row)
    {
        lens.steer(|camera| camera.revealing(row));
    }
    let after = lens.camera.get();
    let travel = |from: f64, to: f64| ((from - to) / after.scale).round() as i32;
    let pan = Point { x: travel(before.x, after.x), y: travel(before.y, after.y) };
    let glides = morph.glides(pan).flat_map(|(node, start)| [node as i32, start.x, start.y]);
    crate::host::morph(&Vec::from_iter(glides));
}

fn keep_place(canvas: Canvas, before: &Scene, scene: &Scene) {
    let window = canvas.lens.camera.get().window();
    match scene.drift(before, window, canvas.selection.get().first) {
        Some(drift) => canvas.lens.steer(|camera| camera.following(drift)),
        None => canvas.lens.steer(|camera| camera),
    }
    if let Some(cursor) = canvas.cursor.get().filter(|_| scene.focused) {
        canvas.lens.steer(|camera| camera.revealing(scene.extent(cursor)));
    }
}
