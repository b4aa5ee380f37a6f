//! The file of `cutaway open`, followed as it and its headers change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cutaway_core::protocol::Opened;
use cutaway_core::workspace::{File, Input};
use tokio::sync::watch;

use crate::project::{LocalFiles, Project};

/// Editors save by writing in place or by renaming. Looking at the path sees both.
const INTERVAL: Duration = Duration::from_millis(150);

pub struct Followed(watch::Receiver<Revision>);

#[derive(Clone)]
struct Revision {
    opened: Opened,
    local_files: Arc<LocalFiles>,
}

/// When a file was last written, and its size.
type Stamp = Option<(SystemTime, u64)>;

impl Followed {
    /// Follows `path`, whose content is the first file of `input`. Standard input has no path.
    pub fn start(path: Option<PathBuf>, input: Input, project: Project) -> Self {
        let mut revision = Revision::new(1, input, &project);
        let (latest, followed) = watch::channel(revision.clone());
        // The source was read before this, so its first stamp is taken with a second reading.
        let (mut source_stamp, mut header_stamps) = (None, revision.header_stamps());
        std::thread::spawn(move || {
            while !latest.is_closed() {
                let mut input = None;
                if let Some(path) = &path
                    && let now = stamp(path)
                    && now != source_stamp
                    && let Ok(bytes) = fs::read(path)
                {
                    source_stamp = now;
                    input = revision.with_source(bytes);
                }
                if input.is_some() || revision.header_stamps() != header_stamps {
                    let Opened { revision: number, input: old } = revision.opened;
                    revision = Revision::new(number + 1, input.unwrap_or(old), &project);
                    header_stamps = revision.header_stamps();
                    latest.send_replace(revision.clone());
                }
                std::thread::sleep(INTERVAL);
            }
        });
        Self(followed)
    }

    /// The file, once its revision is another than `seen`.
    pub async fn after(&self, seen: u32) -> Opened {
        self.0.clone().wait_for(|latest| latest.opened.revision != seen).await.ok();
        self.now()
    }

    pub fn now(&self) -> Opened {
        self.0.borrow().opened.clone()
    }

    pub fn local_files(&self) -> Arc<LocalFiles> {
        self.0.borrow().local_files.clone()
    }
}

impl Revision {
    fn new(revision: u32, input: Input, project: &Project) -> Self {
        let source = input.files[0].bytes().unwrap_or_default();
        let local_files = Arc::new(project.local_files(&source, input.language.id()));
        Self { opened: Opened { revision, input }, local_files }
    }

    /// The input with another source, unless that is the same.
    fn with_source(&self, bytes: Vec<u8>) -> Option<Input> {
        let input = &self.opened.input;
        let file = File::from_bytes(&input.files[0].name, bytes);
        (file != input.files[0]).then(|| Input { files: vec![file], ..input.clone() })
    }

    fn header_stamps(&self) -> Vec<Stamp> {
        let LocalFiles { folder, needed, .. } = &*self.local_files;
        needed.iter().map(|header| stamp(&folder.join(header))).collect()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
