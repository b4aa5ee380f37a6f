//! The ways to the site's lessons.

use cutaway_core::lesson::Entry;
use cutaway_page::event::AuthoringEvent;
use cutaway_page::state::Opening;
use leptos::prelude::*;

use crate::host;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::menu::MenuItem;

#[component]
pub fn LessonList() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let entries = page.select(|state| {
        let count = |entry: &Entry| state.site.progress_in(&entry.title).count(entry);
        Some(Vec::from_iter(state.lessons.as_ref()?.iter().map(|it| (it.clone(), count(it)))))
    });
    let item = move |(Entry { name, title, summary, questions, .. }, answered)| {
        let title = match answered {
            0 => title,
            answered if answered < questions => format!("{title} · {answered} of {questions}"),
            _ => format!("{title} · ✓ done"),
        };
        let chosen = move || {
            page.send(Opening::Lesson(name.clone()));
            desk.close();
        };
        view! { <MenuItem title about=summary chosen /> }
    };
    let note = move || match entries.read().as_deref() {
        None => "Fetching the lessons…",
        Some([]) => "The lessons could not be fetched. Open this list again to try anew.",
        Some(_) => "A lesson is one Markdown file. Open or drop your own, and share it.",
    };
    let write = move |_| {
        desk.close();
        page.send(AuthoringEvent::Open);
    };
    Effect::new(move |_| entries.read().is_some().then(|| host::enter(".lessons")));
    view! {
        <div class="dialog-body lessons">
            {move || entries.get().into_iter().flatten().map(item).collect_view()}
            <p class="muted">{note}</p>
        </div>
        <div class="lesson-actions">
            <button class="button" on:click=write>"Write a lesson"</button>
        </div>
    }
}

/// Leads on from a lesson's last step, if the site has another after it.
#[component]
pub(super) fn NextLesson() -> impl IntoView {
    let page = Page::get();
    let next = page.select(|state| {
        let own = state.document.lesson.as_ref()?.open.name.as_ref()?;
        state.lessons.as_ref()?.iter().skip_while(|entry| entry.name != *own).nth(1).cloned()
    });
    move || {
        let Entry { name, title, .. } = next.get()?;
        let open = move |_| page.send(Opening::Lesson(name.clone()));
        Some(view! { <button class="button" title=title on:click=open>"Next lesson"</button> })
    }
}
