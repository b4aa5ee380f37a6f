//! The bar across the top.

use cutaway_core::workspace::Language;
use leptos::ev::Event;
use leptos::html;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::desk::{Desk, Dialog};
use super::flags::Flags;
use super::lowering::LoweringChoice;
use super::menu::Select;
use super::share::ShareMenu;
use crate::app::App;
use crate::passes::TargetChoice;

#[component]
pub fn Toolbar() -> impl IntoView {
    let app = App::get();
    let takes_flags = Memo::new(move |_| app.takes_flags());
    view! {
        <header class="toolbar">
            <h1>"Cutaway"</h1>
            <div class="setup grows">
                <LanguageChoice />
                <Show when=move || takes_flags.get()>
                    <CompilerChoice />
                    <TargetChoice />
                    <Show when=move || app.language.get() == Language::Mlir><LoweringChoice /></Show>
                    <Flags />
                </Show>
            </div>
            <DialogButton id="examples" label="Examples" dialog=Dialog::Gallery />
            <DialogButton id="lessons" label="Lessons" dialog=Dialog::Lessons />
            <OpenButton />
            <ShareMenu />
        </header>
    }
}

#[component]
fn LanguageChoice() -> impl IntoView {
    let app = App::get();
    let options: Vec<_> =
        Language::ALL.iter().map(|it| (it.id().into(), it.label().into())).collect();
    let chosen = move |id: String| app.set_language(Language::from_id(&id).unwrap_or(Language::C));
    view! {
        <Select
            label="Language"
            options=options.into()
            value=Signal::derive(move || app.language.get().id().to_owned())
            chosen=Callback::new(chosen)
        />
    }
}

/// The server's compilers, and the one that made a link's outputs even if it is gone.
#[component]
fn CompilerChoice() -> impl IntoView {
    let app = App::get();
    let used = move || {
        let compilation = app.compilation.get().filter(|_| app.freshness.read().is_settled());
        compilation.map(|compilation| compilation.compiler.clone())
    };
    let options = move || {
        let mut compilers = app.compilers();
        let gone = used().filter(|used| compilers.iter().all(|it| it.id != used.id));
        compilers.extend(gone);
        compilers.into_iter().map(|compiler| (compiler.id, compiler.name)).collect()
    };
    let value = move || {
        let named = used().map(|it| it.id).or_else(|| app.input.read().compiler.clone());
        named.or_else(|| app.compilers().first().map(|it| it.id.clone())).unwrap_or_default()
    };
    view! {
        <Select
            label="Compiler"
            options=Signal::derive(options)
            value=Signal::derive(value)
            chosen=Callback::new(move |id| app.edit(|input| input.compiler = Some(id)))
        />
    }
}

/// Opens a list of what the site has. A saved page has no site behind it.
#[component]
fn DialogButton(id: &'static str, label: &'static str, dialog: Dialog) -> impl IntoView {
    let desk = Desk::get();
    view! {
        <button
            id=id
            class="button"
            aria-haspopup="dialog"
            hidden=move || desk.app.examples.read().is_empty()
            on:click=move |_| desk.open(dialog)
        >
            {label}
        </button>
    }
}

#[component]
fn OpenButton() -> impl IntoView {
    let app = App::get();
    let chooser = NodeRef::<html::Input>::new();
    let chosen = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        input.files().inspect(|files| app.open_files(files));
        // So that choosing the same file again is a change.
        input.set_value("");
    };
    let choose = move |_| chooser.get_untracked().iter().for_each(|chooser| chooser.click());
    view! {
        <button id="open" class="button" on:click=choose>"Open…"</button>
        <input type="file" multiple hidden node_ref=chooser on:change=chosen />
    }
}
