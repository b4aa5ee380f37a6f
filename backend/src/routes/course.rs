//! The lessons of whoever hosts this server. They are read anew for each request.

use axum::Json;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use cutaway_core::lesson::{self, Entry};
use cutaway_core::protocol::Refusal;

use super::State;
use super::owner::Owner;
use super::refusal::Refused;
use crate::course;

const FRESH: (header::HeaderName, &str) = (header::CACHE_CONTROL, "no-cache");

/// Lists the lessons in the folder that the server was given.
#[utoipa::path(get, path = "/course/index.json", tag = "cutaway", responses((status = 200, body = Vec<Entry>)))]
pub async fn index(app: State, owner: Owner) -> Result<impl IntoResponse, Refused> {
    owner.require()?;
    let list = move || {
        let listed = course::index(app.config.lessons.as_deref()?);
        listed.inspect_err(|error| tracing::warn!("cannot list the lessons: {error}")).ok()
    };
    let entries = tokio::task::spawn_blocking(list).await.ok().flatten();
    Ok(([FRESH], Json(entries.unwrap_or_default())))
}

/// Gets a lesson as `NAME.md`, or its outputs as `recorded/NAME.json`.
#[utoipa::path(get, path = "/course/{file}", tag = "cutaway", params(("file" = String, Path)), responses(
    (status = 200, content_type = "text/plain"),
    (status = 404, body = Refusal),
))]
pub async fn file(
    app: State,
    owner: Owner,
    Path(file): Path<String>,
) -> Result<impl IntoResponse, Refused> {
    owner.require()?;
    let name = file.rsplit('/').next().and_then(|last| last.split('.').next()).unwrap_or_default();
    let is_served =
        lesson::is_name(name) && [format!("{name}.md"), lesson::outputs_file(name)].contains(&file);
    let path = app.config.lessons.as_ref().filter(|_| is_served).map(|folder| folder.join(file));
    let text = tokio::task::spawn_blocking(|| std::fs::read_to_string(path?).ok()).await;
    let text = text.ok().flatten().ok_or_else(|| Refused::not_found("there is no such lesson"))?;
    Ok(([FRESH], text))
}
