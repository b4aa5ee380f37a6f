//! The frame around the views: the bars, the panes, the editors and the inspector.

mod aliasing;
pub mod desk;
mod dialog;
mod drop;
mod editor;
pub mod empty;
mod files;
pub mod finder;
mod flags;
mod gallery;
pub mod inspector;
mod keep;
mod listing;
mod lowering;
pub mod menu;
mod notices;
pub mod panes;
mod picker;
mod printed;
mod shader;
mod share;
mod source;
mod status;
pub mod text_size;
mod toolbar;
pub mod views;
mod what_if;

use leptos::prelude::*;

use self::desk::Desk;
use self::dialog::DialogFrame;
use self::drop::DropTarget;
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
            {move || desk.dialog.get().map(|dialog| view! { <DialogFrame dialog /> }.into_any())}
            {(!app.embedded).then(|| view! { <DropTarget /> })}
        </div>
    }
}
