//! The examples, by language.

use cutaway_core::workspace::Language;
use cutaway_page::state::{Example, Opening};
use leptos::prelude::*;

use crate::host;
use crate::widgets::desk::Desk;
use crate::widgets::menu::MenuItem;

#[component]
pub fn Gallery() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let examples = page.peek(|state| state.site.examples.clone());
    let card = move |example: Example| {
        let (title, about) = (example.title.clone(), example.about.clone());
        let chosen = move || {
            page.send(Opening::Example(example.clone()));
            desk.close();
        };
        view! { <MenuItem title about chosen /> }
    };
    let shelf = move |&language: &Language| {
        let cards: Vec<_> =
            examples.iter().filter(|it| it.language == language).cloned().map(card).collect();
        view! { <section><h3>{language.label()}</h3>{cards}</section> }
    };
    Effect::new(|| host::enter(".gallery"));
    let shelves = Language::ALL.iter().map(shelf).collect_view();
    view! { <div class="dialog-body gallery"><div>{shelves}</div></div> }
}
