//! Requests to the site that the page came from.

use cutaway_core::protocol::{Refusal, Server, route};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::AbortSignal;

use crate::host::{self, Reply};

/// Why a request was not served.
pub struct Refused {
    /// In words for the user.
    pub reason: String,
    /// When the server would like to be asked again, in seconds.
    pub retry_after: Option<u32>,
}

/// A GET, or a POST if there is a body.
pub async fn send(
    url: &str,
    body: Option<String>,
    signal: Option<AbortSignal>,
) -> Result<Reply, Refused> {
    let reply: Reply = host::request(url, body, signal).await.unchecked_into();
    let reason = match reply.status() {
        200..300 => return Ok(reply),
        0 => "the server does not answer".to_owned(),
        status => serde_json::from_str(&reply.body())
            .map_or_else(|_| format!("the server answered {status}"), |Refusal { error }| error),
    };
    let retry_after = reply.header("retry-after").and_then(|seconds| seconds.parse().ok());
    Err(Refused { reason, retry_after })
}

pub fn read<T: DeserializeOwned>(reply: Reply) -> Result<T, Refused> {
    serde_json::from_str(&reply.body()).map_err(|error| Refused {
        reason: format!("the server's answer cannot be read: {error}"),
        retry_after: None,
    })
}

pub async fn get<T: DeserializeOwned>(url: &str) -> Result<T, Refused> {
    read(send(url, None, None).await?)
}

/// What the server can do; nothing, if the page is a saved file or comes from a plain file host.
pub async fn describe() -> Option<Server> {
    if host::saved_workspace().is_some() {
        return None;
    }
    get(route::SERVER).await.ok()
}
