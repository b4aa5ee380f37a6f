//! Serves the web app's files, compressed where the client takes that.

use std::hash::{DefaultHasher, Hasher};

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::State;
use super::guard::text;
use super::refusal::Refused;
use crate::assets::{INDEX, NO_WEB_APP};

/// The precompressed copies, the best first: each one's encoding and the end of its name.
const ENCODINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];

pub async fn serve(app: State, method: Method, uri: Uri, headers: HeaderMap) -> Response {
    let name = uri.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or(INDEX);
    let accepted = text(&headers, "accept-encoding").unwrap_or_default();
    let mut encodings = ENCODINGS.into_iter().filter(|(encoding, _)| accepts(accepted, encoding));
    let compressed = encodings.find_map(|(encoding, ending)| {
        Some((
            Some([(header::CONTENT_ENCODING, encoding)]),
            app.assets.get(&format!("{name}{ending}"))?,
        ))
    });
    let found = compressed.or_else(|| Some((None, app.assets.get(name)?)));
    let Some((encoding, bytes)) = found.filter(|_| method.is_safe()) else {
        return match name {
            INDEX if method.is_safe() => (StatusCode::NOT_FOUND, NO_WEB_APP).into_response(),
            _ => Refused::not_found("there is nothing at this address").into_response(),
        };
    };

    // Names stay the same from one release to the next, so a browser must ask each time.
    let tag = entity_tag(&bytes);
    let caching = [
        (header::ETAG, &*tag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    if text(&headers, "if-none-match").is_some_and(|known| known.contains(&tag)) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let kind = mime_guess::from_path(name).first_raw().unwrap_or("application/octet-stream");
    (caching, encoding, [(header::CONTENT_TYPE, kind)], bytes).into_response()
}

fn accepts(accepted: &str, encoding: &str) -> bool {
    accepted.split(',').any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        name.trim() == encoding
            && weight.trim().strip_prefix("q=").is_none_or(|q| q.parse() != Ok(0.0))
    })
}

fn entity_tag(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("\"{:016x}\"", hasher.finish())
}
