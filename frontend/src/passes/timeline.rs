//! The bars along the bottom: one for each pass that changed the function.

use cutaway_core::passes::Stop;
use cutaway_core::session::passes::{Bar, BarLabel, Overview, labels};
use cutaway_page::event::{Go, Setting};
use cutaway_page::state::{Missing, Outcome, Switch};
use cutaway_page::{Event, Shared, State};
use leptos::ev::{self, KeyboardEvent, PointerEvent};
use leptos::html;
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::watch_size;

/// The height of the row of labels, in the widths of its letters. `passes.css` has the same.
const LABEL_HEIGHT: f32 = 2.5;

#[component]
pub fn Timeline() -> impl IntoView {
    let page = Page::get();
    let exists = page.select(|state| state.has_timeline());
    move || exists.get().then(|| untrack(|| Strip::new(page).view()))
}

#[derive(Clone, Copy)]
struct Strip {
    page: Page,
    overview: Memo<Outcome<Shared<Overview>>>,
    bars: Memo<Vec<Bar>>,
    /// The place of the current bar.
    current: Memo<usize>,
    hovered: RwSignal<Option<usize>>,
    query: RwSignal<String>,
    track: NodeRef<html::Div>,
}

fn current_bar(state: &State) -> usize {
    let dump = state.heading().map(|stop| stop.dump);
    let place = |it: Shared<Overview>| it.bars.iter().position(|bar| bar.dump == dump);
    state.timeline().ok().and_then(place).unwrap_or_default()
}

impl Strip {
    fn new(page: Page) -> Self {
        let overview = page.select(|state| state.timeline());
        let bars = page.select(|state| state.timeline().map_or(vec![], |it| it.bars.clone()));
        let current = page.select(current_bar);
        let (hovered, query, track) = Default::default();
        Self { page, overview, bars, current, hovered, query, track }
    }

    fn go(self, place: usize) {
        self.page.send(Go::Bar(place));
    }

    fn key(self, event: &KeyboardEvent) {
        // The screen can be a step behind.
        let (current, last) =
            (self.page.peek(current_bar), self.bars.read().len().saturating_sub(1));
        match event.key().as_str() {
            _ if event.alt_key() || event.meta_key() => return,
            "ArrowLeft" | "ArrowDown" | "[" => self.go(current.saturating_sub(1)),
            "ArrowRight" | "ArrowUp" | "]" => self.go(current + 1),
            "Home" => self.go(0),
            "End" => self.go(last),
            _ => return,
        }
        event.prevent_default();
    }

    /// The brackets step from anywhere but a field, and the arrows while nothing has the focus.
    fn key_anywhere(self, event: &KeyboardEvent) {
        let target = event_target::<web_sys::Element>(event);
        let steps = match event.key().as_str() {
            "[" | "]" => !crate::host::is_typing(event),
            "ArrowLeft" | "ArrowRight" => target.tag_name() == "BODY",
            _ => false,
        };
        if steps && !event.default_prevented() {
            self.key(event);
        }
    }

    fn point(self, event: &PointerEvent) {
        let Some(track) = self.track.get() else { return };
        let (bounds, count) = (track.get_bounding_client_rect(), self.bars.read().len());
        let share = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let place = ((share * count as f64) as usize).min(count.saturating_sub(1));
        self.hovered.set(Some(place));
        if event.type_() == "pointerdown" {
            _ = track.set_pointer_capture(event.pointer_id());
        }
        if track.has_pointer_capture(event.pointer_id()) {
            self.go(place);
        }
    }

    fn is_found(self, bar: &Bar) -> bool {
        !self.query.read().trim().is_empty() && bar.matches(&self.query.read())
    }

    fn go_to_next_found(self) {
        let (bars, current) = (self.bars.get(), self.page.peek(current_bar));
        let mut onwards = (current + 1..bars.len()).chain(0..=current);
        if let Some(place) = onwards.find(|&at| bars.get(at).is_some_and(|it| self.is_found(it))) {
            self.go(place);
        }
    }

    /// How many passes the words in the field find.
    fn matches(self) -> Option<String> {
        if self.query.read().trim().is_empty() {
            return None;
        }
        Some(match self.bars.read().iter().filter(|bar| self.is_found(bar)).count() {
            0 => "No pass that changed this function matches".into(),
            1 => "1 match".into(),
            count => format!("{count} matches"),
        })
    }

    /// The names of the landmarks, as many as there is room for.
    fn labels(self) -> impl IntoView {
        let (row, bars) = (NodeRef::<html::Div>::new(), self.bars);
        let columns = RwSignal::new(0.0);
        watch_size(row, move || {
            let Some(row) = row.get_untracked() else { return };
            let letter = row.client_height() as f32 / LABEL_HEIGHT;
            columns.set(row.client_width() as f32 / letter.max(1.0));
        });
        let label = move |BarLabel { place, text, is_before }| {
            let middle = 100.0 * (place as f32 + 0.5) / bars.read_untracked().len() as f32;
            view! {
                <button class:before=is_before style:left=format!("{middle}%") on:click=move |_| self.go(place)>
                    {text}
                </button>
            }
        };
        view! {
            <div class="timeline-labels" node_ref=row style:max-width=move || self.max_width()>
                {move || labels(&bars.read(), columns.get()).into_iter().map(label).collect_view()}
            </div>
        }
    }

    fn max_width(self) -> String {
        format!("{}rem", 2 * self.bars.read().len())
    }

    fn caption(self, place: usize) -> String {
        match (self.bars.read().get(place), self.overview.get()) {
            (Some(Bar { name, size, .. }), _) if size.is_empty() => name.clone(),
            (Some(Bar { name, size, .. }), _) => format!("{name}: {size}"),
            (None, Err(Missing::Failed(reason))) => reason,
            (None, _) => "on their way…".into(),
        }
    }

    fn view(self) -> impl IntoView {
        let Self { page, overview, bars, current, hovered, query, track } = self;
        let listener = window_event_listener(ev::keydown, move |it| self.key_anywhere(&it));
        on_cleanup(move || listener.remove());
        let bar = move |(place, bar): (usize, Bar)| {
            let (height, machine) = (format!("{}%", 12.0 + 88.0 * bar.height), bar.machine);
            let is_housekeeping = bar.is_housekeeping;
            let class = move || match current.get() == place {
                true => "current",
                false if self.is_found(&bar) => "found",
                false => "",
            };
            view! { <span class=class data-machine=machine data-housekeeping=is_housekeeping style:height=height></span> }
        };
        let cut_short = move || {
            let reason = overview.get().ok()?.cut_short.clone();
            (!reason.is_empty()).then(|| format!("The later passes are missing: {reason}."))
        };
        view! {
            <section class="timeline" aria-label="Passes">
                <div class="timeline-head">
                    <p>
                        "Passes · "
                        <strong>{move || self.caption(hovered.get().unwrap_or(current.get()))}</strong>
                    </p>
                    {self.switches()}
                    <output aria-label="Passes found">{move || self.matches()}</output>
                    <input
                        class="field"
                        aria-label="Find a pass"
                        placeholder="Find a pass"
                        spellcheck="false"
                        hidden=move || bars.read().is_empty()
                        on:input=move |event| query.set(event_target_value(&event))
                        on:keydown=move |event| if event.key() == "Enter" { self.go_to_next_found() }
                    />
                </div>
                <div
                    class="timeline-bars"
                    class:stale=page.select(|state| state.is_stale())
                    node_ref=track
                    role="slider"
                    tabindex="0"
                    title="Drag, or step with ← → or [ ]"
                    aria-label="Pass"
                    aria-valuemin="0"
                    aria-valuemax=move || bars.read().len().saturating_sub(1).to_string()
                    aria-valuenow=move || current.get().to_string()
                    aria-valuetext=move || self.caption(current.get())
                    style:max-width=move || self.max_width()
                    on:keydown=move |event| self.key(&event)
                    on:pointerdown=move |event| self.point(&event)
                    on:pointermove=move |event| self.point(&event)
                    on:pointerleave=move |_| hovered.set(None)
                >
                    {move || bars.get().into_iter().enumerate().map(bar).collect_view()}
                </div>
                {self.labels()}
                <p class="timeline-note" role="status">{cut_short}</p>
            </section>
        }
    }

    fn switches(self) -> impl IntoView {
        let Self { page, overview, bars, current, .. } = self;
        let stop = page.select(|state| state.heading());
        let has_failed = move || matches!(overview.get(), Err(Missing::Failed(_)));
        let can_retry = page.select(|state| {
            state.can_compile() || state.screen.opened().is_some_and(|it| it.is_log)
        });
        let has_before = move || {
            let is_step = |bar: &Bar| bar.dump.is_some();
            current.get() > 0 && bars.read().get(current.get()).is_some_and(is_step)
        };
        view! {
            <button class="chip" hidden=move || !(has_failed() && can_retry.get()) on:click=move |_| page.send(Event::Retry)>
                "Fetch the passes"
            </button>
            <button
                class="chip"
                title="Show what this pass was given, with what it removes"
                hidden=move || !has_before()
                aria-pressed=move || stop.get().is_some_and(|stop| stop.before).to_string()
                on:click=move |_| page.send(Go::Stop(stop.get().map(|it| Stop { before: !it.before, ..it })))
            >
                "Before"
            </button>
            <button
                class="chip"
                title="Go on through the code generator, as text"
                hidden=page.select(|it| !it.capabilities().machine_timeline || it.compilers().is_empty())
                aria-pressed=page.select(|it| it.settings().is_on(&Switch::MACHINE_PASSES).to_string())
                on:click=move |_| page.send(Setting::Flip(Switch::MACHINE_PASSES))
            >
                "Machine"
            </button>
        }
    }
}
