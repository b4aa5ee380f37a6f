//! The Share menu.

use leptos::ev::FocusEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::HtmlInputElement;

use super::menu::{Menu, MenuItem};
use crate::app::{App, LinkKind};
use crate::host;

#[component]
pub fn ShareMenu() -> impl IntoView {
    let open = RwSignal::new(false);
    // A saved page has no address to give, and can be passed on as it is.
    host::saved_workspace()
        .is_none()
        .then(|| view! { <Menu id="share" label="Share" open primary=true><Ways /></Menu> })
}

/// Opening the menu makes and copies the usual link at once; the other ways are below it. Where a
/// link would carry the user's own files, it lists them instead, and waits for a choice.
#[component]
fn Ways() -> impl IntoView {
    let app = App::get();
    let (link, news) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let latest = StoredValue::new(LinkKind::Short);
    let make = move |kind: LinkKind, name: &'static str| {
        latest.set_value(kind);
        link.set(String::new());
        news.set(format!("{name}: making it…"));
        spawn_local(async move {
            let made = app.link(kind).await;
            if latest.try_get_value() != Some(kind) {
                return;
            }
            let outcome = match made {
                Ok(text) => {
                    link.set(text.clone());
                    let copied = host::copy(&text).await.is_truthy();
                    if copied { "copied." } else { "ready to copy." }.to_owned()
                }
                Err(reason) => format!("not made, because {reason}."),
            };
            news.try_set(format!("{name}: {outcome}"));
        });
    };
    let has_server = app.server.read_untracked().is_some();
    let ways = [
        (LinkKind::Short, "Short link", "Stored on this server, with the compiler's outputs."),
        (LinkKind::SelfContained, "Self-contained link", "Longer, and needs no database."),
        (LinkKind::Embed, "Embed", "A read-only frame for slides and course pages."),
    ];
    let ways = ways.into_iter().filter(|way| has_server || way.0 != LinkKind::Short);
    let (usual, local_files) = (ways.clone().next(), RwSignal::new(Vec::new()));
    spawn_local(async move {
        let files = app.local_files().await;
        let is_private = !files.is_empty();
        let is_open = local_files.try_set(files).is_none();
        if let Some((kind, name, _)) = usual.filter(|_| is_open && !is_private) {
            make(kind, name);
        }
    });
    let listed = move || {
        let files = Some(local_files.get()).filter(|files| !files.is_empty())?;
        Some(view! {
            <p>"A link or a saved page carries text from these files of yours:"</p>
            <ul class="local-files mono" aria-label="Local files" tabindex="0">
                {files.into_iter().map(|name| view! { <li>{name}</li> }).collect_view()}
            </ul>
        })
    };
    let select_all = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let item = |(kind, title, about): (LinkKind, &'static str, &'static str)| {
        view! { <MenuItem title about chosen=move || make(kind, title) /> }
    };
    view! {
        {listed}
        <p role="status">{news}</p>
        <div class="shared">
            <input
                class="field mono"
                aria-label="Link"
                readonly
                prop:value=move || link.get()
                on:focus=select_all
            />
        </div>
        {ways.map(item).collect_view()}
        <MenuItem
            title="Save as one HTML file"
            about="An interactive copy that works offline."
            chosen=move || spawn_local(app.save_as_page())
        />
    }
}
