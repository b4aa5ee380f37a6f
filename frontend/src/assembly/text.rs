//! One text of the Assembly view, with the bands that tie its lines to the source.

use cutaway_page::event::Go;
use cutaway_page::state::AssemblyPane;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::editor::{CodeEditor, Handle};

#[component]
pub fn ListedText(pane: AssemblyPane) -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    // A whole file is long, so its lines are gone through only when an answer has changed.
    let listed = page.select(|state| state.screen.answers.assembly.clone());
    let selected = page.select(|state| {
        let answers = &state.screen.answers;
        (answers.annotations.clone(), answers.inspection.clone(), state.screen.selection)
    });
    let text = Memo::new(move |_| {
        listed.with(|_| ());
        page.peek(|state| state.listed_code(pane).map(|code| code.text.trim_end().to_owned()))
    });
    let start = page.select(move |state| match pane {
        AssemblyPane::Assembly => state.assembly_text().map_or(1, |text| text.start),
        AssemblyPane::Ir => 1,
    });
    let dressing = Memo::new(move |_| {
        listed.with(|_| ());
        selected.with(|_| ());
        page.peek(|state| (state.listed_marks(pane), state.bands(pane)))
    });
    let marks = Memo::new(move |_| dressing.read().0.clone());

    Effect::new(move || handle.fill(text.read().as_deref().unwrap_or_default(), false));
    handle.keep(move |editor| {
        editor.set_bands(&serde_json::to_string(&dressing.read().1).unwrap_or_default(), true);
    });
    // The editor brings a chosen line into sight. Failing that, the nearest thing to it is shown.
    let function = page.select(|state| state.screen.function.as_ref().map(|it| it.name.clone()));
    let nearest = Memo::new(move |_| {
        let [chosen, echoes] = &*marks.read();
        chosen.is_empty().then(|| (function.get(), echoes.first().copied().unwrap_or(start.get())))
    });
    handle.keep(move |editor| nearest.get().into_iter().for_each(|(_, line)| editor.reveal(line)));

    let pointed = Callback::new(move |(line, column)| page.send(Go::Listed { pane, line, column }));
    let (label, language) = match pane {
        AssemblyPane::Ir => ("IR of the function", "llvm"),
        AssemblyPane::Assembly => ("Assembly text", "assembly"),
    };
    view! { <CodeEditor handle label language marks pointed /> }
}
