//! The button that makes the compiler keep the functions that it would drop.

use cutaway_core::view::keep;
use cutaway_core::workspace::Input;
use leptos::prelude::*;

use crate::app::App;

/// The input, as it would be with the functions of the editor's file kept.
fn kept(app: App) -> Option<Input> {
    keep::functions(&app.input.read(), &app.edited_name())
}

pub fn can_keep(app: App) -> bool {
    app.can_compile() && !app.embedded && kept(app).is_some()
}

#[component]
pub fn KeepFunctions() -> impl IntoView {
    let app = App::get();
    let keep = move |_| {
        if let Some(kept) = kept(app) {
            app.edit(|input| *input = kept);
            app.replaced.set(false);
        }
    };
    view! {
        <button
            class="button keep"
            title="Adds a flag and two pragmas, with which clang keeps every function of this file"
            hidden=move || !can_keep(app)
            on:click=keep
        >
            "Keep inline and static functions"
        </button>
    }
}
