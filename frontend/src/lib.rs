//! The web app's Leptos components. They paint the state that `cutaway-page` keeps, and send it
//! events.
//!
//! `page` connects that state to the browser, `widgets` are shared by the views, each view has a
//! module of its own, and `shell` is the frame around them. A component keeps only what no link
//! holds: a camera, what the pointer is on, an open menu.

mod assembly;
mod commands;
mod compare;
mod driver;
mod graph;
mod host;
mod inspector;
mod interpreter;
mod lesson;
mod loops;
mod page;
mod passes;
mod run;
mod shell;
mod widgets;

use wasm_bindgen::prelude::wasm_bindgen;

/// Starts the app in the page.
#[wasm_bindgen]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(shell::Shell);
}
