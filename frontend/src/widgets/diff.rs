//! A line of a diff.

use cutaway_core::passes::diff::Line;
use leptos::prelude::*;

pub fn diff_line(line: &Line) -> impl IntoView + use<> {
    let (class, text) = match line {
        Line::Same(text) => ("same", text.clone()),
        Line::Removed(text) => ("removed", text.clone()),
        Line::Added(text) => ("added", text.clone()),
        Line::Skipped(count) => ("skipped", format!("{count} unchanged lines")),
        Line::Cut(count) => ("skipped", format!("{count} more lines, too many to show")),
    };
    view! { <div class=class>{text}</div> }
}
