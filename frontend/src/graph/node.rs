//! A node at reading size: real text, and of a long block only the rows in sight.

use std::collections::HashMap;

use cutaway_core::layout::Rect;
use cutaway_core::view::camera::Cover;
use cutaway_core::view::graph::overlay::Mark;
use cutaway_core::view::graph::{Action, Cursor, Node, Spot};
use leptos::prelude::*;

use super::canvas::Canvas;

/// The mark on each row and header that has one.
pub type Shading = Memo<HashMap<Spot, Mark>>;

pub fn px(length: impl Into<f64>) -> String {
    format!("{}px", length.into())
}

pub fn node_box(
    canvas: Canvas,
    node: &Node,
    index: usize,
    cover: Memo<Cover>,
    shading: Shading,
) -> impl IntoView + use<> {
    let Rect { x, y, width, height } = node.rect;
    let kept = StoredValue::new(node.clone());
    let rows = Memo::new(move |_| kept.read_value().rows_in(cover.get().rect));
    let header = (!node.title.is_empty()).then(|| {
        let runs = vec![(None, node.title.clone()), (Some("note"), node.note.clone())];
        strip(canvas, shading, Spot::header(index), "header", 0, runs)
    });
    let row = move |row: usize| {
        let node = kept.read_value();
        let content = &node.rows[row];
        let class = if matches!(content.action, Action::Select(_)) { "row" } else { "row more" };
        let lines = content.line.lines().join(&(None, "\n"));
        let runs = lines.into_iter().map(|(colour, text)| (colour, text.to_owned())).collect();
        strip(canvas, shading, Spot { node: index, row: Some(row) }, class, content.top, runs)
    };
    view! {
        <div
            class=format!("node {}", node.kind.class())
            data-node=index
            style:left=px(x)
            style:top=px(y)
            style:width=px(width)
            style:height=px(height)
            style:z-index=(2 * node.level + 1).to_string()
        >
            {header}
            <For each=move || rows.get() key=|row| *row children=row />
        </div>
    }
}

/// A header or a row.
fn strip(
    canvas: Canvas,
    shading: Shading,
    spot: Spot,
    class: &'static str,
    top: i32,
    runs: Vec<(Option<&'static str>, String)>,
) -> impl IntoView {
    let classes = move || {
        let shade = shading.read().get(&spot).map_or("", |mark| mark.shade.class());
        let cursor = if canvas.cursor.get() == Some(Cursor::Spot(spot)) { "cursor" } else { "" };
        format!("{class} {shade} {cursor}")
    };
    let tag =
        move || shading.read().get(&spot).map(|mark| mark.tag.clone()).filter(|it| !it.is_empty());
    let run =
        |(colour, text): (Option<&'static str>, String)| view! { <span class=colour>{text}</span> };
    view! {
        <div class=classes data-tag=tag style:top=px(top)>{runs.into_iter().map(run).collect_view()}</div>
    }
}
