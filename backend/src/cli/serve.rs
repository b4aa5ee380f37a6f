//! `cutaway serve`

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::settings::Settings;
use crate::{course, routes, server};

/// Serves the app.
#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on; port 0 takes any that is free [default: 127.0.0.1:7420]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// A folder of lessons to offer beside the built-in ones.
    #[arg(long, value_name = "FOLDER")]
    lessons: Option<PathBuf>,
    /// Serve other machines even if compilers cannot be sandboxed.
    #[arg(long)]
    allow_unsandboxed: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Serve {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let mut config = self.settings.load()?;
        config.listen = self.listen.unwrap_or(config.listen);
        config.allow_unsandboxed |= self.allow_unsandboxed;
        config.lessons = self.lessons.or(config.lessons);
        if let Some(folder) = &config.lessons {
            course::files(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        }
        server::run(config, None, None, routes::service, |url| announce(out, url))
    }
}

pub fn announce(out: &mut dyn Write, url: &str) -> Result<()> {
    writeln!(out, "Cutaway is at {url}")?;
    Ok(out.flush()?)
}

/// Reads `HOST:PORT`.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected HOST:PORT, such as 127.0.0.1:7420")
}
