//! How the page is arranged, as opposed to what it shows. None of this goes into a link.

use cutaway_core::text::Span;
use leptos::html;
use leptos::prelude::*;

use super::panes::Side;
use super::text_size::TextSize;
use crate::app::App;

/// What can lie over the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Palette,
    Shortcuts,
    Gallery,
    Lessons,
}

#[derive(Clone, Copy)]
pub struct Desk {
    pub app: App,
    pub source: Side,
    pub inspector: Side,
    pub text_size: TextSize,
    pub dialog: RwSignal<Option<Dialog>>,
    /// What the keyboard has picked up, to be selected together with the next thing.
    pub held: RwSignal<Option<Span>>,
    pub(super) dialog_element: NodeRef<html::Dialog>,
}

impl Desk {
    pub(super) fn provide(app: App) -> Self {
        let desk = Self {
            app,
            source: Side::source(app),
            inspector: Side::inspector(app),
            text_size: TextSize::new(),
            dialog: RwSignal::new(None),
            held: RwSignal::new(None),
            dialog_element: NodeRef::new(),
        };
        desk.source.displace(desk.inspector);
        desk.inspector.displace(desk.source);
        Effect::new(move || app.subject.with(|_| desk.held.set(None)));
        provide_context(desk);
        desk
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Does what a Shift-click does, in two steps: on the first thing, and then on the second.
    pub fn pair(self) {
        let Some(selected) = self.app.selection.get_untracked().first else { return };
        let held = self.held.get_untracked().filter(|&held| held != selected);
        self.held.set(held.is_none().then_some(selected));
        if let Some(held) = held {
            self.app.selection.set([held, selected].into_iter().collect());
        }
    }

    pub fn open(self, dialog: Dialog) {
        self.dialog.set(Some(dialog));
    }

    /// Closes the dialog, which at once gives the focus back to what had it.
    pub fn close(self) {
        self.dialog_element.get_untracked().inspect(|element| element.close());
        self.dialog.set(None);
    }
}
