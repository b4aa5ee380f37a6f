//! A command's `FILE` argument.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cutaway_core::formats::MAX_INPUT;

/// A file, or standard input for `-`. It displays as the name to use in a message.
#[derive(Clone, Debug)]
pub enum Source {
    /// Standard input.
    Stdin,
    /// A file.
    Path(PathBuf),
}

impl Source {
    /// All of its bytes, unless they are more than any reader accepts.
    pub fn read(&self) -> anyhow::Result<Vec<u8>> {
        let bytes = self.read_up_to(MAX_INPUT as u64 + 1);
        let bytes = bytes.with_context(|| format!("cannot read {self}"))?;
        ensure!(bytes.len() <= MAX_INPUT, "{self} is larger than {} MB", MAX_INPUT >> 20);
        Ok(bytes)
    }

    fn read_up_to(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self {
            Self::Stdin => io::stdin().take(limit).read_to_end(&mut bytes)?,
            Self::Path(path) => {
                let file = File::open(path)?;
                bytes.reserve_exact(file.metadata()?.len().min(limit) as usize);
                file.take(limit).read_to_end(&mut bytes)?
            }
        };
        Ok(bytes)
    }
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Stdin } else { Self::Path(argument.into()) }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("<stdin>"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}
