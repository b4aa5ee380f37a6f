//! Compiles as little as it can: results are cached, identical compiles in flight run once, and
//! one that nobody waits for any more is cancelled. A program is built and run anew each time.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use cutaway_core::protocol::{RunRequest, RunResult};
use cutaway_core::workspace::{Compilation, CompileRequest};
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use tokio::sync::watch;

use super::metrics::{CompileMetrics, Outcome};
use super::queue::{Busy, Queue};
use crate::compilers::{Invalid, Runner, Task};
use crate::config::{Config, megabytes};
use crate::digest::Digest;
use crate::project::LocalFiles;

/// A job's answer, as it is sent: a [`Compilation`] as JSON, unless its task had another form.
#[derive(Clone)]
pub struct Compiled(pub Bytes);

impl Compiled {
    pub fn compilation(&self) -> Compilation {
        serde_json::from_slice(&self.0).expect("we wrote this JSON")
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum CompileError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Busy(#[from] Busy),
    #[error("the server could not run the compiler: {0}")]
    Broken(String),
}

/// Where a compile in flight will put its result. Each request that waits for it is a receiver.
type Flight = watch::Sender<Option<Result<Compiled, CompileError>>>;

pub struct Compiles {
    pub runner: Runner,
    queue: Arc<Queue>,
    cache: Cache<Digest, Compiled>,
    flights: Mutex<HashMap<Digest, Flight>>,
    metrics: CompileMetrics,
}

/// Stops a job on another thread when the future that waits for it is dropped.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Compiles {
    pub fn new(runner: Runner, config: &Config, metrics: CompileMetrics) -> Self {
        const OVERHEAD: usize = 256;
        let cache = Cache::builder()
            .max_capacity(megabytes(config.cache_mb))
            .weigher(|_, Compiled(json): &Compiled| {
                (json.len() + OVERHEAD).try_into().unwrap_or(u32::MAX)
            })
            .eviction_policy(EvictionPolicy::lru())
            .build();
        let patience = Duration::from_secs(config.queue_seconds);
        let queue = Arc::new(Queue::new(config.workers.get(), config.queue, patience));
        Self { runner, queue, cache, flights: Mutex::default(), metrics }
    }

    fn flights(&self) -> MutexGuard<'_, HashMap<Digest, Flight>> {
        self.flights.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn compile(
        self: &Arc<Self>,
        request: CompileRequest,
        local_files: Option<Arc<LocalFiles>>,
        client: IpAddr,
    ) -> Result<Compiled, CompileError> {
        let mut task = self.runner.prepare(request)?;
        task.local_files = local_files;
        self.answer(task, client).await
    }

    pub async fn answer(
        self: &Arc<Self>,
        task: Task,
        client: IpAddr,
    ) -> Result<Compiled, CompileError> {
        let mut result = {
            let key = task.key();
            let mut flights = self.flights();
            if let Some(compiled) = self.cache.get(&key) {
                self.metrics.count(Outcome::Cached);
                return Ok(compiled);
            } else if let Some(flight) = flights.get(&key) {
                self.metrics.count(Outcome::Joined);
                flight.subscribe()
            } else {
                let (flight, result) = watch::channel(None);
                flights.insert(key, flight.clone());
                tokio::spawn(self.clone().fly(key, task, client, flight));
                result
            }
        };
        let result = result.wait_for(Option::is_some).await.ok().and_then(|result| result.clone());
        result.unwrap_or(Err(Busy::Server.into()))
    }

    /// Builds a program and runs it. Dropping the future stops both.
    pub async fn run_program(
        self: &Arc<Self>,
        request: RunRequest,
        local_files: Option<Arc<LocalFiles>>,
        client: IpAddr,
    ) -> Result<RunResult, CompileError> {
        let (mut task, launch) = self.runner.prepare_run(request)?;
        task.local_files = local_files;
        let work =
            move |this: &Self, cancelled| this.runner.build_and_run(&task, &launch, cancelled);
        let result = self.in_turn(client, work).await;
        self.count(&result);
        result
    }

    fn count<T>(&self, result: &Result<T, CompileError>) {
        self.metrics.count(match result {
            Ok(_) => Outcome::Ran,
            Err(CompileError::Busy(_)) => Outcome::Busy,
            Err(_) => Outcome::Broken,
        });
    }

    async fn fly(self: Arc<Self>, key: Digest, task: Task, client: IpAddr, flight: Flight) {
        tokio::select! {
            result = self.run(key, task, client) => {
                self.count(&result);
                self.flights().remove(&key);
                flight.send_replace(Some(result));
            }
            () = self.abandoned(key, &flight) => self.metrics.count(Outcome::Cancelled),
        }
    }

    /// Ends when nobody waits for the flight, and nobody can join it any more.
    async fn abandoned(&self, key: Digest, flight: &Flight) {
        loop {
            flight.closed().await;
            let mut flights = self.flights();
            if flight.is_closed() {
                flights.remove(&key);
                return;
            }
        }
    }

    async fn run(
        self: &Arc<Self>,
        key: Digest,
        task: Task,
        client: IpAddr,
    ) -> Result<Compiled, CompileError> {
        let work = move |this: &Self, cancelled| {
            let finished = this.runner.run(&task, cancelled)?;
            let compiled = Compiled(finished.answer.into_boxed_slice().into());
            if finished.repeatable {
                this.cache.insert(key, compiled.clone());
                this.cache.run_pending_tasks();
            }
            Ok(compiled)
        };
        self.in_turn(client, work).await
    }

    /// Waits in the queue, and then does the work on a thread of its own.
    async fn in_turn<T: Send + 'static>(
        self: &Arc<Self>,
        client: IpAddr,
        work: impl FnOnce(&Self, Arc<AtomicBool>) -> io::Result<T> + Send + 'static,
    ) -> Result<T, CompileError> {
        let turn = self.queue.turn(client).await?;
        let cancel = CancelOnDrop(Arc::default());
        let (this, cancelled) = (self.clone(), cancel.0.clone());
        let job = tokio::task::spawn_blocking(move || {
            let (_turn, start) = (turn, Instant::now());
            work(&this, cancelled).inspect(|_| this.metrics.time(start.elapsed()))
        });
        job.await.unwrap_or_else(|panic| Err(io::Error::other(panic))).map_err(|error| {
            tracing::error!(%error, "cannot run a compiler");
            CompileError::Broken(error.to_string())
        })
    }

    /// Tells those in the queue to try again, which they can do at another replica.
    pub fn turn_away_waiting(&self) {
        self.queue.clear();
    }

    /// Brings the gauges up to date.
    pub fn measure(&self) {
        let (running, waiting) = self.queue.load();
        self.metrics.running.set(running as i64);
        self.metrics.waiting.set(waiting as i64);
        self.metrics.cache_bytes.set(self.cache.weighted_size() as i64);
    }
}
