//! The command palette.

use leptos::prelude::*;

use super::{Command, table};
use crate::widgets::desk::Desk;
use crate::widgets::finder::{Finder, Row};

#[component]
pub fn Palette() -> impl IntoView {
    let desk = Desk::get();
    let all = table(desk).into_iter().flat_map(|(_, commands)| commands);
    // The first command is the one that opens the palette.
    let all: Vec<_> = all.skip(1).filter(|command| command.action.is_some()).collect();
    let all = StoredValue::new_local(all);
    let (words, active) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = move || matching(&all.read_value(), &words.read());
    let rows = Memo::new(move |_| {
        found()
            .into_iter()
            .map(|it| Row { label: it.title, keys: it.keys.caps(), ..Row::default() })
            .collect()
    });
    let chosen = Callback::new(move |place: usize| {
        if let Some(action) = untrack(found).into_iter().nth(place).and_then(|it| it.action) {
            desk.close();
            untrack(|| action());
        }
    });
    let note = Signal::derive(move || {
        let advice = "No command has those words. Try fewer, or the start of one.";
        rows.with(Vec::is_empty).then(|| advice.to_owned())
    });
    view! { <Finder label="Find a command" typed=Callback::new(move |it| words.set(it)) rows active note chosen /> }
}

/// The commands that have every word. Those in which the words start words of the title lead.
fn matching(commands: &[Command], words: &str) -> Vec<Command> {
    let words = words.to_ascii_lowercase();
    let (mut best, mut rest) = (Vec::new(), Vec::new());
    for command in commands {
        let title = format!(" {}", command.title.to_ascii_lowercase());
        if words.split_whitespace().all(|word| title.contains(&format!(" {word}"))) {
            best.push(command.clone());
        } else if words.split_whitespace().all(|word| title.contains(word)) {
            rest.push(command.clone());
        }
    }
    [best, rest].concat()
}
