//! Tells whether some files have changed, without reading them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::digest::Digest;

/// When a file was last written, and its size. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

/// Some files as they were at one time.
#[derive(Clone, Default)]
pub struct Stamps {
    files: Vec<(PathBuf, Stamp)>,
    /// Whether one was written while the work that they stand for was reading them.
    is_torn: bool,
}

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamped = |path: PathBuf| (path.clone(), stamp(&path));
        Self { files: paths.into_iter().map(stamped).collect(), is_torn: false }
    }

    /// For files that were read at some time after `start`.
    pub fn since(start: SystemTime, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let (stamps, now) = (Self::of(paths), SystemTime::now());
        let mut times = stamps.files.iter().filter_map(|&(_, stamp)| Some(stamp?.0));
        Self { is_torn: times.any(|time| start < time && time <= now), ..stamps }
    }

    pub fn are_current(&self) -> bool {
        !self.is_torn && self.files.iter().all(|(path, known)| stamp(path) == *known)
    }

    pub fn digest(&self) -> Digest {
        Digest::of_bytes(format!("{:?}", self.files).as_bytes())
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
