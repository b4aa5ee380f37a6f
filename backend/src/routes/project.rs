//! The project of `cutaway open`. Each of these routes needs the secret.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use cutaway_core::protocol::Refusal;
use cutaway_core::protocol::project::{
    Listing, OpenedUnit, SurveyProgress, SurveyRequest, UnitRequest, WriteRequest,
};
use tokio::time::{Instant, sleep};

use super::State;
use super::api::LONG_POLL;
use super::owner::{Owner, with_project};
use super::refusal::{Refused, Text};
use crate::server::{INTERVAL, Local};

/// How long results gather before they are sent.
const GATHER: Duration = Duration::from_millis(450);

/// Lists the project's units and headers.
#[utoipa::path(get, path = "/api/v1/project", tag = "cutaway", responses(
    (status = 200, body = Listing),
    (status = "4XX", description = "The request lacks the secret, or no project is open", body = Refusal),
))]
pub async fn listing(app: State, owner: Owner) -> Result<Json<Listing>, Refused> {
    owner.require()?;
    with_project(&app, |project, _| Ok(project.listing())).await.map(Json)
}

/// Gets a unit of the project, with its flags.
///
/// Given a revision, it waits some seconds for a change to the unit or to its headers.
#[utoipa::path(post, path = "/api/v1/project/unit", tag = "cutaway", request_body = UnitRequest, responses(
    (status = 200, body = OpenedUnit),
    (status = "4XX", description = "The request lacks the secret, or there is no such file", body = Refusal),
))]
pub async fn unit(app: State, owner: Owner, body: Text) -> Result<Json<OpenedUnit>, Refused> {
    owner.require()?;
    let request: UnitRequest = body.json()?;
    let resolved = with_project(&app, |project, runner| Ok(project.resolve(runner, request)));
    let (request, deadline) = (Arc::new(resolved.await?), Instant::now() + LONG_POLL);
    while request.after.is_some() && Instant::now() < deadline && !*app.stopping.borrow() {
        let asked = request.clone();
        let revision = with_project(&app, move |project, runner| project.revision(runner, &asked));
        if Some(revision.await?) != request.after {
            break;
        }
        sleep(INTERVAL).await;
    }
    with_project(&app, move |project, runner| project.open(runner, &request)).await.map(Json)
}

/// Compiles the project's units for their loops and functions, and gives those that have finished.
///
/// Units are started only while such requests keep coming.
#[utoipa::path(post, path = "/api/v1/project/survey", tag = "cutaway", request_body = SurveyRequest, responses(
    (status = 200, body = SurveyProgress),
    (status = "4XX", description = "The request lacks the secret, or no project is open", body = Refusal),
))]
pub async fn survey(app: State, owner: Owner, body: Text) -> Result<Json<SurveyProgress>, Refused> {
    owner.require()?;
    let Some(Local::Project(_, surveyor)) = &app.local else {
        return Err(Refused::not_found("no project is open"));
    };
    let request: SurveyRequest = body.json()?;
    let (after, planner) = (request.after, surveyor.clone());
    let planning = tokio::task::spawn_blocking(move || planner.plan(&request));
    planning.await.map_err(|panic| Refused::new(StatusCode::INTERNAL_SERVER_ERROR, panic))?;
    let deadline = Instant::now() + GATHER;
    while !surveyor.keep_going(&app.compiles) && Instant::now() < deadline {
        sleep(GATHER / 10).await;
    }
    Ok(Json(surveyor.progress(after)))
}

/// Writes a fix to the project's files.
#[utoipa::path(post, path = "/api/v1/project/write", tag = "cutaway", request_body = WriteRequest, responses(
    (status = 200, description = "The unit as it now is", body = OpenedUnit),
    (status = 409, description = "A file on disk is not what the request says", body = Refusal),
    (status = "4XX", description = "The request lacks the secret, or there is no such file", body = Refusal),
))]
pub async fn write(app: State, owner: Owner, body: Text) -> Result<Json<OpenedUnit>, Refused> {
    owner.require()?;
    let WriteRequest { unit, changes } = body.json()?;
    let written = with_project(&app, move |project, runner| {
        let unit = project.resolve(runner, unit);
        project.write(runner, &unit, &changes)?;
        project.open(runner, &unit)
    });
    written.await.map(Json)
}
