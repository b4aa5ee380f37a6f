//! The rows of the Loops view. The table has the focus, and the keys move its selection.

use cutaway_core::advice::Report;
use cutaway_core::heat::percent;
use cutaway_core::view::advice::table::{self, LoopRow};
use cutaway_core::workspace::View;
use cutaway_page::event::Go;
use cutaway_page::{Shared, State};
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use super::heat::column_title;
use super::iterations::picture;
use crate::host;
use crate::page::Page;
use crate::widgets::cost::figures;
use crate::widgets::desk::Desk;
use crate::widgets::sections::{piece, prose};

/// How many rows Page Up and Page Down move by.
const PAGE: usize = 10;

#[component]
pub fn LoopTable(report: Memo<Option<Shared<Report>>>) -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let fixes = page.select(State::fixes_of_loops);
    let costs = page.select(State::cost_cells);
    let has_costs = move || !costs.read().is_empty();
    let (shares, order) = (page.select(State::heat_of_loops), page.select(State::order_of_loops));
    let heat_title = page.select(column_title);
    let has_heat = move || !shares.read().is_empty();
    let row_of = move |place: usize| order.read_untracked().iter().position(|&it| it == place);
    let selected = page.select(|state| {
        let (report, subject) = (state.latest_report().ok()?, state.subject()?);
        report.loops.iter().position(|it| it.answer.subject == subject)
    });
    let select = move |place: usize| {
        let report = report.get_untracked();
        if let Some(source_loop) = report.as_ref().and_then(|report| report.loops.get(place)) {
            page.send(Go::Subject(source_loop.answer.subject.clone()));
        }
    };
    let pressed = move |event: KeyboardEvent| {
        let (current, rows) = (selected.get_untracked().and_then(row_of), order.get_untracked());
        if let Some(&place) = row_for_key(&event, current, rows.len()).and_then(|row| rows.get(row))
        {
            select(place);
            if event.key() == "Enter" {
                show_graph(page);
            }
        }
    };
    let body = NodeRef::<html::Tbody>::new();
    Effect::new(move || {
        if let Some((body, row)) = body.get().zip(selected.get().and_then(row_of)) {
            host::reveal_child(&body, row);
        }
    });

    let row = move |(place, row): (usize, LoopRow)| {
        let LoopRow { name, file, depth, verdict, summary, trip_count, iterations } = row;
        let count = Memo::new(move |_| fixes.read().get(place).copied().unwrap_or(0));
        let choose = move |_| {
            select(place);
            desk.inspector.show();
        };
        view! {
            <tr
                id=row_id(place)
                aria-selected=move || (selected.get() == Some(place)).to_string()
                on:click=choose
                on:dblclick=move |_| show_graph(page)
            >
                <th scope="row" class:nested={depth > 0} style=("--depth", depth.to_string()) title=file>
                    <code>{name}</code>
                </th>
                <td>{move || piece(desk, table::verdict_badge(&verdict, count.get()))}</td>
                <td class="because">{prose(desk, summary)}{iterations.as_ref().map(picture)}</td>
                <td class="trip-count">{trip_count.map(|count| view! { <span>{prose(desk, count)}</span> })}</td>
                <td class="cycles" hidden=move || !has_costs()>{move || costs.read().get(place).cloned().map(figures)}</td>
                {move || shares.read().get(place).map(|&share| view! { <td class="share">{percent(share)}</td> })}
            </tr>
        }
    };
    let rows = move || {
        let rows = report.read().as_deref().map(table::rows).unwrap_or_default();
        // Out of the source's order, a loop is no longer below the one that holds it.
        let (order, in_source_order) = (order.get(), order.read().is_sorted());
        let ordered = order.into_iter().filter_map(|place| {
            let own = rows.get(place)?.clone();
            Some((place, LoopRow { depth: if in_source_order { own.depth } else { 0 }, ..own }))
        });
        ordered.map(|each| row(each).into_any()).collect_view()
    };
    view! {
        <table
            role="grid"
            aria-label="Loops"
            tabindex="0"
            aria-activedescendant=move || selected.get().map(row_id)
            hidden=move || fixes.read().is_empty()
            on:keydown=pressed
        >
            <thead>
                <tr>
                    {["Loop", "Verdict", "Because", "Iterations"].map(|it| view! { <th scope="col">{it}</th> })}
                    <th scope="col" hidden=move || !has_costs()>"Cycles an element"</th>
                    {move || has_heat().then(|| view! { <th scope="col">{heat_title}</th> })}
                </tr>
            </thead>
            <tbody node_ref=body>{rows}</tbody>
        </table>
    }
}

/// The row that a key selects, if it is one of a table's. Enter selects the `current` one again.
pub fn row_for_key(event: &KeyboardEvent, current: Option<usize>, rows: usize) -> Option<usize> {
    let last = rows.saturating_sub(1);
    let down = |rows: usize| current.map_or(0, |current| last.min(current + rows));
    let up = |rows: usize| current.map_or(last, |current| current.saturating_sub(rows));
    let place = match event.key().as_str() {
        _ if event.alt_key() || event.meta_key() || event.ctrl_key() => return None,
        "ArrowDown" => down(1),
        "ArrowUp" => up(1),
        "PageDown" => down(PAGE),
        "PageUp" => up(PAGE),
        "Home" => 0,
        "End" => last,
        "Enter" => current?,
        _ => return None,
    };
    event.prevent_default();
    Some(place)
}

fn row_id(place: usize) -> String {
    format!("loop-{place}")
}

pub fn show_graph(page: Page) {
    page.send(Go::View(View::Graph));
    host::enter(".view");
}
