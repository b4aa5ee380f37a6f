//! The story of the selected step and, with a server, its real command and output.

use std::sync::Arc;

use cutaway_core::view::driver::{Pick, inspect, overview, real};
use cutaway_core::view::panel::{Item, Section};
use cutaway_core::workspace::{Compilation, OutputKind};
use leptos::prelude::*;

use super::Driver;
use crate::shell::inspector::Sections;

#[component]
pub fn DriverInspector() -> impl IntoView {
    let driver = Driver::get();
    let story = Memo::new(move |_| {
        let picture = driver.picture.read();
        let Ok(picture) = picture.as_ref() else { return Vec::new() };
        let Some(pick) = driver.pick.get() else { return overview(&driver.run.read(), picture) };
        let alike = picture.card(pick.run, pick.id).map(|card| &picture.cards[card].members[..]);
        inspect(&driver.run_of(pick), pick, alike.unwrap_or_default())
    });
    let action = Memo::new(move |_| {
        let pick = driver.pick.get().filter(|_| !driver.run.read().is_empty())?;
        Some((pick, driver.run_of(pick).runnable(pick)?))
    });
    let has_clang = move || !driver.app.compilers().is_empty();
    let answer = driver.app.compile_aside(move || {
        let (pick, action) = action.get()?;
        Some(real::request(driver.input(pick.run), action))
    });
    let aside = |words: &str| Some(Section::new("Output", [Item::Aside(words.into())]));
    let output = Memo::new(move |_| {
        Vec::from_iter(match answer.get() {
            _ if action.read().is_none() => None,
            _ if !has_clang() => aside("The real command and its output need a server with clang."),
            None => aside("Running clang…"),
            Some(Err(why)) => aside(&format!("It was not made: {why}.")),
            Some(Ok(answer)) => real::output_section(&answer),
        })
    });
    let made = move || answer.get()?.ok();
    let command =
        Memo::new(move |_| Vec::from_iter(made().and_then(|it| real::command_section(&it))));
    view! {
        <Sections sections=story />
        <Sections sections=output />
        {move || action.get().map(|(pick, action)| openers(driver, pick, action, made()))}
        <Sections sections=command />
    }
}

/// The buttons that open an action's output, and the IR that it made or came from.
fn openers(
    driver: Driver,
    pick: Pick,
    action: usize,
    answer: Option<Arc<Compilation>>,
) -> impl IntoView {
    let app = driver.app;
    let output = answer.and_then(|answer| answer.output(real::OUTPUT).cloned());
    let is_ir = output.as_ref().is_some_and(|output| output.kind == OutputKind::Ir);
    let module = driver.run_of(pick).graph[action]
        .arch
        .as_ref()
        .map_or("ir".into(), |arch| format!("ir:{arch}"));
    let is_assembly = output.as_ref().is_some_and(|output| output.kind == OutputKind::Assembly);
    let has_module = app.last_good.read().as_ref().is_some_and(|it| it.output(&module).is_some())
        && app.input.read_untracked().units().len() == 1;
    let has_graph = pick.run == 0 && (is_ir || (is_assembly && has_module));
    let open_graph = move |_| {
        if is_ir {
            app.edit(|input| drop(input.options.insert(real::ACTION.into(), action.to_string())));
        }
        app.show_output(if is_ir { real::OUTPUT.into() } else { module.clone() });
        app.view.set("graph".into());
    };
    let open_text = output.map(|output| {
        let label = format!("Open {}", real::noun(&output));
        view! { <button class="button primary" on:click=move |_| driver.opened.set(Some(output.clone()))>{label}</button> }
    });
    view! {
        <div class="openers">
            {open_text}
            <button class="button" hidden=!has_graph on:click=open_graph>"Open its IR as a graph"</button>
        </div>
    }
}
