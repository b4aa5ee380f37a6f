//! Compiler Explorer's "client state", to and from a workspace, which has room for the first
//! source and its first compiler.

use axum::Json;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::Redirect;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use cutaway_core::protocol::{Refusal, route};
use cutaway_core::workspace::{CompileRequest, Input, Language, LinkError, Want, Workspace};
use serde::{Deserialize, Serialize};

use super::{split_id, their_id};
use crate::compilers::Invalid;
use crate::links::Link;
use crate::routes::api::check_size;
use crate::routes::client::Client;
use crate::routes::guard::text;
use crate::routes::refusal::{Refused, Text};
use crate::routes::{State, api};
use crate::server::{App, CompileError};

/// The most that a state in an address may unpack to.
const MAX_STATE: usize = 1 << 20;

#[derive(Deserialize, Serialize, utoipa::ToSchema)]
pub struct ClientState {
    sessions: Vec<ClientSession>,
}

#[derive(Deserialize, Serialize, utoipa::ToSchema)]
struct ClientSession {
    #[serde(skip_deserializing)]
    id: u32,
    language: Option<String>,
    source: String,
    #[serde(default)]
    compilers: Vec<ClientCompiler>,
}

#[derive(Default, Deserialize, Serialize, utoipa::ToSchema)]
struct ClientCompiler {
    id: Option<String>,
    options: Option<String>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ShortUrl {
    url: String,
}

impl ClientState {
    /// A compiler that is not installed here gives way to the language's default.
    fn into_input(self, app: &App) -> Result<Input, Refused> {
        let session =
            self.sessions.into_iter().next().ok_or_else(|| Refused::bad("there is no session"))?;
        let ClientCompiler { id, options } =
            session.compilers.into_iter().next().unwrap_or_default();
        let (implied, id) = split_id(id.as_deref().unwrap_or_default());
        let named = session.language.map(Language::try_from).transpose().map_err(Refused::bad)?;
        let language = named.or(implied).unwrap_or(Language::Cpp);
        let mut input = Input::new(language, session.source, options.unwrap_or_default());
        let mut installed = app.compiles.runner.installed.taking(language);
        input.compiler = installed.any(|it| it.identity.id == id).then(|| id.to_owned());
        Ok(input)
    }
}

/// Stores a client state as a short link, with what the compiler makes of it.
#[utoipa::path(post, path = "/api/shortener", tag = "compiler-explorer", request_body = ClientState, responses(
    (status = 200, body = ShortUrl),
    (status = "4XX", body = Refusal),
    (status = "5XX", body = Refusal),
))]
pub async fn shorten(
    app: State,
    client: Client,
    headers: HeaderMap,
    body: Text,
) -> Result<Json<ShortUrl>, Refused> {
    client.spend(&app.link_rate)?;
    let mut workspace = Workspace::new(body.json::<ClientState>()?.into_input(&app)?);
    if workspace.input.language.needs_compiler() {
        let request = CompileRequest::new(workspace.input.clone(), Want::Compile);
        workspace.compilation = match app.compiles.compile(request, None, client.0).await {
            Ok(compiled) => Some(compiled.compilation()),
            Err(CompileError::Invalid(Invalid::NoCompiler(_))) => None,
            Err(error) => return Err(error.into()),
        };
    }
    let mut link = Link::new(&workspace, true);
    // A few lines can compile to more than a link may hold. It is then compiled when it is opened.
    if check_size(&app, &link).is_err() {
        link = Link::new(&Workspace::new(workspace.input), true);
    }
    check_size(&app, &link)?;
    app.links.put_within(app.config.database_mb, &link).await?;
    let direct =
        || format!("http://{}{}", text(&headers, "host").unwrap_or_default(), app.config.base_path);
    let base = app.config.public_url.clone().unwrap_or_else(direct);
    Ok(Json(ShortUrl { url: format!("{base}/{}/{}", route::SHORT_LINK, link.id) }))
}

/// Gets a short link as a client state.
#[utoipa::path(get, path = "/api/shortlinkinfo/{id}", tag = "compiler-explorer", params(("id" = String, Path)), responses(
    (status = 200, body = ClientState),
    (status = 404, body = Refusal),
))]
pub async fn short_link_info(
    app: State,
    Path(id): Path<String>,
) -> Result<Json<ClientState>, Refused> {
    let Workspace { input, compilation, .. } =
        Workspace::from_json(&api::find(&app, &id).await?.document)?;
    let compiler = compilation.map(|made| made.compiler.id).or(input.compiler);
    let compiler = ClientCompiler {
        id: compiler.map(|id| their_id(input.language, &id)),
        options: Some(input.flags),
    };
    let source = input.files.into_iter().next().map(|file| file.text).unwrap_or_default();
    let language = Some(input.language.id().to_owned());
    Ok(Json(ClientState {
        sessions: vec![ClientSession { id: 1, language, source, compilers: vec![compiler] }],
    }))
}

/// Opens a client state in the app, without storing it.
#[utoipa::path(get, path = "/clientstate/{state}", tag = "compiler-explorer",
    params(("state" = String, Path, description = "Its JSON, plain or zlib-compressed, in Base64")),
    responses((status = 303, description = "To a self-contained link"), (status = 400, body = Refusal)),
)]
pub async fn client_state(app: State, Path(state): Path<String>) -> Result<Redirect, Refused> {
    let standard = state.trim_end_matches('=').replace('-', "+").replace('_', "/");
    let mut json = BASE64_STANDARD_NO_PAD.decode(standard).map_err(|_| LinkError::Damaged)?;
    if !json.trim_ascii_start().starts_with(b"{") {
        let unpacked = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&json, MAX_STATE);
        json = unpacked
            .map_err(|_| Refused::bad("this state is damaged, or unpacks to more than 1 MB"))?;
    }
    let state: ClientState = Text(String::from_utf8_lossy(&json).into_owned()).json()?;
    let fragment = Workspace::new(state.into_input(&app)?).to_fragment();
    let base = app.config.public_url.as_ref().unwrap_or(&app.config.base_path);
    Ok(Redirect::to(&format!("{base}/#{fragment}")))
}
