//! The examples, by language.

use cutaway_core::workspace::Language;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::desk::Desk;
use super::menu::MenuItem;
use crate::app::Example;
use crate::host;

#[component]
pub fn Gallery() -> impl IntoView {
    let desk = Desk::get();
    let app = desk.app;
    let card = move |example: Example| {
        let (title, about) = (example.title.clone(), example.about.clone());
        let chosen = move || {
            spawn_local(app.open_example(example.clone()));
            desk.close();
        };
        view! { <MenuItem title about chosen /> }
    };
    let shelf = move |&language: &Language| {
        let examples = app.examples.get_untracked().into_iter();
        let cards: Vec<_> = examples.filter(|it| it.language == language).map(card).collect();
        view! { <section><h3>{language.label()}</h3>{cards}</section> }
    };
    Effect::new(|| host::enter(".gallery"));
    let shelves = Language::ALL.iter().map(shelf).collect_view();
    view! { <div class="dialog-body gallery"><div>{shelves}</div></div> }
}
