//! A warp's lanes, with a line from each to the banks or sectors that it reaches.

use cutaway_core::view::panel::Item;
use cutaway_core::view::stepping::{MemoryUnit, WarpPicture};
use leptos::prelude::*;

use super::select_from_step;
use crate::widgets::desk::Desk;
use crate::widgets::sections::{items, prose};

// The picture's geometry, from the top.
const WIDTH: f64 = 288.0;
const LANE_BOTTOM: f64 = 8.0;
const UNIT_TOP: f64 = 52.0;
const UNIT_HEIGHT: f64 = 36.0;
/// The load of a full bar.
const FULL: u32 = 32;

#[component]
pub fn Warp() -> impl IntoView {
    let desk = Desk::get();
    let picture = select_from_step(desk.page, |it| it.warp.clone());
    move || picture.get().map(|picture| section(desk, picture))
}

fn section(desk: Desk, picture: WarpPicture) -> AnyView {
    let WarpPicture { caption, lanes, own_lane, units, legend, links, addresses } = picture;
    let (lane_width, unit_width) = (WIDTH / f64::from(lanes), WIDTH / units.len() as f64);
    let lane = |lane: u32| {
        let is_active = links.iter().any(|link| link.0 == lane);
        let class = if own_lane == Some(lane) {
            "lane own"
        } else if is_active {
            "lane"
        } else {
            "lane idle"
        };
        view! { <path class=class d=bar(f64::from(lane) * lane_width, 0.5, lane_width, LANE_BOTTOM) /> }
    };
    let link = |&(lane, unit): &(u32, usize)| {
        let (from, to) = ((f64::from(lane) + 0.5) * lane_width, (unit as f64 + 0.5) * unit_width);
        let class = if units[unit].is_costly { "link costly" } else { "link" };
        view! { <path class=class d=format!("M{from:.1} {LANE_BOTTOM}L{to:.1} {UNIT_TOP}") /> }
    };
    let unit = |(place, MemoryUnit { title, load, is_costly }): (usize, &MemoryUnit)| {
        let (left, share) =
            (place as f64 * unit_width, f64::from(FULL.min(*load)) / f64::from(FULL));
        let height = if *load == 0 { 0.0 } else { 2.0 + share * (UNIT_HEIGHT - 2.0) };
        view! {
            <g class=if *is_costly { "unit costly" } else { "unit" }>
                {leptos::svg::title().child(title.clone())}
                <path class="room" d=bar(left, UNIT_TOP, unit_width, UNIT_HEIGHT) />
                <path class="load" d=bar(left, UNIT_TOP, unit_width, height) />
            </g>
        }
    };
    let (lane_shapes, link_shapes) =
        ((0..lanes).map(lane).collect_view(), links.iter().map(link).collect_view());
    let (unit_shapes, label) = (units.iter().enumerate().map(unit).collect_view(), caption.plain());
    view! {
        <section class="warp" aria-label="Warp">
            <h2>"Warp"</h2>
            <p>{prose(desk, caption)}</p>
            <p class="aside">{format!("{lanes} lanes")}</p>
            <svg viewBox=format!("0 0 {WIDTH} {}", UNIT_TOP + UNIT_HEIGHT + 1.0) role="img" aria-label=label>
                {link_shapes} {lane_shapes} {unit_shapes}
            </svg>
            {items(desk, vec![Item::Aside(legend.into())])}
            <details><summary class="aside">"Each lane's address"</summary>{items(desk, vec![addresses])}</details>
        </section>
    }
    .into_any()
}

/// A rectangle, with a gap to its neighbours.
fn bar(left: f64, top: f64, width: f64, height: f64) -> String {
    let gap = (width / 8.0).min(1.0);
    format!("M{:.1} {top}h{2:.1}v{:.1}h-{2:.1}z", left + gap, height, width - 2.0 * gap)
}
