//! Where the links are kept.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::folders;

#[derive(Clone)]
pub enum Location {
    /// An absolute path.
    Sqlite(PathBuf),
    /// A URL, which may hold a password.
    Postgres(String),
}

impl Location {
    /// Reads `sqlite://PATH` or `postgres://…`; nothing means the default file.
    pub fn parse(url: Option<&str>) -> Result<Self> {
        let Some(url) = url else {
            let folder = folders::data().context("there is no home folder; give --database")?;
            return Ok(Self::Sqlite(folder.join("links.db")));
        };
        match url.split_once("://") {
            Some(("sqlite", path)) if !path.is_empty() => {
                Ok(Self::Sqlite(std::path::absolute(path)?))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.to_owned())),
            _ => bail!("the database must be sqlite://PATH or postgres://…"),
        }
    }

    /// What sqlx connects to.
    pub(super) fn url(&self) -> String {
        match self {
            Self::Sqlite(path) => {
                const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'/');
                format!(
                    "sqlite://{}?mode=rwc",
                    utf8_percent_encode(&path.to_string_lossy(), ESCAPED)
                )
            }
            Self::Postgres(url) => url.clone(),
        }
    }
}
