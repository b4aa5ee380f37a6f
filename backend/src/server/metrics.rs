//! What the server counts, for Prometheus.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 2], Counter>,
    pub compiles: CompileMetrics,
}

#[derive(Clone)]
pub struct CompileMetrics {
    outcomes: Family<[(&'static str, &'static str); 1], Counter>,
    seconds: Histogram,
    pub running: Gauge,
    pub waiting: Gauge,
    pub cache_bytes: Gauge,
}

/// What became of a request to compile.
#[derive(Clone, Copy)]
pub enum Outcome {
    Ran,
    Cached,
    Joined,
    Cancelled,
    Busy,
    Broken,
}

impl Metrics {
    pub fn new() -> Self {
        let requests = Family::default();
        let compiles = CompileMetrics {
            outcomes: Family::default(),
            seconds: Histogram::new(exponential_buckets(0.025, 2.0, 12)),
            running: Gauge::default(),
            waiting: Gauge::default(),
            cache_bytes: Gauge::default(),
        };
        let CompileMetrics { outcomes, seconds, running, waiting, cache_bytes } = compiles.clone();
        let mut registry = Registry::with_prefix("cutaway");
        registry.register("requests", "Requests answered", requests.clone());
        registry.register("compiles", "Requests to compile, by what became of them", outcomes);
        registry.register("compile_seconds", "How long compiles ran", seconds);
        registry.register("compiles_running", "Compiles that are running", running);
        registry.register("compiles_waiting", "Compiles in the queue", waiting);
        registry.register("cache_bytes", "The size of the cache of results", cache_bytes);
        Self { registry, requests, compiles }
    }

    /// `route` is a pattern, not a path, so that there are only so many.
    pub fn count_request(&self, route: &str, status: u16) {
        self.requests
            .get_or_create(&[("route", route.into()), ("status", status.to_string())])
            .inc();
    }

    /// All of them, in the OpenMetrics text format.
    pub fn encode(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).ok();
        text
    }
}

impl CompileMetrics {
    pub fn count(&self, outcome: Outcome) {
        let outcome = match outcome {
            Outcome::Ran => "ran",
            Outcome::Cached => "cached",
            Outcome::Joined => "joined",
            Outcome::Cancelled => "cancelled",
            Outcome::Busy => "busy",
            Outcome::Broken => "broken",
        };
        self.outcomes.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub fn time(&self, ran_for: Duration) {
        self.seconds.observe(ran_for.as_secs_f64());
    }
}
