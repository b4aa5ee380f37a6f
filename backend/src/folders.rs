//! The user's folders in which Cutaway keeps things, by the XDG convention.

use std::path::PathBuf;
use std::{env, fs};

/// Where `./run` installs the pinned toolchain.
pub fn toolchain() -> Option<PathBuf> {
    Some(ours("XDG_CACHE_HOME", ".cache")?.join("toolchain"))
}

/// The installations that `./run add-clang` has made beside it, by name.
pub fn added_toolchains() -> Vec<PathBuf> {
    let folder = ours("XDG_CACHE_HOME", ".cache").map(|cache| cache.join("compilers"));
    let entries = folder.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut prefixes = Vec::from_iter(entries.map(|entry| entry.path()));
    prefixes.retain(|prefix| !prefix.with_added_extension("unfinished").exists());
    prefixes.sort();
    prefixes
}

/// Where the default database is.
pub fn data() -> Option<PathBuf> {
    ours("XDG_DATA_HOME", ".local/share")
}

fn ours(variable: &str, under_home: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(env::home_dir()?.join(under_home)))?.join("cutaway"))
}
