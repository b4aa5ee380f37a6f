//! What can be done from the keyboard. One [`table`] gives the palette its rows, the page its
//! shortcuts, and the list of shortcuts its text.

mod keys;
mod palette;
mod shortcuts;
mod table;

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::KeyboardEvent;

use self::keys::Keys;
pub use self::palette::Palette;
pub use self::shortcuts::Shortcuts;
use self::table::table;
use crate::host;
use crate::widgets::desk::Desk;

/// One row of the table.
#[derive(Clone)]
pub struct Command {
    title: String,
    keys: Keys,
    /// Nothing, if it cannot be done at present, or only by the control that has the focus.
    action: Option<Rc<dyn Fn()>>,
    /// A text field has a use of its own for its keys.
    yields_to_fields: bool,
}

impl Command {
    pub fn new(title: impl Into<String>, action: impl Fn() + 'static) -> Self {
        Self {
            title: title.into(),
            keys: Keys(""),
            action: Some(Rc::new(action)),
            yields_to_fields: false,
        }
    }

    /// One that presses a button or enters a field, whenever that is on screen.
    fn control(title: &str, selector: &'static str) -> Self {
        Self::new(title, move || host::operate(selector)).when(host::is_shown(selector))
    }

    /// Keys that a control handles itself. They are in the table to be listed.
    fn local(keys: &'static str, title: &str) -> Self {
        Self { title: title.into(), keys: Keys(keys), action: None, yields_to_fields: false }
    }

    pub fn keys(self, keys: &'static str) -> Self {
        Self { keys: Keys(keys), ..self }
    }

    fn outside_fields(self) -> Self {
        Self { yields_to_fields: true, ..self }
    }

    pub fn when(self, is_possible: bool) -> Self {
        Self { action: self.action.filter(|_| is_possible), ..self }
    }
}

/// Runs the command that a key stands for. It hears of the key before the editors do.
pub fn listen(desk: Desk) {
    let pressed = Closure::<dyn Fn(KeyboardEvent)>::new(move |event: KeyboardEvent| {
        let is_chord = event.ctrl_key() || event.meta_key();
        if desk.page.peek(|state| state.dialog.is_none()) && (is_chord || !host::is_typing(&event))
        {
            untrack(|| obey(desk, &event));
        }
    });
    let pressed = pressed.into_js_value();
    _ = window().add_event_listener_with_callback_and_bool(
        "keydown",
        pressed.unchecked_ref(),
        true,
    );
}

fn obey(desk: Desk, event: &KeyboardEvent) {
    let commands = table(desk).into_iter().flat_map(|(_, commands)| commands);
    let is_meant =
        |it: &Command| it.keys.include(event) && !(it.yields_to_fields && host::is_typing(event));
    if let Some(action) = commands.filter(is_meant).find_map(|it| it.action) {
        event.prevent_default();
        event.stop_propagation();
        action();
    }
}
