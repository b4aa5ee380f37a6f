//! Keeps other web sites from using this server through a visitor's browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::State;
use super::refusal::Refused;
use crate::config::Config;

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; font-src 'self' data:; img-src 'self' data: blob:; \
    base-uri 'self'; form-action 'none'";

pub async fn protect(app: State, request: Request, next: Next) -> Response {
    let embedded = request.uri().query().is_some_and(is_embed);
    let mut response = match check(&app.config, &request) {
        Ok(()) => next.run(request).await,
        Err(refused) => refused.into_response(),
    };
    let policy =
        if embedded { POLICY.to_owned() } else { format!("{POLICY}; frame-ancestors 'self'") };
    let headers = response.headers_mut();
    headers.extend(policy.try_into().map(|policy| (header::CONTENT_SECURITY_POLICY, policy)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

/// Only the read-only page may be framed by another site.
fn is_embed(query: &str) -> bool {
    query.split('&').any(|pair| pair.split('=').next() == Some("embed"))
}

fn check(config: &Config, request: &Request) -> Result<(), Refused> {
    let headers = request.headers();
    let host = text(headers, "host").unwrap_or_default();
    let public = config.public_url.as_deref().and_then(authority);
    // A site can point a name of its own at 127.0.0.1, and is then of the same origin as we are.
    if config.listen.ip().is_loopback() && !is_local(host) && Some(host) != public {
        let reason = "this server answers only to localhost; behind a proxy, set public_url";
        return Err(Refused::new(StatusCode::FORBIDDEN, reason));
    }
    let foreign = match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
        (Some(site), _) => site != "same-origin" && site != "none",
        (None, Some(origin)) => {
            authority(origin).is_none_or(|from| from != host && Some(from) != public)
        }
        (None, None) => false,
    };
    if foreign && !request.method().is_safe() {
        return Err(Refused::new(StatusCode::FORBIDDEN, "other web sites cannot use this server"));
    }
    Ok(())
}

pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// The host and port of a URL.
fn authority(url: &str) -> Option<&str> {
    url.split_once("://")?.1.split('/').next()
}

/// Whether no DNS server decides what `host` means.
fn is_local(host: &str) -> bool {
    let Ok(authority) = host.parse::<axum::http::uri::Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name == "localhost" || name.ends_with(".localhost") || name.parse::<IpAddr>().is_ok()
}

/// Takes the base path off the request. The health check answers without it too.
pub async fn strip_base_path(app: State, mut request: Request, next: Next) -> Response {
    let base = app.config.base_path.as_str();
    let whole = request.uri().path_and_query().map_or("/", |whole| whole.as_str());
    match whole.strip_prefix(base) {
        _ if base.is_empty() || whole == "/healthz" => {}
        Some(rest) if rest.starts_with('/') => {
            *request.uri_mut() = rest.parse().unwrap_or(Uri::default())
        }
        Some(rest) if rest.is_empty() || rest.starts_with('?') => {
            return Redirect::temporary(&format!("{base}/{rest}")).into_response();
        }
        _ => return Refused::not_found(format!("Cutaway is at {base}/")).into_response(),
    }
    next.run(request).await
}
