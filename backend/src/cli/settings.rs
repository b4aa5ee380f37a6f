//! The flags that say where the server's settings come from.

use std::path::PathBuf;

use anyhow::Result;

use super::usage_error;
use crate::config::Config;
use crate::links::Location;

#[derive(clap::Args)]
pub struct Settings {
    /// A TOML file of settings. A variable CUTAWAY_SOME_KEY overrides its `some_key`.
    #[arg(long, value_name = "FILE", env = "CUTAWAY_CONFIG", global = true)]
    config: Option<PathBuf>,
    /// Where links are kept: sqlite://PATH or postgres://… [default: a file in your data folder]
    #[arg(long, value_name = "URL", global = true)]
    database: Option<String>,
}

impl Settings {
    pub fn load(&self) -> Result<Config> {
        let mut config = Config::load(self.config.as_deref())?;
        if let Some(url) = self.database.clone() {
            Location::parse(Some(&url)).map_err(usage_error)?;
            config.database = Some(url);
        }
        Ok(config)
    }
}
