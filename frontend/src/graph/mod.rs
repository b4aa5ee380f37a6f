//! The Graph view. Core draws a scene and answers every question about it; these components paint
//! the part that is in sight, and pass input on.

mod algorithm;
mod canvas;
mod export;
mod follow;
mod minimap;
mod node;
mod outline;
mod pane;
mod run;
mod search;
mod stage;
mod step_menu;
mod surroundings;
mod toolbar;

use leptos::prelude::*;

use self::canvas::Canvas;
use self::minimap::Minimap;
pub use self::outline::OutlinePanel;
pub use self::pane::GraphPane;
use self::stage::Stage;
use self::surroundings::Surroundings;
use self::toolbar::Toolbar;
use crate::widgets::desk::Desk;
use crate::widgets::viewport::Viewport;

/// The current function, as a picture.
#[component]
pub fn GraphView() -> impl IntoView {
    let canvas = Canvas::new(Desk::get());
    follow::scenes_and_selections(canvas);
    follow::pointer(canvas);
    view! {
        <div class="graph" class:stepping=canvas.page.select(|it| it.is_stepping()) class:pointing=move || canvas.hovered.with(Option::is_some)>
            <Toolbar canvas />
            <div
                on:click=move |event| canvas.click(&event)
                on:dblclick=move |event| canvas.double_click(&event)
                on:pointermove=move |event| canvas.hover(&event)
                on:pointerleave=move |_| canvas.hovered.set(None)
                on:keydown=move |event| canvas.key(&event)
            >
                <Viewport
                    lens=canvas.lens
                    label="Graph. The arrow keys move through rows and along edges."
                >
                    <Stage canvas />
                </Viewport>
            </div>
            <Surroundings canvas />
            <Minimap canvas />
            <div class="hint">{move || canvas.hint()}</div>
            <div class="announcement" aria-live="polite">{move || canvas.announcement()}</div>
        </div>
    }
}
