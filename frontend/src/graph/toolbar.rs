//! The controls above the graph.

use cutaway_core::overlays::OverlaySwitch;
use cutaway_core::view::graph::Picture;
use cutaway_page::event::Setting;
use cutaway_page::state::Switch;
use leptos::prelude::*;

use super::canvas::Canvas;
use super::export::{self, Format};
use super::search::Search;
use super::step_menu::StepMenu;
use crate::page::Page;
use crate::widgets::chip::Chip;
use crate::widgets::menu::{Menu, Select};

const FOCUS_HINT: &str = "Only what is near the selection (F)";

const MENU: [(Switch, &str); 5] = [
    (Switch::LOOPS, "Boxes around loops"),
    (Switch::DETAILS, "Attributes and metadata"),
    (Switch::WHOLE_BLOCKS, "Every row of long blocks"),
    (Switch::OVERVIEW, "Fold large functions"),
    (Switch::FOLDED_LOOPS, "Fold all loops"),
];

#[component]
pub fn Toolbar(canvas: Canvas) -> impl IntoView {
    let page = canvas.page;
    let picture = page.select(|state| state.picture());
    let overlays = page.select_from(|it| &it.annotations, |it| it.switches.clone());
    let overlays_in = move |menu| overlays.get().into_iter().filter(move |it| it.in_menu == menu);
    let overlay_chip =
        move |it: OverlaySwitch| view! { <Chip switch=(&it).into() label=it.label hint=it.hint /> };
    let focus = page.select(|state| state.focus_switch());
    let pictures = page.select(|state| {
        let offered = Picture::ALL.into_iter().filter(|it| state.pictures().contains(&it.0));
        Vec::from_iter(offered.map(|(_, name, title)| (name.to_owned(), title.to_owned())))
    });
    let value = Signal::derive(move || picture.get().name().to_owned());
    let chosen =
        move |name: String| page.send(Setting::Picture(Picture::named(&name).unwrap_or_default()));
    let open = RwSignal::new(false);
    let checkboxes = move || {
        let overlays = overlays_in(true).map(|it| checkbox(page, (&it).into(), it.label));
        overlays.chain(MENU.map(|(it, label)| checkbox(page, it, label.into()))).collect_view()
    };
    let saver = move |(format, label): (Format, &'static str)| {
        view! {
            <button class="menu-item" on:click=move |_| {
                export::save(canvas, format);
                open.set(false);
            }>{label}</button>
        }
    };
    view! {
        <div class="graph-tools">
            <div class="chips" role="group" aria-label="Overlays">
                <For each=move || overlays_in(false) key=|it| it.setting.clone() children=overlay_chip />
                {move || focus.get().map(|switch| view! { <Chip switch label="Focus" hint=FOCUS_HINT /> })}
            </div>
            <div class="menus">
                <Search canvas />
                <StepMenu />
                <Select label="Picture" options=pictures value chosen />
                <Menu label="More" id="graph-options" open toggled=move |it| open.set(it)>{checkboxes} <hr /> {Format::ALL.map(saver)}</Menu>
            </div>
        </div>
        <button class="graph-back button" title="Backspace" hidden=move || canvas.trail.read().is_empty() on:click=move |_| {
            canvas.go_back();
            canvas.lens.focus();
        }>"Back"</button>
    }
}

fn is_on(page: Page, switch: &Switch) -> Memo<bool> {
    let switch = switch.clone();
    page.select(move |state| state.settings().is_on(&switch))
}

fn checkbox(page: Page, switch: Switch, label: String) -> impl IntoView {
    let is_on = is_on(page, &switch);
    view! {
        <label class="menu-item">
            <input type="checkbox" prop:checked=is_on on:change=move |_| page.send(Setting::Flip(switch.clone())) />
            {label}
        </label>
    }
}
