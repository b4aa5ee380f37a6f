//! Makes the extra `file`: the text of a header that an output speaks of.
//!
//! It is read inside the sandbox, so it is a file that the source could as well have included.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use cutaway_core::workspace::OutputKind;

use super::{Job, JobError, sdk};

/// The most bytes of a file that are shown.
const LONGEST: u64 = 8 << 20;

pub fn make(job: &mut Job, path: &str) -> Result<(), JobError> {
    sdk::write_headers(job)?;
    let unreadable = |error| JobError::Refused(format!("this server cannot read {path}: {error}"));
    let bytes = read(job.toolchain.revealed_in(path).as_ref()).map_err(unreadable)?;
    let text = String::from_utf8_lossy(&bytes).replace('\0', " ");
    job.answer("file", OutputKind::Text, text.into(), &job.compiler())
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > LONGEST {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LONGEST).read_to_end(&mut bytes)?;
    Ok(bytes)
}
