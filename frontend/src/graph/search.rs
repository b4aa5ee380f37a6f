//! The search box. Matches are shaded as the user types, and Enter goes from one to the next.

use cutaway_page::event::Go;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::canvas::Canvas;

#[component]
pub fn Search(canvas: Canvas) -> impl IntoView {
    let page = canvas.page;
    let query = page.select(|state| state.graph_search.clone());
    let found = page.select_from(|it| &it.matches, |it| it.spans.clone());
    let is_answered = page.select(|state| {
        state.screen.answers.matches.as_ref().is_some_and(|it| it.query == state.graph_search)
    });
    // Enter was pressed before the answer came.
    let waiting = StoredValue::new(false);
    let position = move || {
        let selected = canvas.selection.get().first?;
        found.read().iter().position(|&span| span == selected)
    };
    let advance = move |backward: bool| {
        let found = found.get();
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
    Effect::new(move || {
        if is_answered.get() && waiting.try_update_value(std::mem::take) == Some(true) {
            untrack(|| advance(false));
        }
    });
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if is_answered.get() => advance(event.shift_key()),
        "Enter" => waiting.set_value(true),
        "Escape" => {
            page.send(Go::FindInGraph(String::new()));
            canvas.lens.focus();
        }
        _ => {}
    };
    let tally = move || match (found.read().len(), position()) {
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
                on:input=move |event| page.send(Go::FindInGraph(event_target_value(&event)))
                on:keydown=key
            />
            <output>{tally}</output>
        </div>
    }
}
