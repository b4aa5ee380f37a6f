//! The size of all text, for a projector. The browser remembers it.
//!
//! The styles measure in `rem`, so they follow the root's font. A viewport magnifies its picture.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::page::local_storage;

const KEY: &str = "cutaway.text-size";

/// In per cent.
const USUAL: i32 = 100;
const LARGEST: i32 = 200;
const STEP: i32 = 25;

#[derive(Clone, Copy)]
pub struct TextSize(RwSignal<i32>);

impl TextSize {
    pub(super) fn new() -> Self {
        let stored = local_storage().and_then(|it| it.get_item(KEY).ok()??.parse::<i32>().ok());
        let percent = RwSignal::new(stored.unwrap_or(USUAL).clamp(USUAL, LARGEST));
        Effect::new(move |_| {
            let root: web_sys::HtmlElement = document().document_element()?.unchecked_into();
            root.style().set_property("font-size", &format!("{}%", percent.get())).ok()?;
            local_storage()?.set_item(KEY, &percent.get().to_string()).ok()
        });
        Self(percent)
    }

    /// 1 at the usual size.
    pub fn factor(self) -> f64 {
        f64::from(self.0.get()) / f64::from(USUAL)
    }

    pub fn step(self, steps: i32) {
        self.0.update(|percent| *percent = (*percent + steps * STEP).clamp(USUAL, LARGEST));
    }

    pub fn reset(self) {
        self.0.set(USUAL);
    }

    pub fn buttons(self) -> impl IntoView {
        let button = move |label, name, steps, limit| {
            view! {
                <button
                    class="text-size"
                    title=name
                    aria-label=[label, ": ", name].concat()
                    aria-disabled=move || (self.0.get() == limit).to_string()
                    on:click=move |_| self.step(steps)
                >
                    {label}
                </button>
            }
        };
        [button("A−", "Smaller text", -1, USUAL), button("A+", "Larger text", 1, LARGEST)]
    }
}
