//! What a run is given. A field counts once it is left, or Enter is pressed in it.

use cutaway_core::session::interpreter;
use cutaway_page::event::InterpreterEvent;
use leptos::prelude::*;

use super::select_from_step;
use crate::widgets::desk::Desk;
use crate::widgets::menu::Select;
use crate::widgets::sections::prose;

#[component]
pub fn RunForm() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let form =
        page.select(|state| state.interpreted().map(|it| it.form.clone()).unwrap_or_default());
    let names =
        Memo::new(move |_| Vec::from_iter(form.read().arguments.iter().map(|it| it.0.clone())));
    let argument = move |(index, name): (usize, String)| {
        let text =
            move |form: &interpreter::RunForm| form.arguments.get(index).map(|it| it.1.clone());
        let value = Signal::derive(move || form.with(text).unwrap_or_default());
        field(name, value, false.into(), move |text| {
            page.send(InterpreterEvent::Argument(index, text))
        })
    };
    let (is_kernel, thread) =
        (Memo::new(move |_| form.read().block.is_some()), select_from_step(page, |it| it.thread));
    let set_thread = move |event| {
        page.send(InterpreterEvent::Thread(event_target_value(&event).parse().unwrap_or(0)));
    };
    let launch = move || {
        let block = Signal::derive(move || form.read().block.clone().unwrap_or_default());
        let is_fixed = Signal::derive(move || form.read().is_block_fixed);
        view! {
            {field("Block".into(), block, is_fixed, move |sizes| page.send(InterpreterEvent::Block(sizes)))}
            <label>
                <span>"Thread"</span>
                <input
                    class="field mono"
                    type="number"
                    min="0"
                    max=move || form.read().threads.saturating_sub(1).to_string()
                    prop:value=move || thread.get().to_string()
                    on:change=set_thread
                />
            </label>
        }
    };
    let note = move |words| view! { <p class="aside">{prose(desk, words)}</p> };
    view! {
        <section aria-label="Arguments">
            <details open>
                <summary><h2>"Arguments"</h2></summary>
                <div class="run-form">
                    <label>
                        <span>"Start at"</span>
                        <Select
                            label="Start at"
                            options=Signal::derive(move || form.read().functions.clone())
                            value=Signal::derive(move || form.read().function.clone())
                            chosen=move |symbol| page.send(InterpreterEvent::StartAt(symbol))
                        />
                    </label>
                    {move || names.get().into_iter().enumerate().map(argument).collect_view()}
                    {move || is_kernel.get().then(launch)}
                </div>
                <p class="aside notation" hidden=move || names.read().is_empty()>
                    "Such as " <code>"-3"</code> ", " <code>"[1, 2, 3]"</code> ", " <code>"[0..64]"</code> " or " <code>"\"text\""</code>
                    ". " <code>"@1"</code> " is the same pointer as the first argument."
                </p>
            </details>
            {move || form.read().notes.iter().cloned().map(note).collect_view()}
        </section>
    }
}

fn field(
    label: String,
    value: Signal<String>,
    is_fixed: Signal<bool>,
    changed: impl Fn(String) + 'static,
) -> AnyView {
    // An emptied field gets its suggestion back, which may be the text that it had.
    let change = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let text = input.value();
        if text.trim().is_empty() {
            input.set_value(&value.get_untracked());
        }
        changed(text);
    };
    view! {
        <label>
            <span>{label}</span>
            <input class="field mono" spellcheck="false" autocapitalize="off" autocomplete="off" readonly=is_fixed prop:value=value on:change=change />
        </label>
    }
    .into_any()
}
