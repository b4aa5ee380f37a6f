//! The tabs over the editor: one for each file, and the ways to add, rename and remove one.

use cutaway_core::workspace::{File, Language};
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use crate::app::App;

#[component]
pub fn FileTabs() -> impl IntoView {
    let app = App::get();
    let names =
        Memo::new(move |_| Vec::from_iter(app.input.read().files.iter().map(|it| it.name.clone())));
    let edited = Memo::new(move |_| app.edited_name());
    // The file whose name is being typed. A new one has none yet.
    let naming = RwSignal::new(None::<String>);
    let can_add = move || {
        let language = app.language.get();
        !app.embedded && language.needs_compiler() && language != Language::Wgsl
    };
    let tab = move |(place, name): (usize, String)| {
        let name = StoredValue::new(name);
        move || match naming.read().as_ref() == Some(&name.read_value()) {
            true => view! { <NameField naming /> }.into_any(),
            false => file_tab(app, name, edited, naming, place > 0).into_any(),
        }
    };
    view! {
        {move || names.get().into_iter().enumerate().map(tab).collect_view()}
        <Show when=move || naming.read().as_deref() == Some("")><NameField naming /></Show>
        <button
            class="icon-button"
            aria-label="Add a file"
            title="Add a header, or another source"
            hidden=move || !can_add()
            on:click=move |_| naming.set(Some(String::new()))
        >
            "+"
        </button>
    }
}

fn file_tab(
    app: App,
    name: StoredValue<String>,
    edited: Memo<String>,
    naming: RwSignal<Option<String>>,
    can_close: bool,
) -> impl IntoView {
    let is_edited = move || *edited.read() == *name.read_value();
    let can_rename = move || !app.embedded && File::new(name.get_value(), "").original().is_none();
    let rename = move || naming.set(can_rename().then(|| name.get_value()));
    view! {
        <span class="tab file" class:only=is_edited>
            <button
                title=can_rename().then_some("Double-click, or press F2, to rename")
                aria-pressed=move || is_edited().to_string()
                on:click=move |_| if !is_edited() { app.show_file(name.get_value()) }
                on:dblclick=move |_| rename()
                on:keydown=move |event| if event.key() == "F2" { rename() }
            >
                {name.get_value()}
            </button>
            <button
                class="icon-button"
                aria-label=format!("Remove {}", name.get_value())
                hidden=move || !can_close || app.embedded || !is_edited()
                on:click=move |_| app.close_file(&name.get_value())
            >
                "×"
            </button>
        </span>
    }
}

/// Takes a name on Enter, or when the focus leaves. Escape gives up.
#[component]
fn NameField(naming: RwSignal<Option<String>>) -> impl IntoView {
    let app = App::get();
    let old = naming.get_untracked().unwrap_or_default();
    let first = if old.is_empty() { app.input.read_untracked().free_name() } else { old };
    let field = NodeRef::<html::Input>::new();
    Effect::new(move |_| field.get().map(|field| field.focus().map(|()| field.select())));
    let finish = move |name: String| {
        let Some(old) = naming.try_update(Option::take).flatten() else { return };
        match name.trim().to_owned() {
            name if name.is_empty() || name == old => {}
            name if app.input.read().file(&name).is_some() => {
                app.complain(format!("There is a file named {name} already."));
            }
            name if old.is_empty() => app.add_files(vec![File::new(name, "")]),
            name => app.rename_file(&old, name),
        }
    };
    let pressed = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => finish(event_target_value(&event)),
        "Escape" => finish(String::new()),
        _ => {}
    };
    view! {
        <input
            class="field file-name"
            node_ref=field
            aria-label="File name"
            spellcheck="false"
            autocapitalize="off"
            value=first
            on:keydown=pressed
            on:blur=move |event| finish(event_target_value(&event))
        />
    }
}
