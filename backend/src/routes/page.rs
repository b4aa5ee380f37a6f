//! The page of a short link: the app, with a title and a preview for wherever the link is pasted.

use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use cutaway_core::protocol::route;
use cutaway_core::workspace::{Encoding, Workspace};

use super::{State, api};
use crate::assets::{INDEX, NO_WEB_APP};

const TITLE_LENGTH: usize = 120;
const PREVIEW_LENGTH: usize = 300;

/// Opens a short link in the app.
///
/// With `?embed`, the page is read-only and other sites may frame it.
#[utoipa::path(get, path = "/z/{id}", tag = "cutaway", params(("id" = String, Path)), responses(
    (status = 200, description = "The app", content_type = "text/html"),
    (status = 404, description = "The app, which says that there is no such link", content_type = "text/html"),
))]
pub async fn short_link(app: State, uri: Uri) -> Response {
    let Some(index) = app.assets.get(INDEX) else {
        return (StatusCode::NOT_FOUND, NO_WEB_APP).into_response();
    };
    let path = uri.path().trim_start_matches('/');
    let id = route::short_link_id(path).unwrap_or_default();
    // The app asks for the link itself, and tells the user of any fault.
    let (status, workspace) = match api::find(&app, id).await {
        Ok(link) => (StatusCode::OK, Workspace::from_json(&link.document).ok()),
        Err(refused) => (refused.status, None),
    };
    let page = dress(&String::from_utf8_lossy(&index), path, workspace.as_ref());
    (status, [(header::CACHE_CONTROL, "no-cache")], Html(page)).into_response()
}

fn dress(index: &str, path: &str, workspace: Option<&Workspace>) -> String {
    let to_the_app = "../".repeat(path.matches('/').count());
    let page = index.replacen("<head>", &format!("<head><base href=\"{to_the_app}\">"), 1);
    let around_title = page.split_once("<title>").zip(page.split_once("</title>"));
    match around_title.zip(workspace) {
        Some((((before, _), (_, after)), workspace)) => {
            format!("{before}{}{after}", preview(workspace))
        }
        None => page,
    }
}

fn preview(workspace: &Workspace) -> String {
    let title = excerpt(&workspace.title(), TITLE_LENGTH);
    let source = workspace.input.files.first().filter(|file| file.encoding == Encoding::Utf8);
    let description = excerpt(source.map_or("", |file| &file.text), PREVIEW_LENGTH);
    format!(
        r#"<title>{title} · Cutaway</title>
    <meta name="description" content="{description}">
    <meta name="twitter:card" content="summary">
    <meta property="og:site_name" content="Cutaway">
    <meta property="og:title" content="{title}">
    <meta property="og:description" content="{description}">"#
    )
}

/// The start of `text`, on one line, and safe in an element or an attribute.
fn excerpt(text: &str, length: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut html = String::new();
    for (index, c) in words.skip(1).filter(|c| !c.is_control()).take(length + 1).enumerate() {
        match c {
            _ if index == length => html.push('…'),
            '&' | '<' | '>' | '"' | '\'' => html.push_str(&format!("&#{};", u32::from(c))),
            _ => html.push(c),
        }
    }
    html
}
