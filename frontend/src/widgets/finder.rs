//! A field over a list, which typing narrows and the arrow keys move through.

use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use crate::host::reveal_child;

#[derive(Clone, Default, PartialEq)]
pub struct Row {
    pub label: String,
    /// Its shortcut, if it has one.
    pub keys: Vec<String>,
    /// What tells it from others of that label.
    pub detail: String,
    /// How deep it is in a tree.
    pub depth: usize,
}

#[component]
pub fn Finder(
    label: &'static str,
    /// Hears the words in the field.
    typed: Callback<String>,
    rows: Memo<Vec<Row>>,
    /// The place of the row that Enter chooses.
    active: RwSignal<usize>,
    /// What is said under the list.
    note: Signal<Option<String>>,
    chosen: Callback<usize>,
) -> impl IntoView {
    let (field, list) = (NodeRef::<html::Input>::new(), NodeRef::<html::Ul>::new());
    Effect::new(move |_| field.get().map(|field| field.focus()));
    Effect::new(move |_| list.get().map(|list| reveal_child(&list, active.get())));
    let pressed = move |event: KeyboardEvent| {
        let last = rows.read_untracked().len().saturating_sub(1);
        match event.key().as_str() {
            "ArrowDown" => active.update(|place| *place = last.min(*place + 1)),
            "ArrowUp" => active.update(|place| *place = place.saturating_sub(1)),
            "Enter" => chosen.run(active.get_untracked()),
            _ => return,
        }
        event.prevent_default();
    };
    let row = move |(place, Row { label, keys, detail, depth }): (usize, Row)| {
        view! {
            <li
                id=format!("found-{place}")
                class="menu-item"
                role="option"
                title=label.clone()
                style=("--depth", depth.to_string())
                aria-selected=move || (active.get() == place).to_string()
                on:click=move |_| chosen.run(place)
            >
                <span>{label.clone()}</span>
                {(!detail.is_empty()).then(|| view! { <small>{detail}</small> })}
                {key_caps(keys)}
            </li>
        }
    };
    let is_empty = move || rows.read().is_empty();
    view! {
        <div class="finder">
            <input
                class="field"
                node_ref=field
                role="combobox"
                aria-label=label
                aria-expanded=move || (!is_empty()).to_string()
                aria-controls="found"
                aria-activedescendant=move || (!is_empty()).then(|| format!("found-{}", active.get()))
                placeholder=label
                autofocus
                autocomplete="off"
                spellcheck="false"
                on:input=move |event| {
                    active.set(0);
                    typed.run(event_target_value(&event));
                }
                on:keydown=pressed
            />
            <ul id="found" role="listbox" aria-label="Found" node_ref=list hidden=is_empty>
                {move || rows.get().into_iter().enumerate().map(row).collect_view()}
            </ul>
            <p class="muted" role="status">{move || note.get()}</p>
        </div>
    }
}

pub fn key_caps(keys: Vec<String>) -> impl IntoView {
    keys.into_iter().map(|key| view! { <kbd>{key}</kbd> }).collect_view()
}
