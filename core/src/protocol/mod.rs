//! What the page and the server say to each other, as JSON.
//!
//! | Request | Body | Answer |
//! | --- | --- | --- |
//! | `GET` [`route::SERVER`] | | [`Server`] |
//! | `POST` [`route::COMPILE`] | [`CompileRequest::to_json`](crate::workspace::CompileRequest::to_json) | [`Compilation`] |
//! | `POST` [`route::RUN`] | [`RunRequest`] | [`RunResult`] |
//! | `POST` [`route::LINKS`] | a workspace's document | [`NewLink`] |
//! | `GET` [`route::LINKS`]`/ID` | | a workspace's document, and [`MADE_HERE`] |
//! | `GET` [`route::OPENED`]`?after=REVISION` | | [`Opened`] |
//! | `GET` [`route::PROFILE`] | | [`File`](crate::workspace::File) |
//! | `GET` [`route::PROJECT`] | | [`project::Listing`] |
//! | `POST` [`route::PROJECT_UNIT`] | [`project::UnitRequest`] | [`project::OpenedUnit`] |
//! | `POST` [`route::PROJECT_SURVEY`] | [`project::SurveyRequest`] | [`project::SurveyProgress`] |
//! | `POST` [`route::PROJECT_WRITE`] | [`project::WriteRequest`] | [`project::OpenedUnit`] |
//!
//! A source that does not compile is an answer like any other. A request that is refused gets a
//! status of 400 or above, and a [`Refusal`]; 429 and 503 come with `Retry-After`.

pub mod project;

use serde::{Deserialize, Serialize};

use crate::workspace::{Capabilities, Compilation, Identity, Input, Language};

/// The paths, relative to the app's own address.
pub mod route {
    /// What this server can do.
    pub const SERVER: &str = "api/v1/server";
    /// Runs a compiler.
    pub const COMPILE: &str = "api/v1/compile";
    /// Builds a program and runs it. No other route does, so nothing that a link holds can.
    pub const RUN: &str = "api/v1/run";
    /// Stores and finds short links.
    pub const LINKS: &str = "api/v1/links";
    /// The file of `cutaway open`. It answers once the revision is another than `after`.
    pub const OPENED: &str = "api/v1/opened";
    /// The files of the project that `cutaway open` has found.
    pub const PROJECT: &str = "api/v1/project";
    /// One of its units, with its flags.
    pub const PROJECT_UNIT: &str = "api/v1/project/unit";
    /// The loops and the functions of all of its units.
    pub const PROJECT_SURVEY: &str = "api/v1/project/survey";
    /// Writes a fix to its files. No other route writes to them.
    pub const PROJECT_WRITE: &str = "api/v1/project/write";
    /// The file that `cutaway open` was given as `--profile`.
    pub const PROFILE: &str = "api/v1/profile";
    /// `z/ID` is a short link itself: the app's page, with a `<base>` that leads back to the app.
    pub const SHORT_LINK: &str = "z";

    /// The id in a path that starts with `z/`, without the punctuation that prose puts after it.
    pub fn short_link_id(path: &str) -> Option<&str> {
        let id = path.strip_prefix(SHORT_LINK)?.strip_prefix('/')?;
        Some(id.trim_end_matches(['/', '.', ',', ';', ':', '!', ')']))
    }
}

/// The header that says, as `true` or `false`, whether this server made a link's outputs itself.
pub const MADE_HERE: &str = "cutaway-made-here";

/// The most extras that a server checks in one link, each of which may cost a job. A link with more
/// is never [`MADE_HERE`].
pub const MAX_CHECKED_EXTRAS: usize = 10;

/// The query of the address that `cutaway open` prints. Its value is a secret, which a request
/// sends as `Authorization: Bearer SECRET` in order to reach the user's files.
pub const TOKEN: &str = "token";

/// What a server can do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Server {
    /// Its release of Cutaway.
    pub version: String,
    /// Its compilers. The first for a language is that language's default.
    pub compilers: Vec<Compiler>,
    /// Whether `cutaway open` started it, so that it has a file to follow.
    pub opened: bool,
    /// Whether it has a profile at [`route::PROFILE`].
    #[serde(default)]
    pub profile: bool,
    /// Whether it was started on a project, which it has in place of that one file.
    #[serde(default)]
    pub project: bool,
}

/// An installed compiler.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Compiler {
    /// Which it is.
    pub identity: Identity,
    /// What it takes.
    pub languages: Vec<Language>,
    /// The most that it offers. Each IR output says which of this can be had for that module.
    #[serde(default)]
    pub capabilities: Capabilities,
    /// The languages in which this server builds programs with it, and runs them.
    #[serde(default)]
    pub runs: Vec<Language>,
}

/// A program to build, and what it is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RunRequest {
    /// Its files, its compiler and its flags.
    pub input: Input,
    /// Its arguments, quoted as for a POSIX shell.
    #[serde(default)]
    pub arguments: String,
    /// Its standard input.
    #[serde(default)]
    pub stdin: String,
}

/// What came of a [`RunRequest`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RunResult {
    /// What the compiler and the linker said. It has no outputs.
    pub build: Compilation,
    /// What the program did, if the build succeeded.
    pub execution: Option<Execution>,
}

/// One run of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Execution {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub stdout: Stream,
    /// Its standard error.
    pub stderr: Stream,
    /// How long it ran, by the clock on the wall.
    pub milliseconds: u32,
}

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ending {
    /// It returned from `main`, or called `exit`.
    Exited {
        /// Its exit status.
        status: i32,
    },
    /// A signal ended it.
    Signalled {
        /// The signal's number.
        number: i32,
        /// Its name, such as `SIGSEGV`.
        name: String,
    },
    /// The sandbox stopped it.
    Stopped {
        /// Why, such as "it reached the time limit of 30 s".
        reason: String,
        /// Whether the limit was that on time.
        timed_out: bool,
    },
}

/// The start of what a program wrote to one stream.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Stream {
    /// Bytes that are not UTF-8 are replaced with U+FFFD.
    pub text: String,
    /// Whether it wrote more than this.
    pub truncated: bool,
}

/// A link that has been stored for good.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewLink {
    /// What follows `z/` in its address.
    pub id: String,
    /// Whether this server's own compiler gives the outputs that it holds.
    pub made_here: bool,
}

/// The file of `cutaway open`, as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Opened {
    /// Counts from 1, and rises with each change to the file or to a header that it includes.
    pub revision: u32,
    /// The file, with the flags from the command line.
    pub input: Input,
}

/// Why a request was not served.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Refusal {
    /// The reason, for a person to read.
    pub error: String,
}
