//! Whether a request comes from the user who ran `cutaway open`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::guard::text;
use super::refusal::Refused;
use crate::project::LocalFiles;
use crate::server::App;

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

    /// The files that this request's compiles may have.
    pub fn local_files(self, app: &App) -> Option<Arc<LocalFiles>> {
        Some(app.followed.as_ref().filter(|_| self.0)?.local_files())
    }
}
