//! The bar along the bottom.

use leptos::prelude::*;

use super::desk::{Desk, Dialog};
use super::panes::Side;
use crate::app::{App, Provenance, Work};

/// Work that is over sooner than this, in seconds, is not worth a word.
const NOTICEABLE: u32 = 1;

#[component]
pub fn StatusBar() -> impl IntoView {
    let desk = Desk::get();
    let app = desk.app;
    let toggle = |side: Side| {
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
    let is_own =
        move || app.provenance.get() != Provenance::Foreign || app.last_good.read().is_none();
    let counts = move || match desk.held.get() {
        Some(_) => "Now select the other operation, and press X again".to_owned(),
        None => app.status.get(),
    };
    let way_out = app.embedded.then(|| {
        view! { <a href=app.unembedded_address() target="_blank">"Open in Cutaway"</a> }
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
    let app = App::get();
    let seconds = app.seconds_at_work();
    let doing = move || {
        app.work().map(|work| match work {
            Work::Compiling => "Compiling",
            Work::Queueing => "Waiting for the busy server",
            Work::Reading => "Reading the IR",
            Work::Analysing => "Analysing and drawing",
        })
    };
    view! {
        <span class="work" hidden=move || seconds.get() < NOTICEABLE>
            <span role="status">{doing}</span>
            <span role="timer">{move || format!("{} s", seconds.get())}</span>
            <button class="anchor" on:click=move |_| app.cancel()>"Cancel"</button>
        </span>
    }
}
