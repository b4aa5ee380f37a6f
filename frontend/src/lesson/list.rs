//! The ways to the site's lessons.

use cutaway_core::lesson::Entry;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::{App, Progress, Tutor};
use crate::host;
use crate::shell::desk::Desk;
use crate::shell::menu::MenuItem;

/// The site's lessons, once they have been fetched.
fn entries() -> RwSignal<Option<Vec<Entry>>> {
    let entries = RwSignal::new(None);
    spawn_local(async move { _ = entries.try_set(Some(Tutor::list().await)) });
    entries
}

#[component]
pub fn LessonList() -> impl IntoView {
    let (desk, entries) = (Desk::get(), entries());
    let item = move |Entry { name, title, summary, questions }| {
        let title = match Progress::of(&title).answered.len() {
            0 => title,
            answered if answered < questions => format!("{title} · {answered} of {questions}"),
            _ => format!("{title} · ✓ done"),
        };
        let chosen = move || {
            spawn_local(Tutor(desk.app).open_named(name.clone()));
            desk.close();
        };
        view! { <MenuItem title about=summary chosen /> }
    };
    let note = move || match entries.read().as_deref() {
        None => "Fetching the lessons…",
        Some([]) => "The lessons could not be fetched. Open this list again to try anew.",
        Some(_) => "A lesson is one Markdown file. Open or drop your own, and share it.",
    };
    Effect::new(move |_| entries.read().is_some().then(|| host::enter(".lessons")));
    view! {
        <div class="dialog-body lessons">
            {move || entries.get().into_iter().flatten().map(item).collect_view()}
            <p class="muted">{note}</p>
        </div>
    }
}

/// Leads on from a lesson's last step, if the site has another after it.
#[component]
pub(super) fn NextLesson() -> impl IntoView {
    let (app, entries) = (App::get(), entries());
    let own = app.lesson.read_untracked().as_ref().and_then(|open| open.name.clone());
    move || {
        let mut from_own =
            entries.get()?.into_iter().skip_while(|it| Some(&it.name) != own.as_ref());
        let Entry { name, title, .. } = from_own.nth(1)?;
        let open = move |_| spawn_local(Tutor(app).open_named(name.clone()));
        Some(view! { <button class="button" title=title on:click=open>"Next lesson"</button> })
    }
}
