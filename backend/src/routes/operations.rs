//! What the person who runs the server sees: health, metrics and the log of requests.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::State;
use super::client::Client;

/// Says that the server is ready.
///
/// It does not ask the database: a replica that has lost it can still compile.
#[utoipa::path(get, path = "/healthz", tag = "operations", responses((status = 200, description = "Ready")))]
pub async fn health() -> &'static str {
    "ok\n"
}

/// Counters and gauges, for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "operations", responses((status = 200, description = "OpenMetrics text")))]
pub async fn metrics(app: State) -> impl IntoResponse {
    const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    app.compiles.measure();
    ([(header::CONTENT_TYPE, OPEN_METRICS)], app.metrics.encode())
}

/// Counts and logs a request by its route's pattern. Paths can hold source code and links' ids.
pub async fn record(app: State, Client(client): Client, request: Request, next: Next) -> Response {
    let (start, method) = (Instant::now(), request.method().clone());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("static", MatchedPath::as_str);
    let response = next.run(request).await;
    let (status, ms) = (response.status().as_u16(), start.elapsed().as_millis() as u64);
    app.metrics.count_request(route, status);
    if method.is_safe() && !response.status().is_server_error() {
        tracing::debug!(%client, %method, route, status, ms, "request");
    } else {
        tracing::info!(%client, %method, route, status, ms, "request");
    }
    response
}
