//! A window on a picture, which the mouse, a trackpad, fingers and the keyboard pan and zoom.

use cutaway_core::layout::{Point, Rect};
use cutaway_core::view::camera::Camera;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::desk::Desk;
use super::text_size::TextSize;
use super::watch_size;

/// A press that moves less than this, in pixels, is a click.
const CLICK_SLOP: f64 = 4.0;
/// What a button or a key zooms by.
const ZOOM_STEP: f64 = 1.4;
/// What a key pans by, in pixels.
const PAN_STEP: f64 = 120.0;
/// The spacing of the dots behind the picture.
const GRID: f64 = 20.0;

/// The handle by which a view reads and steers its [`Viewport`].
#[derive(Clone, Copy)]
pub struct Lens {
    /// What is on the screen.
    pub camera: RwSignal<Camera>,
    /// The extent of the picture.
    pub picture: Signal<Rect>,
    /// The part to show first, if the whole is too large to read. Without one, the whole is shown.
    start: RwSignal<Option<Rect>>,
    /// The camera has been moved since the picture was opened. Until then it keeps it fitted.
    steered: RwSignal<bool>,
    element: NodeRef<Div>,
    /// Larger text magnifies the picture, so the camera takes the screen to be that much smaller.
    text_size: TextSize,
}

impl Lens {
    pub fn new(picture: Signal<Rect>) -> Self {
        let (camera, steered, element) = Default::default();
        let start = RwSignal::new(Some(Rect::default()));
        Self { camera, picture, start, steered, element, text_size: Desk::get().text_size }
    }

    /// Shows a new picture: all of it if that can be read, or else the part around `start`.
    pub fn open(self, start: Rect) {
        self.start.set(Some(start));
        self.reopen();
    }

    /// Shows all of a new picture, however small that makes it.
    pub fn open_whole(self) {
        self.start.set(None);
        self.reopen();
    }

    fn reopen(self) {
        let (picture, start) = (self.picture.get_untracked(), self.start.get_untracked());
        self.steered.set(false);
        self.camera.update(|camera| {
            *camera = start.map_or(camera.fitted(picture), |start| camera.opened(picture, start));
        });
    }

    /// Moves the camera, as in `lens.steer(|camera| camera.revealing(rect))`.
    pub fn steer(self, change: impl FnOnce(Camera) -> Camera) {
        let before = self.camera.get_untracked();
        let after = change(before).confined(self.picture.get_untracked());
        if after != before {
            self.steered.set(true);
            self.camera.set(after);
        }
    }

    /// Whether the camera has been moved since the picture was opened.
    pub fn is_steered(self) -> bool {
        self.steered.get_untracked()
    }

    /// The point of the picture that the pointer is on.
    pub fn point(self, event: &MouseEvent) -> Point {
        self.camera.get_untracked().unproject(self.position(event))
    }

    /// Gives the viewport the keyboard.
    pub fn focus(self) {
        if let Some(element) = self.element.get_untracked() {
            let _ = element.focus();
        }
    }

    fn position(self, event: &MouseEvent) -> (f64, f64) {
        let Some(element) = self.element.get_untracked() else { return (0.0, 0.0) };
        let corner = element.get_bounding_client_rect();
        let (x, y) = (f64::from(event.client_x()), f64::from(event.client_y()));
        self.unmagnified(x - corner.left(), y - corner.top())
    }

    fn unmagnified(self, x: f64, y: f64) -> (f64, f64) {
        let factor = untrack(|| self.text_size.factor());
        (x / factor, y / factor)
    }

    /// Zooms about a point of the screen, or about its middle.
    fn zoom(self, factor: f64, about: Option<(f64, f64)>) {
        self.steer(|camera| {
            let about = about.unwrap_or((camera.width / 2.0, camera.height / 2.0));
            camera.zoomed(factor, about, self.picture.get_untracked())
        });
    }

    fn fit(self) {
        self.steer(|camera| camera.fitted(self.picture.get_untracked()));
    }

    fn reading_size(self) {
        self.zoom(1.0 / self.camera.get_untracked().scale, None);
    }

    fn measure(self) {
        let Some(element) = self.element.try_get_untracked().flatten() else { return };
        let (width, height) =
            self.unmagnified(element.client_width().into(), element.client_height().into());
        self.camera.update(|camera| *camera = Camera { width, height, ..*camera });
        if !self.is_steered() {
            self.reopen();
        }
    }

    /// Scrolling pans. With Control, which is also how a trackpad reports a pinch, it zooms.
    fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 18.0 };
        let (dx, dy) = (event.delta_x() * unit, event.delta_y() * unit);
        if event.ctrl_key() || event.meta_key() {
            self.zoom((-dy.clamp(-30.0, 30.0) / 100.0).exp(), Some(self.position(event)));
        } else if event.shift_key() && dx == 0.0 {
            self.steer(|camera| camera.panned(-dy, 0.0));
        } else {
            self.steer(|camera| camera.panned(-dx, -dy));
        }
    }

    fn key(self, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let pan = |dx, dy| self.steer(|camera| camera.panned(dx, dy));
        let page = self.camera.get_untracked().height * 0.8;
        match (event.key().as_str(), event.shift_key()) {
            ("+" | "=", _) => self.zoom(ZOOM_STEP, None),
            ("-", _) => self.zoom(1.0 / ZOOM_STEP, None),
            ("0", _) => self.fit(),
            ("1", _) => self.reading_size(),
            ("PageUp", _) => pan(0.0, page),
            ("PageDown", _) => pan(0.0, -page),
            ("ArrowUp", true) => pan(0.0, PAN_STEP),
            ("ArrowDown", true) => pan(0.0, -PAN_STEP),
            ("ArrowLeft", true) => pan(PAN_STEP, 0.0),
            ("ArrowRight", true) => pan(-PAN_STEP, 0.0),
            _ => return,
        }
        event.prevent_default();
    }
}

/// The pointers that are down: one drags, two pinch.
#[derive(Default)]
struct Gesture {
    pointers: Vec<(i32, (f64, f64))>,
    /// It has become more than a click.
    dragged: bool,
}

impl Gesture {
    fn press(&mut self, lens: Lens, event: &PointerEvent) {
        if event.is_primary() {
            *self = Self::default();
        }
        if event.button() < 2 {
            self.pointers.push((event.pointer_id(), lens.position(event)));
        }
    }

    fn release(&mut self, event: &PointerEvent) {
        self.pointers.retain(|pointer| pointer.0 != event.pointer_id());
    }

    fn follow(&mut self, lens: Lens, event: &PointerEvent) {
        if event.buttons() == 0 {
            return self.release(event);
        }
        let Some(index) = self.pointers.iter().position(|each| each.0 == event.pointer_id()) else {
            return;
        };
        let (before, now) = (self.pointers[index].1, lens.position(event));
        if !self.dragged && distance(before, now) < CLICK_SLOP {
            return;
        }
        self.dragged = true;
        self.pointers[index].1 = now;
        if let Some(element) = lens.element.get_untracked() {
            let _ = element.set_pointer_capture(event.pointer_id());
        }
        match self.pointers.iter().find(|each| each.0 != event.pointer_id()) {
            // The other finger stays where it is on the picture, and this one nearly so.
            Some(&(_, other)) => {
                lens.steer(|camera| {
                    camera.panned((now.0 - before.0) / 2.0, (now.1 - before.1) / 2.0)
                });
                let middle = ((now.0 + other.0) / 2.0, (now.1 + other.1) / 2.0);
                lens.zoom(distance(now, other) / distance(before, other).max(1.0), Some(middle));
            }
            None => lens.steer(|camera| camera.panned(now.0 - before.0, now.1 - before.1)),
        }
    }
}

fn distance(a: (f64, f64), b: (f64, f64)) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// Fills its parent, and shows children that are positioned in the picture's own pixels.
/// They get their clicks as usual, but for the one that ends a drag.
#[component]
pub fn Viewport(
    lens: Lens,
    /// What a screen reader calls it.
    label: &'static str,
    children: Children,
) -> impl IntoView {
    watch_size(lens.element, move || lens.measure());
    Effect::watch(move || lens.text_size.factor(), move |_, _, _| lens.measure(), false);
    let gesture = StoredValue::new(Gesture::default());
    let transform = move || {
        let Camera { x, y, scale, .. } = lens.camera.get();
        let factor = lens.text_size.factor();
        let (x, y) = ((x * factor).round(), (y * factor).round());
        format!("translate({x}px, {y}px) scale({})", scale * factor)
    };
    let dots = move || {
        let Camera { x, y, .. } = lens.camera.get();
        let [x, y] = [x, y].map(|at| (at * lens.text_size.factor()).round().rem_euclid(GRID));
        format!("translate({x}px, {y}px)")
    };
    let percent = Memo::new(move |_| (lens.camera.get().scale * 100.0).ceil() as u32);
    view! {
        <div
            class="viewport"
            tabindex="0"
            role="application"
            aria-label=label
            node_ref=lens.element
            on:wheel=move |event| lens.wheel(&event)
            on:keydown=move |event| lens.key(&event)
            on:pointerdown=move |event| gesture.update_value(|it| it.press(lens, &event))
            on:pointermove=move |event| gesture.update_value(|it| it.follow(lens, &event))
            on:pointerup=move |event| gesture.update_value(|it| it.release(&event))
            on:pointercancel=move |event| gesture.update_value(|it| it.release(&event))
            on:click:capture=move |event| {
                if event.detail() > 0 && gesture.with_value(|it| it.dragged) {
                    event.stop_immediate_propagation();
                }
            }
        >
            <div class="dots" style:transform=dots></div>
            <div class="world" style:transform=transform>{children()}</div>
        </div>
        <div class="zoom" role="group" aria-label="Zoom">
            <button aria-label="Zoom out" on:click=move |_| lens.zoom(1.0 / ZOOM_STEP, None)>"−"</button>
            <button title="Reading size (1)" on:click=move |_| lens.reading_size()>
                {move || format!("{}%", percent.get())}
            </button>
            <button aria-label="Zoom in" on:click=move |_| lens.zoom(ZOOM_STEP, None)>"+"</button>
            <button title="Fit to the screen (0)" on:click=move |_| lens.fit()>"Fit"</button>
        </div>
    }
}
