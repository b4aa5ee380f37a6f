//! The field for the flags.

use cutaway_core::text::Span;
use cutaway_page::event::Edit;
use leptos::ev::{Event, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::widgets::desk::Desk;

/// A view can light parts of the flags, and is told which byte the pointer is over.
#[component]
pub fn Flags() -> impl IntoView {
    let Desk { page, lit_flags, pointed_flag, .. } = Desk::get();
    let flags = page.select(|state| state.document.input.flags.clone());
    let copy = NodeRef::<html::Span>::new();
    let scroll = RwSignal::new(0);
    // The font is monospaced, so the copy's width gives each character's place.
    let point = move |event: MouseEvent| {
        let Some(copy) = copy.get_untracked() else { return };
        let (flags, bounds) = (flags.get_untracked(), copy.get_bounding_client_rect());
        let share = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let character = flags.char_indices().nth((share * flags.chars().count() as f64) as usize);
        let pointed = character.map(|(at, _)| at as u32);
        if pointed_flag.get_untracked() != pointed {
            pointed_flag.set(pointed);
        }
    };
    let scrolled =
        move |event: Event| scroll.set(event_target::<HtmlInputElement>(&event).scroll_left());
    view! {
        <div class="flags">
            <div class="field flags-copy" aria-hidden="true">
                <span node_ref=copy style:translate=move || format!("{}px", -scroll.get())>
                    {move || marked(&flags.read(), lit_flags.get())}
                </span>
            </div>
            <input
                class="field"
                aria-label="Flags"
                placeholder="Flags"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                prop:value=move || flags.get()
                on:input=move |event| page.send(Edit::Flags(event_target_value(&event)))
                on:scroll=scrolled
                on:mousemove=point
                on:mouseleave=move |_| pointed_flag.set(None)
            />
        </div>
    }
}

fn marked(flags: &str, marks: Vec<Span>) -> impl IntoView + use<> {
    let lit = |at: usize| marks.iter().any(|mark| mark.contains(at as u32));
    let characters: Vec<_> = flags.char_indices().collect();
    let runs = characters.chunk_by(|a, b| lit(a.0) == lit(b.0)).map(|run| {
        let text: String = run.iter().map(|&(_, character)| character).collect();
        if lit(run[0].0) { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
    });
    runs.collect::<Vec<_>>()
}
