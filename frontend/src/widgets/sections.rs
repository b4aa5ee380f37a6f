//! Draws the inspector's [`Section`]s. Every word goes into a text node.

use cutaway_core::session::Pane;
use cutaway_core::view::panel::{Item, Piece, Prose, Section, Step, Tone};
use cutaway_page::event::{Go, InterpreterEvent, Move};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;

use super::desk::Desk;
use super::hand_focus_up;
use crate::host::reveal_child;

#[component]
pub fn Sections(#[prop(into)] sections: Signal<Vec<Section>>) -> impl IntoView {
    let desk = Desk::get();
    let section = move |Section { title, items: all }| {
        let items = items(desk, all);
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

pub fn items(desk: Desk, all: Vec<Item>) -> Vec<AnyView> {
    all.into_iter().map(|each| item(desk, each)).collect()
}

fn item(desk: Desk, item: Item) -> AnyView {
    match item {
        Item::Line(line) => view! { <p>{prose(desk, line)}</p> }.into_any(),
        Item::Aside(line) => view! { <p class="aside">{prose(desk, line)}</p> }.into_any(),
        Item::Listing(text) => view! { <pre tabindex="0">{text}</pre> }.into_any(),
        Item::Table(headings, rows) => table(desk, headings, rows),
        Item::More(number, rest) => {
            let words = format!("and {number} more");
            unfolding(words, "anchor aside more", move || items(desk, rest.clone()))
        }
        Item::Term(term) => view! { <cutaway-term of=term /> }.into_any(),
        Item::Steps(steps) => view! { <Story steps /> }.into_any(),
    }
}

/// A button that gives way to the rest of a list, which is drawn only then.
fn unfolding(
    words: String,
    class: &'static str,
    rest: impl Fn() -> Vec<AnyView> + Send + 'static,
) -> AnyView {
    let is_unfolded = RwSignal::new(false);
    let unfold = move |event: MouseEvent| {
        event.stop_propagation();
        hand_focus_up(&event);
        is_unfolded.set(true);
    };
    view! {
        <button class=class hidden=is_unfolded on:click=unfold>{words}</button>
        {move || is_unfolded.get().then(&rest)}
    }
    .into_any()
}

fn table(desk: Desk, headings: Vec<String>, rows: Vec<Vec<Prose>>) -> AnyView {
    let headings: Vec<_> = headings.into_iter().map(|it| view! { <th>{it}</th> }).collect();
    let cell = move |cell| view! { <td>{prose(desk, cell)}</td> };
    let row = |row: Vec<Prose>| view! { <tr>{row.into_iter().map(cell).collect_view()}</tr> };
    let head = (!headings.is_empty()).then(|| view! { <tr>{headings}</tr> });
    view! { <table><tbody>{head}{rows.into_iter().map(row).collect_view()}</tbody></table> }
        .into_any()
}

pub fn prose(desk: Desk, prose: Prose) -> Vec<AnyView> {
    prose.0.into_iter().map(|each| piece(desk, each)).collect()
}

/// Whether code fits on a line of any pane, so that it need not break, as `a->b` would at its dash.
fn is_short(code: &str) -> bool {
    code.len() <= 20
}

pub fn piece(desk: Desk, piece: Piece) -> AnyView {
    match piece {
        Piece::Text(words) => words.into_any(),
        Piece::Strong(words) => view! { <strong>{words}</strong> }.into_any(),
        Piece::Code(code) => {
            view! { <code class:unbroken=is_short(&code)>{code.clone()}</code> }.into_any()
        }
        Piece::Token(kind, code) => view! { <code class=kind.colour()>{code}</code> }.into_any(),
        Piece::Badge(tone, words) => {
            view! { <span class=format!("badge {}", tone_class(tone))>{words}</span> }.into_any()
        }
        Piece::Anchor(span, code) => {
            let select = move |event: MouseEvent| {
                event.prevent_default();
                event.stop_propagation();
                hand_focus_up(&event);
                let alone = Go::Select([span].into_iter().collect());
                desk.page.send(if event.shift_key() { Go::Toggle(span) } else { alone });
            };
            view! { <a class="anchor mono" href="#" on:click=select>{code}</a> }.into_any()
        }
        Piece::Operand(instruction, register, name) => {
            let select = move |event: MouseEvent| {
                event.prevent_default();
                hand_focus_up(&event);
                desk.page.send(Go::Select([instruction, register].into_iter().collect()));
            };
            view! { <a class="anchor mono" href="#" title="Show only this register" on:click=select>{name}</a> }.into_any()
        }
        Piece::Source(position, code) => {
            let place = format!("{}:{}:{}", position.file, position.line, position.column);
            if desk.page.peek(|state| !state.can_show_file(&position.file)) {
                return view! { <code title=place>{code}</code> }.into_any();
            }
            let show = move |event: MouseEvent| {
                event.prevent_default();
                event.stop_propagation();
                desk.show_source(position.clone());
            };
            view! { <a class="anchor mono" class:unbroken=is_short(&code) href="#" title=place on:click=show>{code.clone()}</a> }
                .into_any()
        }
        Piece::Subject(subject, words) => {
            let select = move |event: MouseEvent| {
                event.prevent_default();
                hand_focus_up(&event);
                desk.page.send(Go::Subject(subject.clone()));
            };
            view! { <a class="anchor" href="#" on:click=select>{words}</a> }.into_any()
        }
        Piece::Function(index, name) => {
            let turn = move |event: MouseEvent| {
                event.prevent_default();
                hand_focus_up(&event);
                desk.page.send(Go::Function(index));
            };
            view! { <a class="anchor mono" href="#" on:click=turn>{name}</a> }.into_any()
        }
        Piece::Elsewhere { line, column, code } => {
            let select = move |event: MouseEvent| {
                event.prevent_default();
                hand_focus_up(&event);
                desk.page.send(Go::Place { pane: Pane::Ir, line, column });
            };
            view! { <a class="anchor mono" href="#" on:click=select>{code}</a> }.into_any()
        }
        Piece::RunStep { step, thread, words } => {
            let go = move |event: MouseEvent| {
                event.prevent_default();
                hand_focus_up(&event);
                desk.page.send(InterpreterEvent::Thread(thread));
                desk.page.send(Move::To(step));
            };
            view! { <a class="anchor unbroken" href="#" on:click=go>{words}</a> }.into_any()
        }
        Piece::More(words, rest) => unfolding(words, "anchor", move || prose(desk, rest.clone())),
        Piece::Link(address, words) => {
            view! { <a href=address target="_blank" rel="noreferrer">{words}</a> }.into_any()
        }
    }
}

/// Steps, of which the current one lights its places on the graph.
#[component]
fn Story(steps: Vec<Step>) -> impl IntoView {
    let desk = Desk::get();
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
        desk.lit.set(step.map(|step| places.read_value()[step].clone()).unwrap_or_default());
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
                <p>{prose(desk, what)}</p>
                {(!why.0.is_empty()).then(|| view! { <p class="aside">{prose(desk, why)}</p> })}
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
