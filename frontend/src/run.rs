//! The Run view: what the program is given, and what it did.

use cutaway_core::protocol::{RunResult, Stream};
use cutaway_core::view::panel::{Item, Piece, Prose, Section};
use cutaway_page::event::Setting;
use cutaway_page::state::Missing;
use cutaway_page::{Event, State};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::command::Command;
use crate::widgets::desk::Desk;
use crate::widgets::sections::{Sections, prose};

#[component]
pub fn RunView() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let outcome = page.select(State::run_result);
    let headline = page.select(State::run_headline);
    let is_outdated = page.select(State::is_run_outdated);
    let status = move || match (headline.get(), outcome.get()) {
        (Some((tone, badge, words)), _) => {
            let pieces = vec![Piece::Badge(tone, badge), format!(" {words}").into()];
            prose(desk, Prose(pieces)).into_any()
        }
        (None, Some(Err(Missing::Pending))) => "Building and running…".into_any(),
        (None, _) => "Nothing runs until you press Run.".into_any(),
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        page.send(Event::Run);
    };
    view! {
        <div class="run">
            <form on:submit=submit>
                <label for="run-arguments">"Arguments"</label>
                <input
                    id="run-arguments"
                    class="field mono"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    prop:value=page.select(|state| state.settings().arguments().to_owned())
                    on:input=move |event| page.send(Setting::Arguments(event_target_value(&event)))
                />
                <button class="button primary">"Run"</button>
                <label for="run-stdin">"Standard input"</label>
                <textarea
                    id="run-stdin"
                    class="field mono"
                    rows="2"
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=page.select(|state| state.settings().stdin().to_owned())
                    on:input=move |event| page.send(Setting::Stdin(event_target_value(&event)))
                ></textarea>
            </form>
            <p class="ending" role="status">
                <span>{status}</span>
                <span class="badge unsure" hidden=move || !is_outdated.get()>"Stale · run it again"</span>
            </p>
            <div class="streams">{move || Some(streams(&*outcome.get()?.ok()?))}</div>
        </div>
    }
}

/// What the program wrote, or else what the compiler and the linker did.
fn streams(RunResult { build, execution }: &RunResult) -> impl IntoView + use<> {
    let log = Stream { text: build.log.clone(), truncated: false };
    let all = match execution {
        Some(it) => vec![("Standard output", &it.stdout), ("Standard error", &it.stderr)],
        None => vec![("The compiler's messages", &log)],
    };
    let shown = Vec::from_iter(all.into_iter().filter(|(_, it)| !it.text.is_empty()).map(stream));
    let is_silent = shown.is_empty() && execution.is_some();
    (shown, is_silent.then(|| view! { <p class="muted">"It wrote nothing."</p> }))
}

fn stream((title, stream): (&'static str, &Stream)) -> impl IntoView + use<> {
    view! {
        <section aria-label=title>
            <h2>
                {title}
                {stream.truncated.then(|| view! { <span class="badge unsure">"Only the start is shown"</span> })}
            </h2>
            <pre tabindex="0">{stream.text.clone()}</pre>
        </section>
    }
}

#[component]
pub fn RunInspector() -> impl IntoView {
    let page = Page::get();
    let paragraphs = [
        "The server builds the program with the compiler and the flags above, and runs it in a sandbox.",
        "It can start threads, read the workspace's files and write new ones. It has no network, and \
         cannot start a process or remove a file.",
        "C's standard output is buffered, so a program that crashes or is stopped loses what it has \
         not flushed.",
    ];
    let about = Section::new("Running", paragraphs.map(|words| Item::Aside(words.into())));
    let sections = Memo::new(move |_| vec![about.clone()]);
    let command = page.select(|state| state.run_result()?.ok()?.build.commands.last().cloned());
    view! { <Sections sections /> <Command command of="the program" /> }
}
