//! The Diff view: what the current pass did to the function's text.

use cutaway_core::passes::diff::Line;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::diff::diff_line;

#[component]
pub fn DiffView() -> impl IntoView {
    let page = Page::get();
    let lines = page.select(|state| state.screen.answers.diff.clone());
    let has_timeline = page.select(|state| state.has_timeline());
    move || {
        let words = match lines.get().filter(|lines| !lines.is_empty()) {
            Some(lines) => return listing(&lines).into_any(),
            None if has_timeline.get() => {
                "There are no passes to show yet. The timeline below says why."
            }
            None => "A diff needs passes: give a pipeline as the flags, or paste a log of dumps.",
        };
        view! { <p class="empty">{words}</p> }.into_any()
    }
}

pub fn listing(lines: &[Line]) -> impl IntoView + use<> {
    view! { <div class="diff" tabindex="0">{lines.iter().map(diff_line).collect_view()}</div> }
}
