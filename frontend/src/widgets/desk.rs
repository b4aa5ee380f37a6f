//! How the page is arranged and what the pointer lights. None of this goes into a link.

use cutaway_core::text::Span;
use cutaway_core::workspace::Position;
use cutaway_page::Event;
use cutaway_page::event::Go;
use cutaway_page::state::Dialog;
use leptos::html;
use leptos::prelude::*;

use super::panes::SidePanel;
use super::text_size::TextSize;
use crate::page::Page;

#[derive(Clone, Copy)]
pub struct Desk {
    pub page: Page,
    pub source: SidePanel,
    pub inspector: SidePanel,
    pub text_size: TextSize,
    /// What the keyboard has picked up, to be selected together with the next thing.
    pub held: RwSignal<Option<Span>>,
    /// The places of the inspector's current step.
    pub lit: RwSignal<Vec<Span>>,
    /// The toggle of the outline's entry that the graph is to show.
    pub wanted_part: RwSignal<Option<String>>,
    /// The entry of the outline that the pointer is on, there or in the graph.
    pub pointed_part: RwSignal<Option<usize>>,
    /// The graph is to show all of the function once its folds are as they started.
    pub wants_overview: RwSignal<bool>,
    /// The place of the source that the editor's caret is to go to.
    pub wanted_place: RwSignal<Option<Position>>,
    /// The arguments behind the driver's card that the pointer is on, or else the selected one.
    pub lit_flags: RwSignal<Vec<Span>>,
    /// The byte of the flags or of the command line that the pointer is on.
    pub pointed_flag: RwSignal<Option<u32>>,
    pub dialog_element: NodeRef<html::Dialog>,
}

impl Desk {
    pub fn provide(page: Page) -> Self {
        let desk = Self {
            page,
            source: SidePanel::source(page),
            inspector: SidePanel::inspector(page),
            text_size: TextSize::new(),
            held: RwSignal::default(),
            lit: RwSignal::default(),
            wanted_part: RwSignal::default(),
            pointed_part: RwSignal::default(),
            wants_overview: RwSignal::default(),
            wanted_place: RwSignal::default(),
            lit_flags: RwSignal::default(),
            pointed_flag: RwSignal::default(),
            dialog_element: NodeRef::new(),
        };
        desk.source.displace(desk.inspector);
        desk.inspector.displace(desk.source);
        let function = page.select(|state| state.screen.function.as_ref().map(|it| it.serial));
        Effect::new(move || function.with(|_| desk.held.set(None)));
        let place = page.select(|state| {
            let serial = state.screen.function.as_ref().map(|function| function.serial);
            (serial, state.screen.selection, state.settings().aliasing(), state.view())
        });
        Effect::new(move || place.with(|_| desk.lit.set(Vec::new())));
        provide_context(desk);
        desk
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Does what a Shift-click does, in two steps: on the first thing, and then on the second.
    pub fn pair(self) {
        let Some(selected) = self.page.peek(|state| state.screen.selection.first) else { return };
        let held = self.held.get_untracked().filter(|&held| held != selected);
        self.held.set(held.is_none().then_some(selected));
        if let Some(held) = held {
            self.page.send(Go::Select([held, selected].into_iter().collect()));
        }
    }

    /// Selects a place of the source, and puts the editor's caret there.
    pub fn show_source(self, position: Position) {
        self.source.show();
        self.page.send(Go::Source(position.clone()));
        self.wanted_place.set(Some(position));
    }

    pub fn open(self, dialog: Dialog) {
        self.page.send(Event::ShowDialog(Some(dialog)));
    }

    /// Closes the dialog, which at once gives the focus back to what had it.
    pub fn close(self) {
        self.dialog_element.get_untracked().inspect(|element| element.close());
        self.page.send(Event::ShowDialog(None));
    }
}
