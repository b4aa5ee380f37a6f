//! The story of the selected step and, with a server, its real command and output.

use cutaway_core::view::driver::{inspect, overview, real};
use cutaway_core::view::panel::{Item, Section};
use cutaway_page::event::{Go, Setting};
use cutaway_page::state::{DriverModel, Missing, Switch, sentence};
use leptos::prelude::*;

use super::select;
use crate::page::Page;
use crate::widgets::sections::Sections;

#[component]
pub fn DriverInspector() -> impl IntoView {
    let page = Page::get();
    let answer = select(|driver| driver.action.as_ref().map(|(_, answer)| answer.clone()));
    let aside = |words: &str| Some(Section::new("Output", [Item::Aside(words.into())]));
    let output = Memo::new(move |_| {
        Vec::from_iter(answer.get().and_then(|answer| match answer {
            Ok(answer) => real::output_section(&answer),
            Err(Missing::Pending) => aside("Running clang…"),
            Err(Missing::Failed(reason)) => aside(&sentence(&reason)),
        }))
    });
    let command = Memo::new(move |_| {
        Vec::from_iter(answer.get().and_then(|answer| real::command_section(&*answer.ok()?)))
    });
    let noun = select(|driver| driver.action_output().map(real::noun));
    let open_text = move |_| {
        if !page.peek(|state| state.settings().is_on(&Switch::ACTION_OUTPUT)) {
            page.send(Setting::Flip(Switch::ACTION_OUTPUT));
        }
    };
    view! {
        <Sections sections=select(story) />
        <Sections sections=output />
        <div class="openers" hidden=move || noun.get().is_none()>
            <button class="button primary" on:click=open_text>"Open " {noun}</button>
            <button
                class="button"
                hidden=page.select(|state| state.module_of_action().is_none())
                on:click=move |_| page.send(Go::ActionGraph)
            >
                "Open its IR as a graph"
            </button>
        </div>
        <Sections sections=command />
    }
}

fn story(driver: &DriverModel) -> Vec<Section> {
    let Ok(picture) = &*driver.picture else { return Vec::new() };
    let Some(pick) = driver.pick else { return overview(&driver.run, picture) };
    let alike = picture.card(pick.run, pick.id).map(|card| &picture.cards[card].members[..]);
    inspect(driver.run_of(pick), pick, alike.unwrap_or_default())
}
