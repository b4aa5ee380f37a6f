//! Keeps the camera on what the user is looking at, as scenes and selections change.

use cutaway_core::layout::Point;
use cutaway_core::text::Span;
use cutaway_core::view::graph::{Action, Cursor, Morph, NodeKind, OutlineEntry, Scene};
use cutaway_core::view::selection::Selection;
use cutaway_page::event::Setting;
use leptos::prelude::*;

use super::canvas::{Canvas, Shown, with_arrow_room};
use crate::widgets::desk::Desk;

/// An overview that fits the screen only at less than this scale has been opened too far to serve.
const LEAST_OVERVIEW: f64 = 0.15;

pub fn scenes_and_selections(canvas: Canvas) {
    let Desk { lit, wanted_part, wants_overview, .. } = Desk::get();
    // What has to be brought into sight, once the folds over it are open.
    let wanted = RwSignal::new(None::<Span>);
    let height = StoredValue::new(0);

    Effect::new(move |before: Option<Option<Shown>>| {
        let scene = canvas.scene.get()?;
        untrack(|| {
            canvas.hovered.set(None);
            let Canvas { lens, selection, .. } = canvas;
            let fits = lens.camera.get().fitted(lens.picture.get()).is_legible();
            let before = before.flatten();
            let saw_blocks = before.as_ref().is_some_and(|before| sees_blocks(canvas, before));
            match &before {
                Some(before) if !is_same_picture(before, &scene) => {
                    canvas.trail.set(Vec::new());
                    open(canvas, &scene);
                    // A click in an editor can turn to another function, and into a long block.
                    let is_in_long_block =
                        |span: &Span| scene.find(*span).is_some_and(|it| it.row.is_some());
                    wanted.set(selection.get().first.filter(is_in_long_block));
                }
                Some(before)
                    if !lens.is_steered()
                        && (before.outline.is_overview || scene.outline.is_overview) =>
                {
                    open(canvas, &scene);
                }
                Some(before) if let Some(morph) = Morph::between(before, &scene) => {
                    step(canvas, &morph, &scene);
                }
                Some(before) if lens.is_steered() || !fits => keep_place(canvas, before, &scene),
                _ => open(canvas, &scene),
            }
            // Machine code has no block in common with the IR before it.
            if saw_blocks && !sees_blocks(canvas, &scene) {
                open(canvas, &scene);
            }
            if let Some(span) =
                selection.get().first.filter(|&span| is_hidden_unasked(&scene, span))
            {
                wanted.set(Some(span));
            }
            if let Some(toggle) = canvas.last_fold.try_update_value(Option::take).flatten() {
                show_fold(canvas, &scene, &toggle);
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

    let run_place = canvas.page.select(|state| state.placed_step().map(|it| (it.step, it.current)));
    Effect::new(move || {
        if let Some((_, Some(current))) = run_place.get() {
            wanted.set(Some(current));
        }
    });
    Effect::new(move || {
        if let Some(&first) = lit.get().first() {
            wanted.set(Some(first));
        }
    });
    let focus = canvas.page.select(|state| state.illustration().and_then(|it| it.focus));
    Effect::new(move || {
        if let Some(focus) = focus.get() {
            wanted.set(Some(focus));
        }
    });
    Effect::new(move || {
        let start = |toggle: String| Some(canvas.scene.get_untracked()?.entry_of(&toggle)?.start);
        if let Some(start) = wanted_part.get().and_then(start) {
            wanted.set(Some(start));
        }
    });
    // The camera is left unsteered, so it fits the scene that is on its way too.
    Effect::new(move || {
        if wants_overview.get() {
            wants_overview.set(false);
            canvas.lens.open_whole();
        }
    });

    Effect::new(move |opened_in: Option<Option<Shown>>| {
        let (scene, span, opened_in) = (canvas.scene.get()?, wanted.get()?, opened_in.flatten());
        let mut folds = Vec::from_iter(scene.outline.folds_over(span).map(|it| it.toggle.as_str()));
        if folds.is_empty() {
            folds.extend(scene.fold_over(span));
        }
        if !folds.is_empty() {
            if opened_in.as_ref() != Some(&scene) {
                folds.into_iter().for_each(|fold| canvas.page.send(Setting::Fold(fold.to_owned())));
            }
            return Some(scene.clone());
        }
        let part = wanted_part.try_update_untracked(Option::take).flatten();
        if let Some(entry) = part.and_then(|toggle| scene.entry_of(&toggle)) {
            show_part(canvas, &scene, entry);
        } else if let Some(rect) = scene.find(span).map(|spot| scene.rect(spot)) {
            let was_hidden = opened_in.is_some() && scene.outline.is_overview;
            canvas.lens.steer(|it| if was_hidden { it.reading(rect) } else { it.revealing(rect) });
        }
        wanted.update_untracked(|wanted| *wanted = None);
        None
    });
}

/// Lights the outline's entry for the card that the pointer is on.
pub fn pointer(canvas: Canvas) {
    Effect::new(move || {
        let part = || {
            let (Cursor::Spot(spot), scene) =
                (canvas.hovered.get()?, canvas.scene.get_untracked()?)
            else {
                return None;
            };
            let Action::Toggle(toggle) = &scene.nodes.get(spot.node)?.action else { return None };
            scene.outline.entries.iter().position(|entry| entry.toggle == *toggle)
        };
        canvas.pointed_part.set(part());
    });
}

/// Whether more than the rim of the window has any of a scene's blocks.
fn sees_blocks(canvas: Canvas, scene: &Scene) -> bool {
    let window = canvas.lens.camera.get().window();
    let middle = window.grown(-window.width.min(window.height) / 8);
    scene.nodes.iter().any(|node| node.rect.overlaps(middle))
}

fn is_same_picture(a: &Scene, b: &Scene) -> bool {
    (&a.name, a.picture, a.focused) == (&b.name, b.picture, b.focused)
}

/// Whether folds hide something, and the user has folded none of them.
fn is_hidden_unasked(scene: &Scene, span: Span) -> bool {
    let folds = || scene.outline.folds_over(span);
    folds().next().is_some() && !folds().any(|entry| entry.is_folded_by_user)
}

/// Shows a new scene: at the selection, or else all of an overview, or else at the main loop.
fn open(canvas: Canvas, scene: &Scene) {
    let selected = canvas.cursor.get().map(|cursor| scene.extent(cursor));
    let camera = canvas.lens.camera.get();
    let fits = camera.width == 0.0 || camera.fitted(scene.bounds()).scale >= LEAST_OVERVIEW;
    if selected.is_none() && scene.outline.is_overview && fits {
        return canvas.lens.open_whole();
    }
    let main_loop = scene
        .outline
        .main_loop
        .and_then(|header| scene.find(header))
        .map(|spot| &scene.nodes[spot.node]);
    let centre = scene.nodes.iter().find(|node| node.kind == NodeKind::Centre);
    let node = centre.or(main_loop).or(scene.nodes.first());
    canvas.lens.open(with_arrow_room(selected.or(node.map(|node| node.rect)).unwrap_or_default()));
}

/// Keeps in sight what the user has just folded or opened.
fn show_fold(canvas: Canvas, scene: &Scene, toggle: &str) {
    match scene.entry_of(toggle).filter(|entry| scene.outline.is_overview && !entry.is_folded) {
        Some(entry) => show_part(canvas, scene, entry),
        None => scene
            .fold_rect(toggle)
            .into_iter()
            .for_each(|rect| canvas.lens.steer(|it| it.revealing(rect))),
    }
}

/// Goes to an open entry of the outline: to read its blocks, or to see its folds from afar.
fn show_part(canvas: Canvas, scene: &Scene, entry: &OutlineEntry) {
    let start = scene.find(entry.start).map_or(entry.rect, |spot| scene.nodes[spot.node].rect);
    canvas.lens.steer(|camera| match entry.is_small() || !scene.outline.is_overview {
        true => camera.reading(start),
        false => camera.surveying(entry.rect, start),
    });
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
