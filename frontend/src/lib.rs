//! The web app. One wasm module runs twice: in the page as a Leptos app, and in a worker as a
//! [`Session`](cutaway_core::session::Session) that reads, analyses and lays out.
//!
//! `app` is the state and what changes it, `shell` the frame around the views, and each view has a
//! module of its own. What can be decided without a browser is decided in `cutaway-core`.

mod app;
mod commands;
mod driver;
mod graph;
mod host;
mod lesson;
mod passes;
mod shell;
mod viewport;
mod worker;

use wasm_bindgen::prelude::wasm_bindgen;

/// Starts the app in the page.
#[wasm_bindgen]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(shell::Shell);
}
