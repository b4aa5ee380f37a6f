//! What a compiler printed in place of IR, such as rustc's MIR or clang's preprocessed source.

use cutaway_core::workspace::Output;
use leptos::prelude::*;

use super::editor::{CodeEditor, Handle};
use crate::app::App;

/// The output to show as it is, if the compiler made one and no IR.
pub fn printed<T>(app: App, read: impl FnOnce(&Output) -> T) -> Option<T> {
    app.last_good.get()?.printed().map(read)
}

#[component]
pub fn PrintedView() -> impl IntoView {
    let app = App::get();
    let handle = Handle::new();
    Effect::new(move || {
        printed(app, |output| {
            app.status.set(format!("{}, as the compiler printed it", output.label));
            handle.fill(&output.text, false);
        });
    });
    let (language, pane, problems) =
        (Memo::new(|_| ""), Memo::new(|_| None), Memo::new(|_| Vec::new()));
    view! { <CodeEditor handle label="Compiler's output" language pane problems /> }
}
