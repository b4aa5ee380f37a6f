//! The server's state, and the checks that a configuration must pass to become one.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::watch;

use super::{Compiles, Followed, Metrics, Project, Secret, Surveyor};
use crate::assets::{Assets, NO_WEB_APP};
use crate::compilers::{Installed, Runner};
use crate::config::Config;
use crate::links::{Location, Store};
use crate::sandbox::{self, Sandbox};

/// What `cutaway open` was started on.
pub enum Local {
    File(Followed),
    Project(Arc<Project>, Arc<Surveyor>),
}

/// What every request can reach.
pub struct App {
    pub config: Config,
    pub compiles: Arc<Compiles>,
    pub links: Store,
    pub assets: Assets,
    pub metrics: Metrics,
    pub compile_rate: DefaultKeyedRateLimiter<IpAddr>,
    pub link_rate: DefaultKeyedRateLimiter<IpAddr>,
    pub local: Option<Local>,
    /// What a request needs in order to reach local files. Only `cutaway open` has one.
    pub secret: Option<Secret>,
    /// Becomes true when the server has been told to stop.
    pub stopping: watch::Sender<bool>,
}

impl App {
    pub(super) fn new(
        config: Config,
        local: Option<Local>,
        secret: Option<Secret>,
    ) -> Result<Self> {
        let location = Location::parse(config.database.as_deref())?;
        let runner = runner(&config)?;
        keep_private(&runner, runner.sandbox.scratch_parent(), "the scratch folder")?;
        match (&location, &config.file) {
            (Location::Sqlite(path), _) => keep_private(&runner, path, "the database")?,
            // It may hold the database's password.
            (Location::Postgres(_), Some(file)) => {
                keep_private(&runner, file, "the settings file")?
            }
            (Location::Postgres(_), None) => {}
        }
        let metrics = Metrics::new();
        Ok(Self {
            compiles: Arc::new(Compiles::new(runner, &config, metrics.compiles.clone())),
            links: Store::new(location).context("the database's URL cannot be used")?,
            assets: Assets::new(config.web.clone()),
            metrics,
            compile_rate: RateLimiter::keyed(Quota::per_minute(config.compiles_per_minute)),
            link_rate: RateLimiter::keyed(Quota::per_minute(config.links_per_minute)),
            local,
            secret,
            stopping: watch::Sender::new(false),
            config,
        })
    }

    /// Says what will not work. None of it is a reason not to serve the rest.
    pub(super) async fn warn_of_gaps(&self) {
        if self.compiles.runner.installed.compilers.iter().all(|found| found.program != "clang") {
            tracing::warn!("clang was not found; `cutaway doctor` says how to get it");
        }
        if !self.assets.has_app() {
            tracing::warn!("{NO_WEB_APP}");
        }
        if let Err(error) = self.links.ready().await {
            tracing::warn!("short links will not work for now: {:#}", anyhow::Error::new(error));
        }
    }

    /// Forgets the addresses that have been quiet, so that they do not add up.
    pub(super) async fn tidy_for_ever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.compile_rate.retain_recent();
            self.link_rate.retain_recent();
        }
    }
}

/// The compilers that the settings lead to, in their sandbox.
pub fn runner(config: &Config) -> Result<Runner> {
    let sandbox = Sandbox::new(config.limits(), config.scratch.clone(), confined(config)?);
    let installed = Installed::discover(&config.toolchains, &config.compilers)?;
    Ok(Runner::new(installed, sandbox, &config.readable, config.run_programs)?)
}

/// Whether compilers will be confined. If not, only this machine may use them.
fn confined(config: &Config) -> Result<bool> {
    let Err(why) = sandbox::check() else { return Ok(true) };
    if !config.listen.ip().is_loopback() && !config.allow_unsandboxed {
        bail!(
            "refusing to listen on {}, because compilers cannot be sandboxed: {why}. Listen on \
             loopback, or give --allow-unsandboxed to let every client run code as this user",
            config.listen
        );
    }
    tracing::warn!("compilers are not sandboxed, so open only links that you trust: {why}");
    Ok(false)
}

fn keep_private(runner: &Runner, path: &Path, what: &str) -> Result<()> {
    let Some(real) = path.ancestors().find_map(|path| path.canonicalize().ok()) else {
        return Ok(());
    };
    let mut readable = runner.readable().into_iter().filter_map(|path| path.canonicalize().ok());
    match readable.find(|folder| real.starts_with(folder)) {
        Some(folder) => bail!("{what} is inside {}, which compilers can read", folder.display()),
        None => Ok(()),
    }
}
