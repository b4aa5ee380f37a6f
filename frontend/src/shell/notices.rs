//! What the page says about its own state.

use cutaway_core::view::panel::Tone;
use cutaway_page::Event;
use cutaway_page::event::Edit;
use cutaway_page::state::{Freshness, Notice};
use leptos::prelude::*;

use crate::host;
use crate::page::Page;

#[component]
pub fn Notices() -> impl IntoView {
    let page = Page::get();
    let notice = page.select(|state| state.notice.clone());
    let told = move |Notice { tone, text, offers_undo }| {
        let undo = move |_| {
            page.send(Edit::RestoreEdited);
            host::enter("[aria-label=Source]");
        };
        view! {
            <div class="notice" class:bad=tone == Tone::Bad role="alert">
                <span>{text}</span>
                {offers_undo.then(|| view! { <button class="button" on:click=undo>"Undo"</button> })}
                <button class="icon-button" aria-label="Dismiss" on:click=move |_| page.send(Event::DismissNotice)>
                    "×"
                </button>
            </div>
        }
    };
    let offer = page.select(|state| state.recompile_offer().filter(|_| !state.site.is_embedded));
    let offered = move |(text, action): (String, String)| {
        view! {
            <div class="notice" role="status">
                <span>{text}</span>
                <button class="button" on:click=move |_| page.send(Event::Recompile)>{action}</button>
            </div>
        }
    };
    let may_need_headers = page.select(|state| {
        let has_failed = state.document.freshness == Freshness::Failed;
        has_failed && state.can_allow_local_files() && !state.site.is_embedded
    });
    let consent = move || {
        view! {
            <div class="notice" role="status">
                <span>
                    "This code is not from the file that you opened, so it cannot read your headers. \
                     Allow that only if you trust it: their text could get into a link that you share."
                </span>
                <button class="button" on:click=move |_| page.send(Event::AllowLocalFiles)>"Allow"</button>
            </div>
        }
    };
    view! {
        {move || notice.get().map(told)}
        {move || may_need_headers.get().then(consent)}
        {move || offer.get().map(offered)}
    }
}

/// Marks a picture that is of an earlier input.
#[component]
pub fn FreshnessBadge() -> impl IntoView {
    let label = Page::get().select(|state| match state.document.freshness {
        _ if !state.is_view_stale() => None,
        Freshness::Fresh if !state.is_stale() => Some("Stale · compiling…"),
        Freshness::Compiling(_) => Some("Stale · compiling…"),
        Freshness::Failed => Some("Stale · does not compile"),
        Freshness::Fresh | Freshness::Refused(_) => Some("Stale · not compiled"),
    });
    view! {
        <span class="badge unsure freshness" role="status" hidden=move || label.get().is_none()>
            {label}
        </span>
    }
}
