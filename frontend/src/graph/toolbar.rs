//! The controls that float over the top of the graph.

use cutaway_core::view::graph::Picture;
use leptos::prelude::*;

use super::canvas::Canvas;
use super::export::{self, Format};
use super::search::Search;
use super::settings::{Settings, Switch};
use crate::passes::{self, DivergenceOverlay};
use crate::shell::menu::{Menu, Select};

const MEMORY: Chip = (Switch::MEMORY, "Memory", "The selection's memory dependences");
const VALUES: Chip = (Switch::VALUES, "Values", "The definitions and uses of the selection");
const DOMINATORS: Chip =
    (Switch::DOMINATORS, "Dominators", "The selected block's dominators and post-dominators");
const LOOPS: Chip = (Switch::LOOPS, "Loops", "A box around each loop");
const DIVERGENCE: Chip =
    (Switch::DIVERGENCE, "Divergence", "The values and branches that differ between threads");
const FOCUS_HINT: &str = "Only what is near the selection (F)";

const MENU: [(Switch, &str); 4] = [
    (Switch::ALL_MEMORY, "All memory dependences"),
    (Switch::DETAILS, "Attributes and metadata"),
    (Switch::WHOLE_BLOCKS, "Every row of long blocks"),
    (Switch::FOLDED_LOOPS, "Fold all loops"),
];

/// A switch, its label and its hint.
type Chip = (Switch, &'static str, &'static str);

#[component]
pub fn Toolbar(canvas: Canvas) -> impl IntoView {
    let settings = canvas.settings;
    let picture = Memo::new(move |_| settings.picture());
    let is_for_gpu = Memo::new(move |_| passes::is_for_gpu(canvas.app));
    let chips = move || {
        let mut chips = match picture.get() {
            Picture::ControlFlow => {
                vec![MEMORY, VALUES, DOMINATORS, LOOPS, (Switch::FOCUS, "Focus", FOCUS_HINT)]
            }
            Picture::DataFlow => vec![MEMORY, (Switch::DATA_FOCUS, "Focus", FOCUS_HINT)],
            _ => Vec::new(),
        };
        chips.extend((is_for_gpu.get() && !chips.is_empty()).then_some(DIVERGENCE));
        chips.into_iter().map(|each| chip(settings, each)).collect_view()
    };
    let pictures =
        Signal::stored(Picture::ALL.map(|(_, name, title)| (name.into(), title.into())).into());
    let value = Signal::derive(move || picture.get().name().to_owned());
    let chosen = Callback::new(move |name: String| {
        settings.set_picture(Picture::named(&name).unwrap_or_default())
    });
    let open = RwSignal::new(false);
    let setting = move |(switch, label): (Switch, &'static str)| {
        view! {
            <label class="menu-item">
                <input type="checkbox" prop:checked=move || settings.is_on(switch) on:change=move |_| settings.flip(switch) />
                {label}
            </label>
        }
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
            <div class="chips" role="group" aria-label="Overlays">{chips}</div>
            <Show when=move || is_for_gpu.get() && settings.is_on(Switch::DIVERGENCE)>
                <DivergenceOverlay />
            </Show>
            <Search canvas />
            <Select label="Picture" options=pictures value chosen />
            <Menu label="More" open>{MENU.map(setting)} <hr /> {Format::ALL.map(saver)}</Menu>
        </div>
        <button class="graph-back button" title="Backspace" hidden=move || canvas.trail.read().is_empty() on:click=move |_| {
            canvas.go_back();
            canvas.lens.focus();
        }>"Back"</button>
    }
}

fn chip(settings: Settings, (switch, label, hint): Chip) -> impl IntoView {
    view! {
        <button
            class="chip"
            title=hint
            aria-pressed=move || settings.is_on(switch).to_string()
            on:click=move |_| settings.flip(switch)
        >
            {label}
        </button>
    }
}
