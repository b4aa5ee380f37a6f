//! CodeMirror as a component.

use cutaway_core::session::Summary;
use cutaway_core::view::problem::Problem;
use cutaway_core::workspace::Subject;
use cutaway_page::State;
use cutaway_page::event::Go;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;

use crate::host::Editor;
use crate::page::Page;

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

    /// Changes the text as one step that the editor's undo takes back.
    pub fn revise(self, text: &str) {
        if let Some(editor) = self.editor() {
            editor.revise(text);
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

    /// Runs `mark` now, when its signals change, and on each new text.
    pub fn keep(self, mark: impl Fn(Editor) + 'static) {
        Effect::new(move || {
            self.filled.track();
            self.editor().map(&mark);
        });
    }

    /// While nothing is selected, keeps in sight the line that `line` gives for the function.
    pub fn follow_function(self, page: Page, line: fn(&State, &Summary) -> Option<u32>) {
        let start = page.select(move |state| {
            let function = state.screen.function.as_ref()?;
            Some((function.index, line(state, function)?))
        });
        self.keep(move |editor| {
            let is_unselected = page.peek(|state| state.screen.selection.first.is_none());
            if let Some((_, line)) = start.get().filter(|_| is_unselected) {
                editor.reveal(line);
            }
        });
    }
}

#[component]
pub fn CodeEditor(
    handle: Handle,
    label: &'static str,
    /// The id of the language to colour it as.
    #[prop(into)]
    language: Signal<&'static str>,
    /// The lines of the selection, and those of what shares its source line.
    #[prop(optional, into)]
    marks: Signal<[Vec<u32>; 2]>,
    #[prop(optional, into)] problems: Signal<Vec<Problem>>,
    /// Hears the line and the column that the user has pointed at.
    #[prop(optional)]
    pointed: Option<Callback<(u32, u32)>>,
    /// Hears the whole text, and what was pasted. Without it, the text cannot be changed.
    #[prop(optional_no_strip)]
    edited: Option<Callback<(String, Option<String>)>>,
) -> impl IntoView {
    let (page, element) = (Page::get(), NodeRef::<html::Div>::new());
    element.on_load(move |element| {
        let point = move |line, column, subject: Option<String>| match subject
            .as_deref()
            .and_then(Subject::named)
        {
            Some(subject) => page.send(Go::Subject(subject)),
            None => pointed.iter().for_each(|pointed| pointed.run((line, column))),
        };
        let point = Closure::<dyn Fn(u32, u32, Option<String>)>::new(point);
        let edit = edited.map_or(JsValue::UNDEFINED, |edited| {
            let edit = move |text, pasted| _ = edited.try_run((text, pasted));
            Closure::<dyn Fn(String, Option<String>)>::new(edit).into_js_value()
        });
        handle.editor.set(Some(Editor::new(&element, label, point.into_js_value(), edit)));
    });
    on_cleanup(move || handle.editor().iter().for_each(Editor::destroy));

    handle.keep(move |editor| editor.set_language(language.get()));
    handle.keep(move |editor| {
        let problems = problems.read();
        let placed: Vec<_> = problems.iter().filter(|problem| problem.line > 0).collect();
        editor.set_problems(&serde_json::to_string(&placed).unwrap_or_default());
    });
    // Typing moves and erases marks, so they are set again with each answer, even an equal one.
    let inspection = page.select(|state| state.screen.answers.inspection.clone());
    handle.keep(move |editor| {
        let [chosen, echoes] = marks.get();
        inspection.with(|_| editor.set_marks(&chosen, &echoes));
    });
    view! { <div class="editor" node_ref=element></div> }
}
