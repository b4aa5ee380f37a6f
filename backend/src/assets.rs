//! The web app's files: inside the program in a release build, and on the disk otherwise.

use std::path::PathBuf;

use axum::body::Bytes;

/// Each file's name and content, from the build script.
static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/web.rs"));

pub const INDEX: &str = "index.html";

pub const NO_WEB_APP: &str = "this build has no web app, only the API. Building it needs Node and \
    Rust's wasm32-unknown-unknown target, which `./run build` installs; for a development build, run \
    `./run exec cargo xtask web`";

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
