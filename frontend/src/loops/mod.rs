//! The Loops view: a verdict for each loop of the source.

mod heat;
mod iterations;
mod project;
mod table;

use cutaway_core::advice::Report;
use cutaway_core::view::panel::{Item, Section, count};
use cutaway_page::state::Missing;
use cutaway_page::{Event, State};
use leptos::prelude::*;

use self::heat::{HeatControls, HeatSummary};
use self::project::{ProjectLoops, ScopeChips, unexplained_loop};
use self::table::LoopTable;
use crate::inspector::{AnswerCard, AppliedFix, TrialProgress};
use crate::page::Page;
use crate::widgets::cost::CpuPicker;
use crate::widgets::desk::Desk;
use crate::widgets::sections::{Sections, prose};

#[component]
pub fn LoopsView() -> impl IntoView {
    let page = Page::get();
    let is_of_project = page.select(State::shows_project_loops);
    let loops = move || match is_of_project.get() {
        true => untrack(ProjectLoops).into_any(),
        false => untrack(OwnLoops).into_any(),
    };
    view! { <div class="loops-view">{page.peek(State::has_project).then(ScopeChips)}{loops}</div> }
}

#[component]
fn OwnLoops() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let missing = page.select(|state| state.latest_report().err());
    let report = page.select(|state| state.latest_report().ok());
    let caveats = move |report: &Report| {
        let caveat = |it| view! { <p class="caveat">{prose(desk, Into::into(it))}</p> };
        report.caveats.iter().map(caveat).collect_view()
    };
    let untried = page.select(|state| match state.count_untried_loops() {
        0 => None,
        untried => Some(format!(
            "Time ran out for {}. Select one to try it alone.",
            count(untried, "loop")
        )),
    });
    let no_costs = page.select(State::cost_failure);
    view! {
        <div class="loops">
            {move || missing.get().map(|missing| excuse(page, missing))}
            <header hidden=move || missing.read().is_some()>
                <p class="headline" role="status">{page.select(State::loops_headline)}</p>
                <TrialProgress missing=page.select(State::missing_trials_of_loops) />
                {move || untried.get().map(|words| view! { <p class="trials">{words}</p> })}
                {move || no_costs.get().map(|why| view! { <p class="trials">{format!("There are no estimates: {why}.")}</p> })}
                <CpuPicker />
                <HeatControls />
            </header>
            <HeatSummary />
            {move || report.read().as_deref().map(caveats)}
            <LoopTable report />
        </div>
    }
}

fn excuse(page: Page, missing: Missing) -> AnyView {
    let Missing::Failed(reason) = missing else {
        return view! { <p class="empty" role="status">"Asking the compiler about each loop…"</p> }
            .into_any();
    };
    view! {
        <div class="empty">
            <p role="status">{format!("There are no verdicts: {reason}.")}</p>
            <button
                class="button"
                hidden=page.select(|state| !state.can_compile())
                on:click=move |_| page.send(Event::Recompile)
            >
                "Compile again"
            </button>
        </div>
    }
    .into_any()
}

#[component]
pub fn LoopsInspector() -> impl IntoView {
    let hint = Page::get().select(|state| {
        let words = "Select a row, or click in a loop of the source, for the reason behind its \
            verdict and the fixes that were tried.";
        let hint = || Section::new("No loop is selected", [Item::Aside(words.into())]);
        Vec::from_iter(unexplained_loop(state).or_else(|| state.subject().is_none().then(hint)))
    });
    view! { <AppliedFix /> <AnswerCard /> <Sections sections=hint /> }
}
