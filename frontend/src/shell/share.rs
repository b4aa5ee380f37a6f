//! The Share menu.

use cutaway_page::event::ShareEvent;
use cutaway_page::state::{ShareStep, Way};
use leptos::ev::FocusEvent;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::page::Page;
use crate::widgets::menu::{Menu, MenuItem};

#[component]
pub fn ShareMenu() -> impl IntoView {
    let page = Page::get();
    let open = page.select(|state| state.share.is_some());
    let toggled = move |open| page.send(if open { ShareEvent::Opened } else { ShareEvent::Closed });
    // A saved page has no address to give, and can be passed on as it is.
    page.peek(|state| state.site.saved_workspace.is_none())
        .then(|| view! { <Menu id="share" label="Share" open toggled primary=true><Ways /></Menu> })
}

/// A way's name, and what it is good for.
fn describe(way: Way) -> (&'static str, &'static str) {
    match way {
        Way::Short => ("Short link", "Stored on this server, with the compiler's outputs."),
        Way::SelfContained => ("Self-contained link", "Longer, and needs no database."),
        Way::Embed => ("Embed", "A read-only frame for slides and course pages."),
    }
}

fn news(step: &ShareStep) -> Option<String> {
    let (way, outcome) = match step {
        ShareStep::Opening => return Some("Waiting for the picture…".into()),
        ShareStep::WaitingForChoice => return None,
        ShareStep::Making(way) => (way, "making it…".into()),
        ShareStep::Made { way, is_copied: true, .. } => (way, "copied.".into()),
        ShareStep::Made { way, .. } => (way, "ready to copy.".into()),
        ShareStep::Failed { way, reason } => (way, format!("not made, because {reason}.")),
    };
    Some(format!("{}: {outcome}", describe(*way).0))
}

#[component]
fn Ways() -> impl IntoView {
    let page = Page::get();
    let link = page.select(|state| match state.share.as_ref().map(|share| &share.step) {
        Some(ShareStep::Made { text, .. }) => text.clone(),
        _ => String::new(),
    });
    let local_files = page.select(|state| Some(state.share.as_ref()?.local_files.clone()));
    let listed = move || {
        let files = local_files.get().filter(|files| !files.is_empty())?;
        Some(view! {
            <p>"A link or a saved page carries text from these files of yours:"</p>
            <ul class="local-files mono" aria-label="Local files" tabindex="0">
                {files.into_iter().map(|name| view! { <li>{name}</li> }).collect_view()}
            </ul>
        })
    };
    let select_all = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let item = move |way: Way| {
        let (title, about) = describe(way);
        view! { <MenuItem title about chosen=move || page.send(ShareEvent::Make(way)) /> }
    };
    let short = page.peek(|state| state.site.server.is_some()).then_some(Way::Short);
    view! {
        {listed}
        <p role="status">{page.select(|state| news(&state.share.as_ref()?.step))}</p>
        <div class="shared">
            <input class="field mono" aria-label="Link" readonly prop:value=link on:focus=select_all />
        </div>
        {short.into_iter().chain([Way::SelfContained, Way::Embed]).map(item).collect_view()}
        <MenuItem
            title="Save as one HTML file"
            about="An interactive copy that works offline."
            chosen=move || page.send(ShareEvent::SavePage)
        />
    }
}
