//! How the page is arranged, as opposed to what it shows. None of this goes into a link.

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
}

#[derive(Clone, Copy)]
pub struct Desk {
    pub app: App,
    pub source: Side,
    pub inspector: Side,
    pub text_size: TextSize,
    pub dialog: RwSignal<Option<Dialog>>,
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
            dialog_element: NodeRef::new(),
        };
        provide_context(desk);
        desk
    }

    pub fn get() -> Self {
        expect_context()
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
