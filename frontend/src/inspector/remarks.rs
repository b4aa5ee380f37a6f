//! What the optimiser said: of the selection, and in a list that can be filtered.

use cutaway_core::passes::RemarkKind;
use cutaway_core::session::passes::{ListRemarks, RemarkFilter};
use cutaway_core::view::panel::count;
use cutaway_page::event::Go;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::menu::{Options, Select};
use crate::widgets::sections::{items, prose};

const KINDS: [(Option<RemarkKind>, &str); 4] = [
    (None, "Any kind"),
    (Some(RemarkKind::Done), "Done"),
    (Some(RemarkKind::Missed), "Missed"),
    (Some(RemarkKind::Explanation), "Explanations"),
];
const SCOPES: [(bool, &str); 2] = [(false, "This function"), (true, "Whole file")];

#[component]
pub fn RemarksSection() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let own = page.select_from(|it| &it.remarks, |it| it.items.clone());
    let counts = page.select_from(|it| &it.remarks, |it| (it.in_function, it.in_file));
    let is_open = page.select(|state| state.remark_list.is_some());
    let toggle = move |_| {
        let filter = RemarkFilter { whole_file: counts.get().0 == 0, ..RemarkFilter::default() };
        page.send(Go::ListRemarks((!is_open.get()).then(|| ListRemarks::new(filter))));
    };
    let label = move || match counts.get() {
        (here, all) if here == all => format!("{} on this function", count(here, "remark")),
        (here, all) => format!("{} on this function, {all} in the file", count(here, "remark")),
    };
    view! {
        <section class="remarks" aria-label="The optimiser said" hidden=move || counts.get().1 == 0>
            <h2>"The optimiser said"</h2>
            {move || items(desk, own.get())}
            <button class="disclosure" aria-expanded=move || is_open.get().to_string() on:click=toggle>
                {label}
            </button>
            <Show when=move || is_open.get()><Filters /><Entries /></Show>
        </section>
    }
}

#[component]
fn Filters() -> impl IntoView {
    let page = Page::get();
    let filter =
        page.select(|state| state.remark_list.clone().map(|it| it.filter).unwrap_or_default());
    let set = move |filter| page.send(Go::ListRemarks(Some(ListRemarks::new(filter))));
    let passes = page.select_from(|it| &it.remark_list, |it| it.passes.clone());
    let passes = Signal::derive(move || {
        let named = passes.get().into_iter().map(|pass| (pass.clone(), pass));
        Vec::from_iter([(String::new(), "Any pass".to_owned())].into_iter().chain(named))
    });
    let choose_pass = move |pass: String| {
        set(RemarkFilter { pass: Some(pass).filter(|it| !it.is_empty()), ..filter.get() });
    };
    view! {
        <div class="remark-filters">
            {choice("Scope of remarks", &SCOPES, move || filter.read().whole_file, move |whole_file| {
                set(RemarkFilter { whole_file, ..filter.get() });
            })}
            {choice("Kind of remark", &KINDS, move || filter.read().kind, move |kind| {
                set(RemarkFilter { kind, ..filter.get() });
            })}
            <Select
                label="Remarks of pass"
                options=passes
                value=Signal::derive(move || filter.get().pass.unwrap_or_default())
                chosen=choose_pass
            />
            <input
                class="field"
                aria-label="Search the remarks"
                placeholder="Search"
                spellcheck="false"
                prop:value=move || filter.get().words
                on:input=move |event| set(RemarkFilter { words: event_target_value(&event), ..filter.get() })
            />
        </div>
    }
}

/// A choice among some values, each with its label.
fn choice<T: Copy + Default + PartialEq + Sync + 'static>(
    label: &'static str,
    table: &'static [(T, &'static str)],
    current: impl Fn() -> T + Send + Sync + 'static,
    choose: impl Fn(T) + Send + Sync + 'static,
) -> impl IntoView {
    let options = Options::from_iter(table.iter().map(|&(_, name)| (name.into(), name.into())));
    let value = Signal::derive(move || {
        table.iter().find(|row| row.0 == current()).map_or("", |row| row.1).to_owned()
    });
    let chosen = move |name: String| {
        choose(table.iter().find(|row| row.1 == name).map(|row| row.0).unwrap_or_default());
    };
    view! { <Select label options value chosen /> }
}

#[component]
fn Entries() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let entries = page.select_from(|it| &it.remark_list, |it| it.entries.clone());
    let matches = page.select_from(|it| &it.remark_list, |it| Some(it.matches));
    let left = move || matches.get().unwrap_or(0).saturating_sub(entries.read().len());
    let status = move || match matches.get()? {
        0 => Some("No remark matches.".to_owned()),
        all if left() > 0 => Some(format!("{} of {all}", entries.read().len())),
        _ => None,
    };
    let more = move |_| {
        let list = page.peek(|state| state.remark_list.clone());
        page.send(Go::ListRemarks(list.map(ListRemarks::longer)));
    };
    view! {
        <ul aria-label="Remarks">
            {move || entries.get().into_iter().map(|it| view! { <li>{prose(desk, it)}</li> }).collect_view()}
        </ul>
        <p class="aside">
            <span role="status">{status}</span>
            <button class="chip" hidden=move || left() == 0 on:click=more>"Show more remarks"</button>
        </p>
    }
}
