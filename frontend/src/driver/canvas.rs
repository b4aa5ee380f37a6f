//! The picture: lanes, job frames, wires and cards.

use cutaway_core::layout::Rect;
use cutaway_core::view::driver::{Card, Change, Lane, Picture, Side};
use cutaway_core::view::graph::Path;
use leptos::prelude::*;

use super::Driver;
use crate::viewport::{Lens, Viewport};

/// The viewport keeps room for buttons above a picture. Ours are outside it, and we use that room.
const SPARE_TOP: i32 = 40;

#[component]
pub fn Canvas() -> impl IntoView {
    let driver = Driver::get();
    let app = driver.app;
    let picture = driver.picture;
    let bounds = Memo::new(move |_| {
        let whole = picture.read().as_ref().map(|it| it.bounds).unwrap_or_default();
        Rect { y: SPARE_TOP, height: (whole.height - SPARE_TOP).max(0), ..whole }
    });
    let lens = Lens::new(bounds.into());
    Effect::new(move || {
        let whole = bounds.get();
        let screen = lens.camera.get_untracked().width as i32;
        lens.open(Rect { width: whole.width.min(screen - 2 * SPARE_TOP), height: 1, ..whole });
        if driver.compared.read_untracked().is_some() {
            lens.steer(|camera| camera.fitted(whole));
        }
    });

    let hovered = RwSignal::new(None::<usize>);
    let selected = Memo::new(move |_| {
        let pick = driver.pick.get()?;
        picture.read().as_ref().ok()?.card(pick.run, pick.id)
    });
    Effect::new(move || {
        let picture = picture.read();
        let card =
            hovered.get().or(selected.get()).and_then(|at| picture.as_ref().ok()?.cards.get(at));
        let card = card.filter(|card| card.pick.run == 0 && !driver.run.read().is_empty());
        let marks = card.map(|card| card.causes.clone()).unwrap_or_default();
        app.flag_marks.set(marks.clone());
        driver.marks.set(marks);
    });
    let pointed = Memo::new(move |_| driver.pointed.get().or(app.flag_pointed.get()));
    let cards = Cards { driver, lens, hovered, selected, pointed };
    let draw = move || picture.get().ok().map(|picture| drawing(picture, cards));
    view! {
        <Viewport lens label="Driver graph">{draw}</Viewport>
        {move || picture.get().err().map(|why| view! { <p class="empty">{why}". Fold them above."</p> })}
    }
}

fn drawing(picture: Picture, cards: Cards) -> impl IntoView {
    let (mut wires, mut heads) = (Path::default(), Path::default());
    for wire in &picture.wires {
        wires.wire(wire);
        heads.head(wire);
    }
    let lane = |Lane { rect, title, side }| {
        let name = view! { <h3>{title}</h3> };
        placed(rect, format!("lane {}", side_class(side)), name.into_any())
    };
    let frame = |rect| placed(rect, "job-frame".into(), ().into_any());
    let heading =
        |(rect, words): (Rect, String)| placed(rect, "run-heading".into(), words.into_any());
    view! {
        {picture.headings.into_iter().map(heading).collect_view()}
        {picture.lanes.into_iter().map(lane).collect_view()}
        {picture.jobs.into_iter().map(frame).collect_view()}
        <svg class="driver-wires" aria-hidden="true">
            <path d=wires.0 />
            <path class="heads" d=heads.0 />
        </svg>
        {picture.cards.into_iter().enumerate().map(|(at, card)| cards.draw(at, card)).collect_view()}
    }
}

fn placed(rect: Rect, class: String, content: AnyView) -> impl IntoView {
    let [left, top, width, height] =
        [rect.x, rect.y, rect.width, rect.height].map(|px| format!("{px}px"));
    view! {
        <div class=class style:left=left style:top=top style:width=width style:height=height>{content}</div>
    }
}

fn side_class(side: Side) -> &'static str {
    match side {
        Side::Host => "host",
        Side::Device => "device",
    }
}

/// What every card reacts to.
#[derive(Clone, Copy)]
struct Cards {
    driver: Driver,
    lens: Lens,
    hovered: RwSignal<Option<usize>>,
    selected: Memo<Option<usize>>,
    pointed: Memo<Option<u32>>,
}

impl Cards {
    fn draw(self, at: usize, card: Card) -> impl IntoView {
        let Card { rect, pick, members, title, term, detail, side, change, causes } = card;
        let is_selected = move || self.selected.get() == Some(at);
        let is_lit = move || {
            let pointed = self.pointed.get().filter(|_| pick.run == 0);
            pointed.is_some_and(|byte| causes.iter().any(|cause| cause.contains(byte)))
        };
        let (change, mark) = match change {
            Change::Same => ("", None),
            Change::Removed => ("removed", Some("only A")),
            Change::Added => ("added", Some("only B")),
        };
        let count = (members.len() > 1).then(|| format!("×{}", members.len()));
        let class = format!(
            "step {} {change} {}",
            side_class(side),
            count.as_ref().map_or("", |_| "stack")
        );
        let button = view! {
            <button
                data-term=term
                class:lit=is_lit
                aria-pressed=move || is_selected().to_string()
                on:click=move |_| self.driver.select((!is_selected()).then_some(pick))
                on:keyup=move |_| self.lens.steer(|camera| camera.revealing(rect))
                on:mouseenter=move |_| self.hovered.set(Some(at))
                on:mouseleave=move |_| self.hovered.set(None)
            >
                <strong>{title}</strong>
                " "
                <code>{detail}</code>
                {count.map(|count| view! { <span class="count">{count}</span> })}
                {mark.map(|mark| view! { <span class="change">{mark}</span> })}
            </button>
        };
        placed(rect, class, button.into_any())
    }
}
