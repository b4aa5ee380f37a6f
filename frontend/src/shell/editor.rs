//! CodeMirror as a component, linked to the selection.

use cutaway_core::session::{Pane, Request};
use cutaway_core::view::problem::Problem;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;

use crate::app::App;
use crate::host::Editor;

/// An editor that its owner fills. It is empty until it is on the page.
#[derive(Clone, Copy)]
pub struct Handle {
    editor: RwSignal<Option<Editor>, LocalStorage>,
    /// Notifies when the text has been replaced, which clears all marks.
    filled: Trigger,
}

impl Handle {
    pub fn new() -> Self {
        Self { editor: RwSignal::new_local(None), filled: Trigger::new() }
    }

    pub fn editor(self) -> Option<Editor> {
        self.editor.try_get().flatten()
    }

    pub fn fill(self, text: &str, fresh: bool) {
        if let Some(editor) = self.editor() {
            editor.set_text(text, fresh);
            self.filled.notify();
        }
    }

    /// Leaves the file of this name for the text of another.
    pub fn turn_to(self, leaving: &str, text: &str) {
        if let Some(editor) = self.editor() {
            editor.turn_to(leaving, text);
            self.filled.notify();
        }
    }

    /// Fills it with the text of the worker's module.
    pub fn fill_with_listing(self, app: App, which: impl Request<Reply = String>, fresh: bool) {
        self.editor.track();
        spawn_local(async move { self.fill(&app.ask(which).await.unwrap_or_default(), fresh) });
    }

    /// Runs `mark` now, when its signals change, and on each new text.
    pub fn keep(self, mark: impl Fn(Editor) + 'static) {
        Effect::new(move || {
            self.filled.track();
            self.editor().map(&mark);
        });
    }
}

#[component]
pub fn CodeEditor(
    handle: Handle,
    label: &'static str,
    /// The id of the language to colour it as.
    language: Memo<&'static str>,
    /// Which of the session's texts it holds, if its lines are those of one.
    pane: Memo<Option<Pane>>,
    problems: Memo<Vec<Problem>>,
    #[prop(optional)] editable: bool,
) -> impl IntoView {
    let app = App::get();
    let element = NodeRef::<html::Div>::new();
    element.on_load(move |element| {
        let pointed = Closure::<dyn Fn(u32, u32)>::new(move |line, column| {
            if let Some(pane) = pane.get_untracked() {
                app.pick(pane, line, column);
            }
        });
        let edited = Closure::<dyn Fn(String, Option<String>)>::new(move |text, pasted| {
            app.typed(text, pasted)
        });
        let edited = if editable { edited.into_js_value() } else { JsValue::UNDEFINED };
        handle.editor.set(Some(Editor::new(&element, label, pointed.into_js_value(), edited)));
    });
    on_cleanup(move || handle.editor().iter().for_each(Editor::destroy));

    handle.keep(move |editor| editor.set_language(language.get()));
    handle.keep(move |editor| {
        let problems = problems.read();
        let placed: Vec<_> = problems.iter().filter(|problem| problem.line > 0).collect();
        editor.set_problems(&serde_json::to_string(&placed).unwrap_or_default());
    });
    handle.keep(move |editor| {
        let inspection = app.inspection.get();
        // While the source is ahead of the picture, its marks move with the typing.
        match pane.get_untracked() {
            Some(Pane::Source) => editor.set_marks(&inspection.source_lines, &[]),
            Some(Pane::Ir) => editor.set_marks(&inspection.ir_lines, &inspection.echo_lines),
            None => editor.set_marks(&[], &[]),
        }
    });
    let start = Memo::new(move |_| app.subject.read().as_ref().map(|it| (it.index, it.line)));
    handle.keep(move |editor| {
        let unselected = app.selection.get_untracked().first.is_none();
        if let Some((_, line)) = start.get()
            && unselected
            && pane.get_untracked() == Some(Pane::Ir)
        {
            editor.reveal(line);
        }
    });
    view! { <div class="editor" node_ref=element></div> }
}

/// What the reader found wrong in the module, and in the function on screen.
pub fn reader_problems(app: App) -> Vec<Problem> {
    let module = app.module.get().and_then(Result::ok).map(|module| module.problems);
    let function = app.subject.get().map(|subject| subject.problems);
    let mut problems = module.unwrap_or_default();
    for problem in function.unwrap_or_default() {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    problems
}
