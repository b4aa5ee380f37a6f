//! The file of `cutaway open`, followed as it changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cutaway_core::protocol::Opened;
use cutaway_core::workspace::{File, Input};
use tokio::sync::watch;

/// Editors save by writing in place or by renaming. Looking at the path sees both.
const INTERVAL: Duration = Duration::from_millis(150);

pub struct Followed(watch::Receiver<Opened>);

impl Followed {
    /// Follows `path`, whose content is the first file of `input`. Standard input has no path.
    pub fn start(path: Option<PathBuf>, input: Input) -> Self {
        let name = input.files[0].name.clone();
        let (latest, followed) = watch::channel(Opened { revision: 1, input });
        std::thread::spawn(move || {
            let mut seen = None;
            while !latest.is_closed() {
                if let Some(path) = &path
                    && let now = stamp(path)
                    && now != seen
                    && let Ok(bytes) = fs::read(path)
                {
                    seen = now;
                    latest
                        .send_if_modified(|opened| revise(opened, File::from_bytes(&name, bytes)));
                }
                std::thread::sleep(INTERVAL);
            }
        });
        Self(followed)
    }

    /// The file, once its revision is another than `seen`.
    pub async fn after(&self, seen: u32) -> Opened {
        self.0.clone().wait_for(|opened| opened.revision != seen).await.ok();
        self.now()
    }

    pub fn now(&self) -> Opened {
        self.0.borrow().clone()
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn revise(opened: &mut Opened, file: File) -> bool {
    let changed = opened.input.files[0] != file;
    opened.input.files[0] = file;
    opened.revision += u32::from(changed);
    changed
}
