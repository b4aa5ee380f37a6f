//! The lists of languages, compilers, libraries, tools and formatters.

use axum::Json;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use cutaway_core::workspace::Language;
use serde::Serialize;

use super::{LANGUAGES, examples, is_json, their_id};
use crate::compilers::Compiler;
use crate::routes::State;
use crate::server::App;

/// The filters that clients offer for every compiler unless they are told not to.
const DISABLED_FILTERS: &[&str] = &["debugCalls", "trim"];

#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
struct LanguageEntry {
    id: &'static str,
    name: &'static str,
    /// Each with its dot.
    extensions: Vec<String>,
    monaco: &'static str,
    default_compiler: String,
    /// The source that a new session starts with.
    example: &'static str,
}

#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
struct CompilerEntry {
    id: String,
    name: String,
    lang: &'static str,
    compiler_type: String,
    semver: String,
    instruction_set: &'static str,
    group_name: String,
    supports_intel: bool,
    supports_demangle: bool,
    supports_execute: bool,
    supports_binary: bool,
    supports_binary_object: bool,
    supports_library_code_filter: bool,
    disabled_filters: &'static [&'static str],
}

/// Lists the languages that have a compiler.
#[utoipa::path(get, path = "/api/languages", tag = "compiler-explorer", responses(
    (status = 200, content((Vec<LanguageEntry> = "application/json"), (String = "text/plain"))),
))]
pub async fn languages(app: State, headers: HeaderMap) -> Response {
    let entry = |language: Language| {
        let default = app.compiles.runner.installed.taking(language).next()?;
        Some(LanguageEntry {
            id: language.id(),
            name: language.label(),
            extensions: language.extensions().iter().map(|it| format!(".{it}")).collect(),
            monaco: match language {
                Language::C | Language::Rust => language.id(),
                _ => "cpp",
            },
            default_compiler: their_id(language, &default.identity.id),
            example: examples::starter(language),
        })
    };
    let entries: Vec<_> = LANGUAGES.into_iter().filter_map(entry).collect();
    listing(&headers, "Id", &entries, |entry| (entry.id, entry.name))
}

/// Lists the compilers.
#[utoipa::path(get, path = "/api/compilers", tag = "compiler-explorer", responses(
    (status = 200, content((Vec<CompilerEntry> = "application/json"), (String = "text/plain"))),
))]
pub async fn compilers(app: State, headers: HeaderMap) -> Response {
    compiler_listing(&app, &headers, |_| true)
}

/// Lists the compilers of one language.
#[utoipa::path(get, path = "/api/compilers/{language}", tag = "compiler-explorer", params(("language" = String, Path)), responses(
    (status = 200, content((Vec<CompilerEntry> = "application/json"), (String = "text/plain"))),
))]
pub async fn compilers_of(app: State, headers: HeaderMap, Path(id): Path<String>) -> Response {
    compiler_listing(&app, &headers, |language| language.id() == id)
}

/// Lists the libraries of one language: there are none.
#[utoipa::path(get, path = "/api/libraries/{language}", tag = "compiler-explorer", params(("language" = String, Path)), responses(
    (status = 200, body = Vec<String>),
))]
pub async fn libraries() -> Json<[String; 0]> {
    Json([])
}

/// Lists the tools of one language: there are none.
#[utoipa::path(get, path = "/api/tools/{language}", tag = "compiler-explorer", params(("language" = String, Path)), responses(
    (status = 200, body = Vec<String>),
))]
pub async fn tools() -> Json<[String; 0]> {
    Json([])
}

/// Lists the formatters: there are none.
#[utoipa::path(get, path = "/api/formats", tag = "compiler-explorer", responses(
    (status = 200, body = Vec<String>),
))]
pub async fn formats() -> Json<[String; 0]> {
    Json([])
}

fn compiler_listing(
    app: &App,
    headers: &HeaderMap,
    wanted: impl Fn(&Language) -> bool,
) -> Response {
    let of = |language| {
        app.compiles.runner.installed.taking(language).map(move |it| entry(app, language, it))
    };
    let entries: Vec<_> = LANGUAGES.into_iter().filter(wanted).flat_map(of).collect();
    listing(headers, "Compiler Name", &entries, |entry| (&entry.id, &entry.name))
}

fn entry(app: &App, language: Language, compiler: &Compiler) -> CompilerEntry {
    let Compiler { identity, program, .. } = compiler;
    let links = compiler.linked_languages().any(|linked| linked == language);
    CompilerEntry {
        id: their_id(language, &identity.id),
        name: identity.name.clone(),
        lang: language.id(),
        compiler_type: program.clone(),
        semver: identity.name.split(' ').nth(1).unwrap_or_default().to_owned(),
        instruction_set: if cfg!(target_arch = "x86_64") {
            "amd64"
        } else {
            std::env::consts::ARCH
        },
        group_name: program.clone(),
        supports_intel: true,
        supports_demangle: true,
        supports_execute: links && app.compiles.runner.runs_programs,
        supports_binary: false,
        supports_binary_object: false,
        supports_library_code_filter: false,
        disabled_filters: DISABLED_FILTERS,
    }
}

/// JSON if that is asked for, and otherwise a table of ids and names.
fn listing<T: Serialize>(
    headers: &HeaderMap,
    heading: &str,
    entries: &[T],
    row: impl Fn(&T) -> (&str, &str),
) -> Response {
    if is_json(headers, "accept") {
        return Json(entries).into_response();
    }
    let rows: Vec<_> = std::iter::once((heading, "Name")).chain(entries.iter().map(row)).collect();
    let width = rows.iter().map(|(id, _)| id.len()).max().unwrap_or_default();
    rows.iter()
        .map(|(id, name)| format!("{id:width$} | {name}\n"))
        .collect::<String>()
        .into_response()
}
