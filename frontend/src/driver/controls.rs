//! What stands above the picture: switches, the verdict, the arguments and their problems.

use cutaway_core::text::{Diagnostic, Severity};
use cutaway_core::view::driver::{Flag, Fold, Level, variation};
use leptos::prelude::*;

use super::{COMPARED, Driver, ENTRY, FOLD, LEVEL};
use crate::app::App;
use crate::shell::inspector::tone_class;
use crate::shell::menu::Select;

/// More arguments or problems than this are counted, not listed.
const MOST_LISTED: usize = 60;

#[component]
pub fn Controls() -> impl IntoView {
    let driver = Driver::get();
    let app = driver.app;
    let level = move |label: &'static str, level: Level| {
        view! {
            <button
                class="chip"
                aria-pressed=move || (driver.level.get() == level).to_string()
                disabled=move || driver.drawn.read().level(level) != level
                on:click=move |_| app.set_setting(LEVEL, (level == Level::Jobs).then(|| "jobs".into()))
            >
                {label}
            </button>
        }
    };
    let verdict = move || {
        let (tone, words) = driver.run.read().origin.badge();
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
    let driver = Driver::get();
    // A picture that is too large to draw is one that has to be folded.
    let folds = move || {
        let all = Fold { inputs: true, devices: true };
        driver.picture.read().as_ref().map_or((Fold::default(), all), |it| (it.fold, it.foldable))
    };
    let toggle = move |_| {
        let mut fold = folds().0;
        *part(&mut fold) ^= true;
        let parts = [(fold.inputs, "inputs"), (fold.devices, "devices")];
        let names: Vec<_> = parts.iter().filter(|(on, _)| *on).map(|&(_, name)| name).collect();
        driver.app.set_setting(FOLD, names.join(","));
    };
    view! {
        <button
            class="chip"
            hidden=move || !*part(&mut folds().1)
            aria-pressed=move || part(&mut folds().0).to_string()
            on:click=toggle
        >
            {label}
        </button>
    }
}

#[component]
fn CompareSwitch() -> impl IntoView {
    let driver = Driver::get();
    let is_on = move || driver.compared.read().is_some();
    let toggle = move |_| {
        let line = driver.written.get().replace("\\\n", " ").replace('\n', " ");
        let varied = format!("{} {}", line.trim(), variation(&driver.drawn.read()));
        driver.app.set_setting(COMPARED, (!is_on()).then(|| varied.trim().to_owned()));
    };
    view! {
        <button
            class="chip"
            hidden=move || !is_on() && !driver.drawn.read().is_modelled()
            aria-pressed=move || is_on().to_string()
            on:click=toggle
        >
            "Compare"
        </button>
    }
}

#[component]
fn Comparison() -> impl IntoView {
    let app = App::get();
    let text = app.setting(COMPARED);
    view! {
        <label class="row" hidden=move || text.read().is_none()>
            <strong>"B"</strong>
            <input
                class="field mono"
                aria-label="Compare with"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                prop:value=move || text.get().unwrap_or_default()
                on:input=move |event| app.set_setting(COMPARED, event_target_value(&event))
            />
        </label>
    }
}

/// Which of a database's or a log's command lines is drawn.
#[component]
fn EntryChoice() -> impl IntoView {
    let driver = Driver::get();
    let options = Signal::derive(move || {
        let choices = driver.choices.read();
        let entries = choices.iter().flatten().enumerate();
        entries.map(|(at, entry)| (at.to_string(), entry.file.clone())).collect()
    });
    let entry = driver.app.setting(ENTRY);
    let value = Signal::derive(move || entry.get().unwrap_or_else(|| "0".into()));
    let chosen = Callback::new(move |at: String| {
        driver.select(None);
        driver.app.set_setting(ENTRY, at);
    });
    view! { <Select label="Command line" options value chosen /> }
}

/// The arguments of a pasted command line that matter. Other flags are lit in their own box.
#[component]
fn Arguments() -> impl IntoView {
    let driver = Driver::get();
    let flag = move |Flag { text, span }| {
        view! {
            <code
                tabindex="0"
                class:lit=move || driver.marks.read().contains(&span)
                on:mouseenter=move |_| driver.pointed.set(Some(span.start))
                on:focus=move |_| driver.pointed.set(Some(span.start))
                on:mouseleave=move |_| driver.pointed.set(None)
                on:blur=move |_| driver.pointed.set(None)
            >
                {text}
            </code>
        }
    };
    move || {
        driver.pointed.set(None);
        let (flags, quiet) = driver.is_pasted.get().then(|| driver.run.read().flags())?;
        let more =
            flags.len().checked_sub(MOST_LISTED + 1).map(|more| format!("and {} more", more + 1));
        let quiet = (quiet > 0).then(|| format!("{quiet} more, causing no step"));
        (!flags.is_empty()).then(|| {
            view! {
                <div class="row arguments" role="group" aria-label="Arguments">
                    {flags.into_iter().take(MOST_LISTED).map(flag).collect_view()}
                    <span class="muted">{more.or(quiet)}</span>
                </div>
            }
        })
    }
}

#[component]
fn Problems() -> impl IntoView {
    let driver = Driver::get();
    let row = |prefix: &'static str, Diagnostic { severity, message, .. }: Diagnostic| {
        let (class, word) = match severity {
            Severity::Error => ("badge bad", "refused"),
            _ => ("badge unsure", "warning"),
        };
        view! { <p><span class=class>{prefix}{word}</span>" "{message}</p> }
    };
    let rows = move || {
        let first = driver.run.read().problems.clone().into_iter().map(|it| row("", it));
        let second = driver.compared.get().map(|run| run.problems.clone()).unwrap_or_default();
        first.chain(second.into_iter().map(|it| row("B: ", it))).take(MOST_LISTED).collect_view()
    };
    view! { <div class="driver-problems" role="status" aria-label="Problems with the command line">{rows}</div> }
}

/// An action's whole output, over the picture.
#[component]
pub fn OpenedText() -> impl IntoView {
    let opened = Driver::get().opened;
    move || {
        opened.get().map(|output| {
            view! {
                <section class="opened-output" aria-label="Action output">
                    <div class="pane-bar">
                        <code>{output.label}</code>
                        <button class="button" on:click=move |_| opened.set(None)>"Back to the graph"</button>
                    </div>
                    <pre tabindex="0">{output.text}</pre>
                </section>
            }
        })
    }
}
