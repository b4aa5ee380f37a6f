//! The server's state and its life, from binding the address to the last request.
//!
//! It keeps nothing that matters but the link database, so any replica can answer any request.

mod compiles;
mod followed;
mod metrics;
mod queue;

use std::io::{IsTerminal, stderr};
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::serve::ListenerExt;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::net::TcpSocket;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

pub use self::compiles::{CompileError, Compiles};
pub use self::followed::Followed;
pub use self::metrics::Metrics;
pub use self::queue::Busy;
use crate::compilers::{Installed, Runner};
use crate::config::{Config, LogFormat};
use crate::links::{Location, Store};
use crate::routes::{self, Assets};
use crate::sandbox::{self, Sandbox};

/// Connections that the kernel holds for us while we are busy.
const BACKLOG: u32 = 1024;

/// What every request can reach.
pub struct App {
    pub config: Config,
    pub compiles: Arc<Compiles>,
    pub links: Store,
    pub assets: Assets,
    pub metrics: Metrics,
    pub compile_rate: DefaultKeyedRateLimiter<IpAddr>,
    pub link_rate: DefaultKeyedRateLimiter<IpAddr>,
    /// The file of `cutaway open`.
    pub followed: Option<Followed>,
    /// Becomes true when the server has been told to stop.
    pub stopping: watch::Sender<bool>,
}

/// Serves until a signal comes. `ready` is given the address once requests are accepted.
pub fn run(
    config: Config,
    followed: Option<Followed>,
    ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    start_logging(&config)?;
    let runtime = tokio::runtime::Runtime::new()?;
    runtime.block_on(async { serve(Arc::new(App::new(config, followed)?), ready).await })
}

impl App {
    fn new(config: Config, followed: Option<Followed>) -> Result<Self> {
        let location = Location::parse(config.database.as_deref())?;
        let runner = runner(&config)?;
        if followed.is_none() {
            keep_private(&runner, runner.sandbox.scratch_parent(), "the scratch folder")?;
            if let Location::Sqlite(path) = &location {
                keep_private(&runner, path, "the database")?;
            }
        }
        let metrics = Metrics::new();
        Ok(Self {
            compiles: Arc::new(Compiles::new(runner, &config, metrics.compiles.clone())),
            links: Store::new(location).context("the database's URL cannot be used")?,
            assets: Assets::new(config.web.clone()),
            metrics,
            compile_rate: RateLimiter::keyed(Quota::per_minute(config.compiles_per_minute)),
            link_rate: RateLimiter::keyed(Quota::per_minute(config.links_per_minute)),
            followed,
            stopping: watch::Sender::new(false),
            config,
        })
    }

    /// Says what will not work. None of it is a reason not to serve the rest.
    async fn warn_of_gaps(&self) {
        if self.compiles.runner.installed.compilers.iter().all(|found| found.program != "clang") {
            tracing::warn!("clang was not found; `cutaway doctor` says how to get it");
        }
        if !self.assets.has_app() {
            tracing::warn!("{}", routes::NO_WEB_APP);
        }
        if let Err(error) = self.links.ready().await {
            tracing::warn!("short links will not work for now: {:#}", anyhow::Error::new(error));
        }
    }

    /// Forgets the addresses that have been quiet, so that they do not add up.
    async fn tidy_for_ever(self: Arc<Self>) {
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
    Ok(Runner::new(installed, sandbox, config.readable.clone()))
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

async fn serve(app: Arc<App>, ready: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let listen = app.config.listen;
    let listener =
        bind(listen).with_context(|| format!("cannot listen on {listen} (see --listen)"))?;
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    app.warn_of_gaps().await;
    ready(&format!("http://{}{}/", listener.local_addr()?, app.config.base_path))?;
    tokio::spawn(app.clone().tidy_for_ever());

    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let service = routes::service(app.clone()).into_make_service_with_connect_info::<SocketAddr>();
    let mut stopping = app.stopping.subscribe();
    let stop = async move { drop(stopping.changed().await) };
    let serving =
        tokio::spawn(axum::serve(listener, service).with_graceful_shutdown(stop).into_future());

    let mut signalled =
        async || tokio::select! { _ = terminate.recv() => (), _ = interrupt.recv() => () };
    signalled().await;
    tracing::info!("stopping once the requests in progress are answered");
    app.stopping.send_replace(true);
    app.compiles.turn_away_waiting();
    let patience = app.config.limits().time + Duration::from_secs(5);
    tokio::select! {
        _ = tokio::time::timeout(patience, async { serving.await.ok(); app.links.close().await }) => (),
        () = signalled() => (),
    }
    Ok(())
}

fn bind(address: SocketAddr) -> std::io::Result<tokio::net::TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn start_logging(config: &Config) -> Result<()> {
    let level: LevelFilter = config.log_level.parse().context("log_level cannot be used")?;
    let filter =
        Targets::new().with_target("cutaway", level).with_default(level.min(LevelFilter::WARN));
    let lines = tracing_subscriber::fmt::layer().with_writer(stderr).with_target(false);
    let lines = match config.log_format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    Ok(tracing_subscriber::registry().with(lines).with(filter).try_init()?)
}
