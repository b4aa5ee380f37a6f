//! The list of all that the user has written in this browser.

use cutaway_page::Event;
use cutaway_page::state::{DraftSummary, Opening};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::widgets::desk::Desk;
use crate::widgets::hand_focus_up;
use crate::widgets::menu::MenuItem;

#[component]
pub fn Drafts() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let (all, words) = (page.select(|state| state.drafts.clone()), RwSignal::new(String::new()));
    let found = Memo::new(move |_| {
        let words = words.read();
        Some(Vec::from_iter(all.get()?.iter().filter(|draft| draft.matches(&words)).cloned()))
    });
    let row = move |draft: DraftSummary| {
        let title = format!("{} {}", draft.names.join(", "), draft.flags).trim_end().to_owned();
        let about = format!("{} · {}", draft.first_line(), draft.date);
        let key = StoredValue::new(draft.key);
        let chosen = move || {
            page.send(Opening::Draft(key.get_value()));
            desk.close();
        };
        // Nothing brings a draft back, so it takes a second press.
        let is_armed = RwSignal::new(false);
        let name = title.clone();
        let label =
            move || format!("Delete {name}{}", if is_armed.get() { " for good" } else { "" });
        let delete = move |event: MouseEvent| {
            if !is_armed.get_untracked() {
                return is_armed.set(true);
            }
            hand_focus_up(&event);
            page.send(Event::DeleteDraft(key.get_value()));
        };
        view! {
            <li>
                <MenuItem title about chosen />
                <button
                    class=move || if is_armed.get() { "button" } else { "icon-button" }
                    aria-label=label
                    on:click=delete
                    on:blur=move |_| _ = is_armed.try_set(false)
                >
                    {move || if is_armed.get() { "Delete" } else { "×" }}
                </button>
            </li>
        }
    };
    let note = move || match (all.get().map(|all| all.len()), found.get().map(|it| it.len())) {
        (None, _) => "Reading the drafts…",
        (Some(0), _) => "There are none yet. What you type, paste or open is kept here.",
        (_, Some(0)) => "No draft has those words.",
        _ => "Drafts are kept in this browser alone.",
    };
    view! {
        <div class="dialog-body drafts">
            <input
                class="field"
                type="search"
                aria-label="Find a draft"
                placeholder="Find a draft"
                autofocus
                autocomplete="off"
                spellcheck="false"
                on:input=move |event| words.set(event_target_value(&event))
            />
            <ul><For each=move || found.get().unwrap_or_default() key=|it| it.key.clone() children=row /></ul>
            <p class="muted" role="status">{note}</p>
        </div>
    }
}
