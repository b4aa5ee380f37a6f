//! Compiling to assembly, asked for and answered in JSON or in plain text.

use std::collections::BTreeMap;

use axum::extract::{Path, Query};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use cutaway_core::protocol::Refusal;
use cutaway_core::workspace::{CompileRequest, Emit, Input, Language, Want};
use serde::Deserialize;
use serde_json::Value;

use super::{ExtraFile, is_json, split_id};
use crate::compilers::explorer::{CompileAnswer, Filters, Form};
use crate::routes::State;
use crate::routes::client::Client;
use crate::routes::refusal::{Refused, Text};
use crate::server::CompileError;

const DEFAULT_FILTERS: [&str; 5] = ["commentOnly", "demangle", "directives", "intel", "labels"];

/// Unlike `-masm=intel`, this is accepted for every target.
const INTEL: &str = "-mllvm --x86-asm-syntax=intel";

#[derive(Default, Deserialize, utoipa::ToSchema)]
#[schema(as = CompileRequest)]
pub struct ExplorerRequest {
    source: String,
    lang: Option<String>,
    #[serde(default)]
    options: CompileOptions,
    #[serde(default)]
    files: Vec<ExtraFile>,
}

#[derive(Default, Deserialize, utoipa::ToSchema)]
#[serde(default, rename_all = "camelCase")]
struct CompileOptions {
    user_arguments: Option<String>,
    /// `skipAsm` is understood.
    compiler_options: BTreeMap<String, Value>,
    /// `commentOnly`, `demangle`, `directives`, `intel` and `labels` are on unless they are false.
    filters: BTreeMap<String, Value>,
}

/// The options of a request whose body is the source itself.
#[derive(Deserialize, utoipa::IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct PlainOptions {
    /// The compiler's flags.
    options: Option<String>,
    /// The filters to use in place of the default ones, with commas between them.
    filters: Option<String>,
    add_filters: Option<String>,
    remove_filters: Option<String>,
    skip_asm: Option<bool>,
}

/// Compiles to assembly.
#[utoipa::path(post, path = "/api/compiler/{id}/compile", operation_id = "compile_to_assembly", tag = "compiler-explorer",
    params(("id" = String, Path), PlainOptions),
    request_body(content((ExplorerRequest = "application/json"), (String = "text/plain"))),
    responses(
        (status = 200, content((CompileAnswer = "application/json"), (String = "text/plain"))),
        (status = "4XX", body = Refusal),
        (status = 503, body = Refusal),
    ),
)]
pub async fn compile(
    app: State,
    client: Client,
    Path(id): Path<String>,
    Query(plain): Query<PlainOptions>,
    headers: HeaderMap,
    body: Text,
) -> Result<Response, Refused> {
    client.spend(&app.compile_rate)?;
    let request =
        if is_json(&headers, "content-type") { body.json()? } else { plain.request(body.0) };
    let (request, options) = request.split(&id);
    let form = options.form(is_json(&headers, "accept"));
    let kind = if form.is_json { "application/json" } else { "text/plain; charset=utf-8" };
    let mut task = app.compiles.runner.prepare(request).map_err(CompileError::from)?;
    task.form = Some(form);
    Ok(([(header::CONTENT_TYPE, kind)], app.compiles.answer(task, client.0).await?.0)
        .into_response())
}

impl PlainOptions {
    fn request(self, source: String) -> ExplorerRequest {
        let mut filters = BTreeMap::new();
        let defaults = self.filters.as_ref().map(|_| DEFAULT_FILTERS.join(","));
        for (names, on) in [
            (defaults, false),
            (self.filters, true),
            (self.add_filters, true),
            (self.remove_filters, false),
        ] {
            filters.extend(
                names.iter().flat_map(|it| it.split(',')).map(|name| (name.to_owned(), on.into())),
            );
        }
        let compiler_options = [("skipAsm".into(), self.skip_asm.into())].into();
        let options = CompileOptions { user_arguments: self.options, compiler_options, filters };
        ExplorerRequest { source, options, ..Default::default() }
    }
}

impl ExplorerRequest {
    fn split(self, id: &str) -> (CompileRequest, CompileOptions) {
        let (language, compiler) = split_id(id);
        let language = language.or_else(|| Language::from_id(&self.lang?)).unwrap_or(Language::Cpp);
        let syntax = if self.options.filter("intel") { INTEL } else { "" };
        let flags =
            format!("{syntax} {}", self.options.user_arguments.as_deref().unwrap_or_default());
        let mut input = Input::new(language, self.source, flags);
        input.compiler = Some(compiler.to_owned());
        input.files.extend(self.files.into_iter().map(Into::into));
        let mut request = CompileRequest::new(input, Want::Compile);
        request.emit = Emit::Assembly;
        (request, self.options)
    }
}

impl CompileOptions {
    fn form(&self, is_json: bool) -> Form {
        let filters = Filters {
            comments: self.filter("commentOnly"),
            directives: self.filter("directives"),
            labels: self.filter("labels"),
            demangle: self.filter("demangle"),
        };
        let skips_assembly = self.compiler_options.get("skipAsm") == Some(&Value::Bool(true));
        Form { filters, skips_assembly, asks_to_execute: self.filter("execute"), is_json }
    }

    fn filter(&self, name: &str) -> bool {
        self.filters.get(name).and_then(Value::as_bool).unwrap_or(DEFAULT_FILTERS.contains(&name))
    }
}
