//! The frame around the views: the bars, the panes, the editors and the inspector.

pub mod aliasing;
pub mod desk;
mod dialog;
mod editor;
pub mod empty;
mod files;
pub mod finder;
mod gallery;
pub mod inspector;
mod listing;
pub mod menu;
mod notices;
pub mod panes;
mod picker;
mod shader;
mod share;
mod source;
mod status;
pub mod text_size;
mod toolbar;
pub mod views;
mod what_if;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use self::desk::Desk;
use self::dialog::DialogFrame;
use self::notices::Notices;
use self::panes::{SidePane, Splitter};
use self::source::SourcePane;
use self::status::StatusBar;
use self::toolbar::Toolbar;
use self::views::{InspectorPane, ViewPane};
use crate::app::App;
use crate::lesson::LessonPanel;

#[component]
pub fn Shell() -> impl IntoView {
    let app = App::start();
    let started = Memo::new(move |_| app.started.get());
    let loading = || view! { <p class="empty" role="status">"Loading Cutaway…"</p> };
    move || if started.get() { untrack(Frame).into_any() } else { loading().into_any() }
}

#[component]
fn Frame() -> impl IntoView {
    let app = App::get();
    crate::driver::Driver::provide();
    crate::passes::Passes::provide(app);
    let desk @ Desk { source, inspector, .. } = Desk::provide(app);
    crate::commands::listen(desk);
    let has_lesson = Memo::new(move |_| app.lesson.read().is_some());
    // A lesson speaks of its source.
    Effect::new(move |_| has_lesson.get().then(|| source.show()));
    Effect::new(move || document().set_title(&format!("{} · Cutaway", app.file_name())));
    view! {
        <div class="app">
            {(!app.embedded).then(|| view! { <Toolbar /> })}
            <Notices />
            <main class="panes">
                <div class="left" style=("--width", move || source.css_width())>
                    {move || has_lesson.get().then(|| untrack(LessonPanel).into_any())}
                    <SidePane side=source><SourcePane /></SidePane>
                </div>
                <Splitter side=source />
                <ViewPane />
                <Splitter side=inspector />
                <SidePane side=inspector><InspectorPane /></SidePane>
            </main>
            <StatusBar />
            {move || desk.dialog.get().map(|dialog| view! { <DialogFrame dialog /> })}
            {(!app.embedded).then(|| view! { <DropTarget /> })}
        </div>
    }
}

/// Opens a file that is dropped anywhere on the page, and IR that is pasted outside the fields.
#[component]
fn DropTarget() -> impl IntoView {
    let app = App::get();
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
            app.open_files(&files);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_for_a_field =
            event_target::<web_sys::Element>(&event).closest("input, textarea, .editor");
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        if let (Ok(None), Some(text)) = (is_for_a_field, text) {
            spawn_local(app.open_pasted(text));
        }
    });
    let is_idle = move || depth.get() <= 0;
    view! { <div class="drop-target" hidden=is_idle>"Drop a source file or IR to open it"</div> }
}
