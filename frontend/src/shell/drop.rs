//! Files and text that are opened, dropped or pasted on the page.

use cutaway_page::state::{ChosenAs, Opening};
use leptos::ev;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::reading::open_files;

/// Opens a file that is dropped anywhere on the page, and IR that is pasted outside the fields.
#[component]
pub fn DropTarget() -> impl IntoView {
    let page = Page::get();
    // Entering a child leaves its parent, so the page is left when these balance.
    let depth = RwSignal::new(0);
    let has_files = |event: &ev::DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragenter, move |it| *depth.write() += i32::from(has_files(&it)));
    window_event_listener(ev::dragleave, move |it| *depth.write() -= i32::from(has_files(&it)));
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        depth.set(0);
        let files = event.data_transfer().and_then(|data| data.files());
        if let Some(files) = files.filter(|files| files.length() > 0) {
            event.prevent_default();
            open_files(page, &files, ChosenAs::Anything);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_for_a_field =
            event_target::<web_sys::Element>(&event).closest("input, textarea, .editor");
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        if let (Ok(None), Some(text)) = (is_for_a_field, text) {
            page.send(Opening::Text(text.into()));
        }
    });
    let is_idle = move || depth.get() <= 0;
    view! { <div class="drop-target" hidden=is_idle>"Drop a source file, IR or a profile to open it"</div> }
}
