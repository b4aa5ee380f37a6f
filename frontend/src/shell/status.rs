//! The bar along the bottom.

use std::time::Duration;

use cutaway_page::Event;
use cutaway_page::state::{Dialog, Provenance, Work};
use leptos::prelude::*;

use crate::host;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::panes::SidePanel;

/// Work that is over sooner than this, in seconds, is not worth a word.
const NOTICEABLE: u32 = 1;

#[component]
pub fn StatusBar() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let toggle = |side: SidePanel| {
        view! {
            <button
                title="Show or hide this pane"
                aria-pressed=move || side.open.get().to_string()
                on:click=move |_| side.toggle()
            >
                {side.name}
            </button>
        }
    };
    let is_own = page.select(|state| {
        state.document.provenance != Provenance::Foreign || state.document.drawable.is_none()
    });
    let status = page.select(|state| state.status());
    let counts = move || match desk.held.get() {
        Some(_) => Some("Now select the other operation, and press X again".to_owned()),
        None => status.get(),
    };
    let way_out = page.is_embedded.then(|| {
        let location = window().location();
        let address =
            location.pathname().unwrap_or_default() + &location.hash().unwrap_or_default();
        view! { <a href=address target="_blank">"Open in Cutaway"</a> }
    });
    view! {
        <footer class="status">
            <Progress />
            <span class="counts">{counts}</span>
            <span class="badge unsure" hidden=is_own title="They came with the link, and were not made by this server">
                "Unverified outputs"
            </span>
            <button class="commands" title="Ctrl+K or ⌘K. Press ? for the shortcuts" on:click=move |_| desk.open(Dialog::Palette)>
                "Commands"
            </button>
            {desk.text_size.buttons()}
            {[desk.source, desk.inspector].map(toggle)}
            {way_out}
        </footer>
    }
}

/// What is being waited for and for how long, and the button that ends it.
#[component]
fn Progress() -> impl IntoView {
    let page = Page::get();
    let doing = page.select(|state| {
        state.work().map(|work| match work {
            Work::Compiling => "Compiling",
            Work::TryingFixes => "Trying fixes",
            Work::Running => "Building and running",
            Work::Queueing => "Waiting for the busy server",
            Work::Fetching => "Waiting for the server",
            Work::Reading => "Reading the IR",
            Work::Interpreting => "Interpreting",
            Work::Analysing => "Analysing and drawing",
        })
    });
    let (is_at_work, seconds) = (page.select(|state| state.work().is_some()), RwSignal::new(0));
    Effect::new(move |clock: Option<Option<IntervalHandle>>| {
        clock.flatten().inspect(|clock| clock.clear());
        seconds.set(0);
        let tick = move || *seconds.write() += 1;
        is_at_work.get().then(|| set_interval_with_handle(tick, Duration::from_secs(1)).ok())?
    });
    let cancel = move |_| {
        page.send(Event::Cancel);
        host::enter(".view");
    };
    view! {
        <span class="work" hidden=move || seconds.get() < NOTICEABLE>
            <span role="status">{doing}</span>
            <span role="timer">{move || format!("{} s", seconds.get())}</span>
            <button class="anchor" on:click=cancel>"Cancel"</button>
        </span>
    }
}
