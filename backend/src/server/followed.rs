//! The file of `cutaway open`, followed as it and its headers change.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cutaway_core::protocol::Opened;
use cutaway_core::workspace::{File, Input};
use tokio::sync::watch;

use crate::project::{Access, LocalFiles, Stamps, dependencies};

/// Editors save by writing in place or by renaming. Looking at the path sees both.
pub const INTERVAL: Duration = Duration::from_millis(150);

pub struct Followed(watch::Receiver<Revision>);

#[derive(Clone)]
struct Revision {
    opened: Opened,
    local_files: Arc<LocalFiles>,
}

impl Followed {
    /// Follows `path`, whose content is the first file of `input`. Standard input has no path.
    /// `clang` can say what it includes, if it is in one of clang's languages.
    pub fn start(
        path: Option<PathBuf>,
        input: Input,
        access: Access,
        clang: Option<PathBuf>,
    ) -> Self {
        let revise = move |revision, input| Revision::new(revision, input, &access, &clang);
        let mut revision = revise(1, input);
        let (latest, followed) = watch::channel(revision.clone());
        // The source was read before this, so its first stamp is taken with a second reading.
        let (mut source_stamp, mut header_stamps) = (None, revision.header_stamps());
        std::thread::spawn(move || {
            while !latest.is_closed() {
                let mut input = None;
                if let Some(path) = &path
                    && !source_stamp.as_ref().is_some_and(Stamps::are_current)
                    && let now = Stamps::of([path.clone()])
                    && let Ok(bytes) = fs::read(path)
                {
                    source_stamp = Some(now);
                    input = revision.with_source(bytes);
                }
                if input.is_some() || !header_stamps.are_current() {
                    let Opened { revision: number, input: old } = revision.opened;
                    revision = revise(number + 1, input.unwrap_or(old));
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
    fn new(revision: u32, input: Input, access: &Access, clang: &Option<PathBuf>) -> Self {
        let source = input.files[0].bytes().unwrap_or_default();
        let (language, Access { folder, flags, .. }) = (input.language.id(), access);
        let included =
            clang.as_ref().map(|it| dependencies::of(&source, language, it, &flags.words, folder));
        let local_files = Arc::new(access.local_files(input.files[0].name.as_ref(), included));
        Self { opened: Opened { revision, input }, local_files }
    }

    /// The input with another source, unless that is the same.
    fn with_source(&self, bytes: Vec<u8>) -> Option<Input> {
        let input = &self.opened.input;
        let file = File::from_bytes(&input.files[0].name, bytes);
        (file != input.files[0]).then(|| Input { files: vec![file], ..input.clone() })
    }

    fn header_stamps(&self) -> Stamps {
        let LocalFiles { folder, needed, .. } = &*self.local_files;
        Stamps::of(needed.iter().map(|header| folder.join(header)))
    }
}
