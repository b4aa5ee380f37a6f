//! The Driver view.

mod canvas;
mod controls;
mod inspector;

use cutaway_page::state::DriverModel;
use leptos::prelude::*;

use self::canvas::Canvas;
use self::controls::{ActionOutput, Controls};
pub use self::inspector::DriverInspector;
use crate::page::Page;
use crate::widgets::desk::Desk;

#[component]
pub fn DriverView() -> impl IntoView {
    let desk = Desk::get();
    on_cleanup(move || _ = desk.lit_flags.try_set(Vec::new()));
    view! {
        <div class="driver">
            <Controls />
            <div class="driver-stage" class:outdated=select(|driver| driver.run.is_empty())>
                <Canvas />
                <ActionOutput />
            </div>
        </div>
    }
}

/// Something that follows from the driver's model, which is there while this view is on screen.
fn select<T: Default + PartialEq + Send + Sync + 'static>(
    derive: impl Fn(&DriverModel) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Page::get().select(move |state| state.driver.as_ref().map(&derive).unwrap_or_default())
}
