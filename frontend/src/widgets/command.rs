//! The command line behind something on screen, ready to copy.

use cutaway_page::Event;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::host;
use crate::page::Page;

#[component]
pub fn Command(
    command: Memo<Option<String>>,
    /// What it made.
    #[prop(default = "this")]
    of: &'static str,
) -> impl IntoView {
    move || {
        let line = command.get().filter(|line| !line.is_empty())?;
        let noun = if line.contains('\n') { "commands" } else { "command" };
        let copied = RwSignal::new(false);
        let copy = move |_| {
            spawn_local(async move {
                let line = command.get_untracked().unwrap_or_default();
                copied.try_set(host::copy(&line).await.is_truthy());
            });
        };
        Some(view! {
            <details class="command">
                <summary>{format!("The {noun} behind {of}")}</summary>
                <pre tabindex="0">{line.clone()}</pre>
                {line.contains(" .cutaway/include ").then(Headers)}
                <button class="button" on:click=copy>
                    {move || if copied.get() { "Copied".into() } else { format!("Copy the {noun}") }}
                </button>
            </details>
        })
    }
}

/// The way to the headers that a command needs where the server has no vendor's SDK.
#[component]
fn Headers() -> impl IntoView {
    let page = Page::get();
    view! {
        <p class="aside">
            "It uses Cutaway's stand-ins for the vendor's headers. First run "
            <button class="anchor" on:click=move |_| page.send(Event::DownloadHeaders)>
                "the script that writes them"
            </button>
            "."
        </p>
    }
}
