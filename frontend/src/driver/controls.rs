//! What stands above the picture: switches, the verdict, the arguments and their problems.

use cutaway_core::text::{Diagnostic, Severity};
use cutaway_core::view::driver::{Flag, Fold, Level, differing_flags, variation};
use cutaway_page::event::Setting;
use cutaway_page::state::{Missing, Switch, sentence};
use leptos::prelude::*;

use super::select;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::menu::Select;
use crate::widgets::sections::tone_class;

/// More arguments or problems than this are counted, not listed.
const MOST_LISTED: usize = 60;

#[component]
pub fn Controls() -> impl IntoView {
    let page = Page::get();
    let level = move |label: &'static str, level: Level| {
        view! {
            <button
                class="chip"
                aria-pressed=select(move |driver| (driver.level == level).to_string())
                disabled=select(move |driver| driver.drawn.level(level) != level)
                on:click=move |_| page.send(Setting::DriverLevel(level))
            >
                {label}
            </button>
        }
    };
    let badge = select(|driver| driver.run.origin.badge());
    let verdict = move || {
        let (tone, words) = badge.get();
        view! { <span class=format!("verdict badge {}", tone_class(tone))>{words}</span> }
    };
    view! {
        <div class="driver-controls">
            <div class="row">
                {level("Actions", Level::Actions)}
                {level("Jobs", Level::Jobs)}
                <span class="divider"></span>
                <FoldSwitch label="Fold inputs" part=|fold| &mut fold.inputs />
                <FoldSwitch label="Fold devices" part=|fold| &mut fold.devices />
                <CompareSwitch />
                {verdict}
            </div>
            <EntryChoice />
            <Arguments />
            <Comparison />
            <Problems />
        </div>
    }
}

#[component]
fn FoldSwitch(label: &'static str, part: fn(&mut Fold) -> &mut bool) -> impl IntoView {
    let page = Page::get();
    // A picture that is too large to draw is one that has to be folded.
    let folds = select(|driver| match &*driver.picture {
        Ok(picture) => (picture.fold, picture.foldable),
        Err(_) => (Fold::default(), Fold { inputs: true, devices: true }),
    });
    let toggle = move |_| {
        let (mut fold, _) = folds.get();
        *part(&mut fold) ^= true;
        page.send(Setting::DriverFold(fold));
    };
    view! {
        <button
            class="chip"
            hidden=move || !*part(&mut folds.get().1)
            aria-pressed=move || part(&mut folds.get().0).to_string()
            on:click=toggle
        >
            {label}
        </button>
    }
}

#[component]
fn CompareSwitch() -> impl IntoView {
    let page = Page::get();
    let is_on = select(|driver| driver.plan.compared.is_some());
    let toggle = move |_| {
        let first = page.peek(|state| Some(state.driver.as_ref()?.plan.first_b()));
        page.send(Setting::DriverB(first.filter(|_| !is_on.get())));
    };
    view! {
        <button
            class="chip"
            hidden=select(|driver| driver.plan.compared.is_none() && !driver.drawn.is_modelled())
            aria-pressed=move || is_on.get().to_string()
            on:click=toggle
        >
            "Compare"
        </button>
    }
}

/// B's command line, and the flags in which it differs from A's.
#[component]
fn Comparison() -> impl IntoView {
    let page = Page::get();
    let written = page.select(|state| state.settings().driver_b().map(str::to_owned));
    let differing = select(|it| it.plan.compared.as_ref().map(|b| differing_flags(&it.drawn, b)));
    let is_same = move || differing.read().iter().flatten().all(Vec::is_empty);
    let only = move |side: usize, name: &'static str| {
        let flags = differing.get().map(|all| all[side].clone()).filter(|it| !it.is_empty())?;
        let flags = flags.into_iter().take(MOST_LISTED).map(|it| view! { <code>{it}</code> " " });
        Some(view! { <span>"Only in " {name} ": "</span> {flags.collect_view()} })
    };
    let suggested = select(|driver| variation(&driver.drawn));
    let try_suggested = move |_| {
        let varied = format!("{} {}", written.get().unwrap_or_default().trim(), suggested.get());
        page.send(Setting::DriverB(Some(varied.trim().to_owned())));
    };
    view! {
        <label class="row" hidden=move || written.read().is_none()>
            <strong>"B"</strong>
            <input
                class="field mono"
                aria-label="Compare with"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                prop:value=move || written.get().unwrap_or_default()
                on:input=move |event| page.send(Setting::DriverB(Some(event_target_value(&event))))
            />
        </label>
        <div class="row" hidden=move || written.read().is_none()>
            <p class="row differences" role="status" aria-label="Differences">
                {move || is_same().then_some("B is the same as A.")}
                {move || only(0, "A")}
                {move || only(1, "B")}
            </p>
            <button class="chip" hidden=move || !is_same() on:click=try_suggested>"Try " {suggested}</button>
        </div>
    }
}

/// Which of a database's or a log's command lines is drawn.
#[component]
fn EntryChoice() -> impl IntoView {
    let page = Page::get();
    let plan = select(|driver| Some(driver.plan.clone()));
    let options = Memo::new(move |_| {
        let plan = plan.read();
        let entries = plan.iter().flat_map(|plan| &plan.entries).enumerate();
        entries.map(|(place, entry)| (place.to_string(), entry.file.clone())).collect()
    });
    let value = page.select(|state| state.settings().driver_entry().to_string());
    let chosen = move |place: String| page.send(Setting::DriverEntry(place.parse().unwrap_or(0)));
    view! { <Select label="Command line" options value chosen /> }
}

/// The arguments of a pasted command line that matter. Other flags are lit in their own box.
#[component]
fn Arguments() -> impl IntoView {
    let Desk { lit_flags, pointed_flag, .. } = Desk::get();
    let flag = move |Flag { text, span }| {
        view! {
            <code
                tabindex="0"
                class:lit=move || lit_flags.read().contains(&span)
                on:mouseenter=move |_| pointed_flag.set(Some(span.start))
                on:focus=move |_| pointed_flag.set(Some(span.start))
                on:mouseleave=move |_| pointed_flag.set(None)
                on:blur=move |_| pointed_flag.set(None)
            >
                {text}
            </code>
        }
    };
    let arguments = select(|driver| driver.plan.is_pasted().then(|| driver.run.flags()));
    move || {
        pointed_flag.set(None);
        let (flags, quiet) = arguments.get().filter(|(flags, _)| !flags.is_empty())?;
        let more =
            flags.len().checked_sub(MOST_LISTED + 1).map(|more| format!("and {} more", more + 1));
        let quiet = (quiet > 0).then(|| format!("{quiet} more, causing no step"));
        Some(view! {
            <div class="row arguments" role="group" aria-label="Arguments">
                {flags.into_iter().take(MOST_LISTED).map(flag).collect_view()}
                <span class="muted">{more.or(quiet)}</span>
            </div>
        })
    }
}

#[component]
fn Problems() -> impl IntoView {
    let problems = select(|driver| {
        let of_a = driver.run.problems.iter().map(|it| ("", it.clone()));
        let of_b = driver.plan.compared.iter().flat_map(|run| &run.problems);
        Vec::from_iter(of_a.chain(of_b.map(|it| ("B: ", it.clone()))).take(MOST_LISTED))
    });
    let row = |(prefix, Diagnostic { severity, message, .. }): (&'static str, Diagnostic)| {
        let (class, word) = match severity {
            Severity::Error => ("badge bad", "refused"),
            _ => ("badge unsure", "warning"),
        };
        view! { <p><span class=class>{prefix}{word}</span>" "{message}</p> }
    };
    let rows = move || problems.get().into_iter().map(row).collect_view();
    view! { <div class="driver-problems" role="status" aria-label="Problems with the command line">{rows}</div> }
}

/// The selected action's whole output, over the picture.
#[component]
pub fn ActionOutput() -> impl IntoView {
    let page = Page::get();
    let is_open = page.select(|state| {
        let has_action = state.driver.as_ref().is_some_and(|driver| driver.action.is_some());
        has_action && state.settings().is_on(&Switch::ACTION_OUTPUT)
    });
    let panel = move || {
        let label = select(|driver| driver.action_output().map(|output| output.label.clone()));
        let text = select(|driver| {
            Some(match (driver.action_output(), &driver.action.as_ref()?.1) {
                (Some(output), _) => output.text.clone(),
                (None, Ok(answer)) => answer.log.clone(),
                (None, Err(Missing::Pending)) => "Running clang…".into(),
                (None, Err(Missing::Failed(reason))) => sentence(reason),
            })
        });
        view! {
            <section class="opened-output" aria-label="Action output">
                <div class="pane-bar">
                    <code>{label}</code>
                    <button class="button" on:click=move |_| page.send(Setting::Flip(Switch::ACTION_OUTPUT))>
                        "Back to the graph"
                    </button>
                </div>
                <pre tabindex="0">{text}</pre>
            </section>
        }
    };
    view! { <Show when=move || is_open.get()>{panel()}</Show> }
}
