//! The bar across the top.

use cutaway_core::view::lowering;
use cutaway_core::view::targets::{self, TARGETS};
use cutaway_core::workspace::Language;
use cutaway_page::event::Edit;
use cutaway_page::state::{ChosenAs, Dialog};
use leptos::ev::Event;
use leptos::html;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::flags::Flags;
use super::share::ShareMenu;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::menu::Select;
use crate::widgets::reading::open_files;

#[component]
pub fn Toolbar() -> impl IntoView {
    let takes_flags = Page::get().select(|state| state.takes_flags());
    view! {
        <header class="toolbar">
            <h1>"Cutaway"</h1>
            <div class="setup grows">
                <LanguageChoice />
                <Show when=move || takes_flags.get()>
                    <CompilerChoice />
                    <TargetChoice />
                    <LoweringChoice />
                    <Flags />
                </Show>
            </div>
            <DialogButton id="examples" label="Examples" dialog=Dialog::Gallery />
            <DialogButton id="lessons" label="Lessons" dialog=Dialog::Lessons />
            <DialogButton id="drafts" label="Drafts" dialog=Dialog::Drafts />
            <OpenButton />
            <ShareMenu />
        </header>
    }
}

#[component]
fn LanguageChoice() -> impl IntoView {
    let page = Page::get();
    let options: Vec<_> =
        Language::ALL.iter().map(|it| (it.id().to_owned(), it.label().to_owned())).collect();
    let value = page.select(|state| state.document.input.language.id().to_owned());
    let chosen =
        move |id: String| page.send(Edit::Language(Language::from_id(&id).unwrap_or(Language::C)));
    view! { <Select label="Language" options value chosen /> }
}

/// The server's compilers, and the one that made a link's outputs even if it is gone.
#[component]
fn CompilerChoice() -> impl IntoView {
    let page = Page::get();
    let options = page.select(|state| {
        let mut compilers = state.compilers();
        let used = state.document.settled_compilation().map(|it| it.compiler.clone());
        let gone = used.filter(|used| compilers.iter().all(|it| it.id != used.id));
        compilers.extend(gone);
        compilers.into_iter().map(|compiler| (compiler.id, compiler.name)).collect()
    });
    let value = page.select(|state| {
        let used = state.document.settled_compilation().map(|it| it.compiler.id.clone());
        let named = used.or_else(|| state.document.input.compiler.clone());
        named.or_else(|| state.compilers().first().map(|it| it.id.clone())).unwrap_or_default()
    });
    view! { <Select label="Compiler" options value chosen=move |id| page.send(Edit::Compiler(id)) /> }
}

/// Chooses the target by writing it into the flags, where it can be seen and changed.
#[component]
fn TargetChoice() -> impl IntoView {
    let page = Page::get();
    let value = page.select(|state| targets::chosen(&state.document.input.flags));
    let options = page.select(|state| {
        let input = &state.document.input;
        // A GCC has one target. The picker stays while there is a target to take out of the flags.
        let has_targets = state.offered().is_some_and(|offered| {
            !offered.assembly_only || targets::chosen(&input.flags) != targets::DEFAULT
        });
        if !matches!(input.language, Language::C | Language::Cpp) || !has_targets {
            return Vec::new();
        }
        let known = TARGETS.iter().map(|it| it.label);
        let mut labels =
            Vec::from_iter([targets::DEFAULT].into_iter().chain(known).map(str::to_owned));
        let other = Some(targets::chosen(&input.flags)).filter(|it| !labels.contains(it));
        labels.extend(other);
        labels.into_iter().map(|label| (label.clone(), label)).collect()
    });
    let chosen = move |label: String| {
        page.send(Edit::Flags(page.peek(|it| targets::choose(&it.document.input.flags, &label))));
    };
    view! { <Select label="Target" options value chosen /> }
}

/// Chooses how far MLIR is lowered, by writing the pipeline into the flags.
#[component]
fn LoweringChoice() -> impl IntoView {
    let page = Page::get();
    let value = page.select(|state| lowering::chosen(&state.document.input.flags).to_owned());
    let options = page.select(|state| {
        let input = &state.document.input;
        let labels = lowering::choices(&input.flags).filter(|_| input.language == Language::Mlir);
        labels.map(|label| (label.to_owned(), label.to_owned())).collect()
    });
    view! { <Select label="Lowering" options value chosen=move |it| page.send(Edit::Lowering(it)) /> }
}

/// Opens a list. A saved page has no site behind it, and so has only its drafts.
#[component]
fn DialogButton(id: &'static str, label: &'static str, dialog: Dialog) -> impl IntoView {
    let desk = Desk::get();
    view! {
        <button
            id=id
            class="button"
            aria-haspopup="dialog"
            hidden=desk.page.select(move |it| dialog != Dialog::Drafts && it.site.examples.is_empty())
            on:click=move |_| desk.open(dialog)
        >
            {label}
        </button>
    }
}

#[component]
fn OpenButton() -> impl IntoView {
    let page = Page::get();
    let chooser = NodeRef::<html::Input>::new();
    let chosen = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        input.files().inspect(|files| open_files(page, files, ChosenAs::Anything));
        // So that choosing the same file again is a change.
        input.set_value("");
    };
    let choose = move |_| chooser.get_untracked().iter().for_each(|chooser| chooser.click());
    view! {
        <button id="open" class="button" on:click=choose>"Open…"</button>
        <input type="file" multiple hidden node_ref=chooser on:change=chosen />
    }
}
