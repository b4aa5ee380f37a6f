//! Whether a request comes from the user who ran `cutaway open`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use cutaway_core::workspace::Input;

use super::guard::text;
use super::refusal::Refused;
use crate::compilers::Runner;
use crate::project::LocalFiles;
use crate::server::{App, Local, Project, ProjectError};

/// Whether the request has the server's secret, or the server has none.
#[derive(Clone, Copy)]
pub struct Owner(bool);

impl FromRequestParts<Arc<App>> for Owner {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let token = text(&parts.headers, "authorization").and_then(|it| it.strip_prefix("Bearer "));
        let is_right = |secret: &crate::server::Secret| token.is_some_and(|it| secret.is(it));
        Ok(Self(app.secret.as_ref().is_none_or(is_right)))
    }
}

impl Owner {
    /// Refuses anyone else.
    pub fn require(self) -> Result<(), Refused> {
        let reason = "this needs the secret in the address that `cutaway open` printed";
        if self.0 { Ok(()) } else { Err(Refused::new(StatusCode::FORBIDDEN, reason)) }
    }

    /// The files that this request's compiles of an input may have.
    pub async fn local_files(
        self,
        app: &App,
        input: &Input,
    ) -> Result<Option<Arc<LocalFiles>>, Refused> {
        match app.local.as_ref().filter(|_| self.0) {
            None => Ok(None),
            Some(Local::File(followed)) => Ok(Some(followed.local_files())),
            Some(Local::Project(..)) => {
                let input = input.clone();
                let found =
                    with_project(app, move |project, runner| project.local_files(runner, &input));
                Ok(Some(found.await?.into()))
            }
        }
    }
}

/// Does some work on the project, on a thread that may block.
pub async fn with_project<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&Project, &Runner) -> Result<T, ProjectError> + Send + 'static,
) -> Result<T, Refused> {
    let Some(Local::Project(project, _)) = &app.local else {
        return Err(Refused::not_found("no project is open"));
    };
    let (project, compiles) = (project.clone(), app.compiles.clone());
    let outcome = tokio::task::spawn_blocking(move || work(&project, &compiles.runner)).await;
    Ok(outcome.map_err(|panic| Refused::new(StatusCode::INTERNAL_SERVER_ERROR, panic))??)
}
