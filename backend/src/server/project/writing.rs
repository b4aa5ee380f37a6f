//! The one way in which a project's files are written: a fix that the user applies, or takes back.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cutaway_core::protocol::project::{FileChange, UnitRequest};
use tempfile::NamedTempFile;

use super::{Project, ProjectError};
use crate::compilers::Runner;

impl Project {
    /// Changes some files of a request that has been resolved. None is touched unless each is what
    /// its change expects, and its new text is on disk.
    pub fn write(
        &self,
        runner: &Runner,
        request: &UnitRequest,
        changes: &[FileChange],
    ) -> Result<(), ProjectError> {
        let scan = self.scan(runner, request.unit.as_deref().unwrap_or_default())?;
        let mut staged = Vec::new();
        for FileChange { name, before, after } in changes {
            self.check_name(&scan, name)?;
            if self.read(name)?.bytes().as_deref() != Some(before.as_bytes()) {
                return Err(ProjectError::Changed { name: name.clone() });
            }
            let (copy, path) =
                stage(&self.database.root, name, after).map_err(ProjectError::of(name))?;
            staged.push((name, copy, path));
        }
        for (name, copy, path) in staged {
            copy.persist(path).map_err(|failure| ProjectError::of(name)(failure.error))?;
        }
        Ok(())
    }
}

/// Writes a text beside the file whose place it is to take, and says where that file really is.
fn stage(root: &Path, name: &str, text: &str) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = root.join(name).canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if !path.starts_with(root) {
        return Err(io::Error::other("it is a link to a file outside the project"));
    }
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut copy = NamedTempFile::new_in(path.parent().unwrap_or(root))?;
    copy.write_all(text.as_bytes())?;
    copy.as_file().set_permissions(permissions)?;
    Ok((copy, path))
}
