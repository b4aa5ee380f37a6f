//! Both ends of the way to the worker. A request travels as its place in [`KINDS`] and its bytes.

mod requests;

use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::sync::Once;

use cutaway_core::session::{Request, Session};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use self::requests::KINDS;
use crate::host;

/// A type of request, and how its bytes become those of its reply.
pub struct Kind {
    id: TypeId,
    answer: fn(&mut Session, Vec<u8>) -> postcard::Result<Vec<u8>>,
}

const fn kind<R: Request>() -> Kind {
    Kind {
        id: TypeId::of::<R>(),
        answer: |session, bytes| {
            let request: R = postcard::from_bytes(&bytes)?;
            drop(bytes);
            postcard::to_allocvec(&request.answer(session))
        },
    }
}

/// Why there is no reply.
pub enum Failure {
    /// This request ended the worker, for this reason.
    Crash(String),
    /// An earlier one did, or the user has stopped the worker.
    Lost,
}

/// In the page: sends a request. Replies come in the order of asking.
pub async fn ask<R: Request>(request: R) -> Result<R::Reply, Failure> {
    let garbled = |error| Failure::Crash(format!("{}: {error}", type_name::<R>()));
    let bytes = postcard::to_allocvec(&request).map_err(garbled)?;
    drop(request);
    postcard::from_bytes(&exchange(TypeId::of::<R>(), bytes).await?).map_err(garbled)
}

async fn exchange(id: TypeId, request: Vec<u8>) -> Result<Vec<u8>, Failure> {
    let kind = KINDS.iter().position(|kind| kind.id == id);
    let kind = kind.ok_or_else(|| Failure::Crash("a request is not among the KINDS".into()))?;
    match host::ask(kind as u32, Uint8Array::from(&*request)).await {
        Ok(reply) => Ok(reply.unchecked_into::<Uint8Array>().to_vec()),
        Err(reason) => Err(reason
            .as_string()
            .filter(|it| !it.is_empty())
            .map_or(Failure::Lost, Failure::Crash)),
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = cutawayPanicked)]
    fn panicked(message: &str);
}

/// In the worker: answers a request.
#[wasm_bindgen]
pub fn answer(kind: usize, request: Vec<u8>) -> Result<Vec<u8>, JsError> {
    thread_local!(static SESSION: RefCell<Session> = RefCell::default());
    static HOOK: Once = Once::new();
    HOOK.call_once(|| std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string()))));
    SESSION
        .with_borrow_mut(|session| (KINDS[kind].answer)(session, request))
        .map_err(|error| JsError::new(&error.to_string()))
}
