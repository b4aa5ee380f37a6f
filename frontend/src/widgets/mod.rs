//! What several views are made of.

pub mod chip;
pub mod command;
pub mod cost;
pub mod desk;
pub mod diff;
pub mod editor;
pub mod finder;
pub mod menu;
pub mod panes;
pub mod reading;
pub mod sections;
pub mod stepper;
pub mod text_size;
pub mod viewport;

use cutaway_core::workspace::View;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ResizeObserver};

/// What a view's tab says, and its shortcut.
pub fn view_names(view: View) -> (&'static str, &'static str) {
    match view {
        View::Driver => ("Driver", "D"),
        View::Graph => ("Graph", "G"),
        View::Module => ("Module", "M"),
        View::Ir => ("IR", "I"),
        View::Loops => ("Loops", "R"),
        View::Diff => ("Diff", "C"),
        View::Compare => ("Compare", "B"),
        View::Assembly => ("Assembly", "A"),
        View::Run => ("Run", "U"),
    }
}

/// Moves the focus from a control that is about to be replaced to the part of the page around it.
/// The browser would drop it to the start of the page.
pub fn hand_focus_up(event: &web_sys::Event) {
    let around =
        event_target::<Element>(event).closest(".inspector, .edit-bar, .run-bar, .page, dialog");
    if let Ok(Some(around)) = around {
        _ = around.unchecked_into::<HtmlElement>().focus();
    }
}

/// Calls `changed` whenever an element gets another size, and when it first has one.
pub fn watch_size(element: NodeRef<Div>, changed: impl Fn() + 'static) {
    let callback = Closure::<dyn Fn()>::new(changed);
    let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) else { return };
    let watcher = StoredValue::new_local((observer, callback));
    element.on_load(move |element| watcher.with_value(|watcher| watcher.0.observe(&element)));
    on_cleanup(move || watcher.with_value(|watcher| watcher.0.disconnect()));
}
