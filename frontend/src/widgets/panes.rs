//! The side panes, which resize and collapse. The browser remembers how they were left.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;

use crate::page::{Page, local_storage};

/// A pane that is dragged narrower than this collapses, in pixels.
const NARROWEST: f64 = 120.0;

/// An embed that is narrower than this starts without its source, in pixels.
const ROOM_FOR_THREE: f64 = 1000.0;

/// A window that is narrower than this stacks its panes, as static/styles/phone.css has it.
const STACKED: f64 = 800.0;

/// A window that is lower than this is a phone on its side, in pixels.
const LOW: f64 = 500.0;

/// The source pane's usual width in a window up to `LAPTOP` wide, and from `DESKTOP` on, where it
/// has room for 80 columns beside its margins. In pixels.
const SOURCE_WIDTHS: (f64, f64) = (370.0, 680.0);
const LAPTOP: f64 = 1440.0;
const DESKTOP: f64 = 1600.0;

/// How far an arrow key moves a splitter, in pixels.
const KEY_STEP: f64 = 24.0;

#[derive(Clone, Copy)]
pub struct SidePanel {
    pub name: &'static str,
    pub open: RwSignal<bool>,
    width: RwSignal<f64>,
    on_left: bool,
}

impl SidePanel {
    pub fn source(page: Page) -> Self {
        let (least, most) = SOURCE_WIDTHS;
        let room = ((window_width() - LAPTOP) / (DESKTOP - LAPTOP)).clamp(0.0, 1.0);
        Self::new(page, "Source", least, (least + room * (most - least)).round(), true)
    }

    pub fn inspector(page: Page) -> Self {
        Self::new(page, "Inspector", 330.0, 330.0, false)
    }

    /// A pane that was not resized is stored with its `least_width`, and so suits the next window.
    fn new(
        page: Page,
        name: &'static str,
        least_width: f64,
        usual_width: f64,
        on_left: bool,
    ) -> Self {
        let key = format!("cutaway.pane.{name}");
        let storage = local_storage().filter(|_| !page.is_embedded && !has_room_for_one_side());
        // A collapsed pane's width is stored as a negative number.
        let stored = storage.as_ref().and_then(|it| it.get_item(&key).ok()??.parse::<i32>().ok());
        let chosen =
            stored.map(|width| f64::from(width).abs()).filter(|&width| width != least_width);
        let width = RwSignal::new(chosen.unwrap_or(usual_width));
        let is_crowded = on_left
            && (has_room_for_one_side() || (page.is_embedded && window_width() < ROOM_FOR_THREE));
        let open = RwSignal::new(stored.map_or(!is_crowded, |width| width > 0));
        Effect::new(move || {
            let width = if width.get() == usual_width { least_width } else { width.get() };
            let signed = width as i32 * if open.get() { 1 } else { -1 };
            storage.as_ref().map(|storage| storage.set_item(&key, &signed.to_string()));
        });
        Self { name, open, width, on_left }
    }

    /// Where there is room for one side, opening this closes the `other`.
    pub fn displace(self, other: Self) {
        let open = Memo::new(move |_| self.open.get());
        Effect::new(move || {
            if open.get() && has_room_for_one_side() {
                other.open.set(false);
            }
        });
    }

    pub fn show(self) {
        self.open.set(true);
    }

    pub fn toggle(self) {
        self.open.update(|open| *open = !*open);
    }

    pub fn css_width(self) -> String {
        format!("{}px", self.width.get() as i32)
    }

    fn shown_width(self) -> f64 {
        if self.open.get() { self.width.get() } else { 0.0 }
    }

    fn resize(self, width: f64) {
        self.open.set(width >= NARROWEST);
        if width >= NARROWEST {
            self.width.set(width.min(window_width()));
        }
    }
}

fn has_room_for_one_side() -> bool {
    let height = window().inner_height().ok().and_then(|height| height.as_f64());
    window_width() < STACKED || height < Some(LOW)
}

fn window_width() -> f64 {
    window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default()
}

#[component]
pub fn SidePane(side: SidePanel, children: Children) -> impl IntoView {
    view! {
        <section
            class="pane side"
            class:collapsed=move || !side.open.get()
            style=("--width", move || side.css_width())
            aria-label=side.name
        >
            {children()}
        </section>
    }
}

#[component]
pub fn Splitter(side: SidePanel) -> impl IntoView {
    let grab = move |event: PointerEvent| {
        event.prevent_default();
        let _ = event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id());
    };
    let drag = move |event: PointerEvent| {
        if event_target::<web_sys::Element>(&event).has_pointer_capture(event.pointer_id()) {
            let x = f64::from(event.client_x());
            side.resize(if side.on_left { x } else { window_width() - x });
        }
    };
    let press = move |event: KeyboardEvent| match (event.key().as_str(), side.on_left) {
        ("Enter", _) => side.toggle(),
        ("ArrowRight", true) | ("ArrowLeft", false) => {
            side.resize((side.shown_width() + KEY_STEP).max(NARROWEST));
        }
        ("ArrowLeft" | "ArrowRight", _) => side.resize(side.shown_width() - KEY_STEP),
        _ => {}
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label=format!("{} width", side.name)
            aria-valuenow=move || ((100.0 * side.shown_width() / window_width()) as i32).to_string()
            on:pointerdown=grab
            on:pointermove=drag
            on:dblclick=move |_| side.toggle()
            on:keydown=press
        ></div>
    }
}
