//! The part of Compiler Explorer's API that editor plug-ins use.
//!
//! There, a compiler is for one language, so each of ours appears once for each language, as
//! `LANGUAGE_ID`. There are no libraries, tools or formatters.

pub mod catalogue;
pub mod compile;
pub mod examples;
pub mod state;

use std::sync::Arc;

use axum::Router;
use axum::http::HeaderMap;
use axum::routing::{get, post};
use cutaway_core::workspace::{File, Language};
use serde::Deserialize;

use super::guard::text;
use crate::server::App;

/// The languages that compile to assembly.
const LANGUAGES: [Language; 5] =
    [Language::C, Language::Cpp, Language::Cuda, Language::Hip, Language::Rust];

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/languages", get(catalogue::languages))
        .route("/api/compilers", get(catalogue::compilers))
        .route("/api/compilers/{language}", get(catalogue::compilers_of))
        .route("/api/libraries/{language}", get(catalogue::libraries))
        .route("/api/tools/{language}", get(catalogue::tools))
        .route("/api/formats", get(catalogue::formats))
        .route("/source/builtin/list", get(examples::list))
        .route("/source/builtin/load/{language}/{file}", get(examples::load))
        .route("/api/compiler/{id}/compile", post(compile::compile))
        .route("/api/shortener", post(state::shorten))
        .route("/api/shortlinkinfo/{id}", get(state::short_link_info))
        .route("/clientstate/{*state}", get(state::client_state))
}

/// A file besides the source.
#[derive(Deserialize, utoipa::ToSchema)]
struct ExtraFile {
    filename: String,
    contents: String,
}

impl From<ExtraFile> for File {
    fn from(ExtraFile { filename, contents }: ExtraFile) -> Self {
        Self::new(filename, contents)
    }
}

fn their_id(language: Language, ours: &str) -> String {
    format!("{}_{ours}", language.id())
}

/// Splits their id into a language and our id. Our own ids are taken too, and name no language.
fn split_id(id: &str) -> (Option<Language>, &str) {
    let split =
        id.split_once('_').and_then(|(language, ours)| Some((Language::from_id(language)?, ours)));
    split.map_or((None, id), |(language, ours)| (Some(language), ours))
}

/// Whether the header `name` asks for, or announces, JSON. Otherwise it is plain text.
fn is_json(headers: &HeaderMap, name: &str) -> bool {
    text(headers, name).is_some_and(|types| types.contains("application/json"))
}
