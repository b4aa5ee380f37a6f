//! The web worker: a [`Session`] that reads, analyses and lays out for the page.

use std::cell::RefCell;

use cutaway_core::session::Session;
use cutaway_page::protocol::Request;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Tells static/src/worker.ts why the wasm is about to trap.
    #[wasm_bindgen(js_name = cutawayPanicked)]
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Answers a [`Request`]. Both it and its reply are in postcard's format.
#[wasm_bindgen]
pub fn answer(bytes: Vec<u8>) -> Vec<u8> {
    thread_local!(static SESSION: RefCell<Session> = RefCell::default());
    let request: Request = postcard::from_bytes(&bytes).expect("the page's request is readable");
    drop(bytes);
    let reply = SESSION.with_borrow_mut(|session| request.answer(session));
    postcard::to_allocvec(&reply).expect("a reply is plain data")
}
