//! The panel of the textbook algorithm that is stepped on the graph.

use cutaway_core::session::textbook::AlgorithmStep;
use cutaway_core::settings::WORKLIST;
use cutaway_core::textbook::{Algorithm, Order};
use cutaway_core::view::panel::{Prose, count};
use cutaway_core::view::textbook::Setup;
use cutaway_page::event::{AlgorithmSetting, Setting};
use cutaway_page::state::{Missing, Switch};
use leptos::prelude::*;

use super::interference::InterferencePicture;
use crate::page::Page;
use crate::widgets::chip::Chip;
use crate::widgets::desk::Desk;
use crate::widgets::hand_focus_up;
use crate::widgets::menu::Select;
use crate::widgets::sections::{items, prose};
use crate::widgets::stepper::Stepper;

fn send(page: Page, change: AlgorithmSetting) {
    page.send(Setting::Algorithm(change));
}

#[component]
pub fn AlgorithmPanel() -> impl IntoView {
    let page = Page::get();
    let algorithm = page.select(|state| Some(state.algorithm_step()?.setup.algorithm));
    move || algorithm.get().map(|algorithm| view! { <Panel algorithm /> })
}

/// A part of the step on screen.
fn part<T: Default + PartialEq + Send + Sync + 'static>(
    page: Page,
    part: fn(&AlgorithmStep) -> T,
) -> Memo<T> {
    page.select(move |state| state.algorithm_step().map(part).unwrap_or_default())
}

#[component]
fn Panel(algorithm: Algorithm) -> impl IntoView {
    let desk = Desk::get();
    let page = desk.page;
    let last = part(page, |it| it.last);
    let step = page.select(|state| {
        state.settings().algorithm_step().min(state.algorithm_step().map_or(0, |it| it.last))
    });
    let refusal = part(page, |it| it.shown.as_ref().err().cloned());
    let told = page.select(|state| {
        state.illustration().map(|it| (it.sentence.clone(), it.conclusion.clone()))
    });
    let told = move || {
        let (sentence, conclusion) = told.get()?;
        let conclusion = conclusion.map(|it| view! { <p class="conclusion">{prose(desk, it)}</p> });
        Some(view! { <p>{prose(desk, sentence)}</p> {conclusion} })
    };
    let worklists = page
        .select(|state| state.illustration().map(|it| it.worklists.clone()).unwrap_or_default());
    let worklist = move |(name, entries): (String, Prose)| view! { <dt>{name}</dt> <dd>{prose(desk, entries)}</dd> };
    let details =
        page.select(|state| state.illustration().map(|it| it.items.clone()).unwrap_or_default());
    let graph = page.select(|state| state.illustration().and_then(|it| it.interference.clone()));
    let close = move |event: leptos::ev::MouseEvent| {
        hand_focus_up(&event);
        send(page, AlgorithmSetting::Choose(None));
    };
    view! {
        <section class="algorithm" aria-label=algorithm.title()>
            <header>
                <h2>{algorithm.title()}</h2>
                <button class="icon-button" aria-label="Close the algorithm" on:click=close>"×"</button>
            </header>
            <Options algorithm />
            {move || refusal.get().map(|sentence| view! { <p>{sentence}</p> })}
            <div hidden=move || refusal.read().is_some()>
                <Stepper step last />
                <div class="told" aria-live="polite">{told}</div>
                <dl class="worklists" hidden=page.select(|state| state.settings().conceals(WORKLIST))>{move || worklists.get().into_iter().map(worklist).collect_view()}</dl>
                {move || graph.get().map(|graph| view! { <InterferencePicture graph /> })}
                {move || items(desk, details.get())}
            </div>
        </section>
        <RealAllocation />
    }
}

/// What changes the algorithm's steps.
#[component]
fn Options(algorithm: Algorithm) -> impl IntoView {
    let page = Page::get();
    let setup =
        page.select(move |state| state.settings().algorithm().unwrap_or(Setup::new(algorithm)));
    let orders = part(page, |it| it.orders.clone());
    let order = move |(order, steps): (Order, Option<u32>)| {
        let steps = steps.map_or("not run".to_owned(), |steps| count(steps as usize, "step"));
        view! {
            <button aria-pressed=move || (setup.get().order() == Some(order)).to_string() on:click=move |_| send(page, AlgorithmSetting::Order(order))>
                {order.title()} <small>{steps}</small>
            </button>
        }
    };
    let registers = (algorithm == Algorithm::Colouring).then(|| {
        let options = Vec::from_iter(
            (1..=Setup::MOST_REGISTERS).map(|it| (it.to_string(), count(it, "register"))),
        );
        let value = Signal::derive(move || setup.get().registers.to_string());
        let chosen = move |number: String| {
            send(page, AlgorithmSetting::Registers(number.parse().unwrap_or(1)))
        };
        view! { <Select label="Registers" options value chosen /> }
    });
    let offers_variables = part(page, |it| it.offers_variables);
    let hint = "Take the SSA values as the variables, in place of the stack slots";
    view! {
        <div class="orders" role="group" aria-label="Order" hidden=move || orders.read().iter().all(|it| it.1.is_none())>
            <For each=move || orders.get() key=|&(order, steps)| (order.name(), steps) children=order />
        </div>
        <div class="choices">
            {registers}
            {move || offers_variables.get().then(|| view! { <Chip switch=Switch::ALGORITHM_VALUES label="SSA values as variables" hint /> })}
        </div>
    }
}

/// The compiler's registers, beside those of the textbook allocator.
#[component]
fn RealAllocation() -> impl IntoView {
    let desk = Desk::get();
    let allocation = desk.page.select(|state| state.real_allocation());
    move || {
        let said = match allocation.get()? {
            Ok(said) => items(desk, said).into_any(),
            Err(Missing::Pending) => {
                view! { <p class="aside">"Waiting for the assembly…"</p> }.into_any()
            }
            Err(Missing::Failed(why)) => {
                view! { <p class="aside">{format!("This is not known: {why}.")}</p> }.into_any()
            }
        };
        Some(
            view! { <section aria-label="What LLVM chose"><h2>"What LLVM chose"</h2>{said}</section> },
        )
    }
}
