//! The Assembly view, and the choice of the machine that it is for.

use std::sync::Arc;

use cutaway_core::session::Pane;
use cutaway_core::view::assembly::Assembly;
use cutaway_core::view::panel::{Item, Section};
use cutaway_core::view::targets::{self, TARGETS};
use cutaway_core::workspace::{ExtraKind, Language};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;

use super::gpu;
use super::inspector::Command;
use crate::app::{App, Made};
use crate::host::Editor;
use crate::shell::empty::CompileAgain;
use crate::shell::inspector::Sections;
use crate::shell::menu::Select;

fn listing(app: App, made: Memo<Option<Made>>) -> Memo<Option<Arc<Assembly>>> {
    let source = Memo::new(move |_| app.linked_name());
    Memo::new(move |before: Option<&Option<_>>| match made.get() {
        Some(made) => Some(Arc::new(Assembly::read(&made.0.ok()?.text, &source.read()))),
        None => before?.clone(),
    })
}

#[component]
pub fn AssemblyView() -> impl IntoView {
    let app = App::get();
    let made = app.extra(Memo::new(move |_| app.extra_of(ExtraKind::Assembly)));
    let listing = listing(app, made);
    let (element, editor) = (NodeRef::<html::Div>::new(), RwSignal::new_local(None::<Editor>));
    // The source line that was pointed at here, which may have no operation to select.
    let pointed = RwSignal::new(None::<u32>);
    element.on_load(move |element| {
        let point = Closure::<dyn Fn(u32, u32)>::new(move |line: u32, _| {
            let origin =
                listing.get_untracked().and_then(|it| *it.origins.get(line as usize - 1)?);
            pointed.set(origin.map(|(line, _)| line));
            origin.into_iter().for_each(|(line, column)| app.pick(Pane::Source, line, column));
        });
        let made =
            Editor::new(&element, "Assembly text", point.into_js_value(), JsValue::UNDEFINED);
        made.set_language("assembly");
        editor.set(Some(made));
    });
    on_cleanup(move || editor.try_get_untracked().flatten().iter().for_each(Editor::destroy));

    let function = Memo::new(move |_| app.subject.read().as_ref().map(|it| it.name.clone()));
    Effect::new(move |shown: Option<Option<Arc<Assembly>>>| {
        let (editor, listing) = (editor.get()?, listing.get()?);
        if shown.flatten().is_none_or(|shown| !Arc::ptr_eq(&shown, &listing)) {
            editor.set_text(&listing.text, false);
        }
        let source_lines = app.inspection.read().source_lines.clone();
        let lines = listing.lines_from(&source_lines);
        editor.set_marks(&[], &lines);
        let start = listing.functions.iter().find(|it| Some(&it.name) == function.read().as_ref());
        let start = start.map_or(1, |it| it.line);
        if pointed.write_untracked().take().is_none() {
            editor.reveal(lines.into_iter().find(|&line| line >= start).unwrap_or(start));
        }
        Some(listing)
    });
    let excuse = move || match made.get() {
        Some(Made(Err(reason))) => Some(format!("There is no assembly: {reason}.")),
        _ => listing.read().is_none().then(|| "Compiling…".to_owned()),
    };
    view! {
        {move || excuse().map(|words| view! { <div class="empty"><p>{words}</p><CompileAgain made /></div> })}
        <div class="editor" node_ref=element hidden=move || excuse().is_some()></div>
    }
}

#[component]
pub fn AssemblyInspector() -> impl IntoView {
    let app = App::get();
    let made = Memo::new(move |_| app.extras.find(&app.extra_of(ExtraKind::Assembly)?.to_string()));
    let hint = "Select a line of the source to light its instructions, or an instruction to light \
        its line.";
    let hint = vec![Section::new("Assembly", [Item::Aside(hint.into())])];
    let command = Memo::new(move |_| Some(made.get()?.0.ok()?.command.clone()));
    view! { <Sections sections=gpu::cost(app, made) /> <Sections sections=hint /> <Command command /> }
}

/// Chooses the target by writing it into the flags, where it can be seen and changed.
#[component]
pub fn TargetChoice() -> impl IntoView {
    let app = App::get();
    let value = Signal::derive(move || targets::chosen(&app.flags.read()));
    let options = Signal::derive(move || {
        let applies = matches!(app.language.get(), Language::C | Language::Cpp);
        let known = TARGETS.iter().map(|it| it.label);
        let labels = [targets::DEFAULT].into_iter().chain(known).map(str::to_owned);
        let other = Some(value.get()).filter(|it| labels.clone().all(|label| label != *it));
        let labels = labels.chain(other).filter(|_| applies && !app.compilers().is_empty());
        labels.map(|label| (label.clone(), label)).collect()
    });
    let chosen = move |label: String| app.edit(|it| it.flags = targets::choose(&it.flags, &label));
    view! { <Select label="Target" options value chosen=Callback::new(chosen) /> }
}
