//! What the page says about its own state.

use cutaway_core::view::panel::Tone;
use leptos::prelude::*;

use crate::app::{App, Freshness, Notice, Provenance};

/// A reason, with a capital and a full stop.
pub fn sentence(reason: &str) -> String {
    let mut sentence = format!("{}.", reason.trim_end_matches('.'));
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

#[component]
pub fn Notices() -> impl IntoView {
    let app = App::get();
    let notice = move |Notice { tone, text }| {
        view! {
            <div class="notice" class:bad=tone == Tone::Bad role="alert">
                <span>{text}</span>
                <button class="icon-button" aria-label="Dismiss" on:click=move |_| app.notice.set(None)>
                    "×"
                </button>
            </div>
        }
    };
    let offer = Memo::new(move |_| offer(app).filter(|_| !app.embedded));
    let offered = move |(text, action): (String, String)| {
        view! {
            <div class="notice" role="status">
                <span>{text}</span>
                <button class="button" on:click=move |_| app.recompile()>{action}</button>
            </div>
        }
    };
    let may_need_headers = move || {
        app.freshness.get() == Freshness::Failed && app.can_grant_local_access() && !app.embedded
    };
    let consent = move || {
        view! {
            <div class="notice" role="status">
                <span>
                    "This code is not from the file that you opened, so it cannot read your headers. \
                     Allow that only if you trust it: their text could get into a link that you share."
                </span>
                <button class="button" on:click=move |_| app.grant_local_access()>"Allow"</button>
            </div>
        }
    };
    view! {
        {move || app.notice.get().map(notice)}
        {move || may_need_headers().then(consent)}
        {move || offer.get().map(offered)}
    }
}

/// Why the user may want to compile, and the label of the button that would.
fn offer(app: App) -> Option<(String, String)> {
    let compilation = app.compilation.get().filter(|_| app.freshness.read().is_settled())?;
    let (maker, present) = (&compilation.compiler, app.compilers());
    let same = present.iter().find(|&compiler| compiler == maker);
    let action = format!("Recompile with {}", same.or(present.first())?.name);
    let text = match app.provenance.get() {
        Provenance::Foreign => {
            format!(
                "These outputs were not made by this server. The link says that {} made them.",
                maker.name
            )
        }
        Provenance::Stored if same.is_none() => {
            format!("These outputs were made by {}, which this server no longer has.", maker.name)
        }
        _ => return None,
    };
    Some((text, action))
}

/// Marks a picture that is of an earlier input.
#[component]
pub fn FreshnessBadge() -> impl IntoView {
    let app = App::get();
    let label = Memo::new(move |_| match app.freshness.get() {
        _ if !app.is_stale() => None,
        Freshness::Compiling => Some("Stale · compiling…"),
        Freshness::Failed => Some("Stale · does not compile"),
        Freshness::Fresh | Freshness::Refused(_) => Some("Stale · not compiled"),
    });
    view! {
        <span class="badge unsure freshness" role="status" hidden=move || label.get().is_none()>
            {move || label.get()}
        </span>
    }
}
