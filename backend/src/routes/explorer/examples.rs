//! The gallery's examples, as Compiler Explorer's "built-in sources".

use axum::Json;
use axum::extract::Path;
use cutaway_core::protocol::Refusal;
use cutaway_core::workspace::Language;
use serde::{Deserialize, Serialize};

use super::LANGUAGES;
use crate::routes::State;
use crate::routes::refusal::Refused;
use crate::server::App;

/// An entry of the gallery's index.
#[derive(Deserialize)]
struct Example {
    title: String,
    language: Language,
    file: String,
}

impl Example {
    fn stem(&self) -> &str {
        self.file.split('.').next().unwrap_or_default()
    }
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ExampleEntry {
    lang: &'static str,
    name: String,
    /// What to load it by. It has no extension.
    file: String,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ExampleSource {
    /// The text.
    file: String,
}

/// Lists the examples.
#[utoipa::path(get, path = "/source/builtin/list", operation_id = "list_examples", tag = "compiler-explorer", responses(
    (status = 200, body = Vec<ExampleEntry>),
))]
pub async fn list(app: State) -> Json<Vec<ExampleEntry>> {
    let entry = |example: Example| ExampleEntry {
        lang: example.language.id(),
        file: example.stem().to_owned(),
        name: example.title,
    };
    Json(gallery(&app).map(entry).collect())
}

/// Gets the source of an example.
#[utoipa::path(get, path = "/source/builtin/load/{language}/{file}", operation_id = "load_example", tag = "compiler-explorer",
    params(("language" = String, Path), ("file" = String, Path)),
    responses((status = 200, body = ExampleSource), (status = 404, body = Refusal)),
)]
pub async fn load(
    app: State,
    Path((language, stem)): Path<(String, String)>,
) -> Result<Json<ExampleSource>, Refused> {
    let example = gallery(&app).find(|it| it.language.id() == language && it.stem() == stem);
    let text = example.and_then(|it| app.assets.get(&format!("examples/{}", it.file)));
    let text = text.ok_or_else(|| Refused::not_found("there is no such example"))?;
    Ok(Json(ExampleSource { file: String::from_utf8_lossy(&text).into_owned() }))
}

/// The gallery is a part of the web app, so a build without that has no examples.
fn gallery(app: &App) -> impl Iterator<Item = Example> {
    let index = app.assets.get("examples/index.json");
    let all: Vec<Example> =
        index.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    all.into_iter().filter(|example| LANGUAGES.contains(&example.language))
}

/// The source that a new session starts with.
pub fn starter(language: Language) -> &'static str {
    match language {
        Language::Cuda => {
            "__global__ void twice(float *values) {\n  values[threadIdx.x] *= 2;\n}\n"
        }
        Language::Hip => {
            "#include <hip/hip_runtime.h>\n\n\
             __global__ void twice(float *values) {\n  values[threadIdx.x] *= 2;\n}\n"
        }
        Language::Rust => "pub fn twice(n: i32) -> i32 {\n    2 * n\n}\n",
        _ => "int twice(int n) {\n  return 2 * n;\n}\n",
    }
}
