//! Cutaway's own API. Its types are in `cutaway_core::protocol`.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use cutaway_core::protocol::{
    MADE_HERE, MAX_CHECKED_EXTRAS, NewLink, Opened, Refusal, RunRequest, RunResult, Server,
};
use cutaway_core::workspace::{Compilation, CompileRequest, File, Input, RequestError, Workspace};
use serde::Deserialize;

use super::State;
use super::client::Client;
use super::owner::Owner;
use super::refusal::{Refused, Text};
use crate::compilers::MAX_FILES;
use crate::config::megabytes;
use crate::links::Link;
use crate::server::{App, CompileError, Local};

/// Shorter than the time after which proxies and browsers give up on a request.
pub const LONG_POLL: Duration = Duration::from_secs(25);

const JSON: (header::HeaderName, &str) = (header::CONTENT_TYPE, "application/json");

/// A workspace with its format version.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it only describes what `Workspace::to_json` writes")]
struct Document {
    version: u32,
    #[serde(flatten)]
    workspace: Workspace,
}

/// Lists the compilers.
#[utoipa::path(get, path = "/api/v1/server", tag = "cutaway", responses((status = 200, body = Server)))]
pub async fn server(app: State) -> Json<Server> {
    Json(Server {
        version: env!("CARGO_PKG_VERSION").into(),
        compilers: app.compiles.runner.describe(),
        profile: app.config.profile.is_some(),
        opened: matches!(app.local, Some(Local::File(_))),
        project: matches!(app.local, Some(Local::Project(..))),
    })
}

/// Runs a compiler.
#[utoipa::path(post, path = "/api/v1/compile", tag = "cutaway", request_body = Input, responses(
    (status = 200, description = "The compiler ran, whether or not it accepted the source", body = Compilation),
    (status = "4XX", description = "A wrong request, no such compiler, or too many requests", body = Refusal),
    (status = 503, description = "The queue is full; see `Retry-After`", body = Refusal),
))]
pub async fn compile(
    app: State,
    client: Client,
    owner: Owner,
    body: Text,
) -> Result<impl IntoResponse, Refused> {
    client.spend(&app.compile_rate)?;
    let request = CompileRequest::decode(body.json()?)?;
    let local_files = owner.local_files(&app, &request.input).await?;
    Ok(([JSON], app.compiles.compile(request, local_files, client.0).await?.0))
}

/// Builds a program, and runs it in the sandbox.
#[utoipa::path(post, path = "/api/v1/run", tag = "cutaway", request_body = RunRequest, responses(
    (status = 200, description = "The compiler ran, and the program too if it was built", body = RunResult),
    (status = "4XX", description = "A wrong request, a server that runs no programs, or too many requests", body = Refusal),
    (status = 503, description = "The queue is full; see `Retry-After`", body = Refusal),
))]
pub async fn run(
    app: State,
    client: Client,
    owner: Owner,
    body: Text,
) -> Result<Json<RunResult>, Refused> {
    client.spend(&app.compile_rate)?;
    let request: RunRequest = body.json()?;
    let local_files = owner.local_files(&app, &request.input).await?;
    Ok(Json(app.compiles.run_program(request, local_files, client.0).await?))
}

/// Stores a workspace as a short link.
#[utoipa::path(post, path = "/api/v1/links", tag = "cutaway", request_body = Document, responses(
    (status = 200, description = "The link is committed", body = NewLink),
    (status = "4XX", description = "Not a workspace, too large, or too many requests", body = Refusal),
    (status = "5XX", description = "The database is down or full", body = Refusal),
))]
pub async fn share(
    app: State,
    client: Client,
    owner: Owner,
    body: Text,
) -> Result<Json<NewLink>, Refused> {
    client.spend(&app.link_rate)?;
    let workspace = Workspace::from_json(body.bounded_json()?)?;
    drop(body);
    if workspace.input.files.len() > MAX_FILES {
        return Err(Refused::bad(format!("a link holds {MAX_FILES} files at most")));
    }
    let mut link = Link::new(&workspace, false);
    check_size(&app, &link)?;
    link.made_here = is_made_here(&app, client, owner, &workspace).await?;
    app.links.put_within(app.config.database_mb, &link).await?;
    Ok(Json(NewLink { id: link.id, made_here: link.made_here }))
}

/// A document is stored with every field written out, so it can be larger than its request was.
pub fn check_size(app: &App, link: &Link) -> Result<(), Refused> {
    let limit = app.config.request_mb;
    if link.document.len() as u64 <= megabytes(limit) {
        return Ok(());
    }
    Err(Refused::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a link holds {limit} MB at most")))
}

/// Whether our own compiler gives the outputs that the client sent. As a rule the cache knows.
async fn is_made_here(
    app: &Arc<App>,
    client: Client,
    owner: Owner,
    workspace: &Workspace,
) -> Result<bool, Refused> {
    let Some(mut claimed) = workspace.compilation.clone() else { return Ok(true) };
    let extras = claimed.take_extras();
    let input = Input { compiler: Some(claimed.compiler.id.clone()), ..workspace.input.clone() };
    let ours = async |request: Result<CompileRequest, RequestError>| {
        let Ok(request) = request else { return Ok(None) };
        let local_files = owner.local_files(app, &request.input).await?;
        match app.compiles.compile(request, local_files, client.0).await {
            Ok(compiled) => Ok(Some(compiled.compilation())),
            Err(busy @ CompileError::Busy(_)) => Err(Refused::from(busy)),
            Err(_) => Ok(None),
        }
    };
    // IR that is read as it is written has no compile of its own, but may have extras.
    let claims_nothing =
        !input.needs_compiler() && claimed == Compilation::empty(claimed.compiler.clone());
    if extras.len() > MAX_CHECKED_EXTRAS
        || (!claims_nothing && ours(CompileRequest::decode(input.clone())).await? != Some(claimed))
    {
        return Ok(false);
    }
    for output in extras {
        let made = ours(CompileRequest::for_extra(input.clone(), &output.name)).await?;
        if made.is_none_or(|made| made.outputs != [output]) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Gets the workspace of a short link.
#[utoipa::path(get, path = "/api/v1/links/{id}", tag = "cutaway", params(("id" = String, Path)), responses(
    (status = 200, body = Document, headers(
        ("cutaway-made-here" = bool, description = "Whether this server made the outputs itself"),
    )),
    (status = 404, body = Refusal),
    (status = 503, description = "The database is down", body = Refusal),
))]
pub async fn link(app: State, Path(id): Path<String>) -> Result<impl IntoResponse, Refused> {
    let link = find(&app, &id).await?;
    Ok(([JSON], [(MADE_HERE, link.made_here.to_string())], link.document))
}

pub async fn find(app: &App, id: &str) -> Result<Link, Refused> {
    let missing = "this server has no such link; it may be cut short, or have been deleted";
    app.links.get(id).await?.ok_or_else(|| Refused::not_found(missing))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Seen {
    /// The revision that the client has.
    #[serde(default)]
    after: u32,
}

/// Waits for a change to the file of `cutaway open`.
///
/// After some seconds without one, it answers with the same revision.
#[utoipa::path(get, path = "/api/v1/opened", tag = "cutaway", params(Seen), responses(
    (status = 200, body = Opened),
    (status = 403, description = "The request lacks the secret", body = Refusal),
    (status = 404, description = "The server was started by `serve`, or on a project", body = Refusal),
))]
pub async fn opened(
    app: State,
    owner: Owner,
    Query(seen): Query<Seen>,
) -> Result<Json<Opened>, Refused> {
    owner.require()?;
    let Some(Local::File(followed)) = &app.local else {
        return Err(Refused::not_found("no single file is open"));
    };
    let mut stopping = app.stopping.subscribe();
    Ok(Json(tokio::select! {
        opened = followed.after(seen.after) => opened,
        _ = tokio::time::timeout(LONG_POLL, stopping.wait_for(|&stopping| stopping)) => followed.now(),
    }))
}

/// The profile that `cutaway open` was given, as it is in its file.
#[utoipa::path(get, path = "/api/v1/profile", tag = "cutaway", responses(
    (status = 200, body = File),
    (status = 403, description = "The request lacks the secret", body = Refusal),
    (status = 404, description = "The server was started without `--profile`", body = Refusal),
))]
pub async fn profile(app: State, owner: Owner) -> Result<Json<File>, Refused> {
    owner.require()?;
    let file = app.config.profile.as_deref().cloned();
    file.map(Json).ok_or_else(|| Refused::not_found("no profile was given"))
}
