//! The picture: lanes, job frames, wires and cards.

use cutaway_core::layout::Rect;
use cutaway_core::view::driver::{Card, Change, Lane, Picture, Side};
use cutaway_core::view::graph::Path;
use cutaway_page::event::Setting;
use leptos::prelude::*;

use super::select;
use crate::widgets::desk::Desk;
use crate::widgets::viewport::{Lens, Viewport};

/// The room beside a picture that is wider than the screen.
const MARGIN: i32 = 40;

#[component]
pub fn Canvas() -> impl IntoView {
    let desk = Desk::get();
    let picture = select(|driver| Some(driver.picture.clone()));
    let is_compared = select(|driver| driver.plan.compared.is_some());
    let bounds = Memo::new(move |_| {
        picture.get().and_then(|it| Some(Result::as_ref(&it).ok()?.bounds)).unwrap_or_default()
    });
    let lens = Lens::new(bounds.into());
    Effect::new(move || {
        let whole = bounds.get();
        let screen = lens.camera.get_untracked().width as i32;
        if is_compared.get() {
            lens.open_whole();
        } else {
            lens.open(Rect { width: whole.width.min(screen - 2 * MARGIN), height: 1, ..whole });
        }
    });

    let hovered = RwSignal::new(None::<usize>);
    let selected = select(|driver| {
        let pick = driver.pick?;
        Result::as_ref(&driver.picture).ok()?.card(pick.run, pick.id)
    });
    let is_outdated = select(|driver| driver.run.is_empty());
    Effect::new(move || {
        let (picture, place) = (picture.get(), hovered.get().or(selected.get()));
        let card = picture.as_deref().and_then(|it| it.as_ref().ok()?.cards.get(place?));
        let card = card.filter(|card| card.pick.run == 0 && !is_outdated.get());
        desk.lit_flags.set(card.map(|card| card.causes.clone()).unwrap_or_default());
    });
    let cards = Cards { desk, lens, hovered, selected };
    let draw = move || Some(drawing(Result::as_ref(&*picture.get()?).ok()?.clone(), cards));
    let refusal = move || Result::as_ref(&*picture.get()?).err().cloned();
    view! {
        <Viewport lens label="Driver graph">{draw}</Viewport>
        {move || refusal().map(|why| view! { <p class="empty">{why}". Fold them above."</p> })}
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
    desk: Desk,
    lens: Lens,
    hovered: RwSignal<Option<usize>>,
    selected: Memo<Option<usize>>,
}

impl Cards {
    fn draw(self, at: usize, card: Card) -> impl IntoView {
        let Card { rect, pick, members, title, term, detail, side, change, causes } = card;
        let is_selected = move || self.selected.get() == Some(at);
        let is_lit = move || {
            let pointed = self.desk.pointed_flag.get().filter(|_| pick.run == 0);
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
                on:click=move |_| self.desk.page.send(Setting::DriverPick((!is_selected()).then_some(pick)))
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
