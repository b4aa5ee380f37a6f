//! The web app's files: inside the program in a release build, and on the disk otherwise.

use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::State;
use super::guard::text;
use super::refusal::Refused;

/// Each file's name and content, from the build script.
static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/web.rs"));

pub const INDEX: &str = "index.html";

pub const NO_WEB_APP: &str = "this build has no web app, only the API. Building it needs Node and \
    Rust's wasm32-unknown-unknown target, which `./run build` installs; for a development build, run \
    `./run exec cargo xtask web`";

/// The precompressed copies, the best first: each one's encoding and the end of its name.
const ENCODINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];

pub enum Assets {
    Embedded,
    Folder(PathBuf),
}

impl Assets {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let development = option_env!("CUTAWAY_DEVELOPMENT_WEB").map(PathBuf::from);
        folder.or(development).map_or(Self::Embedded, Self::Folder)
    }

    pub fn has_app(&self) -> bool {
        self.get(INDEX).is_some()
    }

    pub fn get(&self, name: &str) -> Option<Bytes> {
        match self {
            Self::Embedded => EMBEDDED.iter().find(|file| file.0 == name).map(|file| file.1.into()),
            Self::Folder(_)
                if name.split('/').any(|part| part.is_empty() || part.starts_with('.')) =>
            {
                None
            }
            Self::Folder(folder) => std::fs::read(folder.join(name)).ok().map(Bytes::from),
        }
    }
}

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
