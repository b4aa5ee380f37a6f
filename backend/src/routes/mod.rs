//! The HTTP interface. Handlers translate; the work is done in `server` and `links`.

mod api;
mod assets;
mod client;
mod course;
mod explorer;
mod guard;
mod openapi;
mod operations;
mod owner;
mod page;
mod project;
mod refusal;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use cutaway_core::protocol::route;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::config::megabytes;
use crate::server::App;

/// How long a client may pause while it sends a body.
const BODY_PAUSE: Duration = Duration::from_secs(20);

type State = axum::extract::State<Arc<App>>;

/// All of the routes, behind the guards.
pub fn service(app: Arc<App>) -> Router {
    let path = |route: &str, rest: &str| format!("/{route}{rest}");
    let routes = Router::new()
        .route(&path(route::SERVER, ""), get(api::server))
        .route(&path(route::COMPILE, ""), post(api::compile))
        .route(&path(route::RUN, ""), post(api::run))
        .route(&path(route::LINKS, ""), post(api::share))
        .route(&path(route::LINKS, "/{id}"), get(api::link))
        .route(&path(route::OPENED, ""), get(api::opened))
        .route(&path(route::PROFILE, ""), get(api::profile))
        .route(&path(route::PROJECT, ""), get(project::listing))
        .route(&path(route::PROJECT_UNIT, ""), post(project::unit))
        .route(&path(route::PROJECT_SURVEY, ""), post(project::survey))
        .route(&path(route::PROJECT_WRITE, ""), post(project::write))
        .route(&path(route::SHORT_LINK, "/{*id}"), get(page::short_link))
        .route(&path(route::SHORT_LINK, "/"), get(page::short_link))
        .route("/course/index.json", get(course::index))
        .route("/course/{*file}", get(course::file))
        .merge(explorer::routes())
        .route("/api/openapi.json", get(openapi::document))
        .route("/healthz", get(operations::health))
        .route("/metrics", get(operations::metrics))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .fallback(assets::serve)
        .layer(DefaultBodyLimit::max(megabytes(app.config.request_mb) as usize))
        .layer(RequestBodyTimeoutLayer::new(BODY_PAUSE))
        .layer(from_fn_with_state(app.clone(), guard::protect))
        .layer(from_fn_with_state(app.clone(), operations::record))
        .with_state(app.clone());
    // A path can only be rewritten outside the router that matches it.
    Router::new().fallback_service(routes).layer(from_fn_with_state(app, guard::strip_base_path))
}
