//! How a request is refused: a status, a reason for a person, and perhaps when to try again.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use cutaway_core::protocol::Refusal;
use cutaway_core::workspace::{LinkError, RequestError};
use serde::de::DeserializeOwned;

use crate::compilers::Invalid;
use crate::links::StoreError;
use crate::server::{App, Busy, CompileError, ProjectError};

const RETRY_SECONDS: u64 = 2;

/// The most values in a body of JSON. One of a few bytes can take hundreds once it is read.
const MAX_VALUES: usize = 50_000;

#[derive(Debug)]
pub struct Refused {
    pub status: StatusCode,
    reason: String,
    retry_after: Option<u64>,
}

impl Refused {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string(), retry_after: None }
    }

    pub fn bad(reason: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason)
    }

    pub fn not_found(reason: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, reason)
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after.map(|seconds| [(header::RETRY_AFTER, seconds)]);
        (self.status, retry_after, Json(Refusal { error: self.reason })).into_response()
    }
}

impl From<CompileError> for Refused {
    fn from(error: CompileError) -> Self {
        let retry = |status| Self::new(status, &error).retry_after(RETRY_SECONDS);
        match error {
            CompileError::Invalid(Invalid::NoCompiler(_)) => Self::not_found(error),
            CompileError::Invalid(Invalid::RunningIsOff) => Self::new(StatusCode::FORBIDDEN, error),
            CompileError::Invalid(_) => Self::bad(error),
            CompileError::Busy(Busy::Client) => retry(StatusCode::TOO_MANY_REQUESTS),
            CompileError::Busy(Busy::Server) => retry(StatusCode::SERVICE_UNAVAILABLE),
            CompileError::Broken(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}

impl From<StoreError> for Refused {
    fn from(error: StoreError) -> Self {
        let reason = format!("{error}; compiling and self-contained links still work");
        let refused = match error {
            StoreError::Full | StoreError::OverLimit(_) => {
                Self::new(StatusCode::INSUFFICIENT_STORAGE, reason)
            }
            StoreError::Collision => Self::new(StatusCode::CONFLICT, reason),
            StoreError::Unavailable(_) => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, reason).retry_after(10)
            }
        };
        // The cause may name hosts and paths, so only the log has it.
        tracing::error!("{:#}", anyhow::Error::new(error));
        refused
    }
}

impl From<ProjectError> for Refused {
    fn from(error: ProjectError) -> Self {
        match error {
            ProjectError::NoFile { .. } => Self::not_found(error),
            ProjectError::Changed { .. } => Self::new(StatusCode::CONFLICT, error),
            ProjectError::Io { .. } => Self::new(StatusCode::UNPROCESSABLE_ENTITY, error),
        }
    }
}

impl From<LinkError> for Refused {
    fn from(error: LinkError) -> Self {
        Self::bad(error)
    }
}

impl From<RequestError> for Refused {
    fn from(error: RequestError) -> Self {
        Self::bad(error)
    }
}

/// A request's body as text, whatever its content type says.
pub struct Text(pub String);

impl FromRequest<std::sync::Arc<App>> for Text {
    type Rejection = Refused;

    async fn from_request(request: Request, app: &std::sync::Arc<App>) -> Result<Self, Refused> {
        let bytes =
            Bytes::from_request(request, app).await.map_err(|error| match error.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => Refused::new(
                    status,
                    format!("this server takes at most {} MB", app.config.request_mb),
                ),
                status => Refused::new(status, error.body_text()),
            })?;
        String::from_utf8(bytes.into()).map(Self).map_err(|_| Refused::bad("the body is not UTF-8"))
    }
}

impl Text {
    /// Reads it as JSON, and frees it: the request may now have long to wait.
    pub fn json<T: DeserializeOwned>(self) -> Result<T, Refused> {
        serde_json::from_str(self.bounded_json()?)
            .map_err(|error| Refused::bad(format!("the request cannot be read: {error}")))
    }

    /// The text, unless reading it as JSON would take far more memory than the text does.
    pub fn bounded_json(&self) -> Result<&str, Refused> {
        if count_values(&self.0) > MAX_VALUES {
            let reason = format!("a request holds {MAX_VALUES} JSON values at most");
            return Err(Refused::new(StatusCode::PAYLOAD_TOO_LARGE, reason));
        }
        Ok(&self.0)
    }
}

/// Counts the brackets and commas outside strings: one of them comes before each nested value.
fn count_values(json: &str) -> usize {
    let (mut count, mut in_string) = (0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            b'[' | b'{' | b',' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    #[test]
    fn punctuation_in_strings_is_not_counted() {
        assert_eq!(super::count_values(r#"{"a,[": ["\",{", "\\", 1]}"#), 4);
    }
}
