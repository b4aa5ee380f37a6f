//! The search box. Matches are shaded as the user types, and Enter goes from one to the next.

use cutaway_core::session::graph;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::canvas::Canvas;

#[component]
pub fn Search(canvas: Canvas) -> impl IntoView {
    let query = RwSignal::new(String::new());
    let answer = canvas.app.query(move || Some(requests::Search(query.get())));
    // Enter was pressed before the answer came.
    let waiting = StoredValue::new(false);
    let position = move || {
        let selected = canvas.app.selection.get().first?;
        canvas.found.read().iter().position(|&span| span == selected)
    };
    let advance = move |backward: bool| {
        let found = canvas.found.get();
        let next = match (position(), backward) {
            (None, false) => 0,
            (Some(index), false) => index + 1,
            (index, true) => (index.unwrap_or(0) + found.len()).saturating_sub(1),
        };
        let Some(&span) = found.get(next % found.len().max(1)) else { return };
        canvas.jump_to(span);
        if let Some(rect) = canvas.scene.get().and_then(|it| Some(it.rect(it.find(span)?))) {
            canvas.lens.steer(|camera| camera.reading(rect));
        }
    };
    let is_answered =
        move || answer.get().is_some_and(|answer| answer.query == query.get_untracked());
    Effect::new(move || {
        canvas.found.set(answer.get().map(|answer| answer.spans.clone()).unwrap_or_default());
        if is_answered() && waiting.try_update_value(std::mem::take) == Some(true) {
            untrack(|| advance(false));
        }
    });
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if is_answered() => advance(event.shift_key()),
        "Enter" => waiting.set_value(true),
        "Escape" => {
            query.set(String::new());
            canvas.lens.focus();
        }
        _ => {}
    };
    let tally = move || match (canvas.found.read().len(), position()) {
        _ if query.read().trim().is_empty() => String::new(),
        (0, _) => "none".to_owned(),
        (all, None) => all.to_string(),
        (all, Some(index)) => format!("{}/{all}", index + 1),
    };
    view! {
        <div class="search field">
            <input
                id="graph-search"
                type="text"
                role="searchbox"
                placeholder="Find  /"
                aria-label="Find in the graph"
                title="A value, a block, an opcode, a source line (:12) or any text"
                autocomplete="off"
                spellcheck="false"
                prop:value=query
                on:input=move |event| query.set(event_target_value(&event))
                on:keydown=key
            />
            <output>{tally}</output>
        </div>
    }
}
