//! The bar across the top.

use cutaway_core::text::Span;
use cutaway_core::workspace::Language;
use leptos::ev::{Event, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::desk::{Desk, Dialog};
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
                {move || takes_flags.get().then(|| view! { <CompilerChoice /> <TargetChoice /> <Flags /> })}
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

/// The flags. A view can light parts of them, and is told which byte the pointer is over.
#[component]
fn Flags() -> impl IntoView {
    let app = App::get();
    let copy = NodeRef::<html::Span>::new();
    let scroll = RwSignal::new(0);
    // The font is monospaced, so the copy's width gives each character's place.
    let point = move |event: MouseEvent| {
        let Some(copy) = copy.get_untracked() else { return };
        let (flags, bounds) = (app.flags.get_untracked(), copy.get_bounding_client_rect());
        let share = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let character = flags.char_indices().nth((share * flags.chars().count() as f64) as usize);
        let pointed = character.map(|(at, _)| at as u32);
        if app.flag_pointed.get_untracked() != pointed {
            app.flag_pointed.set(pointed);
        }
    };
    let scrolled =
        move |event: Event| scroll.set(event_target::<HtmlInputElement>(&event).scroll_left());
    view! {
        <div class="flags">
            <div class="field flags-copy" aria-hidden="true">
                <span node_ref=copy style:translate=move || format!("{}px", -scroll.get())>
                    {move || marked(&app.flags.read(), app.flag_marks.get())}
                </span>
            </div>
            <input
                class="field"
                aria-label="Flags"
                placeholder="Flags"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                prop:value=move || app.flags.get()
                on:input=move |event| app.edit(|input| input.flags = event_target_value(&event))
                on:scroll=scrolled
                on:mousemove=point
                on:mouseleave=move |_| app.flag_pointed.set(None)
            />
        </div>
    }
}

fn marked(flags: &str, marks: Vec<Span>) -> impl IntoView + use<> {
    let lit = |at: usize| marks.iter().any(|mark| mark.contains(at as u32));
    let characters: Vec<_> = flags.char_indices().collect();
    let runs = characters.chunk_by(|a, b| lit(a.0) == lit(b.0)).map(|run| {
        let text: String = run.iter().map(|&(_, character)| character).collect();
        if lit(run[0].0) { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
    });
    runs.collect::<Vec<_>>()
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
