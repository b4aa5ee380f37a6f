//! The fixes that were tried for an answer, and the one that was applied last.

use cutaway_core::advice::{Attempt, Sentence};
use cutaway_core::prose;
use cutaway_core::view::advice::cost::{Change, FixCost};
use cutaway_core::view::advice::fix::{self, Hunk};
use cutaway_core::view::panel::{Item, Prose, code, list};
use cutaway_core::workspace::Subject;
use cutaway_page::event::FixEvent;
use cutaway_page::state::{Missing, OfferedFix, Provenance, TrialResults};
use cutaway_page::{Event, State};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::host;
use crate::page::Page;
use crate::widgets::cost::class_of;
use crate::widgets::desk::Desk;
use crate::widgets::diff::diff_line;
use crate::widgets::hand_focus_up;
use crate::widgets::sections::{items, prose};

#[component]
pub fn Fixes(subject: Subject) -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let subject = StoredValue::new(subject);
    let results = move |state: &State| state.trial_results(&subject.try_get_value()?);
    let fixes = page.select(move |state| results(state).map(|it| it.fixes).unwrap_or_default());
    let failures =
        page.select(move |state| results(state).map(|it| it.failures).unwrap_or_default());
    let missing = page.select(move |state| results(state)?.missing);
    let excuse = page.select(move |state| excuse(&results(state)?));
    let title = page.select(move |state| {
        let (results, compiler) = (results(state)?, state.compiler_word());
        Some(match state.document.provenance {
            _ if results.fixes.is_empty() => "Fixes".to_owned(),
            Provenance::Foreign => format!("Fixes that {compiler} accepted, says the link"),
            Provenance::Here | Provenance::Stored => format!("Fixes that {compiler} accepted"),
        })
    });
    let cards = move || {
        let all = fixes.get().into_iter().enumerate();
        untrack(|| {
            all.map(|(place, offered)| fix_card(desk, subject.get_value(), offered, place == 0))
                .collect_view()
        })
    };
    view! {
        <section class="fixes" aria-label="Fixes" hidden=move || title.read().is_none()>
            <h2>{title}</h2>
            {cards}
            <TrialProgress missing />
            {move || excuse.get().map(|words| view! { <p class="muted">{words}</p> })}
        </section>
        {move || failed_attempts(desk, failures.get())}
    }
}

/// Why finished trials offer nothing, or may not offer all.
fn excuse(results: &TrialResults) -> Option<&'static str> {
    match results {
        TrialResults { is_cut_short: true, .. } => {
            Some("Time ran out before every edit was tried.")
        }
        _ if results.missing.is_some() || !results.fixes.is_empty() => None,
        _ if results.failures.is_empty() => Some("No edit of this source could be tried."),
        _ => Some("None of the edits that were tried had the effect."),
    }
}

/// Trials that are on their way, or why they are not.
#[component]
pub fn TrialProgress(missing: Memo<Option<Missing>>) -> impl IntoView {
    let page = Page::get();
    let is_pending = move || *missing.read() == Some(Missing::Pending);
    let words = move || {
        missing.get().map(|missing| match missing {
            Missing::Pending => "Trying fixes…".to_owned(),
            Missing::Failed(reason) => format!("No fixes were tried: {reason}."),
        })
    };
    let press = move |_| page.send(if is_pending() { Event::Cancel } else { Event::Retry });
    let is_hopeless = page.select(|state| state.site.server.is_none());
    view! {
        <p class="trials" class:pending=is_pending hidden=move || missing.read().is_none()>
            <span role="status">{words}</span>
            " "
            <button class="anchor" hidden=is_hopeless on:click=press>
                {move || if is_pending() { "Cancel" } else { "Try again" }}
            </button>
        </p>
    }
}

fn fix_card(desk: Desk, subject: Subject, offered: OfferedFix, is_open: bool) -> AnyView {
    let (page, fix) = (desk.page, offered.fix.clone());
    let (changes, fits) = match fix::hunks(&offered.input, &fix.patch) {
        Some(hunks) => (diff(&hunks), true),
        None => {
            let files = list(fix.patch.files().into_iter().map(code), usize::MAX);
            let words =
                prose!["It changes ", files, ", and does not fit the files that are open here."];
            (items(desk, vec![Item::Aside(words)]).into_any(), false)
        }
    };
    let objection = page.select({
        let offered = offered.clone();
        move |state| state.objection_to(&offered)
    });
    let writes = page.select({
        let offered = offered.clone();
        move |state| state.writes_of(&offered)
    });
    let aside = move || objection.get().map(str::to_owned).or_else(|| writes.get());
    let act = move |event: fn(OfferedFix) -> FixEvent, then_enter: &'static str| {
        let offered = offered.clone();
        move |_| {
            page.send(event(offered.clone()));
            host::enter(then_enter);
        }
    };
    let cost = page.select({
        let fix = fix.clone();
        move |state| state.cost_of_fix(&subject, &fix)
    });
    let is_slower =
        move || cost.read().as_ref().is_some_and(|it| it.change == Some(Change::Slower));
    let estimate = move |FixCost { change, sentence }| {
        view! { <p class=format!("cost {}", change.map_or("", class_of))>{prose(desk, sentence.into())}</p> }
    };
    let is_refused = move || objection.read().is_some();
    view! {
        <details class="fix" open=is_open>
            <summary>
                <strong>{title(desk, &fix.title)}</strong>
                " "
                <span class="badge good">{format!("✓ {}", fix.outcome)}</span>
                {move || is_slower().then(|| view! { " " <span class="badge bad">"! slower"</span> })}
            </summary>
            {changes}
            {move || cost.get().map(estimate)}
            <p class="muted">{prose(desk, fix.promise.into())}</p>
            <div class="actions" hidden=page.is_embedded || !fits>
                <button class="button primary" disabled=is_refused on:click=act(FixEvent::Apply, ".applied")>
                    "Apply"
                </button>
                <button class="button" disabled=is_refused on:click=act(FixEvent::Compare, ".view")>
                    "Compare"
                </button>
                <span class="aside">{aside}</span>
            </div>
        </details>
    }
    .into_any()
}

fn title(desk: Desk, title: &Sentence) -> Vec<AnyView> {
    prose(desk, Prose::from(title).without_links())
}

fn diff(hunks: &[Hunk]) -> AnyView {
    let hunk = |Hunk { place, lines }: &Hunk| {
        view! { <div class="place">{place.clone()}</div>{lines.iter().map(diff_line).collect_view()} }
    };
    view! { <div class="diff">{hunks.iter().map(hunk).collect_view()}</div> }.into_any()
}

fn failed_attempts(desk: Desk, attempts: Vec<Attempt>) -> Option<AnyView> {
    let label = format!("Tried without effect ({})", attempts.len());
    let attempt =
        |Attempt { title, result }| [Item::Line(title.into()), Item::Aside(result.into())];
    let said = items(desk, attempts.into_iter().flat_map(attempt).collect());
    (!said.is_empty()).then(|| {
        view! { <details class="fold"><summary>{label}</summary>{said}</details> }.into_any()
    })
}

/// The fix that made the source what it is, and the way back.
#[component]
pub fn AppliedFix() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let applied = page.select(|state| state.applied_fix().map(|offered| offered.fix.clone()));
    let undo = move |event: MouseEvent| {
        hand_focus_up(&event);
        page.send(FixEvent::Undo);
    };
    move || {
        let fix = applied.get()?;
        Some(view! {
            <section class="applied" aria-label="Applied">
                <p><span class="muted">"Applied: "</span><strong>{title(desk, &fix.title)}</strong></p>
                <button class="button" tabindex="0" on:click=undo>"Undo"</button>
                <p class="aside">{prose(desk, fix.promise.into())}</p>
            </section>
        })
    }
}
