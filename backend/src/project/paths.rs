//! Paths on the user's machine.

use std::env;
use std::path::{Component, Path, PathBuf};

/// A path without links, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let from = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    let mut real = PathBuf::new();
    for part in path.ancestors().find_map(from).unwrap_or_else(|| path.to_owned()).components() {
        if part != Component::ParentDir || !real.pop() {
            real.push(part);
        }
    }
    real
}

/// The way from one absolute path to another.
pub fn relative(path: &Path, from: &Path) -> PathBuf {
    let shared = shared_depth(path, from);
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way = PathBuf::from_iter(up.chain(path.components().skip(shared)));
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

/// How many parts two paths start with in common.
pub fn shared_depth(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

pub fn is_hidden(part: Component) -> bool {
    matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a path only leads down, through no hidden folder.
pub fn descends(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)) && !is_hidden(part))
}

/// Whether a folder is the home folder, or above it.
pub fn holds_home(folder: &Path) -> bool {
    real(&env::home_dir().unwrap_or_else(|| "/".into())).starts_with(folder)
}

/// Whether a folder holds much that belongs to no one project, as `/tmp` and the home folder do.
pub fn is_shared(folder: &Path) -> bool {
    holds_home(folder) || real(&env::temp_dir()).starts_with(folder) || folder == Path::new("/tmp")
}
