//! The Loops view over a whole project. Its rows come as the units finish.

use cutaway_core::advice::SurveyedLoop;
use cutaway_core::heat::percent;
use cutaway_core::view::advice::table::verdict_badge;
use cutaway_core::view::panel::{Item, Section, count};
use cutaway_core::workspace::Position;
use cutaway_page::State;
use cutaway_page::event::{ProjectEvent, Setting};
use cutaway_page::state::{Destination, Opening, ProjectLoop, SurveyStatus, Switch, Target};
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use super::heat::{HeatControls, HeatSummary, column_title};
use super::table::{row_for_key, show_graph};
use crate::host;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::sections::piece;

/// How many rows are shown at first, and how many more after each click.
const ROWS: usize = 100;

/// Chooses between the loops of the file and those of the project.
#[component]
pub fn ScopeChips() -> impl IntoView {
    let page = Page::get();
    let is_of_project = page.select(State::shows_project_loops);
    let chip = move |(label, of_project): (&'static str, bool)| {
        let choose = move |_| {
            if is_of_project.get_untracked() != of_project {
                page.send(Setting::Flip(Switch::PROJECT_LOOPS));
            }
        };
        let is_pressed = move || (is_of_project.get() == of_project).to_string();
        view! { <button class="chip" aria-pressed=is_pressed on:click=choose>{label}</button> }
    };
    view! {
        <div class="loops-scope" role="group" aria-label="Loops of">
            {[("Whole project", true), ("This file", false)].map(chip)}
        </div>
    }
    .into_any()
}

#[component]
pub fn ProjectLoops() -> impl IntoView {
    let page = Page::get();
    let (all, words) = (page.select(State::project_loops), RwSignal::new(String::new()));
    let matching = Memo::new(move |_| {
        let words = words.get().to_lowercase();
        Vec::from_iter(all.read().iter().filter(|it| matches(&it.surveyed, &words)).cloned())
    });
    let limit = RwSignal::new(ROWS);
    let rows =
        Memo::new(move |_| Vec::from_iter(matching.read().iter().take(limit.get()).cloned()));
    let hidden = move || matching.read().len().saturating_sub(limit.get());
    view! {
        <div class="loops of-project">
            <header>
                <p class="headline">{page.select(State::project_headline)}</p>
                <Progress />
                <input
                    class="field"
                    aria-label="Filter the loops"
                    placeholder="Filter by file, function or verdict"
                    spellcheck="false"
                    on:input=move |event| words.set(event_target_value(&event))
                />
                <HeatControls />
            </header>
            <HeatSummary />
            <FailedUnits />
            <Table rows />
            <button class="button more" hidden=move || hidden() == 0 on:click=move |_| *limit.write() += ROWS>
                {move || format!("Show more of the other {}", hidden())}
            </button>
        </div>
    }
    .into_any()
}

fn matches(
    SurveyedLoop { position, function, verdict, summary, .. }: &SurveyedLoop,
    words: &str,
) -> bool {
    let text = format!("{} {function} {} {summary}", position.file, verdict.label()).to_lowercase();
    words.split_whitespace().all(|word| text.contains(word))
}

#[component]
fn Progress() -> impl IntoView {
    let page = Page::get();
    let status = page.select(|state| state.survey_status().clone());
    let is_running =
        move || matches!(status.get(), SurveyStatus::Starting | SurveyStatus::Running { .. });
    let words = page.select(|state| match (state.survey_status(), state.count_surveyed()) {
        (SurveyStatus::Starting, _) => "Compiling…".into(),
        (SurveyStatus::Running { done, total }, _) => format!("Compiled {done} of {total} units…"),
        (SurveyStatus::Finished, units) => format!("Compiled {}.", count(units, "unit")),
        (SurveyStatus::Cancelled, units) => format!("Cancelled after {}.", count(units, "unit")),
        (SurveyStatus::Failed(reason), _) => format!("Stopped: {reason}."),
    });
    let press = move |_| {
        page.send(if is_running() {
            ProjectEvent::CancelSurvey
        } else {
            ProjectEvent::ResumeSurvey
        })
    };
    let label = move || match status.get() {
        SurveyStatus::Starting | SurveyStatus::Running { .. } => "Cancel",
        SurveyStatus::Finished => "Look for changes",
        SurveyStatus::Cancelled | SurveyStatus::Failed(_) => "Continue",
    };
    view! {
        <p class="trials" class:pending=is_running>
            <span role="status">{words}</span> " " <button class="anchor" on:click=press>{label}</button>
        </p>
    }
    .into_any()
}

#[component]
fn FailedUnits() -> impl IntoView {
    let page = Page::get();
    let failed = page.select(State::failed_units);
    let unit = move |(file, reason): (String, String)| {
        let destination = Destination { file: file.clone(), unit: None, target: Target::File };
        let open = move |_| page.send(Opening::Project(destination.clone()));
        view! { <p><button class="anchor mono" on:click=open>{file}</button> " " {reason}</p> }
    };
    view! {
        <details class="caveat" hidden=move || failed.read().is_empty()>
            <summary>{move || format!("{} did not compile", count(failed.read().len(), "unit"))}</summary>
            {move || failed.get().into_iter().take(ROWS).map(unit).collect_view()}
        </details>
    }
    .into_any()
}

#[component]
fn Table(rows: Memo<Vec<ProjectLoop>>) -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let selected = page.select(State::selected_project_loop);
    let place = move || {
        let selected = selected.get()?;
        rows.read().iter().position(|it| it.surveyed.position == selected)
    };
    let pressed = move |event: KeyboardEvent| {
        let rows = rows.get_untracked();
        match row_for_key(&event, untrack(place), rows.len()).and_then(|place| rows.get(place)) {
            Some(_) if event.key() == "Enter" => show_graph(page),
            Some(row) => page.send(Opening::Project(row.destination())),
            None => {}
        }
    };
    let body = NodeRef::<html::Tbody>::new();
    Effect::new(move || {
        if let (Some(body), Some(_), Some(place)) = (body.get(), selected.get(), untrack(place)) {
            host::reveal_child(&body, place);
        }
    });
    let key = |it: &ProjectLoop| {
        (it.unit.clone(), it.surveyed.position.clone(), it.surveyed.summary.clone())
    };
    let children = move |project_loop| row(desk, project_loop, rows, selected);
    view! {
        <table
            role="grid"
            aria-label="Loops of the project"
            tabindex="0"
            aria-activedescendant=move || selected.get().filter(|_| place().is_some()).map(|it| row_id(&it))
            hidden=move || rows.read().is_empty()
            on:keydown=pressed
        >
            <thead>
                <tr>
                    {["Loop", "Verdict", "Because"].map(|it| view! { <th scope="col">{it}</th> })}
                    <th scope="col" title="By the profile, or else LLVM's estimate of the work in one call of each function">{page.select(column_title)}</th>
                </tr>
            </thead>
            <tbody node_ref=body><For each=move || rows.get() key children /></tbody>
        </table>
    }
    .into_any()
}

fn row(
    desk: Desk,
    project_loop: ProjectLoop,
    rows: Memo<Vec<ProjectLoop>>,
    selected: Memo<Option<Position>>,
) -> AnyView {
    let destination = project_loop.destination();
    let SurveyedLoop { position, function, verdict, summary, .. } = project_loop.surveyed;
    let (id, place) = (row_id(&position), format!("{}:{}", position.file, position.line));
    let position = StoredValue::new(position);
    let is_own = move |other: &Position| position.try_with_value(|own| own == other) == Some(true);
    let share = move || {
        rows.read().iter().find(|it| is_own(&it.surveyed.position)).map(|it| percent(it.share))
    };
    let choose = move |_| {
        desk.page.send(Opening::Project(destination.clone()));
        desk.inspector.show();
    };
    view! {
        <tr id=id aria-selected=move || selected.read().as_ref().is_some_and(is_own).to_string() on:click=choose>
            <th scope="row"><code>{function}</code><small>{place}</small></th>
            <td>{piece(desk, verdict_badge(&verdict, 0))}</td>
            <td class="because">{summary}</td>
            <td class="share">{share}</td>
        </tr>
    }
    .into_any()
}

fn row_id(Position { file, line, column }: &Position) -> String {
    format!("loop-{}-{line}-{column}", file.replace(' ', "-"))
}

/// What the inspector says of a chosen loop until its unit's report explains it.
pub fn unexplained_loop(state: &State) -> Option<Section> {
    let surveyed = state.unexplained_loop()?;
    let more = match state.awaits_loop() {
        true => "Finding the reason in the terms of the source…",
        false => "That is what clang says. The report on this unit has no more on this loop.",
    };
    let items = [Item::Line(surveyed.headline().into()), Item::Aside(more.into())];
    Some(Section::new(&format!("The loop at line {}", surveyed.position.line), items))
}
