//! The tabs over the editor: one for each file, and the ways to add, rename and remove one.

use cutaway_core::workspace::{File, Language};
use cutaway_page::event::{Edit, Go};
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use crate::host;
use crate::page::Page;

/// The file whose name is being typed. A new one has an empty name until then.
type Naming = RwSignal<Option<String>>;

#[component]
pub fn FileTabs(
    /// Whether another text lies over the editor.
    is_covered: Memo<bool>,
    uncover: Callback<()>,
) -> impl IntoView {
    let page = Page::get();
    let names = page.select(|state| state.file_names());
    let edited = page.select(|state| state.document.edited_file().name.clone());
    let shown = Memo::new(move |_| Some(edited.get()).filter(|_| !is_covered.get()));
    let naming = Naming::default();
    let is_fixed = page.select(|state| {
        let language = state.document.input.language;
        state.site.is_embedded || !language.needs_compiler() || language == Language::Wgsl
    });
    let tab = move |name: String| {
        let name = StoredValue::new(name);
        move || match naming.read().as_ref() == Some(&name.read_value()) {
            true => view! { <NameField naming /> }.into_any(),
            false => view! { <FileTab name shown naming uncover /> }.into_any(),
        }
    };
    view! {
        <For each=move || names.get() key=String::clone children=tab />
        <Show when=move || naming.read().as_deref() == Some("")><NameField naming /></Show>
        <button
            class="icon-button"
            aria-label="Add a file"
            title="Add a header, or another source"
            hidden=is_fixed
            on:click=move |_| naming.set(Some(String::new()))
        >
            "+"
        </button>
    }
}

#[component]
fn FileTab(
    name: StoredValue<String>,
    shown: Memo<Option<String>>,
    naming: Naming,
    uncover: Callback<()>,
) -> impl IntoView {
    let page = Page::get();
    let is_shown = move || shown.read().as_ref() == Some(&name.read_value());
    let can_rename = !page.is_embedded && File::new(name.get_value(), "").original().is_none();
    let rename = move || naming.set(can_rename.then(|| name.get_value()));
    let own = name.get_value();
    let can_remove = page.select(move |state| {
        let is_needed =
            state.document.first_file().name == own && state.next_first_file().is_none();
        !state.site.is_embedded && !is_needed
    });
    let remove = move |_| {
        page.send(Edit::RemoveFile(name.get_value()));
        host::enter("[aria-label=Source]");
    };
    let show = move |_| {
        uncover.run(());
        page.send(Go::File(name.get_value()));
    };
    view! {
        <span class="tab file" class:only=is_shown>
            <button
                title=can_rename.then_some("Double-click, or press F2, to rename")
                aria-pressed=move || is_shown().to_string()
                on:click=show
                on:dblclick=move |_| rename()
                on:keydown=move |event| if event.key() == "F2" { rename() }
            >
                {name.get_value()}
            </button>
            <button
                class="icon-button"
                aria-label=format!("Remove {}", name.get_value())
                hidden=move || !can_remove.get() || !is_shown()
                on:click=remove
            >
                "×"
            </button>
        </span>
    }
}

/// Takes a name on Enter, or when the focus leaves. Escape gives up.
#[component]
fn NameField(naming: Naming) -> impl IntoView {
    let page = Page::get();
    let old = naming.get_untracked().unwrap_or_default();
    let first = if old.is_empty() { page.peek(|it| it.document.input.free_name()) } else { old };
    let field = NodeRef::<html::Input>::new();
    Effect::new(move |_| field.get().map(|field| field.focus().map(|()| field.select())));
    let finish = move |name: String| {
        let Some(old) = naming.try_update(Option::take).flatten() else { return };
        match name.trim().to_owned() {
            name if name.is_empty() || name == old => {}
            name if old.is_empty() => page.send(Edit::AddFile(File::new(name, ""))),
            new => page.send(Edit::RenameFile { old, new }),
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
