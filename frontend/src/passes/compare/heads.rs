//! What each side of a comparison is: a compiler, flags and a source. B's can be changed here.

use cutaway_core::workspace::File;
use leptos::prelude::*;

use super::rival::{COMPILER, FLAGS};
use crate::app::App;
use crate::shell::menu::Select;

#[component]
pub fn HeadOfA() -> impl IntoView {
    let app = App::get();
    let compiler = move || app.last_good.get().map(|it| it.compiler.name.clone());
    view! {
        <div class="compare-head">
            <strong>"A"</strong>
            <span class="muted">{compiler}</span>
            <code>{app.flags}</code>
        </div>
    }
}

#[component]
pub fn HeadOfB() -> impl IntoView {
    let app = App::get();
    let (flags, compiler) = (app.setting(FLAGS), app.setting(COMPILER));
    // A link may name a compiler that this server does not have.
    let options = Signal::derive(move || {
        let mut all = Vec::from_iter(app.compilers().into_iter().map(|it| (it.id, it.name)));
        let gone = compiler.get().filter(|id| all.iter().all(|(known, _)| known != id));
        all.extend(gone.map(|id| (id.clone(), id)));
        if all.len() > 1 || compiler.read().is_some() { all } else { Vec::new() }
    });
    let ours = move || app.last_good.get().map(|it| it.compiler.id.clone());
    let value = Signal::derive(move || compiler.get().or_else(ours).unwrap_or_default());
    let chosen = Callback::new(move |id: String| app.set_setting(COMPILER, id));
    view! {
        <div class="compare-head">
            <strong>"B"</strong>
            <Select label="Compiler of B" options value chosen />
            <input
                class="field mono"
                aria-label="Compare with"
                placeholder="B's flags"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                hidden=move || !app.takes_flags() && flags.read().is_none()
                prop:value=move || flags.get().unwrap_or_else(|| app.flags.get())
                on:input=move |event| app.set_setting(FLAGS, event_target_value(&event))
            />
            <button
                class="button"
                title="Give B its own copy of the file in the editor"
                hidden=move || app.embedded || app.is_binary()
                on:click=move |_| edit_variant(app)
            >
                "Edit source"
            </button>
        </div>
    }
}

/// Puts B's version of the editor's file in the editor. It starts as a copy.
fn edit_variant(app: App) {
    let original = app.linked_name();
    let name = File::variant_name(&original);
    let input = app.input.get();
    match (input.file(&name), input.file(&original)) {
        (None, Some(file)) => app.add_files(vec![File { name, ..file.clone() }]),
        _ => app.show_file(name),
    }
}
