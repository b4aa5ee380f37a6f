//! Compiling to assembly, asked for and answered in JSON or in plain text.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use cutaway_core::protocol::Refusal;
use cutaway_core::text::Severity;
use cutaway_core::workspace::{Compilation, Input, Language, OutputKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::assembly::{self, AssemblyLine, Filters};
use super::{ExtraFile, is_json, split_id};
use crate::compilers::{OUTPUT_OPTION, diagnostics};
use crate::routes::State;
use crate::routes::client::Client;
use crate::routes::refusal::{Refused, Text};

const DEFAULT_FILTERS: [&str; 5] = ["commentOnly", "demangle", "directives", "intel", "labels"];

/// Unlike `-masm=intel`, this is accepted for every target.
const INTEL: &str = "-mllvm --x86-asm-syntax=intel";

#[derive(Default, Deserialize, utoipa::ToSchema)]
pub struct CompileRequest {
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

#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
struct CompileAnswer {
    code: i32,
    stdout: Vec<StreamLine>,
    stderr: Vec<StreamLine>,
    asm: Vec<AssemblyLine>,
    /// The line of `asm`, from 1, that defines each label.
    label_definitions: BTreeMap<String, usize>,
    /// Always empty.
    tools: Vec<Value>,
    /// False after a failure, which may have been a limit's doing.
    ok_to_cache: bool,
    compilation_options: Vec<String>,
    /// If execution was asked for, this says that it did not take place.
    #[serde(skip_serializing_if = "Option::is_none")]
    exec_result: Option<Value>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct StreamLine {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<StreamTag>,
}

/// What a line says about a place in the source.
#[derive(Serialize, utoipa::ToSchema)]
struct StreamTag {
    file: String,
    line: u32,
    column: u32,
    text: String,
    /// 1 for a note, 2 for a warning, 3 for an error.
    severity: u8,
}

/// Compiles to assembly.
#[utoipa::path(post, path = "/api/compiler/{id}/compile", operation_id = "compile_to_assembly", tag = "compiler-explorer",
    params(("id" = String, Path), PlainOptions),
    request_body(content((CompileRequest = "application/json"), (String = "text/plain"))),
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
    let source = input.files[0].name.clone();
    let compiled = app.compiles.compile(input, None, client.0).await?;
    let respond = move || {
        let answer = CompileAnswer::new(&compiled.compilation(), &source, &options);
        if is_json(&headers, "accept") {
            Json(answer).into_response()
        } else {
            answer.text().into_response()
        }
    };
    // Megabytes of assembly take long enough to filter to hold up other requests.
    Ok(tokio::task::block_in_place(respond))
}

impl PlainOptions {
    fn request(self, source: String) -> CompileRequest {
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
        CompileRequest { source, options, ..Default::default() }
    }
}

impl CompileRequest {
    fn split(self, id: &str) -> (Input, CompileOptions) {
        let (language, compiler) = split_id(id);
        let language = language.or_else(|| Language::from_id(&self.lang?)).unwrap_or(Language::Cpp);
        let syntax = if self.options.filter("intel") { INTEL } else { "" };
        let flags =
            format!("{syntax} {}", self.options.user_arguments.as_deref().unwrap_or_default());
        let mut input = Input::new(language, self.source, flags);
        input.compiler = Some(compiler.to_owned());
        input.files.extend(self.files.into_iter().map(Into::into));
        input.options.insert(OUTPUT_OPTION.into(), "assembly".into());
        (input, self.options)
    }
}

impl CompileOptions {
    fn filter(&self, name: &str) -> bool {
        self.filters.get(name).and_then(Value::as_bool).unwrap_or(DEFAULT_FILTERS.contains(&name))
    }
}

impl CompileAnswer {
    fn new(compilation: &Compilation, source: &str, options: &CompileOptions) -> Self {
        let filters = Filters {
            comments: options.filter("commentOnly"),
            directives: options.filter("directives"),
            labels: options.filter("labels"),
            demangle: options.filter("demangle"),
        };
        let wanted = options.compiler_options.get("skipAsm") != Some(&Value::Bool(true));
        let texts = compilation.outputs_of(OutputKind::Assembly).filter(|_| wanted);
        let mut asm: Vec<_> =
            texts.flat_map(|it| assembly::lines(&it.text, source, filters)).collect();
        if !compilation.succeeded {
            asm = vec![AssemblyLine::plain("<Compilation failed>")];
        }
        let code = i32::from(!compilation.succeeded);
        let command = compilation.commands.last().and_then(|command| shlex::split(command));
        // What stands before `&&` prepares the compiler's own command.
        let command =
            command.and_then(|words| words.rsplit(|word| word == "&&").next().map(<[_]>::to_vec));
        let not_executed = || {
            let stderr = [StreamLine::new("Cutaway does not execute programs.")];
            let build = serde_json::json!({ "code": code, "stdout": [], "stderr": stderr });
            serde_json::json!({
                "didExecute": false, "code": -1, "stdout": [], "stderr": stderr, "buildResult": build,
            })
        };
        Self {
            code,
            stdout: Vec::new(),
            stderr: standard_error(compilation),
            label_definitions: assembly::label_definitions(&asm),
            asm,
            tools: Vec::new(),
            ok_to_cache: compilation.succeeded,
            compilation_options: command.into_iter().flatten().skip(1).collect(),
            exec_result: options.filter("execute").then(not_executed),
        }
    }

    fn text(&self) -> String {
        let mut text = "# Compilation provided by Cutaway\n".to_owned();
        text.extend(self.asm.iter().flat_map(|line| [&line.text, "\n"]));
        if self.code != 0 {
            text += &format!("# Compiler exited with result code {}\n", self.code);
        }
        if !self.stderr.is_empty() {
            text += "Standard error:\n";
            text.extend(self.stderr.iter().flat_map(|line| [&line.text, "\n"]));
        }
        text
    }
}

/// The log, and then what the server had to add, such as that a limit was reached.
fn standard_error(Compilation { log, diagnostics, .. }: &Compilation) -> Vec<StreamLine> {
    let ours = diagnostics.last().filter(|said| !log.contains(&said.message));
    log.lines().chain(ours.map(|said| said.message.as_str())).map(StreamLine::new).collect()
}

impl StreamLine {
    fn new(text: &str) -> Self {
        let tag = diagnostics::read(text).next().and_then(|said| {
            let at = said.position?;
            let severity = match said.severity {
                Severity::Note => 1,
                Severity::Warning => 2,
                Severity::Error => 3,
            };
            let text = format!("{}: {}", said.severity, said.message);
            Some(StreamTag { file: at.file, line: at.line, column: at.column, text, severity })
        });
        Self { text: text.to_owned(), tag }
    }
}
