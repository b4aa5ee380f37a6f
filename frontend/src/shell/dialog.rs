//! The frame of a dialog. The browser keeps the focus inside it, and closes it on Escape.

use cutaway_page::state::Dialog;
use leptos::ev::{Event, MouseEvent};
use leptos::prelude::*;

use super::drafts::Drafts;
use super::gallery::Gallery;
use crate::commands::{Palette, Shortcuts};
use crate::lesson::{LessonEditor, LessonList};
use crate::widgets::desk::Desk;

#[component]
pub fn DialogFrame(dialog: Dialog) -> impl IntoView {
    let desk = Desk::get();
    let (title, class, body) = match dialog {
        Dialog::Palette => ("Commands", "palette", Palette().into_any()),
        Dialog::Shortcuts => ("Shortcuts", "wide", Shortcuts().into_any()),
        Dialog::Gallery => ("Examples", "wide", Gallery().into_any()),
        Dialog::Lessons => ("Lessons", "", LessonList().into_any()),
        Dialog::LessonEditor => ("Write a lesson", "writing", LessonEditor().into_any()),
        Dialog::Drafts => ("Drafts", "", Drafts().into_any()),
    };
    let element = desk.dialog_element;
    Effect::new(move |_| element.get().filter(|it| !it.open()).map(|it| it.show_modal()));
    let clicked = move |event: MouseEvent| {
        let is_on_backdrop = event.target() == event.current_target();
        if is_on_backdrop {
            desk.close();
        }
    };
    view! {
        <dialog class=class aria-label=title node_ref=element on:click=clicked on:cancel=move |_: Event| desk.close()>
            <div class="dialog-head">
                <h2>{title}</h2>
                <button class="icon-button" aria-label="Close" on:click=move |_| desk.close()>"×"</button>
            </div>
            {body}
        </dialog>
    }
}
