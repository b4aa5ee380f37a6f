//! The server's life, from binding the address to the last request.
//!
//! It keeps nothing that matters but the link database, so any replica can answer any request.

mod app;
mod compiles;
mod followed;
mod metrics;
mod project;
mod queue;
mod secret;

use std::io::{IsTerminal, stderr};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::serve::ListenerExt;
use tokio::net::TcpSocket;
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

pub use self::app::{App, Local, runner};
pub use self::compiles::{CompileError, Compiles};
pub use self::followed::{Followed, INTERVAL};
pub use self::metrics::Metrics;
pub use self::project::{Project, ProjectError, Start, Surveyor};
pub use self::queue::Busy;
pub use self::secret::Secret;
use crate::config::{Config, LogFormat};

/// Connections that the kernel holds for us while we are busy.
const BACKLOG: u32 = 1024;

/// How long the jobs that are cancelled at the end get to remove their folders.
const LAST_MOMENT: Duration = Duration::from_secs(1);

/// Serves `routes` until a signal comes. `ready` is given the address once requests are accepted.
pub fn run(
    config: Config,
    local: Option<Local>,
    secret: Option<Secret>,
    routes: fn(Arc<App>) -> Router,
    ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    start_logging(&config)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = async { serve(Arc::new(App::new(config, local, secret)?), routes, ready).await };
    let served = runtime.block_on(served);
    runtime.shutdown_timeout(LAST_MOMENT);
    served
}

async fn serve(
    app: Arc<App>,
    routes: fn(Arc<App>) -> Router,
    ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let listen = app.config.listen;
    let listener =
        bind(listen).with_context(|| format!("cannot listen on {listen} (see --listen)"))?;
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    app.warn_of_gaps().await;
    ready(&format!("http://{}{}/", listener.local_addr()?, app.config.base_path))?;
    tokio::spawn(app.clone().tidy_for_ever());

    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let service = routes(app.clone()).into_make_service_with_connect_info::<SocketAddr>();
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
