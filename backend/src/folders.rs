//! The user's folders in which Cutaway keeps things, by the XDG convention.

use std::env;
use std::path::PathBuf;

/// Where `./run` installs the pinned toolchain.
pub fn toolchain() -> Option<PathBuf> {
    Some(ours("XDG_CACHE_HOME", ".cache")?.join("toolchain"))
}

/// Where the default database is.
pub fn data() -> Option<PathBuf> {
    ours("XDG_DATA_HOME", ".local/share")
}

fn ours(variable: &str, under_home: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(env::home_dir()?.join(under_home)))?.join("cutaway"))
}
