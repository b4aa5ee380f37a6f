//! The left pane: the user's files, and what is wrong with them.

use cutaway_core::session::Pane;
use cutaway_core::session::what_if::Unedited;
use cutaway_core::text::Severity;
use cutaway_core::view::problem::{self, Problem};
use leptos::prelude::*;

use super::editor::{CodeEditor, Handle, reader_problems};
use super::files::FileTabs;
use super::notices::sentence;
use super::shader::{EmbeddedSource, ShaderSettings, embedded_source};
use crate::app::{App, Freshness};

#[component]
pub fn SourcePane() -> impl IntoView {
    let app = App::get();
    let handle = Handle::new();
    let binary = Memo::new(move |_| app.is_binary());
    let file = Memo::new(move |_| app.edited_name());
    let replacements =
        Memo::new(move |before| app.replaced.with(|_| before.map_or(0, |it| it + 1)));
    Effect::new(move |before: Option<(u32, String)>| {
        let (now, input) = ((replacements.get(), file.get()), app.input.read_untracked());
        let text = input.file(&now.1).filter(|_| !binary.get_untracked()).map_or("", |it| &it.text);
        match before.filter(|(_, name)| *name != now.1) {
            Some((count, left)) if count == now.0 || !app.replaced.get_untracked() => {
                handle.turn_to(&left, text);
            }
            _ => handle.fill(text, app.replaced.get_untracked()),
        }
        now
    });
    let markers = crate::passes::markers();
    handle.keep(move |editor| {
        let (all, name) = (markers.read(), file.read());
        let own = all.iter().filter(|it| name.rsplit('/').next() == Some(&it.file));
        editor.set_remarks(&serde_json::to_string(&Vec::from_iter(own)).unwrap_or_default());
    });
    Effect::new(move || {
        if binary.get() && app.has_module() {
            handle.fill_with_listing(app, Unedited, false);
        }
    });
    let pane = Memo::new(move |_| {
        let verbatim = matches!(&*app.module.read(), Some(Ok(module)) if module.verbatim);
        match (binary.get(), app.needs_compiler()) {
            _ if *file.read() != app.linked_name() => None,
            (false, true) => Some(Pane::Source),
            _ if matches!(&*app.module.read(), Some(Ok(module)) if module.edited) => None,
            (binary, _) => ((binary || verbatim) && app.stop().is_none()).then_some(Pane::Ir),
        }
    });
    let problems = Memo::new(move |_| match (pane.get(), app.compilation.get()) {
        (Some(Pane::Ir), None) => reader_problems(app),
        (_, Some(compilation)) => (compilation.diagnostics.iter().take(problem::MOST))
            .map(|message| Problem::compiled(message, &file.read()))
            .collect(),
        _ => reader_problems(app).into_iter().map(|it| Problem { line: 0, ..it }).collect(),
    });
    let language = Memo::new(move |_| app.language.get().id());
    // A binary opens on the source inside it, and assembly on itself.
    let (embedded, wants_embedded) = (embedded_source(app), RwSignal::new(false));
    Effect::new(move || wants_embedded.set(app.replaced.with(|_| binary.get_untracked())));
    let shows_embedded = Memo::new(move |_| wants_embedded.get() && embedded.read().is_some());
    let tab = move |name: String, is_embedded: bool| {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let is_shown = move || shows_embedded.get() == is_embedded;
        view! {
            <button
                class="tab"
                class:only=is_shown
                aria-pressed=move || is_shown().to_string()
                on:click=move |_| wants_embedded.set(is_embedded)
            >
                {name}
            </button>
        }
    };
    view! {
        <div class="pane-bar">
            <div class="tabs files" role="group" aria-label="Files">
                {move || match embedded.get() {
                    Some((name, _)) => view! { {tab(file.get(), false)} {tab(name, true)} }.into_any(),
                    None => view! { <FileTabs /> }.into_any(),
                }}
            </div>
            {app.embedded.then(|| view! { <code class="muted">{app.flags}</code> })}
        </div>
        <ShaderSettings />
        <div class="editor" hidden=move || shows_embedded.get()>
            <CodeEditor handle label="Source text" language pane problems editable=!app.embedded />
        </div>
        {move || shows_embedded.get().then(|| view! { <EmbeddedSource source=embedded /> })}
        <Problems handle problems />
        <Refusal />
    }
}

/// The diagnostics as a list, and all that the compiler said.
#[component]
fn Problems(handle: Handle, problems: Memo<Vec<Problem>>) -> impl IntoView {
    let app = App::get();
    let log =
        Memo::new(move |_| app.compilation.get().map(|it| it.log.clone()).unwrap_or_default());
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
    let is_all_there_is =
        move || problems.read().is_empty() && app.freshness.get() == Freshness::Failed;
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
    let app = App::get();
    let reason = Memo::new(move |before: Option<&Option<String>>| match app.freshness.get() {
        Freshness::Refused(reason) => Some(sentence(&reason)),
        Freshness::Compiling => before.cloned().flatten(),
        Freshness::Fresh | Freshness::Failed => None,
    });
    let is_hopeless = move || app.server.read().is_none();
    view! {
        <p class="problems refusal" role="status" hidden=move || reason.read().is_none()>
            <span class="badge unsure">"not compiled"</span>
            " " {move || reason.get()} " "
            <button class="anchor" hidden=is_hopeless on:click=move |_| app.recompile()>
                "Try again"
            </button>
        </p>
    }
}
