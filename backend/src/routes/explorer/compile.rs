//! Compiling to assembly and running, asked for and answered in JSON or in plain text.

use std::collections::BTreeMap;

use axum::extract::{Path, Query};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use cutaway_core::protocol::{Refusal, RunRequest};
use cutaway_core::workspace::{CompileRequest, Emit, Input, Language, Want};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ExtraFile, is_json, split_id};
use crate::compilers::explorer::{CompileAnswer, Filters, Form, Run};
use crate::compilers::{Invalid, quoted};
use crate::routes::State;
use crate::routes::client::Client;
use crate::routes::refusal::{Refused, Text};
use crate::server::{App, CompileError};

const DEFAULT_FILTERS: [&str; 5] = ["commentOnly", "demangle", "directives", "intel", "labels"];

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
    /// `skipAsm` and `executorRequest` are understood.
    compiler_options: BTreeMap<String, Value>,
    /// `commentOnly`, `demangle`, `directives`, `intel` and `labels` are on unless they are false.
    /// `execute` runs the program.
    filters: BTreeMap<String, Value>,
    execute_parameters: Option<ExecuteParameters>,
}

#[derive(Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
struct ExecuteParameters {
    args: Option<Arguments>,
    stdin: Option<String>,
}

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(untagged)]
enum Arguments {
    /// Quoted as for a POSIX shell.
    Line(String),
    Words(Vec<String>),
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

/// Compiles to assembly, and runs the program if that is asked for.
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
    let (input, options) = request.split(&id);
    let mut form = options.form(is_json(&headers, "accept"));
    if form.is_executor || options.filter("execute") {
        form.run = Some(run(&app, client, options.run_request(input.clone())).await?);
    }
    let request = assembly_request(&app, input, options.filter("intel"));
    let kind = if form.is_json { "application/json" } else { "text/plain; charset=utf-8" };
    let mut task = app.compiles.runner.prepare(request).map_err(CompileError::from)?;
    task.form = Some(form);
    Ok(([(header::CONTENT_TYPE, kind)], app.compiles.answer(task, client.0).await?.0)
        .into_response())
}

/// A program that this server does not run is no fault of the request's, whose assembly is still made.
async fn run(app: &App, client: Client, request: RunRequest) -> Result<Run, Refused> {
    match app.compiles.run_program(request, None, client.0).await {
        Ok(result) => Ok(Run::Tried(Box::new(result))),
        Err(CompileError::Invalid(why @ (Invalid::RunningIsOff | Invalid::NotRunnable { .. }))) => {
            Ok(Run::Refused(why.to_string()))
        }
        Err(error) => Err(error.into()),
    }
}

fn assembly_request(app: &App, mut input: Input, is_intel: bool) -> CompileRequest {
    let mut compilers = app.compiles.runner.installed.taking(input.language);
    let compiler = compilers.find(|it| Some(&it.identity.id) == input.compiler.as_ref());
    // A syntax that the flags ask for comes before the filter's.
    let is_intel = is_intel && !input.flags.contains("-masm=");
    if let Some(family) = compiler.and_then(|it| it.family(input.language)).filter(|_| is_intel) {
        input.flags = format!("{} {}", family.intel_flags, input.flags);
    }
    let mut request = CompileRequest::new(input, Want::Compile);
    request.emit = Emit::Assembly;
    request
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
        let (user_arguments, execute_parameters) = (self.options, None);
        let options =
            CompileOptions { user_arguments, compiler_options, filters, execute_parameters };
        ExplorerRequest { source, options, ..Default::default() }
    }
}

impl ExplorerRequest {
    fn split(self, id: &str) -> (Input, CompileOptions) {
        let (language, compiler) = split_id(id);
        let language = language.or_else(|| Language::from_id(&self.lang?)).unwrap_or(Language::Cpp);
        let flags = self.options.user_arguments.clone().unwrap_or_default();
        let mut input = Input::new(language, self.source, flags);
        input.compiler = Some(compiler.to_owned());
        input.files.extend(self.files.into_iter().map(Into::into));
        (input, self.options)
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
        let [skips_assembly, is_executor] = ["skipAsm", "executorRequest"]
            .map(|name| self.compiler_options.get(name) == Some(&Value::Bool(true)));
        Form { filters, skips_assembly, run: None, is_executor, is_json }
    }

    fn run_request(&self, input: Input) -> RunRequest {
        let parameters = self.execute_parameters.as_ref();
        let arguments = match parameters.and_then(|it| it.args.as_ref()) {
            Some(Arguments::Line(line)) => line.clone(),
            Some(Arguments::Words(words)) => quoted(words.iter().map(String::as_str)),
            None => String::new(),
        };
        let stdin = parameters.and_then(|it| it.stdin.clone()).unwrap_or_default();
        RunRequest { input, arguments, stdin }
    }

    fn filter(&self, name: &str) -> bool {
        self.filters.get(name).and_then(Value::as_bool).unwrap_or(DEFAULT_FILTERS.contains(&name))
    }
}
