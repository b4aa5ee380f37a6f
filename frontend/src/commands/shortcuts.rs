//! The list of shortcuts.

use leptos::prelude::*;

use super::{Command, table};
use crate::widgets::desk::Desk;
use crate::widgets::finder::key_caps;

#[component]
pub fn Shortcuts() -> impl IntoView {
    let row = |Command { title, keys, .. }| {
        view! { <div><dt>{title}</dt><dd>{key_caps(keys.caps())}</dd></div> }
    };
    let group = |(heading, commands): (&'static str, Vec<Command>)| {
        let rows: Vec<_> =
            commands.into_iter().filter(|it| !it.keys.0.is_empty()).map(row).collect();
        (!rows.is_empty()).then(|| view! { <section><h3>{heading}</h3><dl>{rows}</dl></section> })
    };
    view! {
        <div class="dialog-body" tabindex="0" autofocus>
            <p class="muted">"Single keys work wherever you are not typing."</p>
            <div class="shortcuts">{table(Desk::get()).into_iter().map(group).collect_view()}</div>
        </div>
    }
}
