//! Draws the inspector's [`Section`]s. Every word goes into a text node.

use cutaway_core::view::panel::{Item, Piece, Prose, Section, Step, Tone};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;

use super::aliasing::AliasSwitches;
use super::what_if::WhatIfPanel;
use crate::app::App;
use crate::host::reveal_child;
use crate::passes::{CurrentPass, PassDetails};

/// The inspector of the views that show IR.
#[component]
pub fn IrInspector() -> impl IntoView {
    let app = App::get();
    let sections = Memo::new(move |_| match *app.subject.read() {
        Some(_) => app.inspection.read().sections.clone(),
        None => Vec::new(),
    });
    view! {
        <p class="empty" hidden=move || app.subject.read().is_some()>
            "Once a function is on screen, select a part of it, and it is explained here."
        </p>
        <CurrentPass />
        <WhatIfPanel><Sections sections /></WhatIfPanel>
        <AliasSwitches />
        <PassDetails />
    }
}

#[component]
pub fn Sections(#[prop(into)] sections: Signal<Vec<Section>>) -> impl IntoView {
    let app = App::get();
    let section = move |Section { title, items: all }| {
        let items = items(app, all);
        view! { <section aria-label=title.clone()><h2>{title.clone()}</h2>{items}</section> }
    };
    move || sections.get().into_iter().map(section).collect_view()
}

/// The class that gives a tone its colour.
pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Unsure => "unsure",
    }
}

pub fn items(app: App, all: Vec<Item>) -> Vec<AnyView> {
    all.into_iter().map(|each| item(app, each)).collect()
}

fn item(app: App, item: Item) -> AnyView {
    match item {
        Item::Line(line) => view! { <p>{prose(app, line)}</p> }.into_any(),
        Item::Aside(line) => view! { <p class="aside">{prose(app, line)}</p> }.into_any(),
        Item::Listing(text) => view! { <pre tabindex="0">{text}</pre> }.into_any(),
        Item::Table(headings, rows) => table(app, headings, rows),
        Item::Term(term) => view! { <cutaway-term of=term /> }.into_any(),
        Item::Steps(steps) => view! { <Story steps /> }.into_any(),
    }
}

fn table(app: App, headings: Vec<String>, rows: Vec<Vec<Prose>>) -> AnyView {
    let headings: Vec<_> = headings.into_iter().map(|it| view! { <th>{it}</th> }).collect();
    let cell = move |cell| view! { <td>{prose(app, cell)}</td> };
    let row = |row: Vec<Prose>| view! { <tr>{row.into_iter().map(cell).collect_view()}</tr> };
    let head = (!headings.is_empty()).then(|| view! { <tr>{headings}</tr> });
    view! { <table><tbody>{head}{rows.into_iter().map(row).collect_view()}</tbody></table> }
        .into_any()
}

pub fn prose(app: App, prose: Prose) -> Vec<AnyView> {
    prose.0.into_iter().map(|each| piece(app, each)).collect()
}

fn piece(app: App, piece: Piece) -> AnyView {
    match piece {
        Piece::Text(words) => words.into_any(),
        Piece::Strong(words) => view! { <strong>{words}</strong> }.into_any(),
        Piece::Code(code) => view! { <code>{code}</code> }.into_any(),
        Piece::Token(kind, code) => view! { <code class=kind.colour()>{code}</code> }.into_any(),
        Piece::Badge(tone, words) => {
            view! { <span class=format!("badge {}", tone_class(tone))>{words}</span> }.into_any()
        }
        Piece::Anchor(span, code) => {
            let select = move |event: MouseEvent| {
                event.prevent_default();
                event.stop_propagation();
                if event.shift_key() { app.select_second(span) } else { app.select(span) }
            };
            view! { <a class="anchor mono" href="#" on:click=select>{code}</a> }.into_any()
        }
        Piece::Link(address, words) => {
            view! { <a href=address target="_blank" rel="noreferrer">{words}</a> }.into_any()
        }
    }
}

/// Steps, of which the current one lights its places on the graph.
#[component]
fn Story(steps: Vec<Step>) -> impl IntoView {
    let app = App::get();
    let count = steps.len();
    let places = StoredValue::new(steps.iter().map(|step| step.places.clone()).collect::<Vec<_>>());
    let current = RwSignal::new(None::<usize>);
    let list = NodeRef::<html::Ol>::new();
    let go = move |step: Option<usize>| {
        let step = step.filter(|&step| step < count);
        current.set(step);
        if let Some((step, list)) = step.zip(list.get_untracked()) {
            reveal_child(&list, step);
        }
        app.lit.set(step.map(|step| places.read_value()[step].clone()).unwrap_or_default());
    };
    let forward = move || go(Some(current.get_untracked().map_or(0, |step| step + 1)));
    let back = move || go(current.get_untracked().unwrap_or(count).checked_sub(1));
    let pressed = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowDown" | "ArrowRight" => forward(),
            "ArrowUp" | "ArrowLeft" => back(),
            "Escape" => go(None),
            _ => return,
        }
        event.prevent_default();
    };
    let row = move |(place, Step { tone, what, why, .. }): (usize, Step)| {
        let is_current = move || current.get() == Some(place);
        view! {
            <li
                class=tone_class(tone)
                aria-current=move || is_current().then_some("step")
                on:click=move |_| go((!is_current()).then_some(place))
            >
                <p>{prose(app, what)}</p>
                {(!why.0.is_empty()).then(|| view! { <p class="aside">{prose(app, why)}</p> })}
            </li>
        }
    };
    view! {
        <div class="story" tabindex="-1" on:keydown=pressed>
            <div class="stepper">
                {move || current.get().map(|step| format!("{} of {count}", step + 1))}
                <button class="icon-button" aria-label="Previous step" on:click=move |_| back()>"‹"</button>
                <button class="icon-button" aria-label="Next step" on:click=move |_| forward()>"›"</button>
            </div>
            <ol class="steps" node_ref=list>{steps.into_iter().enumerate().map(row).collect_view()}</ol>
        </div>
    }
}
