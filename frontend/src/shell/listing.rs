//! The IR view: the module's whole text.

use cutaway_core::session::{Listing, Pane};
use cutaway_core::workspace::Language;
use leptos::prelude::*;

use super::editor::{CodeEditor, Handle, reader_problems};
use crate::app::App;

#[component]
pub fn IrView() -> impl IntoView {
    let app = App::get();
    let handle = Handle::new();
    let module = move || app.module.get().and_then(Result::ok);
    let stop = Memo::new(move |_| app.stop());
    Effect::new(move || {
        stop.track();
        app.status.set(match module().map_or(0, |module| module.functions) {
            1 => "1 function".to_owned(),
            count => format!("{count} functions"),
        });
        handle.fill_with_listing(app, Listing, false);
    });
    let language = Memo::new(move |_| module().map_or("", |it| Language::from(it.format).id()));
    let (pane, problems) =
        (Memo::new(|_| Some(Pane::Ir)), Memo::new(move |_| reader_problems(app)));
    view! { <CodeEditor handle label="IR text" language pane problems /> }
}
