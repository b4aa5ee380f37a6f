//! The figures of an estimate of cost, and the choice of their processor.

use cutaway_core::cost::Cpu;
use cutaway_core::view::advice::cost::{Change, CostCell};
use cutaway_page::State;
use cutaway_page::event::Setting;
use leptos::prelude::*;

use super::menu::Select;
use crate::page::Page;

/// It shows only while there are estimates on screen.
#[component]
pub fn CpuPicker() -> impl IntoView {
    let page = Page::get();
    // It stays while the next estimates are on their way.
    let shown = page.select(State::cpu);
    let wanted = page.select(|state| state.settings().cpu().and_then(Cpu::named));
    let cpu = Memo::new(move |last: Option<&Option<Cpu>>| {
        shown.get().or_else(|| last.copied().flatten().and(wanted.get()))
    });
    let option = |cpu: Cpu| (cpu.id.to_owned(), format!("Estimates for {}", cpu.label));
    let options = Memo::new(move |_| {
        cpu.get().into_iter().flat_map(|it| Cpu::of(it.architecture)).map(option).collect()
    });
    let value = Memo::new(move |_| cpu.get().map(|it| it.id.to_owned()).unwrap_or_default());
    view! {
        <Show when=move || cpu.read().is_some()>
            <Select label="Processor" options value chosen=move |id| page.send(Setting::Cpu(id)) />
        </Show>
    }
}

/// `4.01 → 0.26`.
pub fn figures(CostCell { now, fixed }: CostCell) -> impl IntoView {
    let after = |(cycles, change)| {
        let note = if change == Change::Slower { " slower" } else { "" };
        view! { " → " <strong class=class_of(change)>{cycles}{note}</strong> }
    };
    view! { {now}{fixed.map(after)} }
}

pub fn class_of(change: Change) -> &'static str {
    match change {
        Change::Faster => "faster",
        Change::Same => "",
        Change::Slower => "slower",
    }
}
