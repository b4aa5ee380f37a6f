//! Paints the interference graph of the textbook allocator.

use cutaway_core::view::graph::shorten;
use cutaway_core::view::textbook::{InterferenceGraph, LiveRange, RangeState};
use cutaway_page::event::Go;
use leptos::prelude::*;

use crate::page::Page;

/// The radius of the circle that the nodes lie on, and that of a node.
const RING: f64 = 80.0;
const NODE: f64 = 10.0;
/// The longest name beside a node, in characters.
const COLUMNS: usize = 10;
/// How many colours the style sheet has. A node also shows its register's name.
const COLOURS: usize = 6;

#[component]
pub fn InterferencePicture(graph: InterferenceGraph) -> impl IntoView {
    let page = Page::get();
    let at = |place: usize, radius: f64| {
        let (x, y) = graph.direction(place);
        ((x * radius).round(), (y * radius).round())
    };
    let edge = |&(from, to, stands_out): &(usize, usize, bool)| {
        let ((x1, y1), (x2, y2)) = (at(from, RING), at(to, RING));
        let is_out = [from, to].iter().any(|&end| graph.ranges[end].state == RangeState::Stacked);
        view! { <line class:strong=stands_out class:stacked=is_out x1=x1 y1=y1 x2=x2 y2=y2 /> }
    };
    let node = |(place, range): (usize, &LiveRange)| {
        let (class, sign) = match range.state {
            RangeState::Waiting => (String::new(), String::new()),
            RangeState::Stacked => ("stacked".to_owned(), String::new()),
            RangeState::Coloured(register) => {
                (format!("colour-{}", register % COLOURS), range.state.words())
            }
            RangeState::Spilled => ("spilled".to_owned(), "×".to_owned()),
        };
        let ((x, y), (name_x, name_y)) = (at(place, RING), at(place, RING + NODE + 7.0));
        let side = if name_x.abs() < 4.0 {
            "middle"
        } else if name_x < 0.0 {
            "end"
        } else {
            "start"
        };
        let name = shorten(&range.name, COLUMNS).into_owned();
        let span = range.span;
        view! {
            <g class=format!("range {class}") class:current=range.is_current on:click=move |_| page.send(Go::Select([span].into_iter().collect()))>
                {leptos::svg::title().child(range.name.clone())}
                <circle cx=x cy=y r=NODE />
                <text class="register" x=x y=y>{sign}</text>
                <text x=name_x y=name_y text-anchor=side>{name}</text>
            </g>
        }
    };
    let states =
        Vec::from_iter(graph.ranges.iter().map(|it| format!("{}: {}", it.name, it.state.words())));
    view! {
        <figure class="interference">
            <svg viewBox="-158 -106 316 212" role="img" aria-label=format!("Interference graph. {}.", states.join("; "))>
                {graph.edges.iter().map(edge).collect_view()}
                {graph.ranges.iter().enumerate().map(node).collect_view()}
            </svg>
            <figcaption class="aside">{graph.caption.clone()}</figcaption>
        </figure>
    }
}
