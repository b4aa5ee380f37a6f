//! The function picker.

use cutaway_core::view::session::{Choose, Entry, Find};
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use super::menu::Menu;
use crate::app::App;
use crate::host::reveal_child;

#[component]
pub fn FunctionPicker() -> impl IntoView {
    let app = App::get();
    let open = RwSignal::new(false);
    let label = Signal::derive(move || {
        app.subject.read().as_ref().map_or("Choose a function".into(), |it| it.label.clone())
    });
    let has_none = move || !matches!(&*app.module.read(), Some(Ok(module)) if module.functions > 0);
    view! {
        <div class="menu picker" hidden=has_none>
            <Menu label open title="Choose a function"><Search open /></Menu>
        </div>
    }
}

#[component]
fn Search(open: RwSignal<bool>) -> impl IntoView {
    let app = App::get();
    let words = RwSignal::new(String::new());
    let found = app.query(move || Some(Find(words.get())));
    let entries = Memo::new(move |_| found.get().map(|it| it.entries.clone()).unwrap_or_default());
    let active = RwSignal::new(0);
    Effect::new(move || {
        let shown = app.subject.read_untracked().as_ref().map(|subject| subject.index);
        let place = entries.read().iter().position(|entry| Some(entry.index) == shown);
        active.set(place.filter(|_| words.read_untracked().is_empty()).unwrap_or(0));
    });
    let (field, list) = (NodeRef::<html::Input>::new(), NodeRef::<html::Ul>::new());
    Effect::new(move |_| field.get().map(|field| field.focus()));
    Effect::new(move |_| list.get().map(|list| reveal_child(&list, active.get())));

    let choose = move |index: usize| {
        app.choose(Choose::Index(index));
        open.set(false);
    };
    let pressed = move |event: KeyboardEvent| {
        let last = entries.read_untracked().len().saturating_sub(1);
        match event.key().as_str() {
            "ArrowDown" => active.update(|place| *place = last.min(*place + 1)),
            "ArrowUp" => active.update(|place| *place = place.saturating_sub(1)),
            // The list may still be that of fewer letters, so ask again.
            "Enter" => {
                let (find, place) = (Find(words.get_untracked()), active.get_untracked());
                leptos::task::spawn_local(async move {
                    let found = app.ask(find).await.unwrap_or_default();
                    if let Some(entry) = found.entries.get(place) {
                        choose(entry.index);
                    }
                });
            }
            _ => return,
        }
        event.prevent_default();
    };
    let row = move |(place, Entry { index, label }): (usize, Entry)| {
        view! {
            <li
                id=format!("function-{place}")
                class="menu-item mono"
                role="option"
                title=label.clone()
                aria-selected=move || (active.get() == place).to_string()
                on:click=move |_| choose(index)
            >
                {label.clone()}
            </li>
        }
    };
    let count = move || {
        found.get().and_then(|found| match (found.entries.len(), found.total) {
            (_, 0) => Some("No function has that in its name.".to_owned()),
            (listed, all) => {
                (listed < all).then(|| format!("{listed} of {all}. Type to narrow them."))
            }
        })
    };
    view! {
        <input
            class="field"
            node_ref=field
            role="combobox"
            aria-label="Find a function"
            aria-expanded="true"
            aria-controls="functions"
            aria-activedescendant=move || format!("function-{}", active.get())
            placeholder="Find a function"
            spellcheck="false"
            on:input=move |event| {
                active.set(0);
                words.set(event_target_value(&event));
            }
            on:keydown=pressed
        />
        <ul id="functions" role="listbox" aria-label="Functions" node_ref=list>
            {move || entries.get().into_iter().enumerate().map(row).collect_view()}
        </ul>
        {move || count().map(|count| view! { <p class="muted">{count}</p> })}
    }
}
