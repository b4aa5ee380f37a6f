//! What the middle pane says when it has nothing to show, and what it offers to do next.

use cutaway_core::workspace::OutputKind;
use leptos::prelude::*;

use super::desk::{Desk, Dialog};
use super::keep::{KeepFunctions, can_keep};
use super::notices::sentence;
use crate::app::{App, Freshness, Made};

#[derive(Clone, Copy, PartialEq)]
enum Offer {
    Nothing,
    Examples,
    /// To do again what was cancelled.
    Resume,
    /// To keep the functions that the compiler has dropped.
    Keep,
}

#[component]
pub fn EmptyView() -> impl IntoView {
    let desk = Desk::get();
    let app = desk.app;
    let state = Memo::new(move |_| explain(app));
    let label = move || match state.read().1 {
        Offer::Examples if !app.embedded && !app.examples.read().is_empty() => {
            Some("Pick an example")
        }
        Offer::Resume => Some("Start again"),
        _ => None,
    };
    let accept = move |_| match state.get_untracked().1 {
        Offer::Resume => app.resume_work(),
        _ => desk.open(Dialog::Gallery),
    };
    view! {
        <div class="empty">
            <p role="status">{move || state.get().0}</p>
            <button class="button" hidden=move || label().is_none() on:click=accept>{label}</button>
            {move || (state.read().1 == Offer::Keep).then(KeepFunctions)}
        </div>
    }
}

/// The way on from an output that a view wanted and did not get, where a compiler is at hand.
#[component]
pub fn CompileAgain(made: Memo<Option<Made>>) -> impl IntoView {
    let app = App::get();
    let can_help = move || matches!(made.get(), Some(Made(Err(_)))) && app.can_compile();
    view! {
        <button class="button" hidden=move || !can_help() on:click=move |_| app.recompile()>
            "Compile again"
        </button>
    }
}

fn explain(app: App) -> (String, Offer) {
    let is_blank = app.input.read().files.iter().all(|file| file.text.trim().is_empty());
    let without_ir =
        app.last_good.get().is_some_and(|it| it.outputs_of(OutputKind::Ir).next().is_none());
    let (words, offer) = match (app.freshness.get(), &*app.module.read()) {
        _ if is_blank => {
            ("There is nothing here yet. Type code, paste IR or drop a file.", Offer::Examples)
        }
        (Freshness::Compiling, _) => ("Compiling…", Offer::Nothing),
        (_, Some(Ok(_))) if app.cancelled.get() => {
            ("The analysis was cancelled. Choose a smaller function above, or:", Offer::Resume)
        }
        _ if app.cancelled.get() => {
            ("The analysis was cancelled. Your text is as you left it.", Offer::Resume)
        }
        (Freshness::Failed, None) => {
            ("This does not compile. Mend the errors that are under the source.", Offer::Nothing)
        }
        (Freshness::Refused(reason), None) => {
            let advice = " IR that you paste, open or drop needs no compiler.";
            return (sentence(&reason) + advice, Offer::Examples);
        }
        (_, Some(Err(reason))) => {
            let words = format!("This cannot be read: {reason}. Change it, or open another file.");
            return (words, Offer::Examples);
        }
        (_, Some(Ok(module))) if module.functions > 0 => {
            ("Choose a function above.", Offer::Nothing)
        }
        (_, Some(Ok(_))) if can_keep(app) => (
            "The compiler's output has no function with a body. It leaves out the inline and \
             static functions that nothing calls, and a method that is defined inside its class \
             is inline.",
            Offer::Keep,
        ),
        (_, Some(Ok(_))) if app.needs_compiler() => (
            "The compiler's output has no function with a body. A template or a generic function \
             has code only where it is used, so call it from a plain function.",
            Offer::Examples,
        ),
        (_, Some(Ok(_))) => {
            ("There is no function with a body here. Paste or drop some IR.", Offer::Examples)
        }
        (_, None) if without_ir => (
            "The compiler made no IR with these flags. Take out the one that stops it early, \
             such as -fsyntax-only.",
            Offer::Nothing,
        ),
        (_, None) => ("Reading…", Offer::Nothing),
    };
    (words.to_owned(), offer)
}
