//! The frame around the views: the bars, the panes and the dialogs.

mod dialog;
mod drafts;
mod drop;
mod empty;
mod files;
mod flags;
mod gallery;
mod included;
mod listing;
mod notices;
mod picker;
mod project;
mod shader;
mod share;
mod source;
mod status;
mod toolbar;
mod views;

use leptos::prelude::*;

use self::dialog::DialogFrame;
use self::drop::DropTarget;
use self::notices::Notices;
use self::source::SourcePane;
use self::status::StatusBar;
use self::toolbar::Toolbar;
use self::views::{InspectorPane, ViewPane};
use crate::lesson::{AuthoringBar, LessonPanel};
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::panes::{SidePane, Splitter};
use crate::{commands, host};

#[component]
pub fn Shell() -> impl IntoView {
    let started = Page::start().select(|state| state.has_started);
    let loading = || view! { <p class="empty" role="status">"Loading Cutaway…"</p> };
    move || if started.get() { untrack(Frame).into_any() } else { loading().into_any() }
}

#[component]
fn Frame() -> impl IntoView {
    let page = Page::get();
    let desk @ Desk { source, inspector, .. } = Desk::provide(page);
    commands::listen(desk);
    let has_lesson = page.select(|state| state.document.lesson.is_some());
    // A lesson speaks of its source.
    Effect::new(move |_| has_lesson.get().then(|| source.show()));
    let name = page.select(|state| state.document.first_file().name.clone());
    Effect::new(move || document().set_title(&format!("{} · Cutaway", name.read())));
    let awaits_picture = page.select(|state| state.awaits_picture());
    Effect::new(move |_| (!awaits_picture.get()).then(host::prefetch));
    let is_authoring = page.select(|it| it.authoring.draft.is_in_use && !it.site.is_embedded);
    let dialog = page.select(|state| state.dialog);
    view! {
        <div class="app">
            {(!page.is_embedded).then(|| view! { <Toolbar /> })}
            <Notices />
            {move || is_authoring.get().then(|| untrack(AuthoringBar).into_any())}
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
            {move || dialog.get().map(|dialog| view! { <DialogFrame dialog /> }.into_any())}
            {(!page.is_embedded).then(|| view! { <DropTarget /> })}
        </div>
    }
}
