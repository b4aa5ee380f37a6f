//! The one folder in which a job can write.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A private folder, which is removed when this is dropped.
pub struct Scratch {
    root: PathBuf,
    /// Where commands run.
    working_folder: PathBuf,
    /// How many files and folders it was furnished with, which do not count against the limit.
    furniture: usize,
}

/// Memory is quicker than a disk, and compiling goes on when the disk is full.
pub fn default_parent() -> PathBuf {
    const MEMORY: &str = "/dev/shm";
    const ROOMY: u64 = 1 << 30;
    let roomy = rustix::fs::statvfs(MEMORY).is_ok_and(|fs| fs.f_bavail * fs.f_frsize >= ROOMY);
    let usable = roomy && rustix::fs::access(MEMORY, rustix::fs::Access::WRITE_OK).is_ok();
    if usable && env::var_os("TMPDIR").is_none() { MEMORY.into() } else { env::temp_dir() }
}

impl Scratch {
    pub(super) fn new(parent: &Path) -> io::Result<Self> {
        let private = fs::Permissions::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix("cutaway-").permissions(private).tempdir_in(parent)?;
        let root = folder.keep();
        Ok(Self { working_folder: root.clone(), root, furniture: 0 })
    }

    /// Moves into a folder below the root, and copies files to their paths from there. Those may
    /// lead upwards, but not past the root. A file that has gone is left to the compiler to miss.
    pub fn furnish<'a>(
        &mut self,
        working_folder: &Path,
        copies: impl Iterator<Item = (&'a Path, PathBuf)>,
    ) -> io::Result<()> {
        self.working_folder = self.root.join(working_folder);
        fs::create_dir_all(&self.working_folder)?;
        self.furniture = working_folder.components().count();
        for (name, original) in copies {
            let Ok(bytes) = fs::read(original) else { continue };
            let copy = self.working_folder.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(&self.root))?;
            fs::write(copy, bytes)?;
            self.furniture += name.components().count();
        }
        Ok(())
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Whether it holds at most so many files and folders, and so many bytes.
    pub(super) fn is_within(&self, entries: usize, bytes: u64) -> bool {
        let (mut seen, mut size, mut folders) = (0, 0, vec![self.root.clone()]);
        while let Some(folder) = folders.pop() {
            let listing = match fs::read_dir(folder) {
                Ok(listing) => listing,
                Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return false,
                Err(_) => continue,
            };
            for entry in listing.flatten() {
                match entry.metadata() {
                    Ok(metadata) if metadata.is_dir() => folders.push(entry.path()),
                    Ok(metadata) => size += metadata.len(),
                    Err(_) => {}
                }
                seen += 1;
                if seen > entries + self.furniture || size > bytes {
                    return false;
                }
            }
        }
        true
    }

    /// Unlike `remove_dir_all`, needs no stack frame or descriptor for each level of a deep nest:
    /// it moves each inner folder to the top before it looks inside.
    fn remove(&self) -> io::Result<()> {
        let mut folders = vec![self.root.clone()];
        let mut emptied = Vec::new();
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
                if entry.file_type()?.is_dir() {
                    let moved = tempfile::tempdir_in(&self.root)?.keep();
                    fs::rename(entry.path(), &moved)?;
                    folders.push(moved);
                } else {
                    fs::remove_file(entry.path())?;
                }
            }
            emptied.push(folder);
        }
        emptied.iter().rev().try_for_each(fs::remove_dir)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A process that has been killed may still finish the call that it was making.
        if let Err(error) = self.remove().or_else(|_| self.remove()) {
            tracing::warn!(%error, path = %self.root.display(), "cannot remove a scratch folder");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nest_is_measured_and_removed() {
        let parent = tempfile::tempdir().unwrap();
        let scratch = Scratch::new(parent.path()).unwrap();
        let deepest = scratch.path().join("a/".repeat(50));
        fs::create_dir_all(&deepest).and(fs::write(deepest.join("file"), "12345")).unwrap();
        let within = [(51, 5), (50, 5), (51, 4)].map(|(n, bytes)| scratch.is_within(n, bytes));
        assert_eq!(within, [true, false, false]);
        drop(scratch);
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    }
}
