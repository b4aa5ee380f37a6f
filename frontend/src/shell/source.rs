//! The left pane: the user's files, and what is wrong with them.

use cutaway_core::session::Pane;
use cutaway_core::text::Severity;
use cutaway_core::view::function::base_name;
use cutaway_core::view::problem::Problem;
use cutaway_page::event::{Edit, Go};
use cutaway_page::state::{Freshness, SourceVersion, sentence};
use cutaway_page::{Event, Shared, State};
use leptos::prelude::*;

use super::files::FileTabs;
use super::included::{IncludedTab, IncludedText};
use super::project::{DroppedFlags, ProjectMenu};
use super::shader::{EmbeddedSource, ShaderSettings};
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::editor::{CodeEditor, Handle};

#[component]
pub fn SourcePane() -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    let name = page.select(|state| state.document.edited_file().name.clone());
    keep_filled(page, handle, name);
    handle.follow_function(page, |state, function| {
        (state.source_pane() == Some(Pane::Ir)).then_some(function.line)
    });
    follow_definition(page, handle);
    show_answers(Desk::get(), handle);
    let bands = page.select(State::source_bands);
    handle.keep(move |editor| {
        editor.set_bands(&serde_json::to_string(&*bands.read()).unwrap_or_default(), false);
    });
    let language = page.select(|state| state.document.input.language.id());
    let marks = page.select(|state| state.source_marks());
    let problems = page.select(|state| state.source_problems());
    let pointed = Callback::new(move |(line, column)| page.send(Go::Caret { line, column }));
    let edited = Callback::new(move |(text, pasted)| page.send(Edit::Typed { text, pasted }));
    let edited = (!page.is_embedded).then_some(edited);

    // A binary opens on the source inside it, and assembly on itself.
    let embedded = page.select(|state| state.embedded_source().cloned());
    let opened = page.select(|state| (state.source_version.workspace, state.is_binary()));
    let wants_embedded = RwSignal::new(false);
    Effect::new(move || wants_embedded.set(opened.get().1));
    let shows_embedded = Memo::new(move |_| wants_embedded.get() && embedded.read().is_some());
    let embedded_tab = move |(path, _): &(String, String)| {
        view! {
            <button
                class="tab"
                class:only=shows_embedded
                aria-pressed=move || shows_embedded.get().to_string()
                on:click=move |_| wants_embedded.set(true)
            >
                {base_name(path).to_owned()}
            </button>
        }
    };
    let shows_included = page.select(|state| state.included_file().is_some());
    let is_covered = Memo::new(move |_| shows_embedded.get() | shows_included.get());
    let flags = page.select(|state| state.document.input.flags.clone());
    view! {
        <div class="pane-bar">
            {page.peek(State::has_project).then(ProjectMenu)}
            <div class="tabs files" role="group" aria-label="Files">
                <FileTabs is_covered uncover=Callback::new(move |()| wants_embedded.set(false)) />
                {move || embedded.read().as_ref().map(embedded_tab)}
                {move || shows_included.get().then(|| untrack(IncludedTab))}
            </div>
            {page.is_embedded.then(|| view! { <code class="muted">{flags}</code> })}
        </div>
        <ShaderSettings />
        <div class="editor" hidden=is_covered>
            <CodeEditor handle label="Source text" language marks problems pointed edited />
        </div>
        {move || shows_embedded.get().then(|| view! { <EmbeddedSource source=embedded /> })}
        {move || shows_included.get().then(|| untrack(IncludedText))}
        {page.peek(State::has_project).then(DroppedFlags)}
        <Problems handle problems />
        <Refusal />
    }
}

/// Scrolls to each function that comes on screen with nothing selected in it.
fn follow_definition(page: Page, handle: Handle) {
    let function = page.select(|state| Some(state.screen.function.as_ref()?.name.clone()));
    Effect::new(move || {
        function.with(|_| ());
        let line = page.peek(|state| {
            let is_due =
                state.source_pane() == Some(Pane::Source) && state.screen.selection.first.is_none();
            state.screen.function.as_ref().filter(|_| is_due)?.source_line
        });
        if let (Some(editor), Some(line)) = (handle.editor(), line) {
            editor.reveal_start(line);
        }
    });
}

/// The signs in the margin, the expressions that an answer speaks of, and the way to one of them.
fn show_answers(Desk { page, wanted_place, .. }: Desk, handle: Handle) {
    let (signs, mentions) = (page.select(State::signs), page.select(State::mentions));
    handle.keep(move |editor| {
        editor.set_signs(&serde_json::to_string(&*signs.read()).unwrap_or_default());
    });
    handle.keep(move |editor| {
        editor.set_mentions(&serde_json::to_string(&*mentions.read()).unwrap_or_default());
    });
    Effect::new(move || {
        let Some(place) = wanted_place.get() else { return };
        if page.peek(|state| state.included_file().is_some()) {
            return;
        }
        let line = page.peek(|state| state.line_in_editor(&place)).unwrap_or(place.line);
        // By then the pane is open, and the editor holds the place's file.
        request_animation_frame(move || {
            handle.editor().iter().for_each(|it| it.go_to(line, place.column))
        });
    });
}

/// Gives the editor each text that was not typed in it.
fn keep_filled(page: Page, handle: Handle, name: Memo<String>) {
    let version = page.select(|state| state.source_version);
    let binary = page.select(|it| it.is_binary().then(|| it.screen.answers.unedited.clone()));
    // Typing in a binary's listing makes that the file, so the editor has its text already.
    let listing = Memo::new(move |before: Option<&Option<Shared<String>>>| {
        binary.get().unwrap_or_else(|| before.cloned().flatten())
    });
    Effect::new(move |before: Option<Option<(SourceVersion, String)>>| {
        let (version, name) = (version.get(), name.get());
        listing.with(|_| ());
        handle.editor()?;
        let text = page.peek(|state| state.source_text().to_owned());
        match before.flatten().filter(|(earlier, _)| earlier.workspace == version.workspace) {
            Some((_, left)) if left != name => handle.turn_to(&left, &text),
            Some((earlier, _)) if earlier.patch != version.patch => handle.revise(&text),
            same_workspace => handle.fill(&text, same_workspace.is_none()),
        }
        Some((version, name))
    });
}

/// The diagnostics as a list, and all that the compiler said.
#[component]
fn Problems(handle: Handle, problems: Memo<Vec<Problem>>) -> impl IntoView {
    let page = Page::get();
    let compilation = page.select(|state| state.document.compilation.clone());
    let log = Memo::new(move |_| compilation.get().map(|it| it.log.clone()).unwrap_or_default());
    let row = move |Problem { severity, message, line, column, .. }: Problem| {
        let tone = match severity {
            Severity::Error => "badge bad",
            Severity::Warning => "badge unsure",
            Severity::Note => "badge",
        };
        let go = move |_| {
            if let Some(editor) = handle.editor().filter(|_| line > 0) {
                editor.go_to(line, column);
            }
        };
        view! {
            <button class="menu-item" on:click=go>
                <span class=tone>{severity.to_string()}</span>
                <span class="muted">{if line > 0 { format!(" line {line} ") } else { " ".into() }}</span>
                {message}
            </button>
        }
    };
    let has_failed = page.select(|state| state.document.freshness == Freshness::Failed);
    let is_all_there_is = move || problems.read().is_empty() && has_failed.get();
    view! {
        <div
            class="problems"
            role="region"
            aria-label="Problems"
            hidden=move || problems.read().is_empty() && log.read().is_empty()
        >
            {move || problems.get().into_iter().map(row).collect_view()}
            <details hidden=move || log.read().is_empty() open=is_all_there_is>
                <summary>"Compiler output"</summary>
                <pre tabindex="0">{log}</pre>
            </details>
        </div>
    }
}

/// Why no compiler ran. It stays while the next try is on its way, so that typing does not jolt.
#[component]
fn Refusal() -> impl IntoView {
    let page = Page::get();
    let freshness = page.select(|state| state.document.freshness.clone());
    let reason = Memo::new(move |before: Option<&Option<String>>| match freshness.get() {
        Freshness::Refused(reason) => Some(sentence(&reason)),
        Freshness::Compiling(_) => before.cloned().flatten(),
        Freshness::Fresh | Freshness::Failed => None,
    });
    let is_hopeless = page.select(|state| state.site.server.is_none());
    view! {
        <p class="problems refusal" role="status" hidden=move || reason.read().is_none()>
            <span class="badge unsure">"not compiled"</span>
            " " {reason} " "
            <button class="anchor" hidden=is_hopeless on:click=move |_| page.send(Event::Recompile)>
                "Try again"
            </button>
        </p>
    }
}
