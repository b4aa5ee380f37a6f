//! The API's description, gathered from the handlers and their types.

use axum::Json;
use utoipa::OpenApi;

use super::{State, api, course, explorer, operations, page, project};

#[derive(OpenApi)]
#[openapi(
    info(title = "Cutaway", license(name = "MIT OR Apache-2.0")),
    paths(
        api::server,
        api::compile,
        api::run,
        api::share,
        api::link,
        api::opened,
        api::profile,
        project::listing,
        project::unit,
        project::survey,
        project::write,
        page::short_link,
        course::index,
        course::file,
        explorer::catalogue::languages,
        explorer::catalogue::compilers,
        explorer::catalogue::compilers_of,
        explorer::catalogue::libraries,
        explorer::catalogue::tools,
        explorer::catalogue::formats,
        explorer::examples::list,
        explorer::examples::load,
        explorer::compile::compile,
        explorer::state::shorten,
        explorer::state::short_link_info,
        explorer::state::client_state,
        operations::health,
        operations::metrics,
    ),
    tags(
        (name = "cutaway", description = "Cutaway's own API"),
        (name = "compiler-explorer", description = "The part of Compiler Explorer's API that plug-ins use"),
        (name = "operations", description = "For load balancers and monitoring"),
    )
)]
struct Api;

pub async fn document(app: State) -> Json<utoipa::openapi::OpenApi> {
    let mut document = Api::openapi();
    let base =
        app.config.public_url.clone().unwrap_or_else(|| format!("{}/", app.config.base_path));
    document.servers = Some(vec![utoipa::openapi::Server::new(base)]);
    Json(document)
}
