//! Finds the compilation database that a file or a folder belongs to.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cutaway_core::workspace::File;

use super::Database;
use super::paths::{is_shared, relative};

/// How deep a build may be below a folder of builds, as in `out/build/release`.
const BUILD_DEPTH: usize = 2;

/// The nearest database that covers `target`, which has no link in its path, and where that is. It
/// may be in the target's folder, in one above, or in a build folder of any of those.
pub fn find_database(target: &Path) -> Option<(PathBuf, Database)> {
    let start = if target.is_dir() { target } else { target.parent().unwrap_or(target) };
    // Anyone may have put one in `/tmp`.
    for folder in start.ancestors().take_while(|&it| it == start || !is_shared(it)) {
        let mut built =
            if is_shared(folder) { Vec::new() } else { in_subfolders(folder, BUILD_DEPTH) };
        built.sort_by_cached_key(|it| Reverse(it.metadata().and_then(|it| it.modified()).ok()));
        let own = folder.join(Database::FILE);
        for path in [own].into_iter().filter(|own| own.is_file()).chain(built) {
            match read(&path) {
                Ok(database) if covers(&database, &path, target) => return Some((path, database)),
                Ok(_) => {}
                // It may be another project's.
                Err(error) => eprintln!("cutaway: {error:#}"),
            }
        }
    }
    None
}

fn read(path: &Path) -> Result<Database> {
    let name = path.display().to_string();
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    let folder = path.parent().unwrap_or(path);
    Ok(Database::read(&String::from_utf8_lossy(&bytes), &name, folder)?)
}

fn in_subfolders(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|it| it.is_file()) {
            continue;
        }
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        if path.join(Database::FILE).is_file() {
            found.push(path.join(Database::FILE));
        } else if depth > 0 && (name.contains("build") || name == "out") {
            found.extend(in_subfolders(&path, depth - 1));
        }
    }
    found
}

/// Whether the target is a unit, a header among the units, a folder with units, or the build's own.
fn covers(database: &Database, path: &Path, target: &Path) -> bool {
    let is_inside = target.starts_with(&database.root);
    let name = relative(target, &database.root).to_string_lossy().into_owned();
    if target.is_dir() {
        let is_below = |unit: &str| database.root.join(unit).starts_with(target);
        database.names().any(|unit| is_below(unit) || is_inside || path.starts_with(target))
    } else {
        is_inside && (database.has(&name) || File::new(name, "").is_header())
    }
}
