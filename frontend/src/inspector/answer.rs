//! The answer for the selected loop or operation, with which the inspector leads.

use cutaway_core::advice::Report;
use cutaway_core::prose;
use cutaway_core::view::advice::card;
use cutaway_core::view::panel::{Item, Section, code, line};
use cutaway_core::workspace::{Subject, View};
use cutaway_page::event::{Go, Setting};
use cutaway_page::state::Switch;
use leptos::prelude::*;

use super::fixes::Fixes;
use crate::host;
use crate::widgets::command::Command;
use crate::widgets::desk::Desk;
use crate::widgets::sections::{items, prose};

#[component]
pub fn AnswerCard() -> impl IntoView {
    let desk = Desk::get();
    let shown = desk.page.select(|state| state.subject().zip(state.latest_report().ok()));
    move || shown.get().map(|(subject, report)| untrack(|| answer(desk, &report, subject)))
}

fn answer(desk: Desk, report: &Report, subject: Subject) -> Option<AnyView> {
    let (page, Section { title, items: paragraphs }) =
        (desk.page, card::section(report, &subject)?);
    let remarks = card::remarks(report, &subject);
    let remarks = (!remarks.is_empty()).then(|| {
        let count = remarks.len();
        let label =
            page.select(move |state| format!("What {} said ({count})", state.compiler_word()));
        let said = items(desk, remarks.into_iter().map(Item::Aside).collect());
        view! { <details class="fold"><summary>{label}</summary>{said}</details> }
    });
    let source_loop = report.source_loop(&subject);
    let other_view = match page.peek(|state| state.view()) {
        View::Loops => source_loop.filter(|it| !it.hosts.is_empty()).map(|_| View::Graph),
        _ => source_loop.map(|_| View::Loops),
    };
    let way = other_view.map(|view| {
        let subject = subject.clone();
        let show = move |_| {
            page.send(Go::Subject(subject.clone()));
            page.send(Go::View(view));
            host::enter(".view");
        };
        let label =
            if view == View::Graph { "Show it on the graph" } else { "Show it among the loops" };
        view! { <p><button class="anchor muted" on:click=show>{label}</button></p> }
    });
    let command = page.select({
        let subject = subject.clone();
        move |state| state.commands_behind(&subject)
    });
    let cost = page.select({
        let subject = subject.clone();
        move |state| state.cost_of_loop(&subject)
    });
    let show_instructions = {
        let subject = subject.clone();
        move |_| {
            page.send(Go::Subject(subject.clone()));
            page.send(Go::View(View::Assembly));
            if !page.peek(|state| state.settings().is_on(&Switch::ASSEMBLY_GRAPH)) {
                page.send(Setting::Flip(Switch::ASSEMBLY_GRAPH));
            }
            host::enter(".view");
        }
    };
    let cost = view! {
        <p class="cost" hidden=move || cost.read().is_none()>
            {move || cost.get().map(|it| prose(desk, it.into()))}
            " "
            <button class="anchor muted" on:click=show_instructions>"Show its instructions"</button>
        </p>
    };
    let card = view! {
        <div class="answer">
            <section aria-label=title.clone()><h2>{title.clone()}</h2>{items(desk, paragraphs)}{cost}{way}</section>
            <Fixes subject />
            {remarks}
            <Command command of="this answer" />
        </div>
    };
    Some(card.into_any())
}

/// The verdict on the loop that the selection is in.
#[component]
pub fn EnclosingLoop() -> impl IntoView {
    let desk = Desk::get();
    let verdict = desk.page.select_from(|it| &it.inspection, |it| it.enclosing_loop.clone());
    move || {
        verdict.get().map(|verdict| view! { <p class="enclosing-loop">{prose(desk, verdict)}</p> })
    }
}

/// For each parameter that a "What if" edit has marked, the same mark in the source.
#[component]
pub fn CarriedMarks() -> impl IntoView {
    let desk = Desk::get();
    let marked = desk.page.select(|state| state.marked_parameters().to_vec());
    let offer = move |subject: Subject| {
        let Subject::NoAlias { parameter, .. } = &subject else { return None };
        let words = prose![
            "You have marked ",
            code(format!("%{parameter}")),
            " as not aliasing, in the IR alone."
        ];
        let title = "Carry it to the source";
        Some(view! {
            <div class="answer">
                <section aria-label=title><h2>{title}</h2>{items(desk, vec![line(words)])}</section>
                <Fixes subject />
            </div>
        })
    };
    move || marked.get().into_iter().map(offer).collect_view()
}
